//! Exact decimals, as they are read and written.

use std::fmt;

use rug::float::Round;
use rug::ops::Pow;
use rug::{Complete, Float, Integer, Rational};

use crate::kernel::{Error, Result, limits};

pub fn ten_to(n: u32) -> Integer {
    Integer::u_pow_u(10, n).complete()
}

/// 10ⁿ, for |n| within the range of `u32`.
pub fn power_of_ten(n: i64) -> Rational {
    let power = Rational::from(ten_to(n.unsigned_abs() as u32));
    if n < 0 { power.recip() } else { power }
}

/// The exact value of a decimal such as `2.41`, `-.5` or `1e-30`.
pub fn parse(text: &str) -> Result<Rational> {
    let malformed = || Error::input(format!("`{text}` is not a number"));
    let is_digits = |s: &str| !s.is_empty() && s.bytes().all(|b| b.is_ascii_digit());
    let unsigned = |s: &'_ str| s.strip_prefix(['+', '-']).unwrap_or(s).to_owned();
    let (mantissa, exponent) = text.split_once(['e', 'E']).unwrap_or((text, "0"));
    let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    let digits = unsigned(whole) + fraction;
    if !is_digits(&digits) || !is_digits(&unsigned(exponent)) {
        return Err(malformed());
    }
    let within = |e: &i64| e.unsigned_abs() <= limits::DECIMAL_EXPONENT;
    let exponent = exponent.parse().ok().filter(within).ok_or_else(|| {
        let limit = limits::DECIMAL_EXPONENT;
        Error::limit(format!(
            "the exponent of `{text}` is past the limit of {limit}"
        ))
    })?;
    let size = digits.parse::<Integer>().map_err(|_| malformed())?;
    let size = size * power_of_ten(exponent - fraction.len() as i64);
    Ok(if text.starts_with('-') { -size } else { size })
}

/// The exact text of a number: a decimal if it has one, and otherwise a fraction.
pub fn exact_text(value: &Rational) -> String {
    if let Some(decimal) = short_decimal(value) {
        return decimal.to_string();
    }
    let twos = value.denom().find_one(0).unwrap_or(0);
    let (rest, fives) = (value.denom() >> twos).complete().remove_factor(&5.into());
    if rest != 1 {
        return value.to_string();
    }
    let places = twos.max(fives);
    let scaled =
        (value.numer() << (places - twos)).complete() * Integer::from(5).pow(places - fives);
    let mut decimal = Decimal::from_integer(&scaled, -i64::from(places));
    // Short integers read better whole: 100, not 1e2.
    if decimal.digits.len() > 21 {
        decimal
            .digits
            .truncate(decimal.digits.trim_end_matches('0').len());
    }
    decimal.to_string()
}

/// `value` with all its digits, if they fit a machine word, as those of a grid do.
fn short_decimal(value: &Rational) -> Option<Decimal> {
    let (numerator, denominator) = (value.numer().to_i64()?, value.denom().to_i64()?);
    let places = (0..=18).find(|&places| 10_i64.pow(places) % denominator == 0)?;
    let scaled = numerator.checked_mul(10_i64.pow(places) / denominator)?;
    Some(Decimal::from_digits(
        scaled < 0,
        scaled.unsigned_abs().to_string(),
        -i64::from(places),
    ))
}

/// The decimal with the fewest digits in [lo, hi], and of those the closest to the middle.
pub fn simplest_between(lo: &Rational, hi: &Rational) -> Rational {
    if lo >= hi {
        return lo.clone();
    }
    let middle = (lo + hi).complete() / 2_u32;
    let finest = leading_exponent(&(hi - lo).complete());
    let nearest = |exponent| {
        let unit = power_of_ten(exponent);
        (&middle / &unit).complete().round() * unit
    };
    // The range is shorter than the coarser unit, so it holds at most one of its multiples.
    let coarse = nearest(finest + 1);
    if (lo..=hi).contains(&&coarse) {
        coarse
    } else {
        nearest(finest)
    }
}

/// The fraction in [lo, hi] with the least denominator, if that is far shorter than chance would have it.
pub fn plainest_fraction(lo: &Rational, hi: &Rational) -> Option<Rational> {
    fn between(lo: &Rational, hi: &Rational, terms: u32) -> Option<Rational> {
        let (whole, next) = (lo.clone().floor(), lo.clone().ceil());
        if next <= *hi {
            return Some(next);
        }
        let [lo, hi] = [hi, lo].map(|end| (end.clone() - &whole).recip());
        Some(whole + between(&lo, &hi, terms.checked_sub(1)?)?.recip())
    }
    let is_short = |q: &Rational| ((hi - lo).complete() * q.denom() * q.denom()) << 6_u32 < 1;
    between(lo, hi, 64).filter(is_short)
}

/// The n with 10ⁿ ≤ |value| < 10ⁿ⁺¹, for a value other than 0.
pub fn leading_exponent(value: &Rational) -> i64 {
    let (below, _) = Float::with_val_round(64, value, Round::Zero);
    let n = Decimal::from_float(&below, 1, Round::Zero).exponent;
    n + i64::from(*value.as_abs() >= power_of_ten(n + 1))
}

/// The number d₁.d₂d₃... · 10^exponent. It has no digits if it is 0.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub struct Decimal {
    pub negative: bool,
    pub digits: String,
    pub exponent: i64,
}

impl Decimal {
    pub const ZERO: Self = Self {
        negative: false,
        digits: String::new(),
        exponent: -1,
    };

    /// integer · 10^shift, with all the digits of `integer`.
    pub fn from_integer(integer: &Integer, shift: i64) -> Self {
        Self::from_digits(integer.is_negative(), integer.as_abs().to_string(), shift)
    }

    fn from_digits(negative: bool, digits: String, shift: i64) -> Self {
        let digits = if digits == "0" { String::new() } else { digits };
        Self {
            negative,
            exponent: digits.len() as i64 - 1 + shift,
            digits,
        }
    }

    /// A finite `value`, rounded to `digits` significant digits.
    pub fn from_float(value: &Float, digits: usize, round: Round) -> Self {
        match value.to_sign_string_exp_round(10, Some(digits), round) {
            (negative, digits, Some(exponent)) => Self {
                negative,
                digits,
                exponent: i64::from(exponent) - 1,
            },
            _ => Self::ZERO,
        }
    }
}

/// Plain notation where that shows exactly the significant digits, and otherwise scientific.
impl fmt::Display for Decimal {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let (digits, exponent) = (self.digits.as_str(), self.exponent);
        if digits.is_empty() {
            return f.write_str("0");
        }
        if self.negative {
            f.write_str("-")?;
        }
        if (-5..0).contains(&exponent) {
            f.write_str(&"0.0000"[..(1 - exponent) as usize])?;
            return f.write_str(digits);
        }
        let plain = (0..digits.len() as i64).contains(&exponent);
        let (whole, fraction) = digits.split_at(if plain { exponent as usize + 1 } else { 1 });
        f.write_str(whole)?;
        if !fraction.is_empty() {
            f.write_str(".")?;
            f.write_str(fraction)?;
        }
        if plain {
            Ok(())
        } else {
            write!(f, "e{exponent}")
        }
    }
}
