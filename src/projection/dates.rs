//! When a message was written, as the envelope says it. Times never order messages.

use std::ops::Range;

use jiff::Timestamp;
use jiff::tz::TimeZone;

/// The years 2000 to 2099, in milliseconds. Anything else is a placeholder, or is in another unit.
const PLAUSIBLE_TIMES: Range<i64> = 946_684_800_000..4_102_444_800_000;
const LONG_PAUSE_HOURS: i64 = 2;

pub fn plausible_time(milliseconds: i64) -> Option<Timestamp> {
    PLAUSIBLE_TIMES.contains(&milliseconds).then(|| Timestamp::from_millisecond(milliseconds).ok()).flatten()
}

/// Whether a message is on another day than the one before it, or far from it in time.
pub fn needs_date_line(previous: Timestamp, time: Timestamp, zone: &TimeZone) -> bool {
    time.duration_since(previous).as_hours().abs() >= LONG_PAUSE_HOURS
        || zone.to_datetime(previous).date() != zone.to_datetime(time).date()
}

pub fn date_line(time: Timestamp, zone: &TimeZone, names_zone: bool) -> String {
    let date = zone.to_datetime(time).strftime("%Y-%m-%d %H:%M %a");
    if names_zone { format!("{date} {}", zone.iana_name().unwrap_or("UTC")) } else { date.to_string() }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_line_marks_a_new_day_and_a_long_pause() {
        let oslo = TimeZone::get("Europe/Oslo").unwrap();
        let table = [
            ("2026-03-14T08:30Z", "2026-03-14T10:29Z", None),
            ("2026-03-14T08:30Z", "2026-03-14T10:30Z", Some("2026-03-14 11:30 Sat")),
            ("2026-03-14T22:59Z", "2026-03-14T23:01Z", Some("2026-03-15 00:01 Sun")),
            ("2026-03-14T23:59Z", "2026-03-15T00:01Z", None),
            ("2026-07-14T08:30Z", "2026-07-13T08:30Z", Some("2026-07-13 10:30 Mon")),
        ];
        for (previous, time, expected) in table {
            let (previous, time) = (previous.parse().unwrap(), time.parse().unwrap());
            let line = needs_date_line(previous, time, &oslo).then(|| date_line(time, &oslo, false));
            assert_eq!(line.as_deref(), expected, "{time}");
        }
    }

    #[test]
    fn an_absurd_timestamp_is_no_time() {
        for milliseconds in [0, -1, 1_800_000_000, 1_800_000_000_000_000, i64::MAX] {
            assert_eq!(plausible_time(milliseconds), None);
        }
    }
}
