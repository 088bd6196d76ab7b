//! Why a plan is what it is, in a sentence for people.

use super::report::Report;
use super::treated::Treated;
use crate::coverage::Holding;
use crate::projection::Earlier;
use crate::thread::locate::Position;
use crate::thread::opened::Opened;
use crate::transcript::{Fate, Origin};

/// `holding` is what the thread will hold after the turn.
pub fn reason(
    opened: Opened,
    position: Option<Position>,
    earlier: Earlier,
    treated: &Treated,
    report: &Report,
    holding: &Holding,
) -> String {
    let thread = match (opened, position) {
        (Opened::Started, _) => "the thread is new",
        (Opened::Transient, _) => "the thread is transient",
        (Opened::Forked, _) => "the thread was forked",
        (_, Some(Position::Rewound(_))) => "the thread was resumed although the transcript was rewound,",
        _ if earlier == Earlier::Restoration => "the thread was compacted by Codex",
        (_, Some(Position::Unknown)) => "the thread was adopted",
        _ => "the thread was resumed",
    };
    let owed_from = |source: Origin| {
        let owed = treated.listing.iter().filter(|listed| listed.verdict.fate == Fate::Owed);
        owed.filter(|listed| listed.place.source == source).count()
    };
    let (from_engine, from_history) = (owed_from(Origin::Engine), owed_from(Origin::History));
    let lack = match (from_engine, from_history) {
        (0, 0) if report.recalled + holding.left_out > 0 => {
            format!("lacks {} from earlier", messages(report.recalled + holding.left_out))
        }
        (0, 0) if holding.has_left_out() => "holds some messages only in part".into(),
        (0, 0) if report.partial || report.damaged_lines > 0 => "holds all that can be read".into(),
        (0, 0) => "lacks nothing".into(),
        (0, _) => format!("lacks {}", messages(from_history)),
        (_, 0) => format!("lacks {} of the context engine", messages(from_engine)),
        _ => format!("lacks {} and {from_engine} of the context engine", messages(from_history)),
    };
    match (report.recalled, earlier) {
        (0, _) => format!("{thread} and {lack}"),
        (count, Earlier::Recall) => format!("{thread} and {lack}; the request recalls {count}"),
        (count, _) => format!("{thread} and {lack}; it is sent {count} from earlier"),
    }
}

fn messages(count: usize) -> String {
    if count == 1 { "1 message".into() } else { format!("{count} messages") }
}
