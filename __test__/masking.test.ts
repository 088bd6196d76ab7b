import { expect, test } from "vitest";
import { FORMS } from "./secrets/forms.mjs";
import { GRID_FORMS } from "./secrets/grid-forms.mjs";
import { LAST_FORMS } from "./secrets/last-forms.mjs";
import { LATER_FORMS } from "./secrets/later-forms.mjs";
import { leaks, madeUp, sampleOf } from "./secrets/made-up.mjs";
import { call, context, planNew, result, user } from "./support/messages.ts";

const MASK = "<secret masked>";
const RANDOM = "Zx9Qm2Lp7Vt4Kc8Rb1Nw6Hy3Df5Gj0SaUe8i";
/** Tool output as it is sent, without the quoting of `$`. */
const output = (text) =>
  context(planNew([result("1", text)]))
    .slice("[toolResult: bash]\n".length)
    .split("\n\n[OpenClaw: ")[0]
    .replaceAll("＄", "$");

test.each(FORMS)("%j is masked, and nothing around it", (form) => {
  expect(output(sampleOf(form).text)).toBe(madeUp(form).replaceAll(/«[^»]*»/g, MASK));
});

test("fewer than one in twenty of the forms that were written afterwards leak", () => {
  const forms = [...LATER_FORMS, ...LAST_FORMS, ...GRID_FORMS];
  expect(forms.filter((form) => leaks(form, 0, output)).length).toBeLessThan(forms.length / 20);
});

test.each([
  ["AKIA", "IOSFODNN7EXAMPLE"],
  ["ghp_", "a".repeat(36)],
  ["sk-", "x".repeat(40)],
  ["hf_", "abcdefghijklmnopqrstuvwxyz"],
  ["sk_test_", "FAKE1234abcd"],
  ["xoxb-", "1234567890-abcdefghij"],
])("a token in a provider's format is masked whatever it spells: %s%s", (prefix, body) => {
  expect(output(`found ${prefix}${body} here`)).toBe(`found ${MASK} here`);
});

test.each([
  ["line\\n§", `sk-${RANDOM}`],
  ["SECRET_FOR_THE_PRODUCTION_EU_WEST_BILLING_RECONCILIATION_WORKER_POOL=§", RANDOM],
  ["run --api_key § --apiKey § --s3-secret \\\n  § --pass=§", "hunter"],
  ["DB_PASSWORD_PROD=§\nAPI_KEY_OPENAI=§\nGITHUB_TOKEN_2=§\nPASS=§", RANDOM],
  ['{"pwd":"§","auth":"§","SecretString":"§","api_keys":["§"],"stripeKey":"§"}', RANDOM],
  ["curl -u admin:§ x; mysql -uroot -p§; sshpass -p § ssh; docker login -p §", "hunter"],
  ["postgres://me@corp.example:§@db https://§@git.example/a https://a.example/?key=§", RANDOM],
  ["TOKEN=§ next", RANDOM.repeat(20)],
])("%j is masked in each place", (template, secret) => {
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
  `-----BEGIN RSA ${"PRIVATE"} KEY-----\nerror: bad key\n3 TESTS FAILED`,
  '"jsonwebtoken": "workspace:*",\n"cookie": "catalog:",\n"secret": "npm:other@2"',
  'password: "Password is required", confirmPassword: "Confirm password", RESET_PASSWORD = "reset-password"',
  "imagePullSecret: regcred\nsecretName: app-tls\nexistingSecret: db\npasswordFile: /run/secrets/db",
  "KEY=sk-... API_KEY=your-api-key-here TOKEN=xxxxxxxx PASSWORD=*** secret: {{ vault.secret }}",
  "class Login:\n    password: SecretStr\n    def __init__(self, password=None):\n        self.password = value",
  "login({\n  user,\n  password: entered\n});\npub static_token: Token![static],",
  "#define KEY_FLAG 0x00000400UL\nconst SET_PW: u32 = 1109422304;",
  "journalctl -u nginx -p err; psql -U app -p 5432; mysql -u root -p shop2024; the internet user base grew",
  'login(user, password); decrypt("hello"); INSERT INTO users (name, password) VALUES (?, ?)',
  "password authentication failed for user: admin2024\nA password reset link was sent to: ada@a.example",
  "Your password was last set: 2026-01-03\npassword hash algorithm: sha256\nAPI key created at: 2026-01-03",
  "docker run -u app -p 8080:80/tcp shop",
  "npm_package_devDependencies hf_hub_download call_Zx9Qm2Lp7Vt4Kc8Rb1Nw6Hy3 2001:db8:5432:1:2:3:4:5",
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

test("a command that is given as a list loses its password", () => {
  const args = { command: ["curl", "-u", "ada:swordfish"], other: ["mysql", "-pswordfish"] };
  expect(context(planNew([call("1", args)]))).toContain(JSON.stringify(args).replaceAll("swordfish", MASK));
});

test("arguments keep their numbers, and lose secrets in lists and in named values", () => {
  const args = { near: 0.9999999999999999, password: ["a"], env: [{ name: "API_KEY", value: "b" }] };
  expect(context(planNew([call("1", args)]))).toContain(
    JSON.stringify({ ...args, password: [MASK], env: [{ name: "API_KEY", value: MASK }] }),
  );
});

test.each([
  [{ body: '{"password":12345678}' }, [], { body: `{"password":${MASK}}` }],
  [{ cards: [4111111111111111, 7] }, [/1{12}/], { cards: [MASK, 7] }],
  [{ user: "ada", on: true }, [/da","on":t/], { user: `a${MASK}`, [MASK]: MASK }],
  [{ text: "a\nb" }, [/nb/], { text: `a${MASK}` }],
])("masked arguments are still JSON: %j", (args, maskPatterns, expected) => {
  expect(context(planNew([call("1", args)], { maskPatterns }))).toContain(JSON.stringify(expected));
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
