//! A projection has two limits: the budget's tokens and Codex's characters.

use std::iter::Sum;
use std::ops::{Add, Div, Sub};

use super::tokens::recount_tokens;

/// What a text takes of each limit, or what each limit allows.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Size {
    pub tokens: usize,
    pub chars: usize,
}

impl Size {
    pub fn fits(self, limit: Self) -> bool {
        self.tokens <= limit.tokens && self.chars <= limit.chars
    }

    #[must_use]
    pub fn at_most(self, other: Self) -> Self {
        Self { tokens: self.tokens.min(other.tokens), chars: self.chars.min(other.chars) }
    }

    #[must_use]
    pub fn at_least(self, other: Self) -> Self {
        Self { tokens: self.tokens.max(other.tokens), chars: self.chars.max(other.chars) }
    }
}

impl Add for Size {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self { tokens: self.tokens.saturating_add(other.tokens), chars: self.chars + other.chars }
    }
}

/// What is left of a limit is never less than nothing.
impl Sub for Size {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self {
            tokens: self.tokens.saturating_sub(other.tokens),
            chars: self.chars.saturating_sub(other.chars),
        }
    }
}

impl Div<usize> for Size {
    type Output = Self;

    fn div(self, parts: usize) -> Self {
        Self { tokens: self.tokens / parts, chars: self.chars / parts }
    }
}

impl Sum for Size {
    fn sum<I: Iterator<Item = Self>>(sizes: I) -> Self {
        sizes.fold(Self::default(), Add::add)
    }
}

/// How tokens are counted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Measure {
    /// A text never has more tokens than bytes, so what fits by this measure needs no tokenizer.
    Bytes,
    Tokens,
}

impl Measure {
    pub fn tokens(self, text: &str) -> usize {
        match self {
            Self::Bytes => text.len(),
            Self::Tokens => recount_tokens(text),
        }
    }

    pub fn size(self, text: &str) -> Size {
        Size { tokens: self.tokens(text), chars: text.chars().count() }
    }
}
