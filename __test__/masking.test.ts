import { expect, test } from "vitest";
import { call, context, planNew, result, user } from "./support/messages.ts";

const MASK = "<secret masked>";
const RANDOM = "Zx9Qm2Lp7Vt4Kc8Rb1Nw6Hy3Df5Gj0SaUe8i";
const output = (text, more) =>
  context(planNew([result("1", text)], more)).slice("[toolResult: bash]\n".length);

test.each([
  ...[
    "sk-",
    "sk-proj-",
    "sk-ant-api03-",
    "sk_live_",
    "ghp_",
    "github_pat_",
    "glpat-",
    "xoxb-",
    "AIza",
    "npm_",
    "hf_",
  ].map((prefix) => ["key § here", prefix + RANDOM]),
  ["id=§", `AKIA${RANDOM.toUpperCase().slice(0, 16)}`],
  ["line\\n§", `sk-${RANDOM}`],
  ["jwt §", `eyJhbGciOiJIUzI1NiJ9.eyJzdWIiOiIxIn0.${RANDOM}`],
  ["§\nafter", `-----BEGIN RSA ${"PRIVATE"} KEY-----\n${RANDOM}\n-----END RSA PRIVATE KEY-----`],
  ["cut off: §", `-----BEGIN OPENSSH ${"PRIVATE"} KEY-----\n${RANDOM}`],
  ["curl -H 'Authorization: Bearer §' x", "abc.def"],
  ["authorization: basic §", "dXNlcjpwdw=="],
  ["Authorization: §", RANDOM],
  ["x-api-key: §", RANDOM],
  ["Cookie: §\nHost: a", "a=1; session=abc"],
  ["postgres://admin:§@db.example/app", "p@ss:w0rd"],
  ["https://a.example/?access_token=§&page=2", "abcdef"],
  ['{"password": "§", "user": "ada"}', 'two \\" words'],
  ['{"clientSecret":"§"}', "shh"],
  ['{\\"api_key\\": \\"§\\"}', "shh"],
  ["export DB_PASSWORD=§\nPORT=1", "hunter"],
  ["SECRET_FOR_THE_PRODUCTION_EU_WEST_BILLING_RECONCILIATION_WORKER_POOL=§", RANDOM],
  ["DB_PASSWORD=§", "p(a;s,s&w0rd"],
  ["GITHUB_TOKEN='§'", "a b"],
  ["STRIPE_KEY=§", RANDOM],
  ["aws_secret_access_key = §", `${RANDOM}/+x`],
  ["db:\n  password: §\n", "correcthorse"],
  ["mysql --password=§ --token § -v", "hunter"],
  ["login --api-key '§'", "a b"],
  ["run --api_key § --apiKey § --s3-secret \\\n  § --pass=§", "hunter"],
  ["DB_PASSWORD_PROD=§\nAPI_KEY_OPENAI=§\nGITHUB_TOKEN_2=§\nPASS=§", RANDOM],
  ['{"pwd":"§","auth":"§","SecretString":"§","api_keys":["§"],"stripeKey":"§"}', RANDOM],
  ['{"name": "DB_PASSWORD", "value": "§"}\n- name: API_KEY\n  value: §\n', "hunter"],
  ["curl -u admin:§ x; mysql -uroot -p§; sshpass -p § ssh; docker login -p §", "hunter"],
  ["Authorization: Negotiate §\nAuthorization: Digest §\nHost: a", "abc="],
  ["postgres://me@corp.example:§@db https://§@git.example/a https://a.example/?key=§", RANDOM],
  ["\x1b[31m§\x1b[0m", `ghp_${RANDOM}`],
  ["export password=§\nspring.datasource.password=§\n  2\tpassword: § # prod", "swordfish"],
  ['os.environ["API_KEY"] = "§"; password := "§"', "shh"],
  ['const password: string = "§"; <password>§</password>\nPASSWORD = §\n', "swordfish"],
  ["db.password=§", "p;a&ss"],
])("%j is masked", (template, secret) => {
  expect(output(template.replaceAll("§", secret))).toBe(template.replaceAll("§", MASK));
});

test.each([
  "commit 9fceb02d0ae598e95dc970b74767f19372d61af8, id 123e4567-e89b-12d3-a456-426614174000",
  "const token = await getToken(user); const password = form.password;",
  "interface Login { password: string; token?: Token; secret: Uint8Array }\n  apiKey: string\n",
  "connect(api_key=api_key, token=self.token, password=input2)",
  "const client = { apiKey: process.env.API_KEY, credentials: 'include', token: 'comma' };",
  'if (token === "secret") return; Token::Ident; max_tokens=4096; {"nextPageToken": "CiAKGjBp"}',
  "const token = jwt.sign(payload1 + key); secret = config[name2, 1]; TOKEN=os.getenv('T')",
  "API_KEY=${API_KEY} PASSWORD= TOKEN=$TOKEN PWD=/home/ada CACHE_KEY=users",
  "disk-usage-report-generator-2024 sk-spinner-rotating-plane https://a.example:8080/a@b git@a.example:x/y.git",
  'if (pem.startsWith("-----BEGIN PRIVATE KEY-----")) return parse(pem);',
  '{"jsonwebtoken": "^9.0.2", "cookie": "0.6.0", "credentials": "same-origin", "key": "PROJ-12345678"}',
  "CACHE_KEY=123e4567-e89b-12d3-a456-426614174000 COMMIT_KEY=9fceb02d0ae598e95dc970b74767f19372d61af8",
  "TOKEN_URL=https://a.example/oauth2/v2/token FIRST_PASS=1\n--- PASS: TestParse2024 (0s)",
  'shown ? "password" : "text"; input("Enter password: "); log("token=" + token + "!")',
  'connect(\npassword=db_password,\n)\nf"postgres://{user}:{password}@{host}" http://localhost:3000?to=a@b.example',
  "  --token TOKEN  The API token\ndocker run -u 1000:1000 -p 80:80; mkdir -p a",
  "Enter password: \nThe token is valid. Use --token <value> or --no-token now.",
])("%j survives", (text) => {
  expect(output(text)).toBe(text);
});

test("tool arguments and shell commands are masked, and people's words are not", () => {
  const args = {
    url: "https://a.example",
    headers: { Authorization: "Bearer abc" },
    argv: ["--password", "x"],
    script: "a\nTOKEN=abc\n",
    pin_password: 1234,
  };
  const plan = planNew([
    user("PASSWORD=mine"),
    call("1", args),
    { role: "bashExecution", command: "PASSWORD=abc run", output: "" },
  ]);
  expect(
    context(plan)
      .split("\n")
      .filter((line) => line.includes("=")),
  ).toEqual([
    "PASSWORD=mine",
    `tool call: bash {"url":"https://a.example","headers":{"Authorization":"${MASK}"},"argv":["--password","${MASK}"],"script":"a\\nTOKEN=${MASK}\\n","pin_password":"${MASK}"}`,
    `$ PASSWORD=${MASK} run`,
  ]);
  expect(plan.report.secretsMasked).toBe(5);
});

test("callers add JavaScript patterns", () => {
  const maskPatterns = [/(acme|corp)-\d+/i, "(?<=pin )\\d+", /(?<="ssn":")\d+/];
  expect(output("ACME-12 acme-3 pin 1234", { maskPatterns })).toBe(`${MASK} ${MASK} pin ${MASK}`);
  expect(context(planNew([call("1", { ssn: "123" })], { maskPatterns }))).toContain(`{"ssn":"${MASK}"}`);
  expect(output("ACME-12")).toBe("ACME-12");
});

test("arguments keep their numbers, and lose secrets in lists and in named values", () => {
  const args = { near: 0.9999999999999999, password: ["a"], env: [{ name: "API_KEY", value: "b" }] };
  expect(context(planNew([call("1", args)]))).toContain(
    JSON.stringify({ ...args, password: [MASK], env: [{ name: "API_KEY", value: MASK }] }),
  );
});

const bytes = Buffer.from(Array.from({ length: 1140 }, (_, index) => (index * index * 31 + index * 7) % 251));
test.each([
  [
    "wrapped base64",
    bytes
      .toString("base64")
      .replace(/.{76}(?!$)/g, "$&\n")
      .concat("\n"),
  ],
  ["base64url", bytes.toString("base64url")],
  ["raw bytes", bytes.toString("latin1")],
])("%s becomes a marker", (_, data) => {
  expect(output(data).trim()).toBe("<binary data omitted>");
});
