//! How a value stands beside its name, and where it ends if it has no quotes.

use crate::projection::mask::secret::text::{is_word_byte, run};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    /// It cannot be code: `PASSWORD=x`, `--token x`, `<password>x<`.
    Data,
    /// The rest of a string or an element: `Environment="PASSWORD=x y"`.
    Enclosed,
    /// In a URL or a form body: `?token=x&`.
    Query,
    /// A setting, a log field or a keyword argument: `password=x`.
    Pair,
    /// A setting or a statement, on a line of its own: `password: x`.
    Line,
    /// In YAML's `{user: a, password: x}`.
    Flow,
    /// More often code than data: `f(password: x, …)`.
    Inline,
    /// Nothing says that it is the name's value: `password x`, `("password", "x")`.
    Aside,
}

impl Form {
    /// Whether a comma or a closing bracket can end the value.
    pub fn is_among_others(self) -> bool {
        matches!(self, Self::Flow | Self::Inline | Self::Aside)
    }

    /// The value that `text` starts with. A password may hold any sign, so few of them end it.
    pub fn value_in(self, text: &str) -> &str {
        let end = text.char_indices().find(|&(at, c)| self.ends_at(c, &text[at + c.len_utf8()..]));
        let value = &text[..end.map_or(text.len(), |(at, _)| at)];
        let value = value.strip_suffix("):").unwrap_or(value).trim_end_matches([',', ';']);
        match value.strip_suffix([')', '}', ']']) {
            Some(inside) if !inside.contains(['(', '{', '[']) => inside,
            _ if self == Self::Aside => value.trim_end_matches(['.', ':']),
            _ => value,
        }
    }

    fn ends_at(self, c: char, rest: &str) -> bool {
        let goes_on = rest.starts_with(char::is_alphanumeric);
        match c {
            '"' | '\'' | '`' => !(goes_on && self == Self::Line),
            '\\' => rest.is_empty() || rest.starts_with(['n', 'r', '"', '\\', '\n', '\r']),
            '<' => rest.starts_with('/'),
            '&' | '#' if self == Self::Query => true,
            '&' | ';' | ',' if self == Self::Pair => starts_pair(rest, &['=']),
            ',' | ';' if self.is_among_others() => !goes_on || starts_pair(rest, &['=', ':', '(']),
            ')' | '}' | ']' => self.is_among_others(),
            _ => c.is_whitespace(),
        }
    }

    /// What follows a value on its line can show that it is part of a statement after all.
    pub fn given(self, after: &str) -> Self {
        let rest = after.trim_start();
        let ends_line = rest.is_empty() || rest.starts_with('#') || after.starts_with(['"', '\\', '<']);
        let ends_argument = after.starts_with([')', '}']) || after == "," || after.starts_with(", ");
        match self {
            Self::Line if !ends_line => Self::Inline,
            Self::Pair if ends_argument => Self::Inline,
            _ => self,
        }
    }
}

/// `User Id=…`, in a connection string.
fn starts_pair(text: &str, signs: &[char]) -> bool {
    let name = run(text, |b| is_word_byte(b) || b == b'.' || b == b' ');
    name > 0 && text[name..].starts_with(signs)
}
