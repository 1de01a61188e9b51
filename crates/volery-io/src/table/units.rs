//! The units that a table's headings may name.

/// The metres in a unit of length.
pub fn metres(unit: &str) -> Option<f64> {
    match unit {
        "m" | "metre" | "metres" | "meter" | "meters" => Some(1.0),
        "cm" => Some(0.01),
        "mm" => Some(0.001),
        _ => None,
    }
}

/// The seconds in a unit of time.
pub(crate) fn seconds(unit: &str) -> Option<f64> {
    match unit {
        "h" | "hours" => Some(3600.0),
        "min" | "minutes" => Some(60.0),
        "s" | "sec" | "seconds" => Some(1.0),
        "ms" | "milliseconds" => Some(1e-3),
        // The micro sign, and the Greek letter that looks the same.
        "us" | "\u{b5}s" | "\u{3bc}s" | "microseconds" => Some(1e-6),
        "ns" | "nanoseconds" => Some(1e-9),
        _ => None,
    }
}

/// Whether a cell may stand in a row of units.
pub(super) fn is_unit(cell: &str) -> bool {
    const OTHERS: [&str; 8] = ["", "-", "km", "px", "pixel", "pixels", "frame", "frames"];
    let is_known = |part| metres(part).or(seconds(part)).is_some() || OTHERS.contains(&part);
    (cell.starts_with(['(', '[']) && !cell.contains(char::is_numeric)) || cell.split('/').all(is_known)
}
