// Made-up secrets. They are put together when a test runs, so that no scanner finds one in the repository.
import { createHash } from "node:crypto";

const DIGITS = "0123456789";
const CAPITALS = "ABCDEFGHIJKLMNOPQRSTUVWXYZ";
const ALPHANUMERIC = DIGITS + CAPITALS + CAPITALS.toLowerCase();
const ALPHABETS = {
  digits: DIGITS,
  hex: `${DIGITS}abcdef`,
  upper: DIGITS + CAPITALS,
  lower: DIGITS + CAPITALS.toLowerCase(),
  alnum: ALPHANUMERIC,
  url: `${ALPHANUMERIC}_-`,
  base64: `${ALPHANUMERIC}+/`,
};

/** Replaces each `‹alphabet length›` with so many random characters. A seed always gives the same text. */
export function madeUp(shape, seed = 0) {
  return shape.replaceAll(/‹(\w+) (\d+)›/g, (_, name, length, offset) => {
    const bytes = createHash("shake256", { outputLength: Number(length) }).update(
      `${seed} ${offset} ${shape}`,
    );
    return Array.from(bytes.digest(), (byte) => ALPHABETS[name][byte % ALPHABETS[name].length]).join("");
  });
}

/** A form's text, and its secrets. Each secret stands in `«…»`. */
export function sampleOf(form, seed = 0) {
  const marked = madeUp(form, seed);
  const secrets = Array.from(marked.matchAll(/«([^»]*)»/g), ([, secret]) => secret);
  return { text: marked.replaceAll(/[«»]/g, ""), secrets };
}

/** Whether six characters in a row of a secret, or all of a shorter one, are still in its place. */
export function leaks(form, seed, mask) {
  const { text, secrets } = sampleOf(form, seed);
  const masked = mask(text);
  const around = `${madeUp(form, seed).replaceAll(/«[^»]*»/g, "\0")}<secret masked>`;
  const piecesOf = (secret) =>
    Array.from({ length: Math.max(1, secret.length - 5) }, (_, at) => secret.slice(at, at + 6));
  return secrets.flatMap(piecesOf).some((piece) => masked.includes(piece) && !around.includes(piece));
}
