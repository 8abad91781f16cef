//! The k × k matrices W and R(r) of Lemma 30, and the bounds that they put on the pivot rate ρ.

use std::iter::successors;

use super::slack::Slack;
use crate::kernel::arith::{Dual, Real, Signed};
use crate::kernel::cancel;

/// The weights with which one pair of states renews itself. Indices start at 0.
pub struct Renewal<T> {
    /// a_1, ..., a_k.
    slopes: Vec<T>,
    /// W, by columns.
    columns: Vec<Vec<T>>,
}

/// The links of a chain that take as much memory as the matrices do.
pub fn renewal_links(k: usize) -> usize {
    k * k / 2
}

/// 1/r, 1/r², ...
fn discounts<T: Real>(r: &T) -> impl Iterator<Item = T> + use<T> {
    let z = r.int(1).div(r);
    successors(Some(z.clone()), move |power| Some(power.mul(&z)))
}

impl<T: Real> Renewal<T> {
    /// `falls` are the a_j - a_{j+1}.
    pub fn new(slopes: Vec<T>, falls: &[T]) -> Self {
        let (k, zero) = (slopes.len(), slopes[0].int(0));
        let mut columns = vec![vec![zero.clone(); k]; k];
        columns[0][k - 1] = slopes[k - 1].clone();
        for n in 1..k {
            let mut sum = zero.clone();
            for m in k - 1 - n..k - 1 {
                let below = columns[n - 1][m + 1].clone();
                columns[n][m] = sum.add(&slopes[m].mul(&below));
                sum = sum.add(&falls[m].mul(&below));
            }
            columns[n][k - 1] = sum;
        }
        Self { slopes, columns }
    }

    pub fn map(&self, f: impl Fn(&T) -> T) -> Self {
        let each = |all: &Vec<T>| Vec::from_iter(all.iter().map(&f));
        let (slopes, columns) = (each(&self.slopes), self.columns.iter().map(each).collect());
        Self { slopes, columns }
    }

    pub fn k(&self) -> usize {
        self.slopes.len()
    }

    /// W by columns, each times its factor, in the kind of number to which `lift` takes the weights.
    fn at<R: Real>(&self, factors: impl Iterator<Item = R>, lift: fn(&T) -> R) -> Vec<Vec<R>> {
        let column = |(weights, factor): (&Vec<T>, R)| {
            Vec::from_iter(weights.iter().map(|weight| lift(weight).mul(&factor)))
        };
        self.columns.iter().zip(factors).map(column).collect()
    }

    /// The slack at `r` (part 3).
    pub fn slack(&self, r: &T) -> Slack<T> {
        eliminated(self.at(discounts(r), T::clone))
    }

    /// The derivative of the slack on `r`. It is unknown unless the slack is smooth there.
    pub fn slope(&self, r: &T) -> T {
        match eliminated(self.at(discounts(&Dual::variable(r)), Dual::fixed)) {
            slack if slack.is_smooth => slack.value.slope,
            _ => r.rough(r.base().unknown()),
        }
    }
}

/// Eliminates in 1 - R, given R. Off the diagonal that only adds, so nothing cancels there.
fn eliminated<R: Real>(mut columns: Vec<Vec<R>>) -> Slack<R> {
    let k = columns.len();
    for p in 0..k - 1 {
        let (value, is_smooth) = (columns[p][p].complement(), false);
        if !value.base().is_positive() {
            return Slack { value, is_smooth };
        }
        if k > 64 && cancel::requested() {
            let value = value.rough(value.base().unknown());
            return Slack { value, is_smooth };
        }
        // The entries above the antidiagonal are 0, and stay so.
        let (first, own) = ((p + 1).max(k - 1 - p), std::mem::take(&mut columns[p]));
        for column in &mut columns[first..] {
            let factor = column[p].div(&value);
            for (entry, own) in column[first..].iter_mut().zip(&own[first..]) {
                *entry = entry.add(&own.mul(&factor));
            }
        }
    }
    let (value, is_smooth) = (columns[k - 1][k - 1].complement(), true);
    Slack { value, is_smooth }
}

impl<T: Signed> Renewal<T> {
    /// a_1 ... a_k, which is near ρ^k. At its kth root no entry of R is above 1.
    pub fn product(&self) -> &T {
        &self.columns[self.k() - 1][0]
    }

    /// Encloses ρ by part 1.
    pub fn between(&self) -> T {
        self.slopes[self.k() - 1].spanning(&self.slopes[0])
    }

    /// Encloses ρ by part 1, and by part 2 with r^k = `power` and a vector of ones.
    pub fn first_bounds(&self, power: &T) -> T {
        self.between()
            .meet(&self.bounds(power, &vec![power.int(1); self.k()]))
    }

    /// The terms R[m, n] v_n by columns, and their sums R v. It takes r^k = `power`, as a germ could
    /// not get that back from r exactly.
    pub fn applied(&self, power: &T, v: &[T], lift: fn(&T) -> T) -> (Vec<Vec<T>>, Vec<T>) {
        let discounts = discounts(&self.root(power)).take(self.k() - 1);
        let discounts = discounts.chain([power.int(1).div(power)]);
        let terms = self.at(discounts.zip(v).map(|(discount, x)| discount.mul(x)), lift);
        let sum = |m: usize| (terms.iter()).fold(power.int(0), |sum, column| sum.add(&column[m]));
        let image = (0..self.k()).map(sum).collect();
        (terms, image)
    }

    /// Encloses ρ by part 2, with r^k = `power`.
    pub fn bounds(&self, power: &T, v: &[T]) -> T {
        let (r, (_, image)) = (&self.root(power), self.applied(power, v, T::clone));
        let ratios = image.iter().zip(v).map(|(sum, x)| sum.div(x));
        match ratios.reduce(|all, one| all.spanning(&one)) {
            Some(u) if r.is_positive() && v.iter().all(T::is_positive) => {
                self.root(&u).spanning(&u).mul(r)
            }
            _ => r.unknown(),
        }
    }

    /// The kth root of a number that is not negative.
    fn root(&self, x: &T) -> T {
        let exponent = T::from_rational(&(1, self.k()).into(), x.bits());
        x.max(&x.int(0)).pow(&exponent)
    }
}
