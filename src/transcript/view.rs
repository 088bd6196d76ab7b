use super::{MAX_MESSAGES, Mark, Message, Row, Source, Unavailable};

/// The newest messages stay in memory up to this size; of older ones, only the rows do.
const RETAINED_BYTES: usize = 8 << 20;
const BYTES_PER_MESSAGE: usize = 256;
/// A short read may never need its notes. A longer one takes them while each message is at hand.
const ROWS_WITHOUT_NOTES: usize = 64;

/// Takes 64 bits of notes on a message, so that a long history need not be read twice.
pub type Probe<'a> = &'a dyn Fn(&Message) -> u64;

/// One end of a tool call: the row that makes it, or a row with its result.
#[derive(Clone, Copy, Debug)]
pub struct ToolLink {
    pub row: u32,
    pub id: Mark,
    pub is_call: bool,
}

/// The visible messages of a source, newest first, read as far back as they are asked for.
pub struct Transcript<'a> {
    source: &'a mut dyn Source,
    probe: Probe<'a>,
    rows: Vec<Row>,
    links: Vec<ToolLink>,
    /// `None` for one that must be read again.
    retained: Vec<Option<Message>>,
    retained_bytes: usize,
    /// For every row, or for none.
    notes: Vec<u64>,
    next_age: Option<usize>,
}

impl<'a> Transcript<'a> {
    pub fn new(source: &'a mut dyn Source) -> Self {
        Self::with_probe(source, &|_| 0)
    }

    pub fn with_probe(source: &'a mut dyn Source, probe: Probe<'a>) -> Self {
        let (rows, links, retained, notes) = Default::default();
        Self { source, probe, rows, links, retained, retained_bytes: 0, notes, next_age: Some(0) }
    }

    /// The row at `index`, or `None` past the oldest.
    pub fn row(&mut self, index: usize) -> Result<Option<Row>, Unavailable> {
        while index >= self.rows.len()
            && let Some(age) = self.next_age
        {
            let message = self.source.skim(age)?;
            self.next_age = message.is_some().then_some(age + 1);
            match message {
                Some(_) if age >= MAX_MESSAGES => return Err(Unavailable::TOO_MANY_MESSAGES),
                Some(message) if !message.is_hidden() => self.push(age as u32, message),
                _ => {}
            }
        }
        Ok(self.rows.get(index).copied())
    }

    pub fn read_all(&mut self) -> Result<&[Row], Unavailable> {
        let expected = self.source.length_hint().saturating_sub(self.rows.len());
        self.rows.reserve(expected);
        self.retained.reserve(expected.min(RETAINED_BYTES / BYTES_PER_MESSAGE));
        self.row(usize::MAX)?;
        Ok(&self.rows)
    }

    fn push(&mut self, age: u32, message: Message) {
        let row = self.rows.len() as u32;
        for (ids, is_call) in [(&message.results, false), (&message.calls, true)] {
            self.links.extend(ids.iter().map(|&id| ToolLink { row, id, is_call }));
        }
        let row = Row::new(age, &message);
        self.rows.push(row);
        self.retained_bytes += row.bytes as usize + BYTES_PER_MESSAGE;
        let is_retained = self.retained_bytes <= RETAINED_BYTES;
        if !is_retained || self.rows.len() > ROWS_WITHOUT_NOTES {
            let earlier = self.retained.iter().skip(self.notes.len()).flatten();
            self.notes.extend(earlier.chain([&message]).map(self.probe));
        }
        if is_retained {
            let is_spent = message.is_abridged() && !self.notes.is_empty();
            self.retained.push((!is_spent).then_some(message));
        }
    }

    /// The rows read so far.
    pub fn rows(&self) -> &[Row] {
        &self.rows
    }

    /// The tool calls and results among them, newest first.
    pub fn tool_links(&self) -> &[ToolLink] {
        &self.links
    }

    /// All of the message behind a row. Once its note is taken, it is given away instead of copied.
    pub fn message(&mut self, index: usize) -> Result<Message, Unavailable> {
        let at_hand = self
            .retained
            .get_mut(index)
            .and_then(|kept| if index < self.notes.len() { kept.take() } else { kept.clone() });
        match at_hand {
            Some(message) if !message.is_abridged() => Ok(message),
            _ => self.source.read(self.rows[index].age as usize),
        }
    }

    /// What the probe says of a row.
    pub fn note(&self, index: usize) -> u64 {
        self.notes.get(index).copied().unwrap_or_else(|| self.retained[index].as_ref().map_or(0, self.probe))
    }

    pub fn source(&self) -> &dyn Source {
        self.source
    }

    /// Whether the rows are read to the end, and older ones were compacted or not given to us.
    pub fn has_lost_its_start(&self) -> bool {
        self.next_age.is_none()
            && (self.source.is_partial() || self.rows.last().is_some_and(Row::is_compaction))
    }
}
