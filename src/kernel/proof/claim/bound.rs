//! The rule `bound`: more ways to the sign of a difference, from the facts about a function.

use std::sync::OnceLock;

use super::signs::Signs;
use super::statement::Statement;
use crate::kernel::arith::Enclosure;
use crate::kernel::expr::Expr;
use crate::kernel::proof::function::{Function, Patch, Rewriting};
use crate::kernel::{Cell, Effort};

/// The order of Taylor form for an elementary expression in one variable.
const ELEMENTARY_ORDER: usize = 12;

/// The comparisons of a statement, as functions on its unit cube.
pub struct Bound<'a> {
    pub(super) statement: &'a Statement,
    differences: Vec<Difference<'a>>,
}

struct Difference<'a> {
    expr: Expr,
    function: Function<'a>,
    /// The faces of the cube on which it is 0 by the definitions, and not by its form.
    faces: OnceLock<Vec<(usize, usize)>>,
}

impl<'a> Bound<'a> {
    pub fn new(statement: &'a Statement) -> Self {
        let difference = |sides: &[&Expr]| {
            let expr = sides[0].clone() - sides[1].clone();
            let (function, faces) = (Function::on_cube(statement, expr.clone()), OnceLock::new());
            Difference {
                expr,
                function,
                faces,
            }
        };
        let differences = statement.claim.sides().chunks(2).map(difference).collect();
        Self {
            statement,
            differences,
        }
    }

    /// Whether a survey is likely to show more of comparison `i` than `enclose` has. It only steers.
    pub(super) fn may_help(&self, i: usize, cell: &Cell, is_smooth: bool, signs: Signs) -> bool {
        let Difference {
            expr,
            function,
            faces,
        } = &self.differences[i];
        let find = || {
            let (cube, by_form) = (function.domain(), &self.statement.atoms[i].faces);
            let all = (0..cell.sides.len()).flat_map(|axis| [(axis, 0), (axis, 1)]);
            let is_zero = |&(axis, end): &(usize, usize)| {
                function.constant_of(expr, &cube.face(axis, end), Rewriting::Definitions)
                    == Some(0.into())
            };
            all.filter(|face| !by_form.contains(face))
                .filter(is_zero)
                .collect()
        };
        let has_face =
            || (faces.get_or_init(find).iter()).any(|&(axis, end)| cell.sides[axis][end] == end);
        match expr.is_elementary() {
            _ if !is_smooth && expr.has_edges() => true,
            true => cell.sides.len() == 1 || signs != Signs::ANY || has_face(),
            false => expr.has_arguments() && has_face(),
        }
    }

    /// The signs of comparison `i`, at the points of `cell` at which it has a value (Lemmas 17 to 19).
    pub(super) fn signs<T: Enclosure>(
        &self,
        i: usize,
        cell: &Cell,
        bits: u32,
        effort: Effort,
    ) -> Signs {
        let (Difference { expr, function, .. }, patch) =
            (&self.differences[i], Patch::new(cell.clone()));
        let survey = |patch: &Patch, axes: &[usize], order| {
            function.survey_in_cover::<T>(&patch.cell, (axes, order), bits, effort)
        };
        let axes = patch.free();
        let order = if axes.len() == 1 && expr.is_elementary() {
            ELEMENTARY_ORDER
        } else {
            Statement::order(cell)
        };
        let Some(whole) = survey(&patch, &axes, order) else {
            return Signs::ANY;
        };
        let mut signs = whole.signs();
        for (axis, end) in axes.iter().flat_map(|&axis| [(axis, 0), (axis, 1)]) {
            let is_zero = || {
                survey(&patch.face(axis, end), &[], 0)
                    .is_some_and(|face| face.counts && face.signs() == Signs::ZERO)
            };
            if let Some(rises) = whole
                .trend(axis)
                .filter(|_| signs & Signs::NONZERO == Signs::NONZERO && is_zero())
            {
                signs = signs & Signs::NONNEGATIVE.negated_if(rises != (end == 0));
            }
        }
        signs
    }
}
