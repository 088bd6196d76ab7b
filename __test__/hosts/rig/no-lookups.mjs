// The Gateway fetches a plugin catalogue at startup and has no setting against it, so only loopback resolves.
import dns from "node:dns";
import { syncBuiltinESMExports } from "node:module";

const LOOPBACK = new Set(["localhost", "127.0.0.1", "::1"]);
const notFound = (name) => Object.assign(new Error(`${name} is not loopback`), { code: "ENOTFOUND" });
const stock = { callback: dns.lookup, promise: dns.promises.lookup };

dns.lookup = (name, ...rest) =>
  LOOPBACK.has(name) ? stock.callback(name, ...rest) : queueMicrotask(() => rest.at(-1)(notFound(name)));
dns.promises.lookup = async (name, options) => {
  if (!LOOPBACK.has(name)) throw notFound(name);
  return stock.promise(name, options);
};
syncBuiltinESMExports();
