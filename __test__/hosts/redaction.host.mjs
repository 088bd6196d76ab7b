// The masker against OpenClaw's own redaction: a secret that OpenClaw hides must not get past us.
import assert from "node:assert/strict";
import { test } from "node:test";
import { maskPatternsOf } from "../../dist/openclaw/adapter/mask-patterns.mjs";
import { planTurn } from "../../index.js";
import { FORMS } from "../secrets/forms.mjs";
import { LATER_FORMS } from "../secrets/later-forms.mjs";
import { leaks, sampleOf } from "../secrets/made-up.mjs";
import { openclawFolder } from "./rig/install.mjs";
import { NEWEST } from "./rig/releases.mjs";

const { redactSensitiveText } = await import(`${openclawFolder(NEWEST)}/dist/plugin-sdk/logging-core.js`);

const theirs = (text, patterns) => redactSensitiveText(text, { mode: "tools", patterns });
const ours = (content, maskPatterns) =>
  planTurn({
    thread: { id: "new", opened: "started" },
    history: [{ role: "toolResult", toolName: "bash", content }],
    prompt: "Go on.",
    maskPatterns,
  }).promptText;

/** OpenClaw shows both ends of a long secret, so it has hidden one as soon as it is no longer whole. */
function isHiddenByOpenClaw(form) {
  const { text, secrets } = sampleOf(form);
  return secrets.every((secret) => !theirs(text).includes(secret));
}

function assertCovers(forms, fewestHidden) {
  const hidden = forms.filter(isHiddenByOpenClaw);
  assert.ok(hidden.length >= fewestHidden, `OpenClaw hid only ${hidden.length}`);
  assert.deepEqual(
    hidden.filter((form) => leaks(form, 0, ours)),
    [],
  );
}

test("every listed form that OpenClaw hides is masked", () => {
  assertCovers([...FORMS, ...LATER_FORMS], 200);
});

const NAMES = `password passwd passphrase pass db_pass db.password secret client_secret appSecret secret_key secret_value
  raw_secret secret_input token access_token refresh-token id_token authToken hook_token apiToken bearer_token api_key
  apiKey api-secret private_key key_material credential authorization jwt aws_secret_access_key SecretAccessKey cookie
  set-cookie x-api-key x-access-token X-OpenClaw-Token key auth session code signature sig x_amz_security_token cvc
  card_cvv cardNumber security_code payment_credential shared_payment_token KEY APP_KEY TOKEN MY_SECRET PASSWD`;
const SYNTAXES = [
  "@=§",
  "run @=§ now",
  "@: §",
  "saw @: § then",
  "@ = §",
  "@='§'",
  '@ = "§"',
  "{ a: 1, @: '§' }",
  '{"@":"§"}',
  '@=\\"§\\"',
  "app.@=§",
  "run --@ § -v",
  "run --@=§",
  "https://a.example/?a=1&@=§",
  "@=§&next=1",
  "body: a=1&@=§",
];

test("a made-up value is masked under each of OpenClaw's names, in each of its syntaxes", () => {
  const forms = ["«‹alnum 24›»", "«‹hex 32›»", "«‹hex 40›»", "«hunter2abc»"].flatMap((value) =>
    NAMES.split(/\s+/).flatMap((name) =>
      SYNTAXES.map((syntax) => syntax.replace("@", name).replace("§", value)),
    ),
  );
  assertCovers(forms, 1000);
});

test("what a user's pattern hides in OpenClaw is masked", () => {
  const text = "Case ACME-1234567 and corp-7654321";
  for (const pattern of ["  acme-\\d+ ", "/ corp-\\d+ /", "/(?<=ACME-)\\d+/g", "(?i:CORP)-(\\d+)"]) {
    const hidden = ["1234567", "7654321"].filter((number) => !theirs(text, [pattern]).includes(number));
    const sent = ours(text, maskPatternsOf({ logging: { redactPatterns: [pattern] } }));
    assert.equal(hidden.length, 1, pattern);
    assert.ok(!sent.includes(hidden[0]) && sent.includes("Case"), pattern);
  }
});
