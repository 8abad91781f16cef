//! An axis: its window, and ticks at round numbers of any size.

use std::ops::Range;

use plotters::coord::ranged1d::{KeyPointHint, NoDefaultFormatting, Ranged, ValueFormatter};
use rug::ops::Pow;
use rug::{Float, Integer};

use super::text::{SIZE, Text};
use crate::language::fixed_point;
use crate::search::curves::{Scale, Window, float};

/// Ticks with more digits than this are counted from an offset.
const TICK_DIGITS: usize = 7;
/// The decimal exponents of the steps that are written out in full.
const PLAIN: Range<i32> = -5..5;
const MOST_TICKS: u32 = 8;
/// The room between two labels, in points.
const LABEL_GAP: f32 = 10.0;

/// With the length of an axis, in points.
#[derive(Clone, Copy)]
pub enum Direction {
    Across(f32),
    Up(f32),
}

/// A line from 0 to 1. Its title is TeX, and the labels of its ticks are mathematics.
#[derive(Clone)]
pub struct Axis {
    pub window: Window,
    pub title: String,
    /// Whether the title ends in a number from which the ticks count.
    pub has_offset: bool,
    pub ticks: Vec<(f64, String)>,
    pub minor_ticks: Vec<f64>,
}

/// The number `count` · 10^`exponent`.
#[derive(Clone)]
struct Round {
    count: Integer,
    exponent: i32,
}

fn power_of_ten(exponent: i32) -> Float {
    float(10).pow(exponent)
}

fn floor(x: Float) -> Integer {
    x.floor().to_integer().unwrap_or_default()
}

impl Round {
    fn value(&self) -> Float {
        power_of_ten(self.exponent) * &self.count
    }

    fn plain(&self) -> String {
        let places = self.exponent.unsigned_abs() as usize;
        match self.exponent {
            _ if self.count == 0 => "0".into(),
            0.. => format!("{}{}", self.count, "0".repeat(places)),
            _ => fixed_point(&self.count, places),
        }
    }

    fn trimmed(&self) -> Self {
        let (count, zeros) = self.count.clone().remove_factor(&10.into());
        let exponent = self.exponent + zeros as i32;
        Self { count, exponent }
    }

    fn leading_exponent(&self) -> i32 {
        self.exponent + self.count.as_abs().to_string().len() as i32 - 1
    }

    fn scientific(&self) -> String {
        let (mut mantissa, leading) = (self.trimmed(), self.leading_exponent());
        mantissa.exponent -= leading;
        match mantissa.plain().as_str() {
            "0" => "0".into(),
            "1" => format!("10^{{{leading}}}"),
            "-1" => format!("-10^{{{leading}}}"),
            mantissa => format!(r"{mantissa}{{\times}}10^{{{leading}}}"),
        }
    }

    fn shortest(&self) -> String {
        match PLAIN.contains(&self.leading_exponent()) {
            true => self.trimmed().plain(),
            false => self.scientific(),
        }
    }
}

/// The multiples in `window` of the least step 1, 2 or 5 · 10ⁿ, and at least `least`, that cuts it
/// into at most `most` parts.
fn multiples(window: &Window, most: u32, least: u32) -> Vec<Round> {
    let rough = (window.length() / most).max(&float(least)) * 0.999_f64;
    let exponent = floor(rough.clone().log10()).to_i32().unwrap_or(0);
    let steps = [(1, exponent), (2, exponent), (5, exponent)];
    let is_enough = |&(size, exponent): &(u32, i32)| power_of_ten(exponent) * size >= rough;
    let (size, exponent) = steps
        .into_iter()
        .find(is_enough)
        .unwrap_or((1, exponent + 1));
    let step = power_of_ten(exponent) * size;
    // An end that is a tick counts, though it may have been rounded inwards.
    let [lo, hi] = window.ends().map(|end| float(end / &step));
    let (first, last) = (-floor(1e-9 - lo), floor(hi + 1e-9));
    let counts = (0..=most + 1).map(|n| first.clone() + n);
    let round = |count: Integer| Round {
        count: count * size,
        exponent,
    };
    counts.filter(|count| *count <= last).map(round).collect()
}

impl Axis {
    /// `whole` keeps the ticks at integers.
    pub fn new(
        window: Window,
        scale: Scale,
        title: &str,
        whole: bool,
        direction: Direction,
    ) -> Self {
        let mut most = MOST_TICKS + if whole { 4 } else { 0 };
        loop {
            let mut axis = Self {
                window: window.clone(),
                title: title.into(),
                has_offset: false,
                ticks: Vec::new(),
                minor_ticks: Vec::new(),
            };
            match scale {
                Scale::Linear => axis.mark_evenly(&multiples(&window, most, whole.into()), scale),
                Scale::Log => axis.mark_powers(most),
            }
            if most == 2 || axis.labels_fit(direction) {
                return axis;
            }
            most -= 1;
        }
    }

    fn labels_fit(&self, direction: Direction) -> bool {
        let (length, needed) = match direction {
            Direction::Across(length) => (length, self.widest_label() + LABEL_GAP),
            Direction::Up(length) => (length, 1.3 * SIZE),
        };
        let room = |pair: &[(f64, String)]| (pair[1].0 - pair[0].0) as f32 * length;
        self.ticks.windows(2).all(|pair| room(pair) >= needed)
    }

    pub fn widest_label(&self) -> f32 {
        let widths = self.ticks.iter().map(|(_, label)| Text::math(label).width);
        widths.fold(0.0, f32::max)
    }

    fn position(&self, value: &Round, scale: Scale) -> f64 {
        self.window.position(&match scale {
            Scale::Linear => value.value(),
            Scale::Log => float(&value.count).log10() + value.exponent,
        })
    }

    /// Ticks at `values`, which share their exponent.
    fn mark_evenly(&mut self, values: &[Round], scale: Scale) {
        let is_long = |value: &Round| value.count.as_abs().to_string().len() > TICK_DIGITS;
        let roundest = values
            .iter()
            .rev()
            .max_by_key(|value| value.trimmed().exponent);
        let offset = roundest.filter(|_| values.iter().any(is_long));
        let from_offset = |value: &Round| Round {
            count: value.count.clone() - offset.map_or(&Integer::ZERO, |offset| &offset.count),
            ..*value
        };
        let is_moderate = |shown: Round| {
            PLAIN.contains(&shown.exponent)
                || (shown.exponent < 0 && shown.leading_exponent() >= -1)
        };
        let is_plain = values.iter().map(from_offset).any(is_moderate);
        for value in values {
            let label = if is_plain {
                from_offset(value).plain()
            } else {
                from_offset(value).scientific()
            };
            let position = self.position(value, scale).clamp(0.0, 1.0);
            self.ticks.push((position, label));
        }
        self.has_offset = offset.is_some();
        if let Some(offset) = offset {
            let added = offset.shortest();
            let added =
                (added.strip_prefix('-')).map_or(format!("- {added}"), |x| format!("+ {x}"));
            self.title = match self.title.contains(',') {
                true => format!("({})${{}} {added}$", self.title),
                false => format!("{}${{}} {added}$", self.title),
            };
        }
    }

    /// Ticks for a logarithmic axis: powers of ten, and numbers between them if there are few.
    fn mark_powers(&mut self, most: u32) {
        let decades = self.window.length().to_f64();
        if decades < 1.0 {
            let [lo, hi] = self.window.ends().map(|end| end.clone().exp10());
            let values = multiples(&Window::between(lo, hi), most, 0);
            return self.mark_evenly(&values, Scale::Log);
        }
        if decades > f64::from(most) {
            for power in multiples(&self.window, most, 1) {
                let position = self.position(&power, Scale::Linear);
                self.ticks
                    .push((position, format!("10^{{{}}}", power.plain())));
            }
            return;
        }
        let first = floor(self.window.ends()[0].clone()).to_i32().unwrap_or(0);
        for (exponent, count) in
            (first..=first + most as i32 + 1).flat_map(|e| (1..10).map(move |n| (e, n)))
        {
            let value = Round {
                count: count.into(),
                exponent,
            };
            match (self.position(&value, Scale::Log), count) {
                (position, _) if !(-1e-9..=1.0 + 1e-9).contains(&position) => {}
                (at, 1 | 2 | 5) if decades < 2.2 => self.ticks.push((at, value.shortest())),
                (at, 1) => self.ticks.push((at, value.scientific())),
                (at, _) => self.minor_ticks.push(at),
            }
        }
    }
}

impl Ranged for Axis {
    type FormatOption = NoDefaultFormatting;
    type ValueType = f64;

    fn map(&self, position: &f64, (from, to): (i32, i32)) -> i32 {
        from + (position * f64::from(to - from)).round() as i32
    }

    fn key_points<Hint: KeyPointHint>(&self, _: Hint) -> Vec<f64> {
        self.ticks.iter().map(|tick| tick.0).collect()
    }

    fn range(&self) -> Range<f64> {
        0.0..1.0
    }
}

impl ValueFormatter<f64> for Axis {
    fn format_ext(&self, position: &f64) -> String {
        let tick = self.ticks.iter().find(|tick| tick.0 == *position);
        tick.map(|tick| tick.1.clone()).unwrap_or_default()
    }
}
