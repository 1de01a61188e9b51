//! Axes, the range that they cover, and round numbers to mark along it.

use std::ops::Range;

use plotters::coord::ranged1d::{KeyPointHint, NoDefaultFormatting, Ranged, ValueFormatter};

/// The share of the data's range that is left free at either end.
const PADDING: f64 = 0.05;
/// Larger numbers are not drawn, since their differences could overflow.
const HUGE: f64 = 1e300;

/// What one direction of a plot stands for.
#[derive(Clone, Debug, PartialEq)]
pub struct Axis {
    /// The quantity, with its unit.
    pub label: String,
    kind: Kind,
    limits: Option<[f64; 2]>,
}

#[derive(Clone, Debug, PartialEq)]
enum Kind {
    Linear,
    Log,
    Names(Vec<String>),
}

impl Axis {
    /// An axis on which equal differences are equally long.
    pub fn linear(label: impl Into<String>) -> Self {
        Self { label: label.into(), kind: Kind::Linear, limits: None }
    }

    /// An axis on which equal ratios are equally long. It cannot show 0 or less.
    pub fn log(label: impl Into<String>) -> Self {
        Self { kind: Kind::Log, ..Self::linear(label) }
    }

    /// An axis that has `names` at 0, 1, 2 and so on.
    pub fn names(label: impl Into<String>, names: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self { kind: Kind::Names(names.into_iter().map(Into::into).collect()), ..Self::linear(label) }
    }

    /// Shows this range and a narrow margin, whatever the data's is.
    pub fn within(self, low: f64, high: f64) -> Self {
        Self { limits: Some([low, high]), ..self }
    }

    /// The scale that shows `values`.
    pub(crate) fn fit(&self, values: &mut dyn Iterator<Item = f64>) -> Scale {
        let mut scale = Scale { is_log: self.kind == Kind::Log, ends: [0.0, 1.0], ticks: Vec::new() };
        let (mut low, mut high) = (f64::INFINITY, f64::NEG_INFINITY);
        let shown = self.limits.map_or_else(|| values.collect(), Vec::from);
        for value in shown.into_iter().filter_map(|value| scale.warp(value)) {
            (low, high) = (low.min(value), high.max(value));
        }
        if let Kind::Names(names) = &self.kind {
            scale.ends = [-0.5, names.len().max(1) as f64 - 0.5];
        } else if low <= high {
            let is_flat = high - low <= (1e-9 * high.abs()).max(1.0 / HUGE);
            let share = if self.limits.is_some() { PADDING / 2.0 } else { PADDING };
            let room = if is_flat { (0.1 * high.abs()).max(0.1) } else { share * (high - low) };
            scale.ends = [low - room, high + room];
        }
        let ticks = match &self.kind {
            Kind::Linear => round_numbers(scale.ends),
            Kind::Log => powers(scale.ends),
            Kind::Names(names) => (0..).map(f64::from).zip(names.iter().cloned()).collect(),
        };
        let placed = ticks.into_iter().filter_map(|(value, label)| Some((scale.place(value)?, label)));
        scale.ticks = placed.filter(|(place, _)| (0.0..=1.0).contains(place)).collect();
        scale
    }
}

/// An axis that is fitted to its data. Places along it run from 0 to 1.
#[derive(Clone)]
pub(crate) struct Scale {
    is_log: bool,
    /// The values at either end, or their logarithms.
    ends: [f64; 2],
    /// Each tick's place and label. A minor one has no label.
    pub ticks: Vec<(f64, String)>,
}

impl Scale {
    /// Where a value lies, if the axis has a place for it.
    pub fn place(&self, value: f64) -> Option<f64> {
        let [low, high] = self.ends;
        Some(((self.warp(value)? - low) / (high - low)).clamp(-1e9, 1e9))
    }

    /// The ticks that have a label.
    pub fn labels(&self) -> impl Iterator<Item = &(f64, String)> {
        self.ticks.iter().filter(|(_, label)| !label.is_empty())
    }

    fn warp(&self, value: f64) -> Option<f64> {
        Some(if self.is_log { libm::log10(value) } else { value }).filter(|value| value.abs() < HUGE)
    }
}

impl Ranged for Scale {
    type FormatOption = NoDefaultFormatting;
    type ValueType = f64;

    fn map(&self, place: &f64, (from, to): (i32, i32)) -> i32 {
        from + (place * f64::from(to - from)).round() as i32
    }

    fn key_points<Hint: KeyPointHint>(&self, hint: Hint) -> Vec<f64> {
        let wants_minor = hint.weight().allow_light_points();
        let ticks = self.ticks.iter().filter(|(_, label)| label.is_empty() == wants_minor);
        ticks.map(|&(place, _)| place).collect()
    }

    fn range(&self) -> Range<f64> {
        0.0..1.0
    }
}

impl ValueFormatter<f64> for Scale {
    fn format_ext(&self, place: &f64) -> String {
        self.labels().find(|(at, _)| at == place).map(|(_, label)| label.clone()).unwrap_or_default()
    }
}

/// At most nine multiples of 1, 2 or 5 times a power of ten.
fn round_numbers([low, high]: [f64; 2]) -> Vec<(f64, String)> {
    let least = (high - low) / 8.0;
    let mut exponent = libm::floor(libm::log10(least));
    let factor = [1.0, 2.0, 5.0].into_iter().find(|factor| factor * libm::exp10(exponent) >= least);
    exponent += f64::from(factor.is_none());
    let step = factor.unwrap_or(1.0) * libm::exp10(exponent);
    let top = libm::floor(libm::log10(low.abs().max(high.abs())));
    let label = |value: f64| match value {
        _ if (-4.0..6.0).contains(&top) => format!("{value:.*}", (-exponent).max(0.0) as usize),
        0.0 => "0".into(),
        _ => format!("{:.*}×{}", (top - exponent).max(0.0) as usize, value / libm::exp10(top), power(top)),
    };
    let multiples = (low / step).ceil() as i64..=(high / step).floor() as i64;
    multiples.map(|n| n as f64 * step).map(|value| (value, label(value).replace('-', "−"))).collect()
}

/// The ticks between two logarithms: the powers of ten, and as much between them as there is room for.
fn powers([low, high]: [f64; 2]) -> Vec<(f64, String)> {
    let decades = high - low;
    if decades < 0.8 {
        return round_numbers(
            [low, high].map(|end| libm::exp10(end.clamp(-300.0, 300.0) + (end - low) * 1e-6)),
        );
    }
    let (is_plain, stride) = (low > -4.0 && high < 5.0, (decades / 9.0).ceil() as i32);
    let mut ticks = Vec::new();
    for exponent in (low.floor() as i32..=high.floor() as i32).filter(|exponent| exponent % stride == 0) {
        for digit in 1..=if decades < 7.0 { 9 } else { 1 } {
            let value = f64::from(digit) * libm::exp10(exponent.into());
            let label = match digit {
                _ if digit > 1 && (decades > 2.4 || digit != 2 && digit != 5) => String::new(),
                _ if is_plain => format!("{value:.*}", (-exponent).max(0) as usize),
                1 => power(exponent.into()),
                _ => format!("{digit}×{}", power(exponent.into())),
            };
            ticks.push((value, label));
        }
    }
    ticks
}

/// Such as `10⁻³`.
fn power(exponent: f64) -> String {
    const RAISED: [char; 10] = ['⁰', '¹', '²', '³', '⁴', '⁵', '⁶', '⁷', '⁸', '⁹'];
    let raise = |sign: char| sign.to_digit(10).map_or('⁻', |digit| RAISED[digit as usize]);
    "10".chars().chain((exponent as i32).to_string().chars().map(raise)).collect()
}
