//! What a reply looks like once the gateway has delivered it, so that its delivery mirror can be told.

use percent_encoding::percent_decode_str;

use super::directives::without_tags;
use super::mark::Mark;

/// A line of a reply that starts like this attaches a file.
const FILE_LINE: &str = "MEDIA:";
const NO_BREAK_SPACE: char = '\u{a0}';

/// The texts that a mirror of a reply may have. Channels change the spacing, so none of them has any.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Likeness {
    /// Its words, followed by the names of its files.
    pub whole: Mark,
    /// For a reply with files, its words and their names apart. Some releases mirror only one of the two.
    halves: Option<[Mark; 2]>,
}

impl Likeness {
    /// `files` are the paths or URLs that were sent beside the text.
    pub fn of(text: &str, files: &[String]) -> Self {
        let is_ordinary = !text.contains(FILE_LINE) && !text.contains("[[") && !text.contains(NO_BREAK_SPACE);
        if is_ordinary && files.is_empty() {
            return Self { whole: unspaced(text), halves: None };
        }
        let text = without_tags(text).replace(NO_BREAK_SPACE, " ");
        let mut files: Vec<&str> = files.iter().map(String::as_str).collect();
        let mut words = String::new();
        for line in text.lines() {
            match line.trim_start().strip_prefix(FILE_LINE) {
                Some(file) => files.push(file),
                None => words.push_str(line),
            }
        }
        let names = file_names(&files);
        let halves = (!names.is_empty()).then(|| [unspaced(&words), unspaced(&names)]);
        Self { whole: unspaced(&(words + &names)), halves }
    }

    /// A mirror is this reply's if its own `whole` is one of these.
    pub fn mirrors(self) -> impl Iterator<Item = Mark> {
        std::iter::once(self.whole).chain(self.halves.into_iter().flatten())
    }
}

/// How the gateway lists files: by the last part of each path or URL. A file that is given as data has no name.
pub fn file_names(files: &[impl AsRef<str>]) -> String {
    let name = |file: &str| {
        let location = file.trim().trim_matches(['`', '"']);
        let path = location.split(['?', '#']).next().filter(|path| !path.starts_with("data:"))?;
        let name = path.rsplit(['/', '\\']).next().filter(|name| !name.is_empty())?;
        Some(percent_decode_str(name).decode_utf8_lossy().into_owned())
    };
    Vec::from_iter(files.iter().filter_map(|file| name(file.as_ref()))).join(", ")
}

fn unspaced(text: &str) -> Mark {
    let mut visible = vec![0; text.len()];
    let mut length = 0;
    // Every reply of a history passes here, and a loop without a branch is several times faster than a filter.
    for byte in text.bytes() {
        visible[length] = byte;
        length += usize::from(byte > b' ');
    }
    Mark::of("").and_bytes(&visible[..length])
}

#[cfg(test)]
mod tests {
    use super::{Likeness, unspaced};

    #[test]
    fn a_long_text_is_compared_whole() {
        let long = "wörd ".repeat(200);
        assert_eq!(unspaced(&long), unspaced(&long.replace(' ', " \n")));
        assert_ne!(unspaced(&format!("{long}at 12{long}")), unspaced(&format!("{long}at 21{long}")));
    }

    #[test]
    fn a_mirror_may_differ_in_spacing_tags_and_files_but_not_in_words() {
        for (reply, mirror, is_twin) in [
            ("Ripe.  \r\n\nPick them.", "Ripe. Pick them. ", true),
            ("Ripe. [[audio_as_voice]] Pick them.", "Ripe. Pick them.", true),
            ("Ripe.\nMEDIA:/tmp/fig.png", "Ripe.", true),
            ("Ripe.\nMEDIA:/tmp/fig.png", "fig.png", true),
            ("Ripe.\nMEDIA:/tmp/fig.png", "Ripe.\nfig.png", true),
            ("MEDIA:/tmp/fig.png", "MEDIA:/tmp/pear.png", false),
            ("See [[Figs]].", "See .", false),
            ("at 12", "at 21", false),
        ] {
            let whole = Likeness::of(mirror, &[]).whole;
            assert_eq!(Likeness::of(reply, &[]).mirrors().any(|mark| mark == whole), is_twin, "{mirror}");
        }
    }
}
