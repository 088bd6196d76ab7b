//! Secrets that are known by their name: how each syntax leads from a name to its value.

use super::block::{list_items, yaml_value};
use super::name::{Strength, is_env_name, is_false_lead, strength_of};
use super::nearby;
use super::text::{
    BLANKS, QUOTES, after_prefix, ends_with_any, first_line, is_among, is_word_byte, line_after, line_before,
    near_after, near_before, range_in, run, run_back, without_gutter,
};
use super::value::{Form, Name, quoted, secret_at};

/// A name in its surroundings.
struct Mention<'a> {
    name: Name<'a>,
    /// The near part of its line before it.
    before: &'a str,
    /// The near part of the text after it.
    after: &'a str,
    /// The near part of the text before it, other lines too.
    above: &'a str,
}

/// The near part of the text from a value's start on, and how the value stands there.
type Site<'a> = (&'a str, Form);
type Syntax = for<'a> fn(&Mention<'a>) -> Option<Site<'a>>;

const SYNTAXES: [Syntax; 8] =
    [value_field, assignment, flag, element, argument, spaced, csv_row, earlier_value_field];

/// Longer signs come first.
const SIGNS: &[&str] = &["===", "==", "!==", "!=", ":=", "=>", "?=", "||=", "<-", "=", ":", "："];
/// Words before a name that leave it at the start of its line.
const DECLARATIONS: &[&str] = &["export", "set", "setx", "setenv", "env", "arg", "-x", "-gx", "#define"];
/// Fields that hold the value for a name that another field holds.
const VALUE_FIELDS: &[&str] = &["value", "parametervalue", "default", "body", "secret-string"];
/// Directives that are followed by a password and nothing else.
const DIRECTIVES: &[&str] = &["requirepass", "masterauth", "rootpw", "bindpw", "auth_pass", "wpa-psk"];

/// The secrets under the name that has a trigger at `at`, and where that name ends.
pub fn find(text: &str, at: usize) -> (Vec<&str>, usize) {
    if is_false_lead(&text[..at], near_after(text, at)) {
        return (Vec::new(), at);
    }
    let start = at - run_back(near_before(text, at), |b| is_word_byte(b) || b == b'.');
    let end = at + run(near_after(text, at), is_word_byte);
    let secrets = Mention::at(text, start, end).map(|mention| mention.secrets(text));
    (secrets.unwrap_or_default(), end)
}

impl<'a> Mention<'a> {
    fn at(text: &'a str, start: usize, end: usize) -> Option<Self> {
        // Most mentions end a statement or an argument, and are dropped before their name is judged.
        let is_listed = text[start..].starts_with('-') || text[..start].ends_with(": ");
        if text[end..].starts_with(['.', ';', '/']) || text[end..].starts_with('\n') && !is_listed {
            return None;
        }
        let above = near_before(text, start);
        let end = end + numbering(&text[start..end], near_after(text, end));
        let word = &text[start..end];
        let strength = match word {
            "code" if above.ends_with(['?', '&']) => Strength::Hint,
            "pass" if above.contains("user") || above.contains(" -pass") => Strength::Password,
            _ => strength_of(&text[start - lead_word(above, word)..end])?,
        };
        let name = Name { text: word, strength };
        Some(Self { name, before: line_before(text, start), after: near_after(text, end), above })
    }

    fn secrets(&self, text: &'a str) -> Vec<&'a str> {
        for (site, form) in SYNTAXES.iter().filter_map(|syntax| syntax(self)) {
            let at = range_in(text, site).start;
            let secrets = match line_after(text, at).trim_end() {
                "" if text[..at].trim_end().ends_with('=') => next_line_string(&text[at..], self.name),
                "" | "|" | "|-" | "|+" | ">" | ">-" | ">+" if form == Form::Line => {
                    yaml_value(text, at, self.name)
                }
                list if list.starts_with('[') => list_items(&text[at..], self.name),
                _ => secret_at(&text[at..], self.name, form).into_iter().collect(),
            };
            if !secrets.is_empty() {
                return secrets;
            }
        }
        let is_strong = matches!(self.name.strength, Strength::Password | Strength::Secret);
        let is_word = !self.after.starts_with(['=', ':'])
            || self.after.starts_with(":\n")
            || self.after.starts_with(": ");
        let start = range_in(text, self.after).start;
        if is_strong && is_word { nearby::password(text, start).into_iter().collect() } else { Vec::new() }
    }

    fn is_quoted(&self) -> bool {
        self.after.starts_with(QUOTES)
    }

    fn is_flag(&self) -> bool {
        self.name.text.starts_with('-') && !self.name.text.starts_with("--no-")
    }

    /// Only indentation, a list's dash, a comment sign, `grep`'s file name or `export` stands before it.
    fn starts_line(&self) -> bool {
        let lead = without_gutter(self.before).trim_end_matches(QUOTES);
        let last = lead.trim_end_matches([' ', '\t', '-', '*', '#']);
        let is_from_grep = lead.split_once(':').is_some_and(|(file, rest)| {
            file.contains('.') && !file.contains([' ', '(', '{']) && without_gutter(rest).trim().is_empty()
        });
        let starts_string = self.before.ends_with('"') && !self.is_quoted();
        last.is_empty() || is_from_grep || starts_string || is_among(DECLARATIONS, last.trim_start())
    }

    /// The line above opens a bracket or ends an item, as it does in a call or an object.
    fn is_in_brackets(&self) -> bool {
        let is_option_list =
            self.before.ends_with(',') && self.after.starts_with('=') && !self.before.contains('(');
        self.above.trim_end().ends_with([',', '{', '(']) && !self.is_quoted() && !is_option_list
    }

    /// In YAML's `db: {user: a, password: b}`.
    fn is_in_flow_mapping(&self) -> bool {
        let rest = self.after.lines().next().unwrap_or_default().trim_end();
        let is_code = |text: &str| text.contains(['(', '=', ';']);
        self.before.contains('{') && rest.ends_with('}') && !is_code(self.before) && !is_code(rest)
    }
}

/// A formatter moves a long string to the line after the `=`.
fn next_line_string<'a>(text: &'a str, name: Name) -> Vec<&'a str> {
    let next = &text[range_in(text, near_after(text, 0).trim_start()).start..];
    if next.starts_with(QUOTES) {
        secret_at(next, name, Form::Inline).into_iter().collect()
    } else {
        Vec::new()
    }
}

/// The length of a word before the name that belongs to it: `API key`.
fn lead_word(above: &str, word: &str) -> usize {
    let Some(lead) = above.strip_suffix(' ') else { return 0 };
    let is_plain = word.bytes().all(|b| b.is_ascii_alphanumeric() || b == b' ');
    if is_plain { run_back(lead, |b| b.is_ascii_alphabetic()) + 1 } else { 0 }
}

/// The length of a word after the name that belongs to it: `Unseal Key 1`, `card number`, `IDENTIFIED BY`.
fn numbering(word: &str, after: &str) -> usize {
    let Some(rest) = after.strip_prefix(' ') else { return 0 };
    let next = &rest[..run(rest, |b| b.is_ascii_alphanumeric())];
    let is_index = next.len() == 1 && rest[1..].starts_with(':');
    let completes =
        is_among(&["card", "security", "identified"], word) && is_among(&["number", "code", "by"], next);
    if is_index || completes { next.len() + 1 } else { 0 }
}

/// `password = x`, `"password": x`, `env["PASSWORD"] = x`, `password: str = x`, `**Password:** x`.
fn assignment<'a>(mention: &Mention<'a>) -> Option<Site<'a>> {
    let closed = mention.after.trim_start_matches(['"', '\'', '`', '[', ']', '*']);
    let signed = without_type(closed).trim_start_matches(BLANKS);
    let sign = *SIGNS.iter().find(|sign| signed.starts_with(**sign))?;
    let rest = &signed[sign.len()..];
    let value = rest.strip_prefix("** ").unwrap_or(rest).trim_start_matches(BLANKS);
    let is_tight = mention.after.starts_with(sign) && value.len() == rest.len();
    // `Token::new`, `shown ? "password" : "text"`, and a test's `PASS: name`.
    let is_choice = mention.before.trim_end_matches(QUOTES).ends_with("? ");
    if sign == ":" && (rest.starts_with([':', '/']) || is_choice || mention.name.text == "PASS") {
        return None;
    }
    let form = match sign {
        "===" | "==" | "!==" | "!=" => return quoted(value).map(|_| (value, Form::Aside)),
        ":" if is_tight && mention.before.ends_with("${") => {
            return Some((value.strip_prefix('-')?, Form::Data));
        }
        "=" if is_tight => tight_form(mention),
        "=" if mention.after.starts_with("= ") && is_env_name(mention.name.text) => Form::Aside,
        ":" | "：" => colon_form(mention, value),
        _ if is_statement(mention, value) => Form::Inline,
        _ => Form::Line,
    };
    Some((value, form))
}

/// Skips the type in `password: str = …` and `var password string = …`.
fn without_type(after: &str) -> &str {
    let typed = after.strip_prefix(": ").or(after.strip_prefix(' ')).unwrap_or_default();
    let length = run(typed, |b| b.is_ascii_alphanumeric() || b"&'<>[]?_".contains(&b));
    if length > 0 && typed[length..].starts_with(" = ") { &typed[length..] } else { after }
}

fn tight_form(mention: &Mention) -> Form {
    // Minified code has owners of one or two letters.
    let owner = mention.name.text.split_once('.').map(|(owner, _)| owner);
    let is_member =
        owner.is_some_and(|owner| ["this", "self"].contains(&owner) || owner.len() <= 2 && owner != "db");
    let is_minified = mention.before.ends_with([';', '{', '}', ')']) && mention.before.contains("){");
    if mention.before.ends_with(['?', '&']) && !mention.before.ends_with("&&") && !is_member {
        Form::Query
    } else if is_member || is_minified || mention.is_in_brackets() {
        if is_env_name(mention.name.text) { Form::Pair } else { Form::Inline }
    } else if mention.is_flag() || is_env_name(mention.name.text) && !mention.before.ends_with(';') {
        Form::Data
    } else {
        Form::Pair
    }
}

fn colon_form(mention: &Mention, value: &str) -> Form {
    let is_header = after_prefix(mention.name.text, "x-").is_some() && !mention.is_quoted();
    let is_json_token = mention.is_quoted() && is_among(&["token", "credential"], mention.name.text);
    let is_tag = mention.before.ends_with(QUOTES) && !mention.after.starts_with(": ") && !mention.is_quoted();
    if is_header || is_json_token && value.starts_with('"') {
        Form::Pair
    } else if mention.is_in_flow_mapping() && !mention.is_quoted() {
        Form::Flow
    } else if mention.starts_line() && !mention.is_in_brackets() && !is_tag {
        Form::Line
    } else {
        Form::Inline
    }
}

/// `password = x` is a setting at the margin. Indented, and with a plain word as its value, it is Python.
fn is_statement(mention: &Mention, value: &str) -> bool {
    let is_indented = without_gutter(mention.before).starts_with("  ");
    !mention.starts_line() || is_indented && value.starts_with(|c: char| c.is_ascii_lowercase() || c == '_')
}

/// `--token x`, also on a continued line, and `["--token", "x"]`.
fn flag<'a>(mention: &Mention<'a>) -> Option<Site<'a>> {
    if !mention.is_flag() {
        return None;
    }
    let value = match mention.after.strip_prefix(QUOTES) {
        Some(rest) => Some(rest.strip_prefix(',')?.trim_start()).filter(|item| item.starts_with(QUOTES))?,
        None => {
            let rest = mention.after.strip_prefix(BLANKS).or(mention.after.strip_prefix('\n'))?;
            let is_yaml_item = mention.before.ends_with("- ") && rest.trim_start().starts_with("- ");
            match rest.trim_start_matches(BLANKS).strip_prefix('\\') {
                Some(continued) => continued.trim_start(),
                None if is_yaml_item => &rest.trim_start()[2..],
                // A help text describes the flag after a wider gap.
                None => Some(rest)
                    .filter(|rest| mention.after.starts_with(BLANKS) && !rest.starts_with(BLANKS))?,
            }
        }
    };
    let inside = value.trim_start_matches(QUOTES);
    let word = &inside[..run(inside, is_word_byte)];
    let is_usage = inside.starts_with(['-', '('])
        || inside[word.len()..].starts_with("\":")
        || word.bytes().all(|b| b.is_ascii_uppercase() || b == b'_')
            && word.len() > 1
            && !inside[word.len()..].starts_with(['!', '@', '#'])
        || is_among(
            &[
                "or", "and", "flag", "option", "options", "argument", "the", "for", "with", "when", "must",
                "can", "was", "has",
            ],
            word,
        );
    (!is_usage).then_some((value, Form::Data))
}

/// `<password>x</password>`, and a property list's `<key>password</key><string>x</string>`.
fn element<'a>(mention: &Mention<'a>) -> Option<Site<'a>> {
    let opening = mention.before.trim_end_matches(|c: char| c.is_ascii_alphanumeric() || c == ':');
    let is_named = opening.ends_with('<') && mention.after.starts_with(['>', ' ']);
    let is_labelled = mention.is_quoted() && ends_with_any(mention.before, &["name=\"", "key=\""]);
    let content = match mention.after.strip_prefix("</key>") {
        Some(rest) => rest.trim_start().strip_prefix("<string>")?,
        None if is_named || is_labelled => {
            mention.after.split_once('>').filter(|(tag, _)| !tag.contains(['<', '\n']))?.1
        }
        None => return None,
    };
    let content = content.trim_start();
    let value = content.strip_prefix("<![CDATA[").unwrap_or(content);
    let (word, rest) =
        value.split_at(value.find(|c: char| c.is_whitespace() || c == '<').unwrap_or(value.len()));
    let is_whole = rest.is_empty() || rest.trim_start().starts_with("</");
    (is_whole && !word.is_empty()).then_some((value, Form::Data))
}

/// `define("DB_PASSWORD", "x")` and `setPassword("x")`. A list of field names looks much the same.
fn argument<'a>(mention: &Mention<'a>) -> Option<Site<'a>> {
    let Some(rest) = mention.after.strip_prefix(QUOTES) else {
        let value = mention.after.strip_prefix('(').filter(|value| value.starts_with(QUOTES))?;
        let method = mention.name.text.rsplit('.').next()?;
        let is_setter =
            method.starts_with("set") || method.starts_with("with") || mention.name.text.starts_with('.');
        return Some((value, if is_setter { Form::Inline } else { Form::Aside }));
    };
    let rest = rest.strip_prefix(',').or_else(|| fallback(rest))?;
    let value = Some(rest.trim_start_matches(BLANKS)).filter(|value| value.starts_with(QUOTES))?;
    let opener = mention.before.trim_end_matches(QUOTES).trim_end();
    let is_setting =
        is_env_name(mention.name.text) || ends_with_any(opener, &["put(", "Property(", "Header(", "set("]);
    Some((value, if opener.ends_with('(') && is_setting { Form::Inline } else { Form::Aside }))
}

/// What follows `) or` in `getenv("PASSWORD") or "x"`.
fn fallback(text: &str) -> Option<&str> {
    let rest = text.trim_start_matches([')', ']', ' ']);
    ["||", "??", "or ", "?:"].iter().find_map(|sign| rest.strip_prefix(sign))
}

/// `name: PASSWORD` with `value: x` soon after, and `password: { value: x }`, in any notation.
fn value_field<'a>(mention: &Mention<'a>) -> Option<Site<'a>> {
    let label = mention.before.trim_end_matches(|c: char| !c.is_ascii_alphabetic() || c == '/');
    let label =
        if mention.before.ends_with('/') { label.trim_end_matches(|c| c != ' ' && c != '"') } else { label };
    let label = label.trim_end_matches(|c: char| !c.is_ascii_alphabetic());
    let is_held = ends_with_any(label, &["name", "key", "type", "variable", "secret set"]);
    let opened = mention.after.trim_start_matches(['"', '\'', ':', '=', ' ']);
    let is_parent = opened.starts_with(['{', '\n', '\r']) && opened.len() < mention.after.len();
    if !is_held && !is_parent {
        return None;
    }
    let mut rest = mention.after;
    // A type or a description may stand between the two.
    for _ in 0..3 {
        rest = rest.trim_start_matches(|c: char| !c.is_ascii_alphabetic() && c != '}');
        rest = rest.strip_prefix("name>").map_or(rest, |rest| rest.trim_start().trim_start_matches('<'));
        let (field, after) = rest.split_at(run(rest, is_word_byte));
        if is_among(VALUE_FIELDS, field) {
            let signed = after.strip_prefix(QUOTES).unwrap_or(after).trim_start_matches(BLANKS);
            let value = signed.strip_prefix([':', '=', '>']).unwrap_or(signed).trim_start_matches(BLANKS);
            let is_code = value.len() == signed.len() && !mention.after.contains(" --");
            let is_yaml = after.starts_with(':')
                && !mention.after[..range_in(mention.after, field).start].contains([',', '{']);
            let form = if is_yaml || !signed.starts_with(':') { Form::Line } else { Form::Inline };
            return (!is_code).then_some((value, form));
        }
        if !is_among(&["type", "description", "sensitive", "id"], field) {
            return None;
        }
        let line_end = after.find('\n').or(after.find(',')).or(after.find(' '))?;
        rest = &after[line_end..];
    }
    None
}

/// A value after spaces alone: `ENV PASSWORD x`, `.netrc`, SQL, a table's row, `the password is x`.
fn spaced<'a>(mention: &Mention<'a>) -> Option<Site<'a>> {
    let gap = mention.after.trim_start_matches(['`', '*']);
    if mention.name.text == "pass" {
        return None;
    }
    let rest = gap.strip_prefix(BLANKS)?.trim_start_matches(BLANKS);
    let is_wide = gap.starts_with('\t') || gap.len() - rest.len() > 1;
    let word = mention.name.text;
    if let Some(cell) = rest.strip_prefix(['|', '│']).filter(|cell| cell.starts_with(' ')) {
        // A longer row describes the name, and a row above a rule is a heading.
        let mut lines = cell.lines();
        let (value, others) = lines.next()?.split_once(['|', '│']).unwrap_or((cell.lines().next()?, ""));
        let is_heading =
            lines.next().is_some_and(|line| line.contains("--") && !mention.above.contains("--"));
        let is_pair = others.trim().is_empty() && !value.trim().contains(' ') && !is_heading;
        let is_drawn = mention.before.contains(['|', '│']) || mention.above.contains("-+-");
        return is_drawn.then(|| (cell.trim_start(), if is_pair { Form::Pair } else { Form::Aside }));
    }
    if let Some(value) = ["is ", "is: ", "to ", "|| ", "?? "].iter().find_map(|link| rest.strip_prefix(link))
    {
        let is_default = word.rsplit('.').next().is_some_and(is_env_name) && value.starts_with(QUOTES);
        return Some((value, if is_default { Form::Inline } else { Form::Aside }));
    }
    let lead = without_gutter(mention.before).trim();
    let is_one_word = !first_line(rest).trim_end().contains(' ') && lead != "#define";
    let is_declared = is_among(DECLARATIONS, lead.rsplit(' ').next()?)
        && word.contains(['_', '.'])
        && (is_one_word || rest.starts_with(QUOTES));
    // SQL, Gradle and many configuration files.
    let is_directive = mention.name.strength == Strength::Password
        && (rest.starts_with('\'') || rest.starts_with('"') && mention.starts_line());
    let is_bearer = word == "Bearer" && run(rest, |b| is_word_byte(b) || b"./+=~".contains(&b)) >= 16;
    let is_netrc = word == "password" && is_after_login(mention.above);
    let form = if lead == "#define" && is_declared || is_bearer || is_directive {
        Form::Inline
    } else if is_declared || is_netrc || is_among(DIRECTIVES, word) && mention.starts_line() {
        Form::Pair
    } else if is_wide
        && mention.starts_line()
        && is_one_word
        && (mention.above.contains("---") || gap.starts_with('\t'))
    {
        Form::Line
    } else if rest.starts_with(char::is_alphanumeric) || rest.starts_with(QUOTES) {
        Form::Aside
    } else {
        return None;
    };
    Some((rest, form))
}

/// `DB_PASSWORD,x`, on a line of its own.
fn csv_row<'a>(mention: &Mention<'a>) -> Option<Site<'a>> {
    let value = mention.after.strip_prefix(',').filter(|_| without_gutter(mention.before).is_empty())?;
    let form = if is_env_name(mention.name.text) { Form::Line } else { Form::Aside };
    (!first_line(value).contains([',', ' '])).then_some((value, form))
}

/// `{"value": "x", "name": "PASSWORD"}`.
fn earlier_value_field<'a>(mention: &Mention<'a>) -> Option<Site<'a>> {
    let label = mention.above.trim_end_matches(['"', ':', ' ']);
    let (_, fields) = label.rsplit_once('{').filter(|_| ends_with_any(label, &["\"name", "\"key"]))?;
    let value = after_prefix(fields.trim_start(), "\"value\":")?.trim_start();
    Some((value, Form::Inline))
}

/// `.netrc` has `login NAME` or `machine NAME` just before, and mail clients have `user NAME`.
fn is_after_login(above: &str) -> bool {
    let mut earlier = above.split_whitespace().rev().filter(|word| !word.bytes().all(|b| b.is_ascii_digit()));
    let is_listed = above.trim_end_matches(BLANKS).ends_with('\n');
    earlier.nth(1).is_some_and(|keyword| {
        keyword == "login" && (is_listed || above.contains("machine ") || above.contains("default "))
            || is_listed && ["machine", "user"].contains(&keyword)
    })
}
