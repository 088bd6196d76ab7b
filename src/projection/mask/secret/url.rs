//! Secrets in addresses: a URL's password, a webhook's path, and the lines of `.pgpass`.

use super::look::{Look, is_generated, look_of};
use super::name::repeats_name;
use super::text::{
    is_among, is_number, is_word_byte, line_after, line_before, near_after, run, without_gutter,
};

/// What follows these is a secret.
pub const WEBHOOKS: &[&str] = &[
    "hooks.slack.com/services/",
    "hooks.slack.com/workflows/",
    "hooks.slack.com/triggers/",
    "discord.com/api/webhooks/",
    "discordapp.com/api/webhooks/",
    "hooks.zapier.com/hooks/catch/",
    ".office.com/webhookb2/",
];
/// How the usual ports of PostgreSQL and its poolers start.
pub const PGPASS_PORTS: &[&str] = &[":543", ":643", ":654", ":1543", ":2506", ":2625", ":*:"];

/// The password or the token before the host of the URL whose `://` is at `at`.
pub fn credentials(text: &str, at: usize) -> Option<&str> {
    const LONGEST: usize = 2048;
    let start = at + "://".len();
    let rest = &text[start..text.floor_char_boundary(start + LONGEST)];
    let is_end = |b: u8| b <= b' ' || matches!(b, b'"' | b'\'' | b'`' | b'<' | b'>');
    let length =
        (0..rest.len()).find(|&at| is_end(rest.as_bytes()[at]) || rest.as_bytes()[at..].starts_with(b"://"));
    let address = &rest[..length.unwrap_or(rest.len())];
    // A password may hold a `/` or an `@`, so the host starts after the last `@` before its own path.
    let first = address.find('@')?;
    let host_end = address[first..].find(['/', '?', ',']).map_or(address.len(), |end| first + end);
    let user_info = &address[..address[..host_end].rfind('@')?];
    let Some((user, password)) = user_info.split_once(':') else {
        return (!user_info.contains('/') && user_info.len() >= 20 && is_generated(user_info))
            .then_some(user_info);
    };
    let is_port = password.split_once(['/', '?', '#']).is_some_and(|(port, _)| port.parse::<u16>().is_ok());
    if user.contains(['/', '?', '[']) || is_port {
        return None;
    }
    if is_generated(user) && matches!(password, "" | "x-oauth-basic") {
        return Some(user);
    }
    is_password(password).then_some(password)
}

/// The password of Go's `user:password@tcp(host)/database`, whose `@` is at `at`.
pub fn dsn_password(text: &str, at: usize) -> Option<&str> {
    let user_info = line_before(text, at).rsplit([' ', '"', '\'', '`', '=']).next()?;
    user_info.split_once(':').map(|(_, password)| password).filter(|password| is_password(password))
}

/// Manuals write `user:pass` and `user:password`.
pub fn is_password(value: &str) -> bool {
    look_of(value) > Look::Harmless
        && !repeats_name("password", value)
        && !is_among(&["pass", "passwd", "pwd"], value)
}

/// The path that starts at `at`.
pub fn webhook(text: &str, at: usize) -> Option<&str> {
    let path = near_after(text, at);
    let path = &path[..run(path, |b| is_word_byte(b) || b"/@".contains(&b))];
    (look_of(path) >= Look::Mixed).then_some(path)
}

/// The last field of `host:port:database:user:password`, whose first colon is at `at`.
pub fn pgpass(text: &str, at: usize) -> Option<&str> {
    let is_field =
        |field: &str| !field.is_empty() && field.bytes().all(|b| is_word_byte(b) || b".*@".contains(&b));
    let host = without_gutter(line_before(text, at)).rsplit([' ', '"', '\'']).next()?;
    let fields: Vec<&str> = line_after(text, at + 1).splitn(4, ':').collect();
    let [port, database, user, rest] = fields[..] else { return None };
    let password = rest.split([' ', '"', '\'']).next()?;
    let is_entry = [host, database, user].into_iter().all(is_field) && (port == "*" || is_number(port));
    // An IPv6 address has colons too.
    let is_address = [host, database, user].iter().all(|field| u16::from_str_radix(field, 16).is_ok());
    (is_entry && !is_address && is_password(password)).then_some(password)
}
