//! Proposes a pivot rate and a Perron vector. Any proposal gives true bounds.

use super::renewal::Renewal;
use crate::kernel::arith::Enclosure;
use crate::kernel::roots::solve_roughly;
use crate::kernel::{cancel, work};

/// The steps that may fail to halve the error.
const MISSES: usize = 5;
/// The operations on floats that take as long as one on intervals.
const FLOPS: u64 = 100;

impl<T: Enclosure> Renewal<T> {
    /// r^k and v with R(r) v = v to about so many `bits`, for one `end` of each weight.
    ///
    /// It is Newton's method on the logarithms of r, of v and of the ratios (R v)_m / v_m. These
    /// equations are convex, so it needs no good start. Floats solve for each step, which so gains
    /// about 45 bits in the end.
    pub fn propose(&self, end: fn(&T) -> T, bits: f64) -> (T, Vec<T>) {
        let (k, mut power) = (self.k(), end(self.product()));
        let (mut v, mut least, mut misses) = (vec![power.int(1); k], f64::INFINITY, 0);
        loop {
            let (terms, image) = self.applied(&power, &v, end);
            let errors = image.iter().zip(&v).map(|(sum, x)| sum.div(x).ln().mid());
            let errors = Vec::from_iter(errors);
            let largest = (errors.iter()).fold(power.int(0), |all, x| all.max(&x.abs()));
            let size = largest.log_magnitude();
            misses += usize::from(size > least - 1.0);
            if !largest.is_positive() || size < 4.0 - bits || misses > MISSES || cancel::requested()
            {
                break;
            }
            least = least.min(size);
            work::spend((k as u64).pow(3) / FLOPS);
            let row = |m: usize| {
                let shares =
                    Vec::from_iter(terms.iter().map(|term| term[m].div(&image[m]).estimate()));
                equation(m, &shares, errors[m].div(&largest).estimate())
            };
            let Some(step) = solve_roughly((0..k).map(row).collect()).map(|x| x.concat()) else {
                break;
            };
            let moved = |x: &T, step: f64| x.mul(&largest.mul(&x.float(step)).exp()).mid();
            (v[..k - 1].iter_mut().zip(&step)).for_each(|(x, &step)| *x = moved(x, step));
            power = moved(&power, step[k - 1] * k as f64);
        }
        (power, v)
    }
}

/// Row m of the Jacobian, and then its `error`. `shares` has the share of each term in that row of R v. The
/// unknowns are the changes of log v_n for n < k, and last that of log r, as v_k stays 1.
fn equation(m: usize, shares: &[f64], error: f64) -> Vec<f64> {
    let degree = (1..)
        .zip(shares)
        .map(|(n, share)| f64::from(n) * share)
        .sum();
    let in_v = (0..shares.len() - 1).map(|n| f64::from(m == n) - shares[n]);
    in_v.chain([degree, error]).collect()
}
