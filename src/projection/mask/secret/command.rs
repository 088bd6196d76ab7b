//! Passwords on command lines, behind flags that mean one only to some programs.

use super::look::{Look, look_of};
use super::text::{QUOTES, is_word_byte, line_after, line_before, quoted, range_in};
use super::url::is_password;

/// Where a program takes a password.
#[derive(Clone, Copy)]
pub enum Place {
    /// `-p secret` or `-psecret`.
    After(&'static [&'static str]),
    /// `-psecret` alone, because `-p name` asks for it.
    Joined(&'static str),
    /// `-u user:secret`, with this separator.
    WithUser(&'static [&'static str], char),
    /// Its last argument, if it has this flag: `htpasswd -b file user secret`.
    Last(&'static str),
    /// After so many words, those of the mark included: `net user ada secret`.
    Word(usize),
    /// The same, after a user's name and this separator: `stats auth ada:secret`.
    Account(usize, char),
    /// Between two marks on its line: `;P:secret;`.
    Between(&'static str, char),
    /// `-u user -p secret`, to a program that is not listed.
    AfterUser,
    /// `echo secret | program`, or `echo secret > file`.
    Piped,
}

/// The text that marks a command, and where its password is.
pub const COMMANDS: &[(&str, Place)] = &[
    ("curl", Place::WithUser(&["-u", "--user", "-U", "--proxy-user"], ':')),
    ("curl", Place::WithUser(&["-b"], '=')),
    ("http -a", Place::WithUser(&["-a"], ':')),
    ("lftp", Place::WithUser(&["-u"], ',')),
    ("smbclient", Place::WithUser(&["-U"], '%')),
    ("mysql", Place::Joined("-p")),
    ("mariadb", Place::Joined("-p")),
    ("7z ", Place::Joined("-p")),
    ("sshpass", Place::After(&["-p"])),
    ("login -", Place::After(&["-p"])),
    ("docker login", Place::After(&["-p"])),
    ("podman login", Place::After(&["-p"])),
    ("registry login", Place::After(&["-p"])),
    ("oc login", Place::After(&["-p"])),
    ("twine", Place::After(&["-p"])),
    ("mongo", Place::After(&["-p"])),
    ("redis-cli", Place::After(&["-a", "AUTH"])),
    ("sqlcmd", Place::After(&["-P"])),
    ("ldap", Place::After(&["-w"])),
    ("mosquitto_", Place::After(&["-P"])),
    ("ipmitool", Place::After(&["-P"])),
    ("zip -", Place::After(&["-P"])),
    ("openssl enc", Place::After(&["-k"])),
    ("ssh-keygen", Place::After(&["-N", "-P"])),
    ("htpasswd", Place::Last("-b")),
    ("nmcli", Place::After(&["password"])),
    ("mysqladmin", Place::After(&["password"])),
    ("cqlsh", Place::After(&["-p"])),
    ("freerdp", Place::Joined("/p:")),
    ("rar ", Place::Joined("-p")),
    ("snmpwalk", Place::After(&["-c", "-A"])),
    ("snmpwalk", Place::After(&["-X"])),
    ("snmpget", Place::After(&["-c", "-A"])),
    ("snmpget", Place::After(&["-X"])),
    ("nuget push", Place::After(&["-k"])),
    ("-generic-password", Place::After(&["-w"])),
    ("-internet-password", Place::After(&["-w"])),
    ("unlock-keychain", Place::After(&["-p"])),
    ("login: ", Place::After(&["/"])),
    ("credentials: ", Place::After(&["/"])),
    ("pdfto", Place::After(&["-upw", "-opw"])),
    ("sendemail -", Place::After(&["-xp"])),
    ("pihole -a", Place::After(&["-p"])),
    ("rclone config", Place::After(&["pass"])),
    ("-u ", Place::AfterUser),
    ("ConvertTo-SecureString", Place::Word(1)),
    ("wpa_passphrase ", Place::Word(2)),
    ("snmp-server community", Place::Word(2)),
    ("6379> AUTH", Place::Word(2)),
    ("AUTH PLAIN ", Place::Word(2)),
    ("reset-admin-password", Place::Word(1)),
    ("user-secrets set", Place::Word(3)),
    ("net user ", Place::Word(3)),
    ("rabbitmqctl add_user", Place::Word(3)),
    ("rabbitmqctl change_password", Place::Word(3)),
    ("mc alias set", Place::Word(6)),
    // A line of a cookie jar.
    ("TRUE\t/\t", Place::Word(5)),
    ("FALSE\t/\t", Place::Word(5)),
    ("stats auth", Place::Account(2, ':')),
    ("secrets set", Place::Account(2, '=')),
    ("sqlplus", Place::Account(1, '/')),
    ("expdp", Place::Account(1, '/')),
    ("impdp", Place::Account(1, '/')),
    // Postfix's relay passwords.
    ("]:587", Place::Account(1, ':')),
    ("oracle:thin:", Place::Between("/", '@')),
    (";PWD={", Place::Between("{", '}')),
    ("ACL SETUSER", Place::Between(" >", ' ')),
    ("WIFI:", Place::Between(";P:", ';')),
    ("::add-mask::", Place::Between("mask::", '"')),
    ("--password-stdin", Place::Piped),
    ("--with-token", Place::Piped),
    ("sudo -S", Place::Piped),
    ("chpasswd", Place::Piped),
    ("passwd --stdin", Place::Piped),
    ("secret put", Place::Piped),
    ("secret set", Place::Piped),
    ("secret create", Place::Piped),
    ("secrets create", Place::Piped),
    ("secrets versions add", Place::Piped),
    ("pass insert", Place::Piped),
    ("secrets/", Place::Piped),
];

/// A command is read so far, and no further.
const MOST_BYTES: usize = 2048;
const MOST_ARGUMENTS: usize = 48;

/// The password of the command that is marked at `at`.
pub fn password(text: &str, at: usize, place: Place) -> Option<&str> {
    let command = &text[at..text.floor_char_boundary(at + MOST_BYTES)];
    let password = match place {
        Place::After(flags) => flag_value(command, flags)?,
        Place::Joined(flag) => arguments(command).find_map(|word| word.strip_prefix(flag)).map(unquoted)?,
        Place::WithUser(flags, separator) => flag_value(command, flags)?.split_once(separator).map(
            // A token may stand in the user's place.
            |(user, password)| if password.is_empty() { user } else { password },
        )?,
        Place::Last(flag) => {
            let has_flag = arguments(command).any(|word| word.starts_with('-') && word.contains(&flag[1..]));
            arguments(command).last().filter(|_| has_flag)?
        }
        // `internet user` is no command.
        Place::Word(_) | Place::AfterUser if text[..at].ends_with(char::is_alphanumeric) => return None,
        Place::Word(skipped) => arguments(command).nth(skipped)?,
        Place::Account(skipped, separator) => {
            let (_, password) = arguments(command).nth(skipped)?.split_once(separator)?;
            // Oracle's database follows an `@`.
            password.rsplit_once('@').filter(|_| separator == '/').map_or(password, |(password, _)| password)
        }
        Place::Between(opening, closing) => {
            line_after(text, at).split_once(opening)?.1.split_once(closing)?.0
        }
        Place::AfterUser => after_user(command).filter(|_| !line_before(text, at).contains("mysql"))?,
        Place::Piped => echoed(line_before(text, at))?,
    };
    // `docker run --name mysql -p3306:3306` publishes a port.
    let ports = password.trim_end_matches("/tcp").trim_end_matches("/udp");
    let is_ports = ports.contains(':') && ports.bytes().all(|b| b.is_ascii_digit() || b":.".contains(&b));
    (is_password(password) && !password.starts_with('-') && !is_ports).then_some(password)
}

/// What is echoed into the program or the file that `lead` stands before, without a user's name.
fn echoed(lead: &str) -> Option<&str> {
    let (source, target) = lead.rsplit_once(" > ").or(lead.rsplit_once('|'))?;
    let (_, words) = source.rsplit_once("echo ").or(source.rsplit_once("printf "))?;
    let input = arguments(words).last().filter(|_| !target.contains([';', '&']))?;
    Some(input.split_once(':').map_or(input, |(_, password)| password))
}

/// `-p` may also name a port or a priority, so the value must look like a password.
fn after_user(command: &str) -> Option<&str> {
    let mut words = arguments(command).skip(2);
    words.next().filter(|flag| flag.eq_ignore_ascii_case("-p"))?;
    words.next().filter(|value| look_of(value) >= Look::Mixed)
}

fn flag_value<'a>(command: &'a str, flags: &[&str]) -> Option<&'a str> {
    let mut words = arguments(command);
    while let Some(word) = words.next() {
        for flag in flags {
            match word.strip_prefix(flag) {
                Some("") => return words.next(),
                Some(joined) if flag.len() == 2 => return Some(unquoted(joined)),
                Some(joined) if joined.starts_with('=') => return Some(unquoted(&joined[1..])),
                None if ends_cluster(word, flag) => return words.next(),
                _ => {}
            }
        }
    }
    None
}

/// `-sSu` ends with `-u`.
fn ends_cluster(word: &str, flag: &str) -> bool {
    let letters = word.strip_prefix('-').filter(|letters| letters.bytes().all(|b| b.is_ascii_alphabetic()));
    flag.len() == 2 && letters.is_some_and(|letters| letters.len() <= 6 && letters.ends_with(&flag[1..]))
}

fn unquoted(word: &str) -> &str {
    if word.starts_with(QUOTES) { quoted(word).unwrap_or(word) } else { word }
}

/// The words of a shell command with its continued lines, or the strings of an array, without their quotes.
fn arguments(command: &str) -> impl Iterator<Item = &str> {
    let program = command.trim_start_matches(|c: char| c.is_ascii() && is_word_byte(c as u8));
    let is_array = program.starts_with("\",") || program.starts_with("',");
    let mut rest = if is_array { &program[1..] } else { command };
    let next = move || {
        rest = if is_array { rest.strip_prefix(',')?.trim_start() } else { after_gap(rest) };
        let word = &rest[..word_length(rest, is_array)];
        rest = &rest[word.len()..];
        (!word.is_empty()).then(|| unquoted(word))
    };
    std::iter::from_fn(next).take(MOST_ARGUMENTS)
}

fn after_gap(mut text: &str) -> &str {
    while let Some(rest) = [" ", "\t", "\\\n", "\\\r\n"].iter().find_map(|gap| text.strip_prefix(gap)) {
        text = rest;
    }
    text
}

/// A quote that does not open a word or a flag's value closes the string that holds the command.
fn word_length(text: &str, is_array: bool) -> usize {
    let is_end = |c: char| c.is_whitespace() || QUOTES.contains(&c) || ";|\\".contains(c) || is_array;
    let plain = text.find(is_end).unwrap_or(text.len());
    let opens_string =
        plain == 0 || plain == 2 && text.starts_with('-') || text[..plain].ends_with(['=', ':']);
    match quoted(&text[plain..]) {
        Some(inside) if opens_string && text[plain..].starts_with(QUOTES) => {
            let end = range_in(text, inside).end;
            end + usize::from(text[end..].starts_with(QUOTES))
        }
        _ if text.starts_with("&&") => 0,
        _ => plain,
    }
}
