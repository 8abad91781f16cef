//! A certified number, ready to print.

use std::cmp::Ordering;
use std::f64::consts::{LOG2_10, LOG10_2};
use std::fmt;

use rug::float::Round;
use rug::{Float, Integer, Rational};

use super::rounding::{fixed_point, whole};
use crate::kernel::arith::{Big, Decimal, Double, Enclosure, Signed, ten_to};
use crate::limits;

/// Bounds show this many digits more than the value.
const GUARD_DIGITS: usize = 4;

/// A real number with proved bounds.
///
/// It displays as its [`value`](Self::value). If that was not reached it displays as its bounds, or
/// as `±3e-61` if it cannot be told from zero.
#[derive(Clone, Debug)]
pub struct Number {
    source: Source,
    digits: usize,
    value: Option<Decimal>,
    fixed: Option<Box<Fixed>>,
}

/// How a stored report keeps a number. `Number` itself cannot be read, so no program can make one up.
#[derive(serde::Serialize, serde::Deserialize)]
#[serde(remote = "Number")]
pub struct StoredNumber {
    source: Source,
    digits: usize,
    value: Option<Decimal>,
    fixed: Option<Box<Fixed>>,
}

/// A number to a fixed number of decimal places.
#[derive(Clone, Debug, serde::Serialize, serde::Deserialize)]
struct Fixed {
    value: Option<String>,
    bounds: [String; 2],
}

#[derive(Clone, Debug, serde::Serialize, serde::Deserialize)]
enum Source {
    Exact(Rational),
    Enclosed(Big),
    /// It always has a value.
    Ball(Double),
    /// From the lower end of this enclosure to ∞, which is included.
    AtLeast(Big),
    Infinite {
        is_positive: bool,
    },
}

impl Number {
    /// The number correctly rounded to the digits asked for, or `None` if they were not reached.
    /// One that cannot be told from a tie has one digit more. A proved zero is `"0"`. An infinite
    /// limit or mean is `"inf"` or `"-inf"`, and so are both its bounds.
    pub fn value(&self) -> Option<String> {
        self.has_value().then(|| self.to_string())
    }

    pub(crate) fn has_value(&self) -> bool {
        self.is_decided() || self.has_places()
    }

    pub(crate) fn has_places(&self) -> bool {
        self.fixed_value().is_some()
    }

    fn fixed_value(&self) -> Option<&String> {
        self.fixed.as_ref()?.value.as_ref()
    }

    /// The bounds that a table shows.
    pub(crate) fn shown_bounds(&self) -> [String; 2] {
        (self.fixed.as_ref()).map_or_else(|| [self.lo(), self.hi()], |fixed| fixed.bounds.clone())
    }

    /// Shows it to `places` decimals from now on, unless it is a proved 0 or too large. If its value lacks
    /// digits for that, this tells how many it needs.
    pub(crate) fn round_to(&mut self, places: usize) -> Option<usize> {
        let enclosure = self.enclosure();
        let whole_digits = (enclosure.log_magnitude() * LOG10_2).max(0.0) + 2.0;
        if self.is_zero() || !enclosure.is_known() || whole_digits > limits::DECIMALS as f64 {
            return None;
        }
        let (lo, hi) = enclosure.ends();
        let end = |end: &Float, places: usize, round| {
            let scale = ten_to(places as u32);
            let count = match &self.source {
                Source::Exact(value) => whole(Rational::from(value * &scale), round),
                // The product is exact.
                _ => {
                    Float::with_val(end.prec() + scale.significant_bits(), end * &scale)
                        .to_integer_round(round)
                        .unwrap_or((Integer::ZERO, Ordering::Equal))
                        .0
                }
            };
            fixed_point(&count, places)
        };
        let at = |places| {
            Some(end(lo, places, Round::Nearest))
                .filter(|text| *text == end(hi, places, Round::Nearest))
        };
        let (value, needed) = (at(places), whole_digits as usize + places);
        let is_lacking = value.is_none() && self.is_decided();
        self.fixed = Some(Box::new(Fixed {
            value: value.or_else(|| at(places + 1)),
            bounds: [end(lo, places, Round::Down), end(hi, places, Round::Up)],
        }));
        if self.has_places() {
            self.digits = self.digits.max(needed);
        }
        is_lacking.then_some(needed)
    }

    fn infinity(&self) -> Option<&'static str> {
        match self.source {
            Source::Infinite { is_positive } => Some(if is_positive { "inf" } else { "-inf" }),
            _ => None,
        }
    }

    /// A decimal at or below the number, or `"-inf"` if none is known.
    pub fn lo(&self) -> String {
        let bound = self.bound(self.digits + GUARD_DIGITS, Round::Down);
        bound.map_or(self.infinity().unwrap_or("-inf").into(), |bound| {
            bound.to_string()
        })
    }

    /// A decimal at or above the number, or `"inf"` if none is known.
    pub fn hi(&self) -> String {
        let bound = self.bound(self.digits + GUARD_DIGITS, Round::Up);
        bound.map_or(self.infinity().unwrap_or("inf").into(), |bound| {
            bound.to_string()
        })
    }

    /// Whether the number is proved to be exactly 0.
    pub fn is_zero(&self) -> bool {
        self.value.as_ref().is_some_and(|v| v.digits.is_empty())
    }

    /// The precision at which an enclosure is narrower than a quarter of its last digit.
    pub(crate) fn bits_for(digits: usize) -> u32 {
        (digits as f64 * LOG2_10).ceil() as u32 + 3
    }

    pub(crate) fn exact(value: Rational, digits: usize) -> Self {
        Self {
            value: Some(Decimal::from_rational(&value, digits, Round::Nearest)),
            source: Source::Exact(value),
            digits,
            fixed: None,
        }
    }

    /// It has a value if every member of `enclosure` rounds to the same one.
    pub(crate) fn new(enclosure: Big, digits: usize) -> Self {
        let (lo, hi) = enclosure.ends();
        let round = |end| Decimal::from_float(end, digits, Round::Nearest);
        let both = || Some(round(lo)).filter(|value| *value == round(hi));
        let value = match Self::is_narrow(&enclosure, digits) {
            true => Decimal::from_ends(lo, hi, digits).or_else(both),
            false => None,
        };
        Self {
            source: Source::Enclosed(enclosure),
            digits,
            value,
            fixed: None,
        }
    }

    /// A number of which nothing is known.
    pub(crate) fn unknown(digits: usize) -> Self {
        Self::new(Big::unknown_at(64), digits)
    }

    /// As [`new`](Self::new), but without MPFR where a hardware tier suffices.
    pub(crate) fn of<T: Enclosure>(enclosure: &T, digits: usize) -> Self {
        if !T::MULTIPRECISION && enclosure.accuracy() >= f64::from(Self::bits_for(digits)) {
            let ball = enclosure.convert(enclosure.bits());
            if let value @ Some(_) = Decimal::from_double(&ball, digits) {
                let source = Source::Ball(ball);
                return Self {
                    source,
                    digits,
                    value,
                    fixed: None,
                };
            }
        }
        Self::new(enclosure.to_big(), digits)
    }

    /// A number with a lower bound alone. It may be ∞.
    pub(crate) fn at_least(floor: Big, digits: usize) -> Self {
        Self {
            source: Source::AtLeast(floor),
            digits,
            value: None,
            fixed: None,
        }
    }

    /// ∞ for `Greater`, and else -∞.
    pub(crate) fn infinite(sign: Ordering) -> Self {
        Self {
            source: Source::Infinite {
                is_positive: sign.is_gt(),
            },
            digits: 1,
            value: None,
            fixed: None,
        }
    }

    fn is_narrow(enclosure: &Big, digits: usize) -> bool {
        enclosure.accuracy() >= f64::from(Self::bits_for(digits))
    }

    /// For when no more precision is to be had: a narrow enclosure of a tie gets one more digit.
    pub(crate) fn past_tie(mut self) -> Self {
        if let (None, Source::Enclosed(enclosure)) = (&self.value, &self.source)
            && Self::is_narrow(enclosure, self.digits + GUARD_DIGITS)
        {
            self.value = Self::new(enclosure.clone(), self.digits + 1).value;
        }
        self
    }

    /// The tie that it could not be told from, if it has one more digit for that reason.
    pub(crate) fn tie(&self) -> Option<Rational> {
        let value = self.value.as_ref()?;
        let is_short = value.exponent.unsigned_abs() <= limits::DECIMAL_EXPONENT;
        (value.digits.len() > self.digits && is_short).then(|| value.to_rational())
    }

    /// The same number, to fewer digits.
    pub(crate) fn rounded(&self, digits: usize) -> Self {
        match &self.source {
            Source::Exact(value) => Self::exact(value.clone(), digits),
            Source::Infinite { .. } => self.clone(),
            _ => Self::new(self.enclosure(), digits).past_tie(),
        }
    }

    pub(crate) fn as_exact(&self) -> Option<&Rational> {
        match &self.source {
            Source::Exact(value) => Some(value),
            _ => None,
        }
    }

    pub(crate) fn is_decided(&self) -> bool {
        self.value.is_some() || self.infinity().is_some()
    }

    /// Whether there are any bounds.
    pub fn is_known(&self) -> bool {
        !matches!(&self.source, Source::Enclosed(enclosure) if !enclosure.is_known())
    }

    pub(crate) fn enclosure(&self) -> Big {
        match &self.source {
            Source::Exact(value) => Big::around(value, Self::bits_for(self.digits) + 64),
            Source::Enclosed(enclosure) => enclosure.clone(),
            Source::Ball(ball) => ball.to_big(),
            Source::AtLeast(floor) => floor.unknown(),
            Source::Infinite { .. } => Big::unknown_at(64),
        }
    }

    /// The lower (`Round::Down`) or upper (`Round::Up`) bound, to `digits` digits.
    pub(crate) fn bound(&self, digits: usize, round: Round) -> Option<Decimal> {
        let end = |enclosure: &Big| {
            let (lo, hi) = enclosure.ends();
            let end = if round == Round::Down { lo } else { hi };
            enclosure
                .is_known()
                .then(|| Decimal::from_float(end, digits, round))
        };
        match &self.source {
            Source::Exact(value) => Some(Decimal::from_rational(value, digits, round)),
            Source::Infinite { .. } => None,
            Source::AtLeast(_) if round == Round::Up => None,
            Source::Enclosed(enclosure) | Source::AtLeast(enclosure) => end(enclosure),
            Source::Ball(ball) => end(&ball.to_big()),
        }
    }
}

impl fmt::Display for Number {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        if let Some(value) = self.fixed_value() {
            return f.write_str(value);
        }
        if let Some(value) = &self.value {
            return value.fmt(f);
        }
        if let Some(infinity) = self.infinity() {
            return f.write_str(infinity);
        }
        if let (Source::AtLeast(_), Some(lo)) = (&self.source, self.bound(3, Round::Down)) {
            return write!(f, "[{lo}, inf]");
        }
        let enclosure = self.enclosure();
        if !enclosure.is_known() {
            return f.write_str("unknown");
        }
        if !enclosure.is_nonzero() && enclosure.log_magnitude() < -10.0 {
            let size = Decimal::from_float(enclosure.symmetric().ends().1, 1, Round::Up);
            return write!(f, "±{size}");
        }
        // Digits far past the first that differs would only be noise.
        let shared = (enclosure.accuracy().max(0.0) * LOG10_2) as usize;
        let digits = (shared + 3).min(self.digits + GUARD_DIGITS);
        let (lo, hi) = enclosure.ends();
        let lo = Decimal::from_float(lo, digits, Round::Down);
        write!(f, "[{lo}, {}]", Decimal::from_float(hi, digits, Round::Up))
    }
}
