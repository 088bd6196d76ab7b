//! Reads a JavaScript regular expression. Where the language has a lenient reading, it is taken.

use std::ops::Range;
use std::sync::Arc;

use regex_syntax::hir::ClassUnicode;

use super::class::{self, Class, in_any_case, negated, set_of, span};

/// Reading, compiling and matching recurse once for each level.
const MOST_LEVELS: usize = 64;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Refusal {
    /// JavaScript would refuse it too.
    Invalid,
    /// It may be valid, but it is too large or too rare.
    Unsupported,
}

type Result<T> = std::result::Result<T, Refusal>;

pub enum Node {
    Class(Arc<Class>),
    Edge(Edge),
    Sequence(Vec<Node>),
    Choice(Vec<Node>),
    Repeat { body: Box<Node>, times: Times, groups: Range<usize> },
    Group { body: Box<Node>, index: usize },
    Backreference { group: usize, ignores_case: bool },
    Lookaround { body: Box<Node>, direction: Direction, is_negated: bool },
}

#[derive(Clone, Copy, Debug)]
pub enum Edge {
    Text(Direction),
    Line(Direction),
    Word,
    NotWord,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Direction {
    Ahead,
    Behind,
}

#[derive(Clone, Copy, Debug)]
pub struct Times {
    pub least: usize,
    pub most: Option<usize>,
    pub is_lazy: bool,
}

pub struct Tree {
    pub root: Node,
    pub has_backreferences: bool,
    pub groups: usize,
    pub is_unicode: bool,
}

#[derive(Clone, Copy, Default)]
struct Flags {
    ignores_case: bool,
    is_multiline: bool,
    dot_takes_all: bool,
    is_unicode: bool,
    has_set_operations: bool,
}

impl Flags {
    fn set(&mut self, letters: &str, is_on: bool) {
        for letter in letters.chars() {
            match letter {
                'i' => self.ignores_case = is_on,
                'm' => self.is_multiline = is_on,
                's' => self.dot_takes_all = is_on,
                'u' => self.is_unicode = is_on,
                'v' => (self.is_unicode, self.has_set_operations) = (is_on, is_on),
                // Every match is masked, wherever it starts, so `g`, `y` and `d` change nothing.
                _ => {}
            }
        }
    }
}

/// An escape or a character in brackets.
enum Item {
    Code(u32),
    Set(ClassUnicode),
}

struct Parser<'a> {
    rest: &'a str,
    /// The second half of a character that the pattern sees as two.
    low_half: Option<u32>,
    flags: Flags,
    level: usize,
    /// The names of the groups that were opened so far.
    opened: Vec<Option<&'a str>>,
    /// Those of the whole pattern, since `\2` may come before its group.
    names: Vec<Option<&'a str>>,
    has_backreferences: bool,
}

pub fn parse(source: &str, letters: &str) -> Result<Tree> {
    let mut flags = Flags::default();
    flags.set(letters, true);
    let read = |names| {
        let (opened, has_backreferences) = (Vec::new(), false);
        let mut parser =
            Parser { rest: source, low_half: None, flags, level: 0, opened, names, has_backreferences };
        let root = parser.choice()?;
        if parser.rest.is_empty() { Ok((root, parser)) } else { Err(Refusal::Invalid) }
    };
    let (_, first_reading) = read(Vec::new())?;
    let (root, Parser { opened, has_backreferences, .. }) = read(first_reading.opened)?;
    Ok(Tree { root, has_backreferences, groups: opened.len(), is_unicode: flags.is_unicode })
}

impl<'a> Parser<'a> {
    fn eat(&mut self, prefix: &str) -> bool {
        let rest = self.rest.strip_prefix(prefix).filter(|_| self.low_half.is_none());
        self.rest = rest.unwrap_or(self.rest);
        rest.is_some()
    }

    fn eat_until(&mut self, end: char) -> Result<&'a str> {
        let eaten;
        (eaten, self.rest) = self.rest.split_once(end).ok_or(Refusal::Invalid)?;
        Ok(eaten)
    }

    fn next_code(&mut self) -> Result<u32> {
        if let Some(half) = self.low_half.take() {
            return Ok(half);
        }
        let c = self.rest.chars().next().ok_or(Refusal::Invalid)?;
        self.rest = &self.rest[c.len_utf8()..];
        match *c.encode_utf16(&mut [0; 2]) {
            [high, low] if !self.flags.is_unicode => {
                self.low_half = Some(low.into());
                Ok(high.into())
            }
            _ => Ok(c.into()),
        }
    }

    fn nested<T>(&mut self, read: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        if self.level == MOST_LEVELS {
            return Err(Refusal::Unsupported);
        }
        self.level += 1;
        let result = read(self);
        self.level -= 1;
        result
    }

    fn choice(&mut self) -> Result<Node> {
        let mut branches = vec![self.sequence()?];
        while self.eat("|") {
            branches.push(self.sequence()?);
        }
        Ok(if branches.len() == 1 { branches.remove(0) } else { Node::Choice(branches) })
    }

    fn sequence(&mut self) -> Result<Node> {
        let mut terms = Vec::new();
        while self.low_half.is_some() || !self.rest.is_empty() && !self.rest.starts_with(['|', ')']) {
            let first_group = self.opened.len();
            let body = self.atom()?;
            terms.push(match self.times()? {
                Some(times) => {
                    Node::Repeat { body: body.into(), times, groups: first_group..self.opened.len() }
                }
                None => body,
            });
        }
        Ok(if terms.len() == 1 { terms.remove(0) } else { Node::Sequence(terms) })
    }

    fn times(&mut self) -> Result<Option<Times>> {
        let signs = [("*", (0, None)), ("+", (1, None)), ("?", (0, Some(1)))];
        let sign = signs.into_iter().find(|(sign, _)| self.eat(sign));
        let Some((least, most)) = sign.map(|(_, counts)| counts).or_else(|| self.counts()) else {
            return Ok(None);
        };
        if most.is_some_and(|most| most < least) {
            return Err(Refusal::Invalid);
        }
        Ok(Some(Times { least, most, is_lazy: self.eat("?") }))
    }

    /// `{2}`, `{2,}` or `{2,5}`. Any other brace stands for itself.
    fn counts(&mut self) -> Option<(usize, Option<usize>)> {
        let inside = self.rest.strip_prefix('{').filter(|_| self.low_half.is_none())?;
        let (counts, rest) = inside.split_at(inside.find(|c: char| !c.is_ascii_digit() && c != ',')?);
        let number = |digits: &str| {
            (!digits.is_empty() && !digits.contains(',')).then(|| digits.parse().unwrap_or(usize::MAX))
        };
        let (least, most) = counts.split_once(',').unwrap_or((counts, counts));
        let counts = (number(least)?, if most.is_empty() { None } else { Some(number(most)?) });
        self.rest = rest.strip_prefix('}')?;
        Some(counts)
    }

    fn atom(&mut self) -> Result<Node> {
        let anchor = if self.flags.is_multiline { Edge::Line } else { Edge::Text };
        let edges = [
            ("^", anchor(Direction::Behind)),
            ("$", anchor(Direction::Ahead)),
            (r"\b", Edge::Word),
            (r"\B", Edge::NotWord),
        ];
        if let Some((_, edge)) = edges.into_iter().find(|(sign, _)| self.eat(sign)) {
            return Ok(Node::Edge(edge));
        }
        if self.times()?.is_some() {
            return Err(Refusal::Invalid);
        }
        if self.eat("(") {
            return self.nested(Self::group);
        }
        if let Some(backreference) = self.backreference()? {
            return Ok(backreference);
        }
        let set = if self.eat(".") {
            negated(set_of(if self.flags.dot_takes_all { &[] } else { class::LINE_BREAKS }))
        } else if self.eat("[") {
            self.brackets()?
        } else {
            let item = self.item()?;
            self.set_of_item(item)
        };
        Ok(Node::Class(Class::new(set).into()))
    }

    fn group(&mut self) -> Result<Node> {
        use Direction::{Ahead, Behind};
        let lookarounds =
            [("?=", Ahead, false), ("?!", Ahead, true), ("?<=", Behind, false), ("?<!", Behind, true)];
        let outer_flags = self.flags;
        let node = if let Some((_, direction, is_negated)) =
            lookarounds.into_iter().find(|(sign, ..)| self.eat(sign))
        {
            Node::Lookaround { body: self.choice()?.into(), direction, is_negated }
        } else if !self.rest.starts_with("?<") && self.eat("?") {
            let modifiers = self.eat_until(':')?;
            if !modifiers.chars().all(|letter| "ims-".contains(letter)) {
                return Err(Refusal::Invalid);
            }
            let (on, off) = modifiers.split_once('-').unwrap_or((modifiers, ""));
            self.flags.set(on, true);
            self.flags.set(off, false);
            self.choice()?
        } else {
            let name = if self.eat("?<") { Some(self.eat_until('>')?) } else { None };
            let index = self.opened.len();
            self.opened.push(name);
            Node::Group { body: self.choice()?.into(), index }
        };
        self.flags = outer_flags;
        if self.eat(")") { Ok(node) } else { Err(Refusal::Invalid) }
    }

    /// `\1` or `\k<name>`. Without such a group, they are other escapes.
    fn backreference(&mut self) -> Result<Option<Node>> {
        let Some(escaped) = self.rest.strip_prefix('\\').filter(|_| self.low_half.is_none()) else {
            return Ok(None);
        };
        let (digits, rest) = escaped.split_at(escaped.bytes().take_while(u8::is_ascii_digit).count());
        let number = digits
            .parse::<usize>()
            .ok()
            .filter(|number| !digits.starts_with('0') && *number <= self.names.len());
        let groups: Vec<usize> = if let Some(number) = number {
            self.rest = rest;
            vec![number - 1]
        } else if escaped.starts_with("k<") && self.names.iter().any(Option::is_some) && self.eat(r"\k<") {
            let name = Some(self.eat_until('>')?);
            (0..self.names.len()).filter(|&group| self.names[group] == name).collect()
        } else {
            return Ok(None);
        };
        self.has_backreferences = true;
        // Groups may share a name. Those that took no part match the empty text.
        let ignores_case = self.flags.ignores_case;
        Ok(Some(Node::Sequence(
            groups.into_iter().map(|group| Node::Backreference { group, ignores_case }).collect(),
        )))
    }

    /// What follows a `[`.
    fn brackets(&mut self) -> Result<ClassUnicode> {
        let is_negated = self.eat("^");
        let mut set = ClassUnicode::empty();
        while !self.eat("]") {
            if self.flags.has_set_operations && self.eat("--") {
                set.difference(&self.member()?);
            } else if self.flags.has_set_operations && self.eat("&&") {
                set.intersect(&self.member()?);
            } else {
                set.union(&self.member()?);
            }
        }
        Ok(if is_negated { negated(set) } else { set })
    }

    /// A character, a range, an escape, or inner brackets.
    fn member(&mut self) -> Result<ClassUnicode> {
        if self.flags.has_set_operations && self.eat("[") {
            return self.nested(Self::brackets);
        }
        let first = self.item()?;
        let is_difference = self.flags.has_set_operations && self.rest.starts_with("--");
        if is_difference || self.rest.starts_with("-]") || !self.eat("-") {
            return Ok(self.set_of_item(first));
        }
        match (first, self.item()?) {
            (Item::Code(first), Item::Code(last)) if first > last => Err(Refusal::Invalid),
            (Item::Code(first), Item::Code(last)) => Ok(self.cased(span(first, last))),
            // The dash of `[\w-.]` is a member.
            (first, last) => {
                let mut set = set_of(&[('-', '-')]);
                set.union(&self.set_of_item(first));
                set.union(&self.set_of_item(last));
                Ok(set)
            }
        }
    }

    fn set_of_item(&self, item: Item) -> ClassUnicode {
        match item {
            Item::Code(code) => self.cased(span(code, code)),
            Item::Set(set) => set,
        }
    }

    fn cased(&self, set: ClassUnicode) -> ClassUnicode {
        if self.flags.ignores_case { in_any_case(set, self.flags.is_unicode) } else { set }
    }

    fn item(&mut self) -> Result<Item> {
        if !self.eat("\\") {
            return self.next_code().map(Item::Code);
        }
        if let Some(code) = self.numeric_escape() {
            return Ok(Item::Code(code));
        }
        if self.rest.starts_with('c') {
            // Without a letter after it, `\c` is a backslash and a `c`.
            return Ok(Item::Code('\\'.into()));
        }
        let code = self.next_code()?;
        let letter = class::char_of(code);
        let set = match letter.to_ascii_lowercase() {
            'd' => set_of(class::DIGITS),
            's' => set_of(class::SPACES),
            'w' => self.cased(set_of(class::WORD)),
            'p' if self.flags.is_unicode && self.eat("{") => {
                let name = self.eat_until('}')?;
                self.cased(class::property(name).ok_or(Refusal::Unsupported)?)
            }
            'q' if self.flags.has_set_operations => return Err(Refusal::Unsupported),
            _ => {
                let controls = [('b', 8), ('t', 9), ('n', 10), ('v', 11), ('f', 12), ('r', 13)];
                let control = controls.into_iter().find(|&(name, _)| name == letter);
                return Ok(Item::Code(control.map_or(code, |(_, control)| control)));
            }
        };
        Ok(Item::Set(if letter.is_ascii_uppercase() { negated(set) } else { set }))
    }

    /// What follows the backslash of `\x41`, `\u0041`, `\u{41}`, `\cJ` or `\101`.
    fn numeric_escape(&mut self) -> Option<u32> {
        let text = self.rest;
        let number = |digits: Range<usize>, radix| {
            let digits = text.get(digits).filter(|digits| !digits.starts_with('+'))?;
            u32::from_str_radix(digits, radix).ok()
        };
        let (code, length) = match text.as_bytes() {
            [b'x', ..] => (number(1..3, 16)?, 3),
            [b'u', b'{', ..] if self.flags.is_unicode => {
                let end = text.find('}')?;
                (number(2..end, 16)?, end + 1)
            }
            [b'u', ..] => match (number(1..5, 16)?, text.get(5..7), number(7..11, 16)) {
                (high @ 0xd800..0xdc00, Some(r"\u"), Some(low @ 0xdc00..0xe000)) if self.flags.is_unicode => {
                    (0x10000 + ((high - 0xd800) << 10) + low - 0xdc00, 11)
                }
                (unit, ..) => (unit, 5),
            },
            [b'c', letter, ..] if letter.is_ascii_alphabetic() => (u32::from(letter % 32), 2),
            _ => (1..=3)
                .rev()
                .find_map(|length| Some((number(0..length, 8).filter(|&code| code < 256)?, length)))?,
        };
        self.rest = &text[length..];
        Some(code)
    }
}
