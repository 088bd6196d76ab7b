//! Tokens that are known by their shape, wherever they stand.

use super::look::is_generated;
use super::text::{
    has_digit, has_lower_case, is_base64_byte, is_number, is_word_byte, near_after, near_before, run,
    run_back,
};

/// The tokens that start with one of `prefixes`, and go on with at least `shortest` letters, digits or `signs`.
pub struct Format {
    pub prefixes: &'static [&'static str],
    signs: &'static str,
    shortest: usize,
}

#[rustfmt::skip]
pub const FORMATS: &[Format] = &[
    Format { signs: "_-", shortest: 8, prefixes: &[
        // OpenAI, Anthropic and those that copy them; Stripe
        "sk-", "sk_", "sk_live_", "sk_test_", "rk_live_", "rk_test_", "whsec_",
    ] },
    Format { signs: "_-", shortest: 10, prefixes: &[
        // Other model and search providers
        "gsk_", "xai-", "pplx-", "hf_", "api_org_", "r8_", "fal_", "fc-", "fw-", "fw_", "fpk_", "tvly-", "exa_", "hsk-",
        "csk-", "mem0_", "brv_", "retaindb_", "bb_live_", "am_", "nvapi-", "tgp_v1_", "pcsk_", "lsv2_", "jina_", "apify_api_",
        // GitHub, Slack, npm, PyPI, Matrix, Neon
        "ghp_", "gho_", "ghu_", "ghs_", "ghr_", "github_pat_", "xoxa-", "xoxb-", "xoxc-", "xoxe-", "xoxp-", "xoxr-",
        "xoxs-", "xapp-", "npm_", "pypi-", "syt_", "npg_",
        // DigitalOcean, Tencent, Alibaba, Tailscale
        "dop_v1_", "doo_v1_", "dor_v1_", "AKID", "LTAI", "tskey-",
    ] },
    Format { signs: "_-", shortest: 16, prefixes: &[
        // AWS, Google, Heroku, Netlify, Vercel, Render, Supabase, Neon, PlanetScale, Databricks, Aiven
        "AKIA", "ASIA", "AIza", "GOCSPX-", "HRKU-", "nfp_", "vcp_", "vck_", "rnd_", "sbp_", "sb_secret_", "napi_",
        "pscale_", "dapi", "AVNS_",
        // Docker, Buildkite, CircleCI, Pulumi, RubyGems, Clojars, JFrog, Sonar, Sourcegraph, Postman, Prefect
        "dckr_pat_", "dckr_oat_", "bkua_", "CCIPAT_", "pul-", "rubygems_", "CLOJARS_", "AKCp", "cmVmdGtu", "sqp_", "squ_",
        "sqa_", "sgp_", "PMAK-", "pnu_",
        // Datadog, Grafana, New Relic, Sentry, PostHog
        "ddp_", "ddw_", "glsa_", "NRAK-", "NRII-", "sntryu_", "phx_",
        // Shopify, Square, Linear, Notion, Figma, Contentful, HubSpot, Frame.io, Brevo, Typeform, Duffel, Shippo,
        // EasyPost, WakaTime, age
        "shpat_", "shpca_", "shppa_", "shpss_", "sq0atp-", "sq0csp-", "lin_api_", "ntn_", "figd_", "CFPAT-", "pat-na1-",
        "pat-eu1-", "fio-u-", "xkeysib-", "xsmtpsib-", "tfp_", "duffel_", "shippo_", "EZAK", "waka_",
        "AGE-SECRET-KEY-",
    ] },
    // These prefixes start other things too. Notion, Resend, Mailgun, Nostr, Bitcoin, NuGet
    Format { signs: "_", shortest: 32, prefixes: &["secret_", "re_", "key-", "nsec1", "xprv", "oy2"] },
    // Facebook and Square
    Format { signs: "_-", shortest: 56, prefixes: &["EAA"] },
    Format { signs: "_-.=", shortest: 16, prefixes: &[
        // GitLab
        "glpat-", "gloas-", "gldt-", "glcbt-", "glptt-", "glft-", "glimt-", "glagent-", "glwt-", "glsoat-", "glffct-",
        "glrt-", "glrtr-", "GR1348941",
        // Vault, Terraform, Doppler, SendGrid, Bitbucket, Dynatrace, Mapbox, Dropbox, Fernet
        "hvs.", "hvb.", "hvr.", "atlasv1.", "dp.ct.", "dp.pt.", "dp.sa.", "dp.st.", "dp.scim.", "dp.audit.", "SG.", "ATBB",
        "dt0c01.", "sk.eyJ", "sl.u.", "sl.B", "gAAAA",
    ] },
    Format { signs: "_-.+/=", shortest: 10, prefixes: &[
        // Google OAuth, Atlassian, Grafana, Sentry, 1Password, Bedrock, Fly, Slack's cookie
        "ya29.", "1//0", "ATATT", "ATCTT", "BBDC-", "glc_", "sntrys_", "ops_eyJ", "ABSK", "fm1_", "fm2_", "fo1_", "xoxd-",
        // A private key's first line, in base64
        "LS0tLS1CRUdJTiBQUklWQVRF", "LS0tLS1CRUdJTiBSU0EgUFJJVkFURS", "LS0tLS1CRUdJTiBFQyBQUklWQVRF",
    ] },
    // A JSON Web Token
    Format { signs: "_-.", shortest: 20, prefixes: &["eyJ"] },
    // Password hashes
    Format { signs: "./$=,+", shortest: 24, prefixes: &["$2a$", "$2b$", "$2y$", "$5$", "$6$", "$y$", "$apr1$", "$argon2"] },
];

/// The token whose prefix, in some letter case, is at `at`.
pub fn prefixed<'a>(text: &'a str, at: usize, prefix: &str, format: &Format) -> Option<&'a str> {
    if !text[at..].starts_with(prefix) || !starts_word(near_before(text, at), prefix) {
        return None;
    }
    let start = at + prefix.len();
    let body_of = |text: &'a str| {
        text[..run(text, |b| b.is_ascii_alphanumeric() || format.signs.as_bytes().contains(&b))]
            .trim_end_matches('.')
    };
    let body = body_of(near_after(text, start));
    let is_token = body.len() >= format.shortest && is_opaque(prefix, body);
    let whole = is_token.then(|| &text[at..start + body_of(&text[start..]).len()])?;
    // Any JSON in base64 starts as a JSON Web Token does.
    (prefix != "eyJ" || whole.contains('.')).then_some(whole)
}

/// A prefix of letters alone also turns up by chance within base64.
fn starts_word(before: &str, prefix: &str) -> bool {
    let is_in_base64 = before.ends_with(['+', '/']) && run_back(before, is_base64_byte) > 40;
    let is_distinct = prefix.contains(['_', '-', '.']);
    let is_in_base64url =
        prefix == "eyJ" && before.ends_with(['-', '_']) && run_back(before, is_word_byte) > 20;
    !before.ends_with(|c: char| c.is_ascii_alphanumeric())
        && (is_distinct || !is_in_base64 && !is_in_base64url)
}

/// `sk-spinner-rotating-plane` and `npm_package_devDependencies` are words.
fn is_opaque(prefix: &str, body: &str) -> bool {
    let is_camel_case =
        |part: &str| !has_digit(part) && has_lower_case(part) && part.contains(char::is_uppercase);
    let is_distinct = prefix.len() > 3 && prefix.ends_with(['_', '-']);
    body.split(['_', '-', '.']).any(|part| {
        let digits = part.bytes().filter(u8::is_ascii_digit).count();
        is_generated(part)
            || part.len() >= 8 && digits >= 3 && (is_distinct || !body.contains('_'))
            || part.len() >= 16 && !is_camel_case(part)
    }) || body.len() >= 20
        && has_digit(body)
        && (is_distinct && is_generated(body) || !body.contains(['_', '-', '.']))
}

/// No token without a prefix is shorter.
const SHORTEST_UNPREFIXED: usize = 27;

/// Tokens without a prefix. Each is within a long run, and the search leaps from one break to the next.
pub fn unprefixed(text: &str) -> Vec<&str> {
    let belongs = |b: u8| IN_RUN[usize::from(b)];
    let bytes = text.as_bytes();
    let (mut tokens, mut start) = (Vec::new(), 0);
    while let Some(window) = bytes.get(start..start + SHORTEST_UNPREFIXED) {
        if let Some(last_break) = window.iter().rposition(|&b| !belongs(b)) {
            start += last_break + 1;
            continue;
        }
        let long_run = &text[start..start + run(&text[start..], belongs)];
        tokens.extend(tokens_in(long_run));
        start += long_run.len();
    }
    tokens
}

const IN_RUN: [bool; 256] = {
    let mut table = [false; 256];
    let mut b = 0_u8;
    while b < 128 {
        table[b as usize] =
            b.is_ascii_alphanumeric() || matches!(b, b'+' | b'/' | b'=' | b'_' | b'-' | b'.' | b':' | b'~');
        b += 1;
    }
    table
};

const SHAPES: [fn(&str) -> bool; 6] =
    [is_labelled, is_discord, is_azure, is_mailchimp, is_twilio, is_airtable];

fn tokens_in(long_run: &str) -> Vec<&str> {
    if !has_digit(long_run) && !long_run.contains('+') {
        return Vec::new();
    }
    let is_url = long_run.contains("://");
    let mut tokens: Vec<&str> = long_run.split(['/', '=']).filter_map(telegram).collect();
    tokens.extend(long_run.split(['/', '=', ':']).filter(|part| SHAPES.iter().any(|is| is(part))));
    tokens.extend(
        long_run
            .split([':', '='])
            .map(|part| part.trim_end_matches('.'))
            .filter(|part| !is_url && is_aws_secret(part)),
    );
    tokens
}

/// The part after the bot's number.
fn telegram(part: &str) -> Option<&str> {
    let (before, secret) = part.trim_end_matches('.').rsplit_once(':')?;
    let bot = before.rsplit(':').next()?.trim_start_matches("bot");
    let is_secret = secret.len() >= 20
        && secret.bytes().all(is_word_byte)
        && (secret.starts_with("AA") || is_generated(secret));
    (bot.len() >= 6 && is_number(bot) && is_secret).then_some(secret)
}

/// Most providers that the table lacks write a short label, an underscore and many random letters. Ids are shorter.
fn is_labelled(part: &str) -> bool {
    let Some((label, body)) = part.trim_end_matches('.').rsplit_once('_') else { return false };
    let is_label =
        label.len() <= 16 && label.bytes().all(|b| b.is_ascii_lowercase() || b == b'_') && !label.is_empty();
    let says_secret = label
        .split('_')
        .any(|word| ["live", "test", "api", "key", "pat", "token", "secret", "sk"].contains(&word));
    let has_both_cases = has_lower_case(body) && body.contains(|c: char| c.is_ascii_uppercase());
    is_label
        && body.len() >= 32
        && body.bytes().all(|b| b.is_ascii_alphanumeric())
        && (says_secret || has_both_cases)
        && is_generated(body)
}

fn is_hex(text: &str, length: usize) -> bool {
    text.len() == length && text.bytes().all(|b| b.is_ascii_hexdigit())
}

fn is_twilio(part: &str) -> bool {
    part.strip_prefix("SK").is_some_and(|key| is_hex(key, 32))
}

fn is_airtable(part: &str) -> bool {
    part.starts_with("pat") && part.split_once('.').is_some_and(|(_, key)| is_hex(key, 64))
}

fn is_discord(part: &str) -> bool {
    let mut lengths = part.split('.').map(str::len);
    matches!([(); 3].map(|()| lengths.next()), [Some(23..=28), Some(6 | 7), Some(27..)]) && is_generated(part)
}

/// The client secret of an application in Microsoft Entra.
fn is_azure(part: &str) -> bool {
    (37..=40).contains(&part.len()) && part.get(4..6) == Some("Q~")
}

fn is_mailchimp(part: &str) -> bool {
    part.split_once("-us").is_some_and(|(key, centre)| is_hex(key, 32) && is_number(centre))
}

/// Forty characters of base64 that are not a hash in hex.
fn is_aws_secret(part: &str) -> bool {
    let has = |kind: fn(&u8) -> bool| part.bytes().any(|b| kind(&b));
    part.len() == 40
        && part.bytes().all(is_base64_byte)
        && has(u8::is_ascii_uppercase)
        && has(u8::is_ascii_lowercase)
        && !is_hex(part, 40)
        && is_generated(part)
}
