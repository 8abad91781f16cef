//! `lfp` and `gfp`: the least and the greatest fixed point of any map (Lemma 32).

use super::evaluator::Evaluator;
use super::residual::Residual;
use crate::kernel::arith::{Big, Dual, Enclosure, Fast, Jet, Real};
use crate::kernel::expr::{Definition, Expr, Extreme, Use};
use crate::kernel::roots::{First, Function, first_zero, implicit};
use crate::kernel::{Error, FAST_BITS, MPFR_BITS, Result};

impl<T: Enclosure> Evaluator<'_, T> {
    /// It is unknown unless it is proved to exist. An error means that there is no fixed point.
    pub(super) fn fixed_point(&self, extreme: Extreme, map: &Definition) -> Result<Jet<T>> {
        let key = (extreme, map.name.clone());
        if let Some(known) = self.memory.fixed_points.borrow().get(&key) {
            return Ok(known.clone());
        }
        let r = Residual::new(self, map, extreme)?;
        // This finds what the map needs, such as the law, and any fault that is not about x.
        r.image(&Jet::constant(r.domain()))?;
        let known = self.shared.fixed_points.borrow().get(&key).cloned();
        let first = known.map_or_else(|| self.locate(extreme, map), Ok)?;
        let jet = r.x(&self.jet_of(&first, &r));
        (self.shared.fixed_points.borrow_mut()).insert(key.clone(), first);
        (self.memory.fixed_points.borrow_mut()).insert(key, jet.clone());
        Ok(jet)
    }

    /// `expr` with `lfp` for `gfp`, for each map that is proved to have just one fixed point.
    pub fn with_single_fixed_points(&self, expr: &Expr) -> Expr {
        match expr {
            Expr::Diff(..) => expr.copied(),
            Expr::Use(Use::FixedPoint(Extreme::Greatest), map, _) if self.is_single(map) => {
                Expr::Use(Use::FixedPoint(Extreme::Least), map.clone(), Vec::new())
            }
            _ => expr.map_children(&mut |child| self.with_single_fixed_points(child)),
        }
    }

    /// Whether both fixed points were found, and r is strictly monotone from one to the other.
    fn is_single(&self, map: &Definition) -> bool {
        let found = |extreme| {
            let known = self.shared.fixed_points.borrow();
            Some(known.get(&(extreme, map.name.clone()))?.range().clone())
        };
        let Some((least, greatest)) = found(Extreme::Least).zip(found(Extreme::Greatest)) else {
            return false;
        };
        let (plain, both) = (
            self.plain::<T>(self.shared.bits),
            least.hull(&greatest.neg()),
        );
        Residual::new(&plain, map, Extreme::Least).is_ok_and(|r| {
            let Dual { value, slope } = r.dual(&both);
            least.is_known() && greatest.is_known() && value.is_known() && slope.is_nonzero()
        })
    }

    /// Searches on the cheapest tier that separates it from the other fixed points.
    fn locate(&self, extreme: Extreme, map: &Definition) -> Result<First<T>> {
        let (effort, target) = (self.shared.effort, self.shared.bits);
        let mut best = First::Within(self.unknown().base().clone());
        if map.value.needs_law() && self.instance()?.is_none() {
            return Ok(best);
        }
        let on_hardware = effort.hardware.then_some(FAST_BITS);
        let doubled = std::iter::successors(Some(MPFR_BITS.min(target)), |&bits| {
            (bits < target).then(|| bits.saturating_mul(2).min(target))
        });
        let on_mpfr = doubled.filter(|_| T::MULTIPRECISION || target > FAST_BITS);
        for (tier, bits) in on_hardware.into_iter().chain(on_mpfr).enumerate() {
            let found: First<T> = match tier == 0 && effort.hardware {
                true => self
                    .plain::<Fast>(bits)
                    .search(extreme, map)?
                    .convert(target),
                false => self
                    .plain::<Big>(bits)
                    .search(extreme, map)?
                    .convert(target),
            };
            best = match found {
                First::Within(range) => First::Within(range.meet(best.range())),
                found => found,
            };
            if best.is_continuous() || effort.budget.exhausted().is_some() {
                break;
            }
        }
        let First::Simple(root) = best else {
            return Ok(best);
        };
        let plain = self.plain::<T>(target);
        let r = Residual::new(&plain, map, extreme)?;
        let sharp = root.clone().refreshed(&r).contract(&r);
        Ok(First::Simple(sharp.unwrap_or(root)))
    }

    fn search(&self, extreme: Extreme, map: &Definition) -> Result<First<T>> {
        let r = Residual::new(self, map, extreme)?;
        match (
            first_zero(&r, &r.domain(), self.shared.effort.budget),
            r.fault.take(),
        ) {
            (Some(first), Some(fault)) if !first.range().is_known() => Err(fault),
            (Some(first), _) => Ok(first),
            (None, _) => Err(Error::domain(format!(
                "`{}` has no fixed point in [0, {}]",
                map.name,
                map.end()
            ))),
        }
    }

    /// The zero as a function of the variables.
    fn jet_of(&self, first: &First<T>, r: &Residual<T>) -> Jet<T> {
        let (shape, y) = (self.memory.shape, first.range());
        let constant = Jet::constant(y.clone()).padded(shape);
        let is_smooth = |jet: Jet<T>| (0..shape.len()).all(|i| jet.coefficient(i).is_known());
        match first {
            _ if shape.len() == 1 => constant,
            First::Simple(root) if self.law_is_valid_if_used() => {
                implicit(root, shape, |y| r.jet(y))
            }
            First::End {
                is_stable: true, ..
            } if r.stays_zero(y) && is_smooth(r.jet(&Jet::constant(y.clone()))) => constant,
            _ => constant.rough(y.clone()),
        }
    }
}
