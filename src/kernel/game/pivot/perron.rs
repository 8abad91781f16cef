//! Proposes a pivot rate and a Perron vector. Any proposal gives true bounds.

use nalgebra::{DMatrix, DVector};

use super::renewal::Renewal;
use crate::kernel::arith::Enclosure;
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
            let shares = DMatrix::from_fn(k, k, |m, n| terms[n][m].div(&image[m]).estimate());
            let errors = DVector::from_fn(k, |m, _| errors[m].div(&largest).estimate());
            let Some(step) = newton_step(shares, &errors) else {
                break;
            };
            let moved = |x: &T, step: f64| x.mul(&largest.mul(&x.float(step)).exp()).mid();
            (v[..k - 1].iter_mut().zip(&step)).for_each(|(x, &step)| *x = moved(x, step));
            power = moved(&power, step[k - 1] * k as f64);
        }
        (power, v)
    }
}

/// The changes of log v_m for m < k, and last that of log r, as v_k stays 1. `shares` has the share
/// of each term in its row of R v.
fn newton_step(shares: DMatrix<f64>, errors: &DVector<f64>) -> Option<DVector<f64>> {
    let k = errors.len();
    let degrees = &shares * DVector::from_fn(k, |n, _| (n + 1) as f64);
    let mut jacobian = DMatrix::identity(k, k) - shares;
    jacobian.set_column(k - 1, &degrees);
    jacobian.lu().solve(errors)
}
