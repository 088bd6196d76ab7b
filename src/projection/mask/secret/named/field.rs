//! Values that a structure ties to their name: XML elements, `name` and `value` fields, arguments and table rows.

use super::mention::{Mention, Site};
use crate::projection::mask::secret::look::{Look, look_of};
use crate::projection::mask::secret::name::is_env_name;
use crate::projection::mask::secret::text::{
    BLANKS, QUOTES, after_prefix, ends_with_any, first_line, is_among, is_word_byte, range_in, run,
    without_gutter,
};
use crate::projection::mask::secret::value::Form;

/// Fields that hold a name, and those that hold its value.
const NAME_FIELDS: &[&str] =
    &["name", "key", "type", "variable", "secret set", "element", "selector", "purpose"];
const VALUE_FIELDS: &[&str] = &["value", "parametervalue", "default", "body", "secret-string", "text"];
/// A few of these may stand between the two.
const OTHER_FIELDS: &[&str] = &["type", "description", "sensitive", "id", "field", "input", "ref"];
const TYPING: &[&str] = &[".fill(", ".type(", ".send_keys(", ".sendKeys("];
const BARS: [char; 2] = ['|', '│'];

fn is_no_letter(c: char) -> bool {
    !c.is_ascii_alphabetic()
}

/// `name: PASSWORD` with `value: x` soon after, and `password: { value: x }`, in any notation.
pub fn value_field<'a>(mention: &Mention<'a>) -> Option<Site<'a>> {
    // The name may be the end of a path: `"Name": "/prod/db/password"`.
    let is_in_path = mention.before.ends_with('/');
    let lead = mention.before.trim_end_matches(|c| is_in_path && c != ' ' && c != '"');
    let is_held = ends_with_any(lead.trim_end_matches(is_no_letter), NAME_FIELDS);
    let opened = mention.after.trim_start_matches(['"', '\'', ':', '=', ' ']);
    let is_parent = opened.starts_with(['{', '\n', '\r']) && opened.len() < mention.after.len();
    if !is_held && !is_parent {
        return None;
    }
    let after = after_value_field(mention.after)?;
    let signed = after.strip_prefix(QUOTES).unwrap_or(after).trim_start_matches(BLANKS);
    let between = &mention.after[..range_in(mention.after, after).start];
    let (value, form) = match signed.strip_prefix([':', '=', '>']) {
        Some(value) if mention.is_in_flow_mapping() => (value, Form::Flow),
        Some(value) if signed.starts_with(':') && between.contains([',', '{']) => (value, Form::Inline),
        Some(value) => (value, Form::Line),
        None if between.contains(" --") => (signed, Form::Data),
        None => return None,
    };
    Some((value.trim_start_matches(BLANKS), form))
}

/// What follows the name of the value field, if that is one of the next fields.
fn after_value_field(mut text: &str) -> Option<&str> {
    for _ in 0..3 {
        text = text.trim_start_matches(|c| is_no_letter(c) && c != '}');
        text = text.strip_prefix("name>").map_or(text, |rest| rest.trim_start_matches(is_no_letter));
        let (field, after) = text.split_at(run(text, is_word_byte));
        if !is_among(OTHER_FIELDS, field) {
            return is_among(VALUE_FIELDS, field).then_some(after);
        }
        let end = ['\n', ',', ' '].into_iter().find_map(|end| after.find(end))?;
        text = &after[end..];
    }
    None
}

/// `{"value": "x", "name": "PASSWORD"}`.
pub fn earlier_value_field<'a>(mention: &Mention<'a>) -> Option<Site<'a>> {
    let lead = mention.above.trim_end_matches(['"', ':', ' ']);
    if !ends_with_any(lead, &["\"name", "\"key"]) {
        return None;
    }
    let (_, fields) = lead.rsplit_once('{')?;
    Some((after_prefix(fields.trim_start(), "\"value\":")?.trim_start(), Form::Inline))
}

/// `<password>x</password>`, and a property list's `<key>password</key><string>x</string>`.
pub fn element<'a>(mention: &Mention<'a>) -> Option<Site<'a>> {
    let opening = mention.before.trim_end_matches(|c: char| c.is_ascii_alphanumeric() || c == ':');
    let is_tag = opening.ends_with('<') && mention.after.starts_with(['>', ' ']);
    let is_attribute = mention.is_quoted() && ends_with_any(mention.before, &["name=\"", "key=\""]);
    let content = if is_tag || is_attribute {
        mention.after.split_once('>').filter(|(tag, _)| !tag.contains(['<', '\n']))?.1
    } else {
        mention.after.strip_prefix("</key>")?.trim_start().strip_prefix("<string>")?
    };
    let value = content.trim_start();
    let rest = value.trim_start_matches(|c: char| !c.is_whitespace() && c != '<').trim_start();
    let is_one_word = rest.is_empty() || rest.starts_with("</") || rest.starts_with("<![CDATA[");
    if is_one_word {
        return Some((value, Form::Data));
    }
    let (phrase, _) = first_line(value).split_once("</")?;
    (is_tag && look_of(phrase) == Look::Words && !phrase.contains('<')).then_some((value, Form::Enclosed))
}

/// A part of a form's body: `name="password"`, a blank line and the value.
pub fn form_part<'a>(mention: &Mention<'a>) -> Option<Site<'a>> {
    let rest = mention.after.strip_prefix('"').filter(|_| mention.before.ends_with("form-data; name=\""))?;
    Some((rest.trim_start(), Form::Line))
}

/// What a script types into a page: `fill("#password", "x")`, `getByLabel("Password").fill("x")`.
pub fn typed<'a>(mention: &Mention<'a>) -> Option<Site<'a>> {
    let rest = mention.after.trim_start_matches(['"', '\'', ']']);
    let value = match rest.strip_prefix(", ") {
        Some(value) => TYPING.iter().any(|method| mention.before.contains(method)).then_some(value),
        None => TYPING.iter().find_map(|method| rest.strip_prefix(')')?.strip_prefix(method)),
    }?;
    value.starts_with(QUOTES).then_some((value, Form::Inline))
}

/// `setPassword("x")`.
pub fn setter<'a>(mention: &Mention<'a>) -> Option<Site<'a>> {
    let value = mention.after.strip_prefix('(').filter(|value| value.starts_with(QUOTES))?;
    let method = mention.name.text.rsplit('.').next()?;
    let is_setter =
        method.starts_with("set") || method.starts_with("with") || mention.name.text.starts_with('.');
    Some((value, if is_setter { Form::Inline } else { Form::Aside }))
}

/// `define("DB_PASSWORD", "x")` and `getenv("PASSWORD") or "x"`. A list of field names looks much the same.
pub fn next_argument<'a>(mention: &Mention<'a>) -> Option<Site<'a>> {
    let rest = mention.after.strip_prefix(QUOTES)?.trim_start_matches([')', ']', ' ']);
    let value = [",", "||", "??", "or ", "?:"].iter().find_map(|sign| rest.strip_prefix(sign))?;
    let value = value.trim_start_matches(BLANKS);
    let opener = mention.before.trim_end_matches(QUOTES).trim_end();
    let is_setting = is_env_name(mention.name.text) && opener.ends_with('(')
        || ends_with_any(opener, &["put(", "Property(", "Header(", "set("]);
    value.starts_with(QUOTES).then_some((value, if is_setting { Form::Inline } else { Form::Aside }))
}

/// `| password | x |`. A longer row describes the name, and a row above the first rule is a heading.
pub fn table_row<'a>(mention: &Mention<'a>) -> Option<Site<'a>> {
    let cells = mention
        .after
        .trim_start_matches(['`', '*'])
        .strip_prefix(' ')?
        .trim_start_matches(' ')
        .strip_prefix(BARS)?
        .strip_prefix(' ')?;
    if !mention.before.contains(BARS) && !mention.above.contains("-+-") {
        return None;
    }
    let is_pair = !first_line(cells).trim_matches([' ', '|', '│']).contains([' ', ';']);
    let is_heading =
        cells.lines().nth(1).is_some_and(|line| line.contains("--")) && !mention.above.contains("--");
    Some((cells.trim_start(), if is_pair && !is_heading { Form::Pair } else { Form::Aside }))
}

/// `DB_PASSWORD,x`, on a line of its own.
pub fn csv_row<'a>(mention: &Mention<'a>) -> Option<Site<'a>> {
    let value = mention.after.strip_prefix(',').filter(|_| without_gutter(mention.before).is_empty())?;
    let form = if is_env_name(mention.name.text) { Form::Line } else { Form::Aside };
    (!first_line(value).contains([',', ' '])).then_some((value, form))
}
