use std::borrow::Cow;

use super::age::Age;
use super::everyday::interpret;
use super::identity::Identity;
use super::links::{Links, ToolLink};
use super::message::Message;
use super::retained::Retained;
use super::row::Row;
use super::source::{MAX_MESSAGES, Origin, Source, Unavailable};

/// A short read may never need its terms. A longer one takes them while each message is at hand.
const ROWS_WITHOUT_TERMS: usize = 64;

/// Says which of the request's terms a message has, a bit for each, so that a long history need not be read twice.
pub type Probe<'a> = &'a (dyn Fn(&Message) -> u64 + Sync);

/// The messages of a source, newest first, read as far back as they are asked for.
pub struct Transcript<'a> {
    source: &'a mut dyn Source,
    origin: Origin,
    probe: Probe<'a>,
    rows: Vec<Row>,
    links: Links,
    retained: Retained,
    /// By age. It is `None` only for a message that is retained, which can be probed later.
    terms: Vec<Option<u64>>,
    is_read_to_the_end: bool,
    /// `None` until it is asked for.
    first_row: Option<Option<Row>>,
}

impl<'a> Transcript<'a> {
    /// A history that will not be searched.
    pub fn new(source: &'a mut dyn Source) -> Self {
        Self::with_probe(source, Origin::History, &|_| 0)
    }

    pub fn with_probe(source: &'a mut dyn Source, origin: Origin, probe: Probe<'a>) -> Self {
        let (rows, links, retained, terms) = Default::default();
        Self {
            source,
            origin,
            probe,
            rows,
            links,
            retained,
            terms,
            is_read_to_the_end: false,
            first_row: None,
        }
    }

    /// The row of this age, or `None` past the oldest.
    pub fn row(&mut self, age: Age) -> Result<Option<Row>, Unavailable> {
        while age.index() >= self.rows.len() && !self.is_read_to_the_end {
            match self.source.next(self.rows.len())? {
                Some(_) if self.rows.len() >= MAX_MESSAGES => return Err(Unavailable::TOO_MANY_MESSAGES),
                Some(stored) => self.push(stored)?,
                None => {
                    self.is_read_to_the_end = true;
                    let changed = self.links.finish();
                    self.read_again(&changed)?;
                }
            }
        }
        Ok(self.rows.get(age.index()).copied())
    }

    pub fn read_all(&mut self) -> Result<&[Row], Unavailable> {
        self.rows.reserve(self.source.length_hint().saturating_sub(self.rows.len()));
        self.row(Age(u32::MAX))?;
        Ok(&self.rows)
    }

    /// The oldest row that is not hidden, if it can be had without reading the rows after it. A file says `None`.
    pub fn first_row(&mut self) -> Result<Option<Row>, Unavailable> {
        if self.first_row.is_none() {
            self.first_row = Some(self.read_first_row()?);
        }
        Ok(self.first_row.flatten())
    }

    fn read_first_row(&mut self) -> Result<Option<Row>, Unavailable> {
        const MOST_HIDDEN: usize = 8;
        for age in (0..self.source.length_hint()).rev().take(MOST_HIDDEN) {
            let stored = self.source.read(age)?;
            if !stored.is_hidden() {
                let identity = Identity::of(&stored);
                return Ok(Some(Row::new(Age::at(age), identity, &interpret(stored, self.origin))));
            }
        }
        Ok(None)
    }

    fn push(&mut self, stored: Message) -> Result<(), Unavailable> {
        let age = Age::at(self.rows.len());
        let identity = Identity::of(&stored);
        let mut message = interpret(stored, self.origin);
        let changed = self.links.add(age, &mut message);
        let row = Row::new(age, identity, &message);
        self.rows.push(row);
        let is_retained = self.retained.has_room_for(&row, &message);
        let terms = (!is_retained || age.index() >= ROWS_WITHOUT_TERMS).then(|| (self.probe)(&message));
        if is_retained {
            self.retained.push(age, message);
        }
        self.terms.push(terms);
        self.read_again(&changed)
    }

    /// An older message has shown what these are, as a call does for a result that does not name its tool.
    fn read_again(&mut self, ages: &[Age]) -> Result<(), Unavailable> {
        for &age in ages {
            let message = self.read_from_source(age)?;
            let index = age.index();
            self.rows[index] = Row::new(age, self.rows[index].identity, &message);
            self.terms[index] = self.terms[index].map(|_| (self.probe)(&message));
            self.retained.replace(age, message);
        }
        Ok(())
    }

    /// The rows read so far. A row's index is its age.
    pub fn rows(&self) -> &[Row] {
        &self.rows
    }

    /// The tool calls and results of a row that was read.
    pub fn tool_links(&self, age: Age) -> &[ToolLink] {
        self.links.of(age)
    }

    pub(super) fn links(&self) -> &Links {
        &self.links
    }

    /// The interpreted message behind a row that was read.
    pub fn message(&mut self, age: Age) -> Result<Message, Unavailable> {
        self.peek(age).map(Cow::into_owned)
    }

    /// The same, without a copy if the message is in memory.
    pub fn peek(&mut self, age: Age) -> Result<Cow<'_, Message>, Unavailable> {
        if self.retained.get(age).is_none() {
            return self.read_from_source(age).map(Cow::Owned);
        }
        Ok(Cow::Borrowed(self.retained.get(age).expect("it was just found")))
    }

    fn read_from_source(&mut self, age: Age) -> Result<Message, Unavailable> {
        let mut message = interpret(self.source.read(age.index())?, self.origin);
        self.links.complete(age, &mut message);
        Ok(message)
    }

    /// What the probe says of a row that was read.
    pub fn terms(&self, age: Age) -> u64 {
        match self.terms[age.index()] {
            Some(terms) => terms,
            None => self.retained.get(age).map_or(0, self.probe),
        }
    }

    pub fn is_read_to_the_end(&self) -> bool {
        self.is_read_to_the_end
    }

    pub fn source(&self) -> &dyn Source {
        self.source
    }
}
