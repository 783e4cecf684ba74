//! When regrade may open pull requests and push by itself.

use chrono::{DateTime, Datelike, NaiveTime, Utc, Weekday};
use chrono_tz::Tz;
use serde::Deserialize;

/// The default is always.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Schedule {
    days: Option<Vec<Weekday>>,
    from: Time,
    until: Time,
    timezone: Zone,
}

#[derive(Default, Deserialize)]
#[serde(try_from = "toml::Value")]
struct Time(NaiveTime);

#[derive(Default, Deserialize)]
#[serde(try_from = "String")]
struct Zone(Tz);

impl Schedule {
    /// A window that runs past midnight belongs to the day on which it starts.
    pub fn includes(&self, moment: DateTime<Utc>) -> bool {
        let local = moment.with_timezone(&self.timezone.0);
        let is_listed = |day: Weekday| self.days.as_ref().is_none_or(|days| days.contains(&day));
        let (has_begun, has_ended) = (local.time() >= self.from.0, local.time() >= self.until.0);
        if self.from.0 < self.until.0 {
            is_listed(local.weekday()) && has_begun && !has_ended
        } else {
            (is_listed(local.weekday()) && has_begun) || (is_listed(local.weekday().pred()) && !has_ended)
        }
    }
}

impl TryFrom<toml::Value> for Time {
    type Error = &'static str;

    /// In quotes or as one of TOML's own times.
    fn try_from(value: toml::Value) -> Result<Self, Self::Error> {
        let text = value.as_str().map_or_else(|| value.to_string(), str::to_owned);
        text.replace("24:00", "00:00").parse().map(Self).map_err(|_| "a time is like \"22:00\"")
    }
}

impl TryFrom<String> for Zone {
    type Error = String;

    fn try_from(name: String) -> Result<Self, String> {
        let zone = chrono_tz::TZ_VARIANTS.iter().find(|zone| zone.name().eq_ignore_ascii_case(name.trim()));
        zone.copied().map(Self).ok_or_else(|| format!("`{name}` is not a time zone such as Europe/Berlin"))
    }
}

#[cfg(test)]
mod tests {
    use super::Schedule;

    #[test]
    fn a_window_follows_its_zone_and_runs_past_midnight() {
        let night = "days = [\"Friday\"]\nfrom = \"22:00\"\nuntil = 06:00:00\ntimezone = \"europe/berlin\"";
        let office = "days = [\"fri\"]\nfrom = \"9:00\"\nuntil = \"17:00\"";
        // 2 January and 3 July 2026 are Fridays.
        let cases = [
            (night, "01-02T20:59", false),
            (night, "01-02T21:00", true),
            (night, "07-03T20:00", true),
            (night, "01-03T04:59", true),
            (night, "01-03T05:00", false),
            (night, "01-02T04:00", false),
            (office, "01-02T09:00", true),
            (office, "01-02T17:00", false),
            (office, "01-03T12:00", false),
            ("days = [\"sat\"]", "01-03T23:59", true),
            ("days = [\"sat\"]", "01-04T00:00", false),
            ("", "01-04T00:00", true),
        ];
        for (text, moment, expected) in cases {
            let schedule: Schedule = toml::from_str(text).unwrap();
            assert_eq!(
                schedule.includes(format!("2026-{moment}:00Z").parse().unwrap()),
                expected,
                "{text} at {moment}"
            );
        }
    }
}
