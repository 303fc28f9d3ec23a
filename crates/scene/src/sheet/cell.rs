//! What one cell says: a number, a time of day, or a heading with its unit.

/// What loggers and spreadsheets write for a value that is missing.
const GAPS: [&str; 8] = ["", "-", "nan", "na", "n/a", "#n/a", "#nv", "null"];
/// Marks that can only group thousands.
const GROUPING: [char; 5] = [' ', '\u{a0}', '\u{202f}', '\'', '’'];

pub(super) fn is_gap(cell: &str) -> bool {
    GAPS.iter().any(|gap| gap.eq_ignore_ascii_case(cell))
}

/// The number, if `mark` is its decimal mark and any other mark groups thousands.
pub(super) fn number(cell: &str, mark: char) -> Option<f64> {
    let is_grouping =
        |letter| GROUPING.contains(&letter) || (letter != mark && ".,".contains(letter));
    let text = cell.replace('−', "-");
    let (whole, fraction) = text.split_at(text.find(mark).unwrap_or(text.len()));
    if let Some((first, rest)) = whole.trim_start_matches(['+', '-']).split_once(is_grouping) {
        let is_group =
            |group: &str| group.len() == 3 && group.bytes().all(|it| it.is_ascii_digit());
        if !(1..=3).contains(&first.len())
            || first.starts_with('0')
            || !rest.split(is_grouping).all(is_group)
        {
            return None;
        }
    }
    let plain = whole.replace(is_grouping, "") + &fraction.replacen(mark, ".", 1);
    plain.parse().ok().filter(|number: &f64| number.is_finite())
}

/// The seconds since midnight of `12:03:04.5`, which may follow a date.
pub(super) fn time_of_day(cell: &str, mark: char) -> Option<f64> {
    let clock = cell.trim_end_matches('Z').rsplit([' ', 'T']).next()?;
    let [hours, minutes, seconds] = clock.split(':').collect::<Vec<_>>()[..] else {
        return None;
    };
    let [hours, minutes] = [hours, minutes].map(|it| it.parse::<u8>().ok().map(f64::from));
    let seconds: Option<f64> = seconds.replacen(mark, ".", 1).parse().ok();
    Some(3600.0 * hours? + 60.0 * minutes? + seconds.filter(|it| (0.0..=60.0).contains(it))?)
}

/// Whether it is a number or a time of day, with either decimal mark.
pub(super) fn is_value(cell: &str) -> bool {
    ['.', ',']
        .into_iter()
        .any(|mark| number(cell, mark).or(time_of_day(cell, mark)).is_some())
}

/// A heading without what ends it in brackets, and that.
pub(super) fn split_heading(heading: &str) -> (&str, Option<&str>) {
    let split = |[open, close]: [char; 2]| heading.strip_suffix(close)?.split_once(open);
    match split(['[', ']']).or_else(|| split(['(', ')'])) {
        Some((name, unit)) => (name.trim(), Some(unit.trim())),
        None => (heading, None),
    }
}
