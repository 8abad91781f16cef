//! exp at up to a few hundred bits, from tables and a short series in exact integers.
//! MPFR's own has no tables, and takes several times as long. `docs/arithmetic.md` derives the error bound.

use std::sync::{LazyLock, OnceLock};

use rug::float::Constant;
use rug::integer::Order;
use rug::{Complete, Float, Integer};

use super::big::{down, up};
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
const ERROR: u32 = 32;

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
        let exponent = (ln_2() * byte) >> (8 * (table + 1));
        fraction(exponent.exp_m1())
    })
}

/// How many terms leave less than a last place.
fn terms(words: usize) -> usize {
    (64 * words).div_ceil(8 * TABLES) - 1
}

fn cut<const N: usize>(long: &Fraction<WORDS>) -> Fraction<N> {
    std::array::from_fn(|i| long[WORDS - N + i])
}

/// The sum must be below 1.
fn sum<const N: usize>(a: Fraction<N>, b: Fraction<N>) -> Fraction<N> {
    let mut carry = 0;
    std::array::from_fn(|i| {
        carry = (carry >> 64) + u128::from(a[i]) + u128::from(b[i]);
        carry as u64
    })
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

/// Replaces f in [0, 1) by 2^f, rounded down. Both are in units of the last place.
fn raise_two<const N: usize>(f: &mut Integer) {
    let mut rest: Fraction<N> = [0; N];
    f.write_digits(&mut rest, Order::Lsf);
    let bytes = rest[N - 1].to_be_bytes();
    rest[N - 1] &= u64::MAX >> (8 * TABLES);
    // With m = 2^rest - 1 and the table's t, (1 + t) (1 + m) - 1 is the next m.
    let series = SERIES[..terms(N)].iter();
    let mut m = series.rfold([0; N], |m, c| product(rest, sum(cut(c), m)));
    for table in (0..TABLES).rev() {
        let t = cut(power(table, bytes[table]));
        m = sum(sum(t, m), product(t, m));
    }
    f.assign_digits(&m, Order::Lsf);
    f.set_bit(64 * N as u32, true);
}

/// Encloses exp x, or exp x - 1 if `less_one`, unless x is long, tiny or huge.
pub fn exp(x: &Float, less_one: bool) -> Option<Big> {
    let (size, bits) = (x.get_exp()?, x.prec());
    // The result keeps its distance from 1 to the full precision.
    let cancelled = size.min(0).unsigned_abs();
    let (raise, words): (fn(&mut Integer), u32) = match (bits + GUARD + cancelled).div_ceil(64) {
        _ if size > RANGE || cancelled > bits || (less_one && size > 2) => return None,
        ..=2 => (raise_two::<2>, 2),
        3 => (raise_two::<3>, 3),
        4 => (raise_two::<4>, 4),
        5..=6 => (raise_two::<6>, 6),
        7..=8 => (raise_two::<WORDS>, WORDS as u32),
        _ => return None,
    };
    // x log₂e = n + f
    let (digits, places) = (x.get_significand()?, 64 * words);
    let mut value = (&*digits * &*LOG2_E).complete();
    if x.is_sign_negative() {
        value = -value;
    }
    value >>= (digits.significant_bits() + PLACES - places) as i32 - size;
    let n = (&value >> places).complete().to_i32()?;
    value.keep_bits_mut(places);
    raise(&mut value);

    let unit = places as i32 - n;
    if less_one {
        value -= Integer::ONE.clone() << unit;
    }
    value -= ERROR;
    let lo = down(bits, &value) >> unit;
    value += 2 * ERROR;
    Some(Big::new(lo, up(bits, &value) >> unit))
}
