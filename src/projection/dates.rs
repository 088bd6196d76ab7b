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

/// The line before a message, given the time of the last quoted message that has one. The first names the zone.
pub fn date_line(previous: Option<Timestamp>, time: Timestamp, zone: &TimeZone) -> Option<String> {
    let local = zone.to_datetime(time);
    let date = local.strftime("%Y-%m-%d %H:%M %a");
    let Some(previous) = previous else {
        return Some(format!("[{date} {}]", zone.iana_name().unwrap_or("UTC")));
    };
    let is_after_pause = time.duration_since(previous).as_hours().abs() >= LONG_PAUSE_HOURS;
    let is_another_day = zone.to_datetime(previous).date() != local.date();
    (is_after_pause || is_another_day).then(|| format!("[{date}]"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_line_marks_the_start_a_new_day_and_a_long_pause() {
        let oslo = TimeZone::get("Europe/Oslo").unwrap();
        let table = [
            (None, "2026-03-14T08:30Z", Some("[2026-03-14 09:30 Sat Europe/Oslo]")),
            (Some("2026-03-14T08:30Z"), "2026-03-14T10:29Z", None),
            (Some("2026-03-14T08:30Z"), "2026-03-14T10:30Z", Some("[2026-03-14 11:30 Sat]")),
            (Some("2026-03-14T22:59Z"), "2026-03-14T23:01Z", Some("[2026-03-15 00:01 Sun]")),
            (Some("2026-03-14T23:59Z"), "2026-03-15T00:01Z", None),
            (Some("2026-07-14T08:30Z"), "2026-07-13T08:30Z", Some("[2026-07-13 10:30 Mon]")),
        ];
        for (previous, time, line) in table {
            let previous = previous.map(|time| time.parse().unwrap());
            assert_eq!(date_line(previous, time.parse().unwrap(), &oslo).as_deref(), line, "{time}");
        }
    }

    #[test]
    fn an_absurd_timestamp_is_no_time() {
        for milliseconds in [0, -1, 1_800_000_000, 1_800_000_000_000_000, i64::MAX] {
            assert_eq!(plausible_time(milliseconds), None);
        }
    }
}
