//! What a name says about its value.

use super::text::{ends_with_any, has_lower_case, is_among, is_number, run, spelling, words};

#[derive(Clone, Copy)]
pub struct Name<'a> {
    pub text: &'a str,
    pub strength: Strength,
}

impl<'a> Name<'a> {
    /// The heading of a column, if it says anything.
    pub fn of_column(heading: &'a str) -> Option<Self> {
        let text = heading.trim_matches([' ', '"', '`']);
        strength_of(text).map(|strength| Self { text, strength })
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Strength {
    /// People choose the value, so it can look like anything: `password`.
    Password,
    /// The name has no other use: `client_secret`.
    Secret,
    /// Code has other uses for the name: `token`.
    Token,
    /// The value is a few digits: `cvv`.
    Digits,
    /// The name only suggests a secret: `key`.
    Hint,
}

/// Every name that says anything has one of these in it.
#[rustfmt::skip]
pub const TRIGGERS: &[&str] = &[
    "pass", "pwd", "_pw", "-pw", "psk", "secret", "token", "key", "auth", "cred", "cookie", "bearer", "jwt", "sess", "sig",
    "code=", "salt", "pepper", "mnemonic", "phrase", "seed", "_pat", "pin", "cvv", "cvc", "card", "security", "identified",
    "rootpw", "bindpw", "appid=",
];

/// How a name ends, without its separators. The first list that has the ending decides.
#[rustfmt::skip]
const ENDINGS: &[(Option<Strength>, &[&str])] = &[
    // These name another thing, or a public one.
    (None, &[
        "pullsecret", "existingsecret", "tlssecret", "pagetoken", "nexttoken", "continuationtoken", "synctoken",
        "cancellationtoken", "publickey", "pubkey", "publishablekey", "sitekey", "hostkey", "cachekey", "commitkey",
        "idempotencykey", "foreignkey", "sortkey", "partitionkey", "routingkey", "storagekey", "objectkey",
        "gpgkey", "firstpass", "secondpass", "renderpass", "nopasswd", "askpass", "oldpwd",
    ]),
    (Some(Strength::Password), &[
        "password", "passwd", "passphrase", "passcode", "passwort", "requirepass", "masterauth", "storepass", "keypass",
        "sshpass", "dbpass", "userpass", "adminpass", "rootpass", "smtppass", "mailpass", "ftppass", "sqlpass",
        "authpass", "rootpw", "bindpw", "seedphrase", "recoveryphrase", "secretphrase", "identifiedby", "keycontent", "pragmakey",
    ]),
    (Some(Strength::Secret), &[
        "secret", "apikey", "accesskey", "secretkey", "privatekey", "privkey", "signingkey", "encryptionkey", "masterkey",
        "accountkey", "authkey", "licensekey", "sharedkey", "subscriptionkey", "clientkey", "unsealkey", "secretkeybase",
        "recoverykey", "networkkey", "keymaterial", "secretid", "secretinput", "accesstoken", "refreshtoken", "idtoken", "authtoken", "apitoken",
        "bearertoken", "bottoken", "sessiontoken", "securitytoken", "privatetoken", "secrettoken", "hooktoken",
        "bearer", "paymenttoken", "paymentcredential",
    ]),
    (Some(Strength::Token), &[
        "token", "credential", "credentials", "creds", "cookie", "authorization", "jwt", "jwtassertion",
        "mnemonic", "basicauth", "apikeys",
    ]),
    (Some(Strength::Digits), &["cvv", "cvc", "cardnumber", "securitycode", "pincode"]),
    (Some(Strength::Hint), &["sessid", "jsessionid", "cookies"]),
];
/// These count only as whole words: `bypass` and `monkey` say nothing.
const LAST_WORDS: &[(Strength, &[&str])] = &[
    (Strength::Password, &["pwd", "pw", "psk"]),
    (Strength::Token, &["pass"]),
    (Strength::Digits, &["pin"]),
    (
        Strength::Hint,
        &["key", "keys", "auth", "session", "sig", "signature", "salt", "pepper", "seed", "pat"],
    ),
];
/// Words at the end of a name that leave its meaning as it is: `DB_PASSWORD_PROD`.
#[rustfmt::skip]
const QUALIFIERS: &[&str] = &[
    "prod", "production", "dev", "staging", "live", "local", "old", "new", "confirm", "confirmation", "value", "string",
    "raw", "plain", "plaintext", "data", "hex", "base", "b", "pem",
];
/// The last word of a name for something about a secret: `TOKEN_URL`.
#[rustfmt::skip]
const FACTS: &[&str] = &[
    "id", "ids", "url", "uri", "file", "path", "dir", "name", "type", "arn", "ref", "version", "address", "endpoint",
    "fingerprint", "digest", "sha", "algorithm", "prefix", "chars", "alphabet", "regex", "pattern",
];
const OTHER_WORDS: &[&str] = &[
    "sign", "signed", "signal", "keyword", "keywords", "passed", "passes", "passing", "author", "_path",
    "_pattern",
];
const STRONG_PARTS: &[&str] =
    &["password", "passwd", "secret", "token", "apikey", "privatekey", "credential"];
/// Variables that hold a secret are mostly named with one of these.
#[rustfmt::skip]
const SECRET_WORDS: &[&str] = &[
    "password", "passwd", "pass", "pwd", "pw", "passphrase", "secret", "token", "key", "apikey", "auth", "credential",
    "credentials", "cookie", "authorization", "hash", "hashed", "value",
];

pub fn strength_of(name: &str) -> Option<Strength> {
    let mut parts: Vec<&str> = words(name).collect();
    let mut letters = spelling(name);
    let last = loop {
        let listed = ENDINGS.iter().find(|(_, endings)| ends_with_any(&letters, endings));
        if let Some(&(strength, _)) = listed {
            return strength;
        }
        let last = parts.pop()?;
        if !is_number(last) && !is_among(QUALIFIERS, last) {
            break last;
        }
        letters.truncate(letters.len() - last.len());
    };
    // `STRIPE_KEY`, `smtp_pass` and npm's `_auth` say more than `key`, `pass` and `auth`.
    let is_variable = name == "_auth" || name.rsplit(['.', ' ']).next().is_some_and(is_env_name);
    match LAST_WORDS.iter().find(|(_, endings)| is_among(endings, last)) {
        Some(_) if ends_with_any(name, &["_pass", ".pass"]) => Some(Strength::Secret),
        Some(_) if is_variable && is_among(&["key", "auth", "pat", "salt"], last) => Some(Strength::Token),
        Some(&(strength, _)) => Some(strength),
        None if is_among(FACTS, last) => None,
        None => STRONG_PARTS.iter().any(|part| letters.contains(part)).then_some(Strength::Hint),
    }
}

/// Whether the trigger at the start of `rest` lies in another word, as in `design`, `mapping` or `author`.
pub fn is_false_lead(before: &str, rest: &str) -> bool {
    let word = &rest[..1 + run(&rest[1..], |b| b.is_ascii_lowercase())];
    let starts_inside = before.ends_with(|c: char| c.is_ascii_lowercase())
        && ["sig", "pin"].iter().any(|short| rest.starts_with(short));
    starts_inside || is_among(OTHER_WORDS, word)
}

pub fn is_env_name(name: &str) -> bool {
    !has_lower_case(name)
}

/// Whether a value could be a variable that holds a secret: `userPassword`, `API_KEY`.
pub fn mentions_secret(value: &str) -> bool {
    words(value).any(|word| is_among(SECRET_WORDS, word))
}

/// `RESET_PASSWORD = "reset-password"` gives nothing away.
pub fn repeats_name(name: &str, value: &str) -> bool {
    let value = spelling(value);
    value.len() > 2 && spelling(name).ends_with(&value)
}

#[cfg(test)]
mod tests {
    use super::Strength::*;
    use super::*;

    #[test]
    fn names_have_strengths() {
        let cases: [(Option<Strength>, &[&str]); 6] = [
            (
                Some(Password),
                &["password", "PGPASSWORD", "DB_PASSWORD_PROD_2", "spring.mail.password", "db_pw"],
            ),
            (Some(Secret), &["clientSecret", "x-api-key", "API key", "SECRET_KEY_BASE", "client-key-data"]),
            (Some(Token), &["token", "Set-Cookie", "STRIPE_KEY", "_auth"]),
            (Some(Digits), &["cvv", "card_number", "SIM_PIN"]),
            (Some(Hint), &["key", "stripeKey", "API_KEY_OPENAI", "max_tokens"]),
            (
                None,
                &["imagePullSecret", "nextPageToken", "TOKEN_URL", "CACHE_KEY", "bypass", "monkey", "author"],
            ),
        ];
        for (strength, names) in cases {
            for name in names {
                assert_eq!(strength_of(name), strength, "{name}");
            }
        }
    }
}
