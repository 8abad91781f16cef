//! Taylor forms: ranges over a box that are far tighter than plain interval evaluation.

use crate::kernel::arith::{Enclosure, Jet, Real, Shape};

/// A box, ready for expansions about its middle. Evaluate a function at [`Self::on_box`] and at
/// [`Self::at_middle`], and hand both jets to [`Self::range`].
pub struct Taylor<T> {
    sides: Vec<T>,
    middle: Vec<T>,
    order: usize,
}

impl<T: Enclosure> Taylor<T> {
    pub fn new(sides: &[T], order: usize) -> Self {
        Self {
            sides: sides.to_vec(),
            middle: sides.iter().map(T::mid).collect(),
            order,
        }
    }

    fn variables(values: &[T], order: usize) -> Vec<Jet<T>> {
        let constants = values.iter().cloned().map(Jet::constant);
        if order == 0 {
            return constants.collect();
        }
        let shape = Shape::scalar().extend(values.len(), order);
        constants
            .enumerate()
            .map(|(i, x)| x.perturbed(shape, i))
            .collect()
    }

    pub fn on_box(&self) -> Vec<Jet<T>> {
        Self::variables(&self.sides, self.order)
    }

    pub fn at_middle(&self) -> Vec<Jet<T>> {
        Self::variables(&self.middle, self.order.saturating_sub(1))
    }

    /// Holds every value of the function on the box.
    pub fn range(&self, on_box: &Jet<T>, at_middle: &Jet<T>) -> T {
        self.enclose(None, on_box, at_middle)
    }

    /// Holds every value on the box of the derivative in one variable.
    pub fn slope(&self, variable: usize, on_box: &Jet<T>, at_middle: &Jet<T>) -> T {
        self.enclose(Some(variable), on_box, at_middle)
    }

    /// Whether every form would be wider than the plain range, whatever the middle gives. It only steers.
    pub fn is_too_wide(&self, on_box: &Jet<T>) -> bool {
        let Self { sides, order, .. } = self;
        let shape = Shape::scalar().extend(sides.len(), *order);
        let term = |entry: usize| {
            let powers = shape.monomials()[entry].iter().zip(sides);
            let reach: f64 = powers
                .map(|(&n, side)| n as f64 * (side.log_width() - 1.0))
                .sum();
            on_box.coefficient(entry).log_magnitude() + reach
        };
        let is_large = |entry: usize| term(entry) > on_box.base().log_magnitude() - 1.0;
        (1..=*order).all(|degree| {
            (1..shape.len()).any(|entry| shape.degree(entry) == degree && is_large(entry))
        })
    }

    /// The axis along which a split should narrow the range most. `shares` are log₂ of the sides'
    /// relative widths: the widest is taken if the slopes are unknown, or if it is long overdue.
    pub fn steepest_axis(&self, on_box: &Jet<T>, shares: &[f64]) -> usize {
        let largest = |scores: &[f64]| {
            (0..scores.len())
                .rev()
                .max_by(|&a, &b| scores[a].total_cmp(&scores[b]))
        };
        let score =
            |(i, side): (usize, &T)| on_box.coefficient(i + 1).log_magnitude() + side.log_width();
        let scores: Vec<f64> = self.sides.iter().enumerate().map(score).collect();
        let usable = on_box.base().is_known() && !scores.iter().any(|score| score.is_nan());
        match largest(&scores).zip(largest(shares)) {
            Some((steepest, widest)) if usable && shares[widest] - shares[steepest] < 24.0 => {
                steepest
            }
            other => other.map_or(0, |(_, widest)| widest),
        }
    }

    /// For each degree n: the terms below n at the middle, plus those of degree n on the box.
    /// Each is an enclosure by Taylor's theorem, so their intersection is one.
    fn enclose(&self, along: Option<usize>, on_box: &Jet<T>, at_middle: &Jet<T>) -> T {
        let mut best = on_box.base().unknown();
        if !on_box.base().is_known() {
            return best;
        }
        let shape = Shape::scalar().extend(self.sides.len(), self.order);
        let offsets: Vec<T> = (self.sides.iter().zip(&self.middle))
            .map(|(side, middle)| side.sub(middle))
            .collect();
        let mut polynomial = best.int(0);
        for degree in usize::from(along.is_some())..=self.order {
            let mut form = polynomial.clone();
            for entry in (0..shape.len()).filter(|&entry| shape.degree(entry) == degree) {
                let Some(monomial) = monomial(&shape.monomials()[entry], along, &offsets, &best)
                else {
                    continue;
                };
                form = form.add(&on_box.coefficient(entry).mul(&monomial));
                polynomial = polynomial.add(&at_middle.coefficient(entry).mul(&monomial));
            }
            if !form.is_known() {
                break; // the function may not be this smooth
            }
            best = best.meet(&form);
        }
        // The value itself needs no multiplication by 1, which would blur an exact bound.
        if along.is_none() {
            best.meet(on_box.base())
        } else {
            best
        }
    }
}

/// The range of a monomial, or of its derivative `along` a variable. `None` is 0.
fn monomial<T: Enclosure>(
    powers: &[usize],
    along: Option<usize>,
    offsets: &[T],
    like: &T,
) -> Option<T> {
    let mut product = like.float(along.map_or(1, |i| powers[i]) as f64);
    for (i, (power, offset)) in powers.iter().zip(offsets).enumerate() {
        match power.checked_sub(usize::from(along == Some(i)))? {
            0 => {}
            power => product = product.mul(&offset.powi(power as u64)),
        }
    }
    Some(product)
}
