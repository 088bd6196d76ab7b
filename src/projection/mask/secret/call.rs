//! Secrets that are known by their place in a list: the arguments of a call, and the values of SQL's `INSERT`.

use super::look::{Look, look_of};
use super::name::Name;
use super::text::{near_after, quoted, range_in};
use super::url::is_password;
use super::value::{Form, is_secret_string};

/// How a function's name ends, and how many arguments stand before its password.
#[rustfmt::skip]
pub const CALLS: &[(&str, usize)] = &[
    ("login(", 1), (".authenticate(", 1), ("auth(", 1), ("auth=(", 1), ("auth = (", 1), ("credential(", 1),
    ("authentication(", 1), ("bind_s(", 1), ("wifi.begin(", 1), ("_pw_set(", 1), ("createHmac(", 1),
    ("jwt.sign(", 1), ("jwt.verify(", 1), ("jwt.encode(", 1), ("jwt.decode(", 1),
    ("connection(", 2), ("pdo(", 2), ("mysqli(", 2), ("mysqli_connect(", 2), ("create_superuser(", 2), ("create_user(", 2),
    (" crypt(", 0), ("bcrypt.hash(", 0), ("bcrypt.hashSync(", 0), ("hashpw(", 0), ("password_hash(", 0),
];

/// The password among the arguments that start at `at`.
pub fn password(text: &str, at: usize, place: usize) -> Option<&str> {
    let string = quoted(items(near_after(text, at)).nth(place)?)?;
    (is_password(string) && look_of(string) > Look::Prose).then_some(string)
}

/// The secrets in the rows of the `INSERT` at `at`.
pub fn inserted(text: &str, at: usize) -> Vec<&str> {
    let Some((_, columns)) = near_after(text, at).split_once('(') else { return Vec::new() };
    let names: Vec<Option<Name>> = items(columns).map(Name::of_column).collect();
    let mut secrets = Vec::new();
    let mut row = columns.split_once('(').filter(|_| names.iter().any(Option::is_some)).map(|(_, row)| row);
    while let Some(start) = row {
        let values: Vec<&str> = items(near_after(text, range_in(text, start).start)).collect();
        for (value, name) in values.iter().zip(&names) {
            secrets.extend(
                quoted(value)
                    .filter(|value| name.is_some_and(|name| is_secret_string(name, Form::Inline, value))),
            );
        }
        let rest = values.last().and_then(|last| text[range_in(text, last).end..].strip_prefix("),"));
        row = rest.and_then(|rest| rest.trim_start().strip_prefix('('));
    }
    secrets
}

/// The items of a list whose opening bracket is just before `list`. One that does not end is left out.
fn items(list: &str) -> impl Iterator<Item = &str> {
    let mut rest = Some(list);
    std::iter::from_fn(move || {
        let (item, after) = rest?.split_at(item_length(rest?)?);
        rest = after.strip_prefix(',');
        Some(item.trim())
    })
}

fn item_length(text: &str) -> Option<usize> {
    let (mut at, mut depth) = (0, 0_usize);
    loop {
        match text.as_bytes().get(at)? {
            b',' | b')' if depth == 0 => return Some(at),
            b'(' | b'[' | b'{' => depth += 1,
            b')' | b']' | b'}' => depth = depth.checked_sub(1)?,
            b'"' | b'\'' | b'`' => at = range_in(text, quoted(&text[at..])?).end,
            _ => {}
        }
        at += 1;
    }
}
