//! The rule `end`: germs decide a claim on both sides of a point, and the point is decided by itself.

use std::cmp::Ordering;

use super::bound::Bound;
use super::enclose::Enclose;
use super::germs::Fate;
use super::statement::Statement;
use crate::kernel::arith::{Big, Enclosure, Jet, Real, Signed};
use crate::kernel::ends::{Approach, Stretch};
use crate::kernel::expr::{
    Binding, Claim, Declaration, Expr, Name, Relation, Scope, resolved, simplified,
};
use crate::kernel::game::Side;
use crate::kernel::germ::Limit;
use crate::kernel::proof::cover::holds;
use crate::kernel::proof::function::{Function, Patch};
use crate::kernel::{Cell, Effort, MPFR_BITS, Precision};

/// The point t = t₀ of one range.
pub struct EndRule<'a> {
    statement: &'a Statement,
    pub axis: usize,
    variable: Name,
    pub at: Expr,
    /// The sides into which the range may reach.
    pub sides: Vec<Approach>,
}

impl Statement {
    /// Whether `at` may be the point of an approach: it is one number, written without roots.
    pub fn may_approach(&self, at: &Expr) -> bool {
        let first = self.scene.variables.iter().map_while(Declaration::binding);
        let names = Vec::from_iter(first.map(|binding| &binding.name));
        at.variables().iter().all(|name| names.contains(&name))
            && !at.needs_law()
            && at.derivatives().is_empty()
            && !at.has_arguments()
    }
}

impl<'a> EndRule<'a> {
    /// The ranges must be bounded. `None` if there is no such axis, or `at` is no fixed point.
    pub fn new(statement: &'a Statement, axis: usize, at: &Expr) -> Option<Self> {
        let (name, from, to) = statement.scene.ranges().nth(axis)?;
        let values = resolved(&statement.scene.variables);
        let is_here = |end: &Expr| simplified(end, &values) == simplified(at, &values);
        let sides = [(Side::Below, from), (Side::Above, to?)].into_iter();
        let sides = sides
            .filter(|(_, end)| !is_here(end))
            .map(|(side, _)| Approach {
                variable: name.clone(),
                point: Some(at.clone()),
                side,
            });
        statement.may_approach(at).then(|| Self {
            sides: sides.collect(),
            variable: name.clone(),
            at: at.clone(),
            statement,
            axis,
        })
    }

    /// Encloses t - t₀ on `cell`.
    fn offset<T: Enclosure>(&self, cell: &Cell, bits: u32, effort: Effort) -> Option<T> {
        let sides = cell.enclose::<T>(bits).into_iter().take(self.axis + 1);
        let coordinates = Vec::from_iter(sides.map(Jet::constant));
        let evaluator = self
            .statement
            .chart()
            .evaluator(&coordinates, bits, effort)
            .ok()?;
        let (t, point) = (
            evaluator.variable(&self.variable),
            evaluator.evaluate(&self.at),
        );
        Some(t.ok()?.base().sub(point.ok()?.base()))
    }

    /// The same on MPFR, with bits to spare.
    fn precise_offset(&self, cell: &Cell) -> Option<Big> {
        Precision::STRICT
            .with_effort(|effort| self.offset(cell, cell.resolution() + MPFR_BITS, effort))
    }

    /// Whether t may be t₀ on `cell`. Most boxes are told apart on the cheap tier `T`.
    pub fn reaches<T: Enclosure>(&self, cell: &Cell, bits: u32, effort: Effort) -> bool {
        let is_far = self
            .offset::<T>(cell, bits, effort)
            .is_some_and(|offset| offset.is_nonzero());
        !is_far
            && self
                .precise_offset(cell)
                .is_some_and(|offset| !offset.is_nonzero())
    }

    /// Whether the claim holds on `cell`, by germs of at most so many `terms`.
    pub fn holds(&self, cell: &Cell, terms: usize) -> bool {
        let Some(offset) = self.precise_offset(cell) else {
            return false;
        };
        let holds_beside = |side: &Approach| {
            let distance = offset.mul(&offset.int(side.direction()));
            let stretch = Stretch {
                others: Some(cell),
                terms,
                ..side.within(&distance)
            };
            distance.is_nonpositive()
                || matches!(self.statement.fate(&stretch), Some((Fate::Holds, _)))
        };
        self.sides.iter().all(holds_beside) && self.is_harmless(cell)
    }

    /// The statement at t₀, and what is left of `cell` there.
    pub fn at_point(&self, cell: &Cell) -> Option<(Statement, Cell)> {
        let (mut variables, mut face) = (self.statement.scene.variables.clone(), cell.clone());
        let mut ranges = variables
            .iter_mut()
            .filter(|variable| variable.range().is_some());
        let range = ranges.nth(self.axis)?;
        let (name, value) = (range.name().clone(), self.at.clone());
        *range = Declaration::Value(Binding { name, value });
        face.sides.remove(self.axis);
        Some((
            self.statement
                .with(&self.statement.claim, &variables)
                .ok()?,
            face,
        ))
    }

    /// Whether the claim is not false at t₀. It cannot be if it is true for some truth values of the
    /// comparisons that have none.
    fn is_harmless(&self, cell: &Cell) -> bool {
        let Some((pinned, face)) = self.at_point(cell) else {
            return false;
        };
        let has_no_value = |sides: &[&Expr]| {
            let difference = sides[0].clone() - sides[1].clone();
            let (function, patch) = (
                Function::on_cube(&pinned, difference.clone()),
                Patch::new(face.clone()),
            );
            let survey = Precision::STRICT.with_effort(|effort| {
                function.survey::<Big>(&patch, (&[], 0), MPFR_BITS, [effort; 2])
            });
            survey.is_ok_and(|survey| survey.void.is_some()) || self.has_kink(&difference)
        };
        let voids = Vec::from_iter(pinned.claim.sides().chunks(2).map(has_no_value));
        let holds_with = |stand_in: i32| {
            let mut voids = voids.iter();
            let claim =
                pinned
                    .claim
                    .map_comparisons(&mut |left, relation, right| match voids.next() {
                        Some(true) => Claim::Compare(0.into(), Relation::Equal, stand_in.into()),
                        _ => Claim::Compare(left.clone(), relation, right.clone()),
                    });
            let statement = pinned.with(&claim, &pinned.scene.variables);
            statement.is_ok_and(|statement| {
                holds(
                    Precision::STRICT,
                    &Enclose::by_bounds(&Bound::new(&statement)),
                    &face,
                )
            })
        };
        !voids.contains(&false) || holds_with(0) || voids.contains(&true) && holds_with(1)
    }

    /// Whether a `diff` in `expr` has no value at t₀, by Lemma 26.
    fn has_kink(&self, expr: &Expr) -> bool {
        let scene = &self.statement.scene;
        let limit = |variable: &Name, side| {
            let point = Some(self.at.clone());
            let approach = Approach {
                variable: variable.clone(),
                point,
                side,
            };
            let about = self
                .statement
                .with(&Claim::about(expr.clone()), &scene.variables)
                .ok()?;
            about.limit(&approach.farthest())?
        };
        // A later variable may move with t along a stretch, and a `diff` holds it.
        let is_last = |name: &Name| {
            let mut used = expr.variables();
            used.extend(
                scene
                    .law
                    .variables()
                    .into_iter()
                    .filter(|_| expr.needs_law()),
            );
            let mut names = scene.variables.iter().map(Declaration::name);
            names.rfind(|name| used.contains(*name)) == Some(name)
        };
        let is_kink = match expr {
            Expr::Diff(_, name) if *name == self.variable && is_last(name) => {
                match [Side::Below, Side::Above].map(|side| limit(name, side)) {
                    [Some(Limit::Infinite(_)), _] | [_, Some(Limit::Infinite(_))] => true,
                    [Some(Limit::Finite(a)), Some(Limit::Finite(b))] => {
                        a.compare(&b).is_some_and(Ordering::is_ne)
                    }
                    _ => false,
                }
            }
            _ => false,
        };
        is_kink || expr.children().any(|child| self.has_kink(child))
    }
}
