//! Rounds enclosures and rationals to a number of decimal digits.

use std::sync::LazyLock;

use rug::float::Round;
use rug::{Float, Integer, Rational};

use crate::kernel::arith::{Decimal, Double, Real, Signed, leading_exponent, power_of_ten, ten_to};

/// Up to this power of ten, scaling two ends is cheaper than converting each.
const QUICK_SHIFT: u32 = 400;

fn ten_to_double(n: usize) -> Option<Double> {
    static POWERS: LazyLock<Vec<Double>> = LazyLock::new(|| {
        let one = Double::from_rational(Rational::ONE, 0);
        let powers = std::iter::successors(Some(one), |power| Some(power.mul(&one.int(10))));
        powers.take(200).collect()
    });
    POWERS.get(n).copied()
}

/// A tie goes to the even number.
pub fn whole(value: Rational, round: Round) -> Integer {
    let whole = match round {
        Round::Down => value.floor(),
        Round::Up => value.ceil(),
        Round::Zero => value.trunc(),
        _ if *value.denom() == 2 => (value / 2_u32).round() * 2_u32,
        _ => value.round(),
    };
    whole.into_numer_denom().0
}

/// `count` · 10^-`places`, with all its places.
pub fn fixed_point(count: &Integer, places: usize) -> String {
    let digits = format!(
        "{:0>width$}",
        count.as_abs().to_string(),
        width = places + 1
    );
    let (whole, fraction) = digits.split_at(digits.len() - places);
    let sign = if count.is_negative() { "-" } else { "" };
    let point = if places > 0 { "." } else { "" };
    format!("{sign}{whole}{point}{fraction}")
}

impl Decimal {
    /// What every member of `value` rounds to, if double-doubles suffice to tell.
    pub fn from_double(value: &Double, digits: usize) -> Option<Self> {
        if value.is_zero() {
            return Some(Self::ZERO);
        }
        let negative = value.is_negative();
        let size = if negative { value.neg() } else { *value };
        let exponent = i64::from(size.estimate().log10().floor() as i32);
        let shift = digits as i64 - 1 - exponent;
        let scaled = size.mul(&ten_to_double(shift.try_into().ok()?)?);
        let integer = scaled.nearest_integer().filter(|n| *n > 0)?;
        // One word is much quicker to print.
        let integer =
            u64::try_from(integer).map_or_else(|_| integer.to_string(), |n| n.to_string());
        Self::unless_at_a_decade(negative, integer, exponent, digits)
    }

    /// What every number from `lo` to `hi` rounds to, if that is quick to tell.
    pub fn from_ends(lo: &Float, hi: &Float, digits: usize) -> Option<Self> {
        let exponent = i64::from(lo.to_f64().abs().log10().floor() as i32);
        static SCALES: LazyLock<Vec<Integer>> =
            LazyLock::new(|| (0..=QUICK_SHIFT).map(ten_to).collect());
        let scale = SCALES.get(usize::try_from(digits as i64 - 1 - exponent).ok()?)?;
        let nearest = |end: &Float, outward| {
            Float::with_val_round(end.prec(), end * scale, outward)
                .0
                .to_integer()
        };
        let integer =
            nearest(lo, Round::Down).filter(|n| nearest(hi, Round::Up).as_ref() == Some(n))?;
        Self::unless_at_a_decade(
            integer.is_negative(),
            integer.abs().to_string(),
            exponent,
            digits,
        )
    }

    /// `integer` as the digits of a number whose `exponent` was only estimated. Just below a power of
    /// ten, the last digit has another place.
    fn unless_at_a_decade(
        negative: bool,
        integer: String,
        exponent: i64,
        digits: usize,
    ) -> Option<Self> {
        let is_clear =
            integer.len() == digits && !matches!(integer.trim_end_matches('0'), "" | "1");
        is_clear.then_some(Self {
            negative,
            digits: integer,
            exponent,
        })
    }

    /// `value`, rounded to `digits` significant digits. A tie goes to the even digit.
    pub fn from_rational(value: &Rational, digits: usize, round: Round) -> Self {
        if value.is_zero() {
            return Self::ZERO;
        }
        let shift = leading_exponent(value) + 1 - digits as i64;
        let mut decimal = Self::from_integer(&whole(value * power_of_ten(-shift), round), shift);
        decimal.digits.truncate(digits); // a carry adds a digit, which is 0
        decimal
    }

    pub fn to_rational(&self) -> Rational {
        let size = self.digits.parse::<Integer>().unwrap_or_default();
        let size = size * power_of_ten(self.exponent + 1 - self.digits.len() as i64);
        if self.negative { -size } else { size }
    }
}
