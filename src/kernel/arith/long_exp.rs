//! exp at tens of thousands of bits. MPFR's own runs on one thread, and this on all of them.

use rayon::prelude::*;
use rug::ops::CompleteRound;
use rug::{Complete, Float, Integer};

use super::real::{Enclosure, Real};
use super::tiers::Big;
use crate::kernel::work;

/// Below this precision, threads cost more than they save.
const LEAST_BITS: u32 = 20_000;
/// Binary places of the argument that are left to MPFR.
const HEAD: u32 = 64;
/// Extra bits. Subtracting 1 from the result cancels at most `HEAD` + 1 of them.
const GUARD: u32 = HEAD + 32;

/// Encloses exp x with some bits to spare, if x is long and neither tiny nor huge.
///
/// x is cut into a head and blocks of doubling length, and exp x is the product over these. A longer
/// block is smaller, so its series is shorter.
pub fn exp(x: &Float) -> Option<Big> {
    if x.prec() < LEAST_BITS || x.get_exp()?.abs() >= HEAD as i32 {
        return None;
    }
    // x has no digits beyond this place.
    let bits = x.prec() + GUARD;
    let digits = (x << bits).complete(x.prec()).to_integer()?;
    let up_to = |place: u32| (&digits >> (bits - place)).complete();
    let starts = std::iter::successors(Some(HEAD), |start| Some(2 * start));
    let starts: Vec<u32> = starts.take_while(|&start| start < bits).collect();
    let block = |&start: &u32| {
        let end = bits.min(2 * start);
        small_exp(up_to(end).keep_bits(end - start), [start, end], bits)
    };
    let times = |(a, b): (Big, Integer), (c, d): (Big, Integer)| (a.mul(&c), b * d);
    let (head, blocks) = work::unmetered(|| {
        rayon::join(
            || {
                let head = Float::with_val(2 * HEAD, up_to(HEAD)) >> HEAD;
                Big::around(head.exp_ref(), bits)
            },
            || {
                starts
                    .par_iter()
                    .with_max_len(1)
                    .map(block)
                    .collect::<Vec<_>>()
            },
        )
    });
    let (product, divisor) = blocks.into_iter().fold((head, 1.into()), times);
    Some(product.div(&Big::around(&divisor, bits)))
}

/// exp u as a quotient, for u = p / 2^`end` in [0, 2^-`start`).
fn small_exp(p: Integer, [start, end]: [u32; 2], bits: u32) -> (Big, Integer) {
    // The first term left out is below 2^-gained, and all of them are below twice that.
    let (mut terms, mut gained) = (1_u32, 2 * start + 1);
    while gained < bits {
        terms += 1;
        gained += start + (terms + 1).ilog2();
    }
    let mut powers = vec![p];
    while 1 << powers.len() < terms {
        powers.push(powers[powers.len() - 1].square_ref().complete());
    }
    let (sum, factorial) = split(&powers, end, 0, terms);
    let (sum, one) = (Big::around(&sum, bits), Big::around(&factorial, bits));
    let rest = one.int(0).hull(&one.shifted(gained - 1));
    (one.add(&sum.shifted(end * terms)).add(&rest), factorial)
}

/// (T, Q) with Q = (a + 1) ... (a + n) and T / (Q 2^(n `end`)) = Σ uʲ / ((a + 1) ... (a + j)) over
/// j = 1..n. `powers` are p, p², p⁴, ...
fn split(powers: &[Integer], end: u32, a: u32, n: u32) -> (Integer, Integer) {
    if n == 1 {
        return (powers[0].clone(), (a + 1).into());
    }
    let level = (n - 1).ilog2();
    let (first, second) = (1 << level, n - (1 << level));
    let (t, q) = split(powers, end, a, first);
    let (next_t, next_q) = split(powers, end, a + first, second);
    let sum = ((t * &next_q) << (end * second)) + &powers[level as usize] * next_t;
    (sum, q * next_q)
}
