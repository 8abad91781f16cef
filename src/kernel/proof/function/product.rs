//! Bounds of a product in which a factor that vanishes meets one that is infinite: Lemma 18.

use rug::Rational;

use super::parts::Parts;
use crate::kernel::arith::{Big, Bounds, Enclosure, Real, Signed};
use crate::kernel::expr::{Expr, Function};

struct Factor<'a> {
    base: &'a Expr,
    /// Those of the base.
    bounds: Bounds,
    power: Rational,
}

impl<T: Enclosure> Parts<'_, T> {
    pub(super) fn product(&self, expr: &Expr) -> Option<Bounds> {
        let is_lone = matches!(expr.factors().0[..], [(base, _)] if base == expr);
        let (mut factors, is_negated) = (!is_lone).then(|| self.factors(expr))??;
        let mut product = factors
            .first()?
            .bounds
            .number(if is_negated { -1 } else { 1 });
        if let Some(size) = self.as_exponential(&factors) {
            let plain = factors.iter().fold(product, |product, factor| {
                product.mul(&factor.bounds.pow(&factor.power))
            });
            return Some(plain.meet(&size.hull(&size.neg()).filled()));
        }
        // The logarithms go first, so that each finds the powers still there.
        factors.sort_by_key(|factor| matches!(factor.base, Expr::Call(Function::Log, _)));
        while let Some(factor) = factors.pop() {
            let pair = self.with_logarithm(&factor, &mut factors);
            product = product.mul(&pair.unwrap_or_else(|| factor.bounds.pow(&factor.power)));
        }
        Some(product)
    }

    /// The size of a product with a factor exp(u), as exp(u + Σ p log v), unless it is 0. The other
    /// bases v must not be negative.
    fn as_exponential(&self, factors: &[Factor]) -> Option<Bounds> {
        let is_exp = |factor: &Factor| matches!(factor.base, Expr::Call(Function::Exp, _));
        let term = |Factor { base, power, .. }: &Factor| {
            Expr::from(power.clone()).times(match base {
                Expr::Call(Function::Exp, u) => u[0].copied(),
                v => Expr::Call(Function::Log, vec![v.copied()]),
            })
        };
        let applies = factors.iter().any(is_exp)
            && factors
                .iter()
                .all(|factor| factor.bounds.is_nonnegative() && !factor.power.is_zero());
        let logarithm = applies.then(|| self.bound(&Expr::sum(factors.iter().map(term))))??;
        Some(logarithm.value.exp()).filter(|size| size.enclosure().is_known())
    }

    /// With the powers of each base joined.
    fn factors<'e>(&self, expr: &'e Expr) -> Option<(Vec<Factor<'e>>, bool)> {
        let (mut joined, (all, is_negated)) = (Vec::<Factor>::new(), expr.factors());
        for (base, power) in all {
            let mut factor = match joined.iter().position(|known| known.base == base) {
                Some(i) => joined.remove(i),
                None => Factor {
                    base,
                    bounds: self.bound(base)?.value,
                    power: Rational::new(),
                },
            };
            if !power.is_integer() {
                factor.bounds = factor.bounds.clipped();
            }
            factor.bounds = factor.bounds.nonzero_if(power.is_negative());
            factor.power += power;
            joined.push(factor);
        }
        Some((joined, is_negated))
    }

    /// u^p (log v)^n, if `log` is the second factor, and the first is among the `others`. It is then
    /// taken from them.
    fn with_logarithm(&self, log: &Factor, others: &mut Vec<Factor>) -> Option<Bounds> {
        let (Expr::Call(Function::Log, v), n) = (log.base, &log.power) else {
            return None;
        };
        let (terms, _) = self.factors(&v[0]).filter(|_| n.is_integer() && *n > 0)?;
        let ratio = |u: &Factor, v: &Factor| (u.base.copied() / v.base.copied()).constant_value();
        let vanishes_with = |u: &Factor| {
            let is_multiple = |v: &Factor| ratio(u, v).is_some_and(|q| !q.is_zero());
            u.power > 0 && !u.bounds.filled().is_nonzero() && terms.iter().any(is_multiple)
        };
        let u = others.remove(others.iter().position(vanishes_with)?);
        let r = u.power.clone() / n;
        let term = |v: &Factor| {
            let size = v.bounds.abs();
            let term = match ratio(&u, v) {
                Some(q) => power_log(&size, &r).mul(&size.number(q.abs()).pow(&r)),
                None => u.bounds.abs().pow(&r).mul(&size.ln()),
            };
            term.mul(&size.number(&v.power))
        };
        let size = terms.iter().map(term).reduce(|a, b| a.add(&b))?.pow(n);
        Some(match u.power.is_integer() && u.power.numer().is_odd() {
            true if u.bounds.is_nonnegative() => size,
            true if u.bounds.neg().is_nonnegative() => size.neg(),
            true => size.hull(&size.neg()),
            false => size,
        })
    }
}

/// y^r log y for y > 0. It falls from 0 to -1/(e r) at y = e^(-1/r), and then rises.
pub fn power_log(y: &Bounds, r: &Rational) -> Bounds {
    let at = |end: &Big| match Bounds::from(end) {
        end if end.is_positive() => end.pow(r).mul(&end.ln()),
        _ => y.number(0),
    };
    let range = y.enclosure();
    if !range.is_known() {
        return y.pow(r).mul(&y.ln());
    }
    let (ends, inverse) = (
        at(&range.lower()).hull(&at(&range.upper())),
        y.number(r).recip(),
    );
    let lowest = y.number(-1).exp().mul(&inverse).neg();
    let bounds = match range.intersect(&inverse.neg().exp().enclosure()) {
        Some(_) => ends.hull(&lowest),
        None => ends,
    };
    bounds.filled().nonzero_if(range.complement().is_positive())
}
