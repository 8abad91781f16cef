//! exp at up to a few hundred bits, from tables and a short series in exact integers.
//! MPFR's own has no tables, and takes several times as long. `docs/arithmetic.md` derives the error bound.

use std::sync::{LazyLock, OnceLock};

use rug::float::{Constant, Round};
use rug::integer::Order;
use rug::{Complete, Float, Integer};

use super::big::up;
use super::ends::two_to;
use super::real::Signed;
use super::tiers::Big;

/// The most words that a fraction has, and the binary places of the constants that it is cut from.
const WORDS: usize = 8;
const PLACES: u32 = 64 * (WORDS as u32 + 1);
/// Each table takes one byte off the exponent.
const TABLES: usize = 3;
/// |x| is below 2^this.
const RANGE: i32 = 20;
/// Places beyond those of the result.
const GUARD: u32 = 16;
/// Bounds the error, in units of the last place.
const ERROR: i32 = 32;

/// A number in [0, 1), with the lowest word first.
type Fraction<const N: usize> = [u64; N];

static LOG2_E: LazyLock<Integer> = LazyLock::new(|| scaled(ln_2().recip()));
/// The coefficients (log 2)ʲ / j! of 2ʳ, from j = 1 on.
static SERIES: LazyLock<Vec<Fraction<WORDS>>> = LazyLock::new(|| {
    let next = |term: &mut Float, j: usize| {
        *term *= ln_2() / j as u32;
        Some(fraction(term.clone()))
    };
    let one = Float::with_val(2 * PLACES, 1);
    (1..=terms(WORDS)).scan(one, next).collect()
});
/// 2^(1/2), 2^(1/4), ...
static ROOTS: LazyLock<Vec<Float>> = LazyLock::new(|| {
    let next = |root: &Float| Some(root.clone().sqrt());
    let roots = std::iter::successors(Some(Float::with_val(PLACES + 64, 2)), next);
    roots.skip(1).take(8 * TABLES).collect()
});
/// 2^(byte / 256^(table + 1)) - 1, each at its first use.
static POWERS: [[OnceLock<Fraction<WORDS>>; 256]; TABLES] =
    [const { [const { OnceLock::new() }; 256] }; TABLES];

fn ln_2() -> Float {
    Float::with_val(PLACES + 64, Constant::Log2)
}

fn scaled(x: Float) -> Integer {
    (x << PLACES).to_integer().unwrap_or_default()
}

fn fraction(x: Float) -> Fraction<WORDS> {
    let mut words = [0; WORDS];
    (scaled(x) >> 64_u32).write_digits(&mut words, Order::Lsf);
    words
}

fn power(table: usize, byte: u8) -> &'static Fraction<WORDS> {
    POWERS[table][usize::from(byte)].get_or_init(|| {
        let roots = ROOTS[8 * table..].iter().zip((0..8).rev());
        let factors = roots.filter(|(_, bit)| byte >> bit & 1 == 1);
        let one = Float::with_val(PLACES + 64, 1);
        fraction(factors.fold(one, |power, (root, _)| power * root) - 1_u32)
    })
}

/// How many terms leave less than a last place.
fn terms(words: usize) -> usize {
    (64 * words).div_ceil(8 * TABLES) - 1
}

fn cut<const N: usize>(long: &Fraction<WORDS>) -> Fraction<N> {
    *long.last_chunk().unwrap_or(&[0; N])
}

/// The sum must be below 1.
fn sum<const N: usize>(mut a: Fraction<N>, b: Fraction<N>) -> Fraction<N> {
    let mut carry = 0;
    for i in 0..N {
        carry = (carry >> 64) + u128::from(a[i]) + u128::from(b[i]);
        a[i] = carry as u64;
    }
    a
}

/// Rounded down.
fn product<const N: usize>(a: Fraction<N>, b: Fraction<N>) -> Fraction<N> {
    let mut high = [0; N];
    for word in a {
        let mut carry = (u128::from(word) * u128::from(b[0]) + u128::from(high[0])) >> 64;
        for j in 1..N {
            carry += u128::from(word) * u128::from(b[j]) + u128::from(high[j]);
            (high[j - 1], carry) = (carry as u64, carry >> 64);
        }
        high[N - 1] = carry as u64;
    }
    high
}

/// Replaces y by 2^f and returns n, where ±y = n + f. Both are rounded down, in units of the last place.
fn raise_two<const N: usize>(y: &mut Integer, is_negative: bool) -> i32 {
    let mut words = [0_u64; WORDS + 1];
    y.write_digits(&mut words[..=N], Order::Lsf);
    if is_negative {
        words.iter_mut().for_each(|word| *word = !*word);
    }
    let (mut rest, n) = ([0; N], words[N] as i32);
    rest.copy_from_slice(&words[..N]);
    let bytes = rest[N - 1].to_be_bytes();
    rest[N - 1] &= u64::MAX >> (8 * TABLES);
    // With m = 2^rest - 1 and the table's t, (1 + t) (1 + m) - 1 is the next m.
    let series = SERIES[..terms(N)].iter();
    let mut m = series.rfold([0; N], |m, c| product(rest, sum(cut(c), m)));
    for table in (0..TABLES).rev() {
        let t = cut(power(table, bytes[table]));
        m = sum(sum(t, m), product(t, m));
    }
    words[..N].copy_from_slice(&m);
    words[N] = 1;
    y.assign_digits(&words[..=N], Order::Lsf);
    n
}

/// exp x, or exp x - 1, as a whole number of units of 2^-`unit`, to within `ERROR` of them.
struct Scaled {
    value: Integer,
    unit: i32,
    /// Bounds exp(x + 2⁻³²) in the same units, with room for one rounding.
    size: f64,
}

impl Scaled {
    /// `None` if x is long, tiny or huge.
    fn exp(x: &Float, less_one: bool) -> Option<Self> {
        let (size, bits) = (x.get_exp()?, x.prec());
        // The result keeps its distance from 1 to the full precision.
        let cancelled = size.min(0).unsigned_abs();
        let words = (bits + GUARD + cancelled).div_ceil(64);
        let (raise, words): (fn(&mut Integer, bool) -> i32, u32) = match words {
            _ if size > RANGE || cancelled > bits || (less_one && size > 6) => return None,
            ..=2 => (raise_two::<2>, 2),
            3 => (raise_two::<3>, 3),
            4 => (raise_two::<4>, 4),
            5..=6 => (raise_two::<6>, 6),
            7..=8 => (raise_two::<WORDS>, WORDS as u32),
            _ => return None,
        };
        let (digits, places) = (x.get_significand()?, 64 * words);
        let length = 8 * size_of_val(digits.as_limbs()) as u32;
        let mut value = (&*digits * &*LOG2_E).complete();
        value >>= (length + PLACES - places) as i32 - size;
        let unit = places as i32 - raise(&mut value, x.is_sign_negative());
        let size = value.to_f64() * (1.0 + f64::from(f32::EPSILON));
        match unit - places as i32 {
            _ if !less_one => {}
            // The leading bit is worth 1 or 1/2, and dropping or negating it subtracts 1.
            0 => value.keep_bits_mut(places),
            1 => value.keep_signed_bits_mut(places + 1),
            _ => value -= Integer::ONE.clone() << unit,
        }
        Some(Self { value, unit, size })
    }

    /// Moves the value by `change`, and rounds it.
    fn moved(&mut self, change: i32, bits: u32, round: Round) -> Float {
        self.value += change;
        Float::with_val_round(bits, &self.value, round).0 >> self.unit
    }
}

/// Encloses exp x, or exp x - 1 if `less_one`, unless an end of x is long, tiny or huge.
pub fn exp(x: &Big, less_one: bool) -> Option<Big> {
    let (bits, mut scaled) = (x.bits(), Scaled::exp(&x.lo, less_one)?);
    let lo = scaled.moved(-ERROR, bits, Round::Down);
    let width = up(bits, &x.hi - &x.lo).to_f64_round(Round::Up);
    // On a narrow interval, the mean value theorem saves the second call.
    let hi = match width < two_to(x.lo.get_exp()?.min(0) - 32) {
        true => {
            match (scaled.size * width).ceil() {
                rise if rise < two_to(127) => scaled.value += rise as u128,
                rise => scaled.value += Integer::from_f64(rise)?,
            }
            scaled.moved(2 * ERROR, bits, Round::Up)
        }
        false => Scaled::exp(&x.hi, less_one)?.moved(ERROR, bits, Round::Up),
    };
    Some(Big::new(lo, hi))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Rounding to the precision of x would hide a small excess.
    #[test]
    fn the_error_is_within_its_bound_before_any_rounding() {
        let mut worst = 0.0_f64;
        for (i, bits) in (1..20_000).zip([40, 100, 170, 240, 360, 480].iter().cycle()) {
            let x = Float::with_val(*bits, i).sin() * (i % 977) / 64_u32;
            let Some(Scaled { value, unit, .. }) = Scaled::exp(&x, false) else {
                continue;
            };
            let error = (Float::with_val(900, x.exp_ref()) << unit) - value;
            worst = worst.max(error.to_f64().abs());
        }
        assert!(1.0 < worst && worst < 18.0, "{worst}");
    }
}
