//! The first line of a session file.

use std::fs::File;
use std::io::{BufRead, BufReader, Read};

use super::index::{self, Index};
use crate::transcript::source::Unavailable;
use crate::transcript::value::{Field, Value};

const MAX_HEADER_BYTES: u64 = 1 << 20;
const NEWEST_VERSION: u64 = 4;
const HEADER_START: &str = r#"{"type":"session""#;

pub struct Header {
    pub end: u64,
    /// Version 1 is a list; later ones are trees.
    pub is_list: bool,
    pub is_torn: bool,
}

/// `None` if the file is empty, or its first line is still being written.
pub fn read(file: &File) -> Result<Option<Header>, Unavailable> {
    let mut reader = BufReader::with_capacity(512, file.take(MAX_HEADER_BYTES));
    let mut bytes = Vec::new();
    let is_blank =
        |bytes: &[u8]| bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes).trim_ascii().is_empty();
    let mut end = 0;
    while is_blank(&bytes) {
        bytes.clear();
        match reader.read_until(b'\n', &mut bytes)? {
            0 if end < MAX_HEADER_BYTES => return Ok(None),
            0 => break,
            read => end += read as u64,
        }
    }
    let text = String::from_utf8_lossy(&bytes);
    let line = text.trim_start_matches('\u{feff}').trim();
    let version = Index::default().object(line.as_bytes()).map(|header| {
        let is_header = header.text_of(Field::Type).as_deref() == Some("session");
        is_header.then(|| header.get(Field::Version).and_then(|v| v.json()?.as_u64()).unwrap_or(1))
    });
    let starts_like_header = (line.len() > 1 || !text.ends_with('\n'))
        && (line.starts_with(HEADER_START) || HEADER_START.starts_with(line));
    match version {
        Some(Some(version)) if version > NEWEST_VERSION => Err(Unavailable::NewerVersion(version)),
        Some(Some(version)) => Ok(Some(Header { end, is_list: version < 2, is_torn: false })),
        None if starts_like_header && !text.ends_with('\n') => match index::is_cut_short(line.as_bytes()) {
            true if end < MAX_HEADER_BYTES => Ok(None),
            _ => Err(Unavailable::NotASession("without a line feed after its header")),
        },
        None if starts_like_header => Ok(Some(Header { end, is_list: false, is_torn: true })),
        _ if text.contains(['\0', '\u{fffd}']) => {
            Err(Unavailable::NotASession("binary, or in another encoding"))
        }
        _ => Err(Unavailable::NotASession("without a session header on its first line")),
    }
}
