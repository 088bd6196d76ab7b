//! What a tool's name says about its results.

/// A tool whose name has one of these words reads the web, whatever prefix an MCP server or a runtime gives it.
#[rustfmt::skip]
const OUTSIDE_WORDS: &[&str] = &[
    "web", "webfetch", "websearch", "browser", "browse", "crawl", "scrape", "internet", "http", "url",
    "brave", "devtools", "duckduckgo", "exa", "firecrawl", "perplexity", "playwright", "puppeteer", "searxng", "tavily",
];
const OUTSIDE_NAMES: &[&str] = &["x_search", "google_search", "bing_search", "canvas", "fetch", "fetch_page"];
/// What hosts write when they do not know the tool.
const PLACEHOLDERS: [&str; 3] = ["", "tool", "unknown"];
/// OpenClaw's own tools, as other runtimes name them.
const HOST_PREFIXES: [&str; 2] = ["mcp__openclaw__", "openclaw."];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tool {
    /// The result does not say. Its call does.
    Unnamed,
    Local,
    /// It brings content from outside, such as a web page.
    Outside,
    /// It sends words to a conversation.
    Message,
    /// It ends a heartbeat, and may notify the user.
    HeartbeatRespond,
}

impl Tool {
    pub fn named(name: &str) -> Self {
        let own_name = HOST_PREFIXES.iter().find_map(|prefix| name.strip_prefix(prefix)).unwrap_or(name);
        match own_name {
            "message" => Self::Message,
            "heartbeat_respond" => Self::HeartbeatRespond,
            _ if PLACEHOLDERS.contains(&own_name) => Self::Unnamed,
            _ if reads_outside(own_name) => Self::Outside,
            _ => Self::Local,
        }
    }
}

fn reads_outside(name: &str) -> bool {
    let is_among =
        |list: &[&str], word: &[u8]| list.iter().any(|known| known.as_bytes().eq_ignore_ascii_case(word));
    let name = name.as_bytes();
    let mut words = name.chunk_by(is_in_one_word);
    let server_end = (0..name.len()).rfind(|&at| name[at] == b'.' || name[..=at].ends_with(b"__"));
    let without_server = server_end.map_or(name, |at| &name[at + 1..]);
    words.any(|word| is_among(OUTSIDE_WORDS, word)) || is_among(OUTSIDE_NAMES, without_server)
}

/// `search_web` and `searchWeb` have the same words.
fn is_in_one_word(byte: &u8, next: &u8) -> bool {
    let is_hump = byte.is_ascii_lowercase() && next.is_ascii_uppercase();
    byte.is_ascii_alphanumeric() && next.is_ascii_alphanumeric() && !is_hump
}

#[cfg(test)]
mod tests {
    use super::Tool;

    #[test]
    fn a_tool_is_known_by_its_name() {
        let table: [(Tool, &[&str]); 4] = [
            (Tool::Outside, &["web_fetch", "web_search", "WebFetch", "web.run", "x_search", "browser"]),
            (
                Tool::Outside,
                &["mcp__openclaw__x_search", "tavily_extract", "pw.browser_click", "mcp__a__fetch"],
            ),
            (Tool::Local, &["bash", "memory_search", "file_fetch", "webhooks", "slack.message", "exact"]),
            (Tool::Message, &["message", "mcp__openclaw__message"]),
        ];
        for (tool, names) in table {
            for name in names {
                assert_eq!(Tool::named(name), tool, "{name}");
            }
        }
    }
}
