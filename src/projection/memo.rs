//! A restricted conversation projects the same messages turn after turn, so facts about a text are remembered.

use std::borrow::Cow;
use std::sync::{LazyLock, Mutex, MutexGuard, PoisonError};

use foldhash::HashMap;
use twox_hash::XxHash3_128;

/// About a megabyte.
const MOST_TEXTS: usize = 28_000;

/// The results of one pure function, by a 128-bit hash of its text. It holds no text, and starts again when full.
pub struct Memo<T>(LazyLock<Mutex<HashMap<Key, T>>>);

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Key([u64; 2]);

impl Key {
    pub fn of(text: &str) -> Self {
        let hash = XxHash3_128::oneshot(text.as_bytes());
        Self([hash as u64, (hash >> 64) as u64])
    }
}

impl<T: Copy> Memo<T> {
    pub const fn new() -> Self {
        Self(LazyLock::new(Mutex::default))
    }

    fn results(&self) -> MutexGuard<'_, HashMap<Key, T>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn recall(&self, key: Key) -> Option<T> {
        self.results().get(&key).copied()
    }

    pub fn remember(&self, key: Key, result: T) -> T {
        let mut results = self.results();
        if results.len() == MOST_TEXTS {
            results.clear();
        }
        results.insert(key, result);
        result
    }

    pub fn get(&self, text: &str, work_out: impl FnOnce(&str) -> T) -> T {
        let key = Key::of(text);
        self.recall(key).unwrap_or_else(|| self.remember(key, work_out(text)))
    }
}

impl Memo<bool> {
    /// `rewrite` leaves most texts as they are, and is not run again on those.
    pub fn rewrite<'a>(
        &self,
        text: &'a str,
        mut rewrite: impl FnMut(&'a str) -> Cow<'a, str>,
    ) -> Cow<'a, str> {
        let mut result = None;
        let is_unchanged = self.get(text, |_| matches!(result.insert(rewrite(text)), Cow::Borrowed(_)));
        result.unwrap_or_else(|| if is_unchanged { text.into() } else { rewrite(text) })
    }
}
