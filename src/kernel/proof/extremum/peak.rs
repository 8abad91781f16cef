//! The rule `peak`: a strictly concave function is highest at its critical point.

use crate::kernel::arith::{Big, Real, Signed};
use crate::kernel::proof::function::{Patch, Piece, Survey};
use crate::kernel::roots::eliminate;

/// Whether no point of `patch` is higher than one in `top`, and none outside `top` is as high.
pub fn is_peak(piece: &Piece, patch: &Patch, top: &Patch) -> bool {
    let (free, mut hull) = (&patch.free(), patch.clone());
    let agrees = |axis: usize| {
        let side @ [lo, hi] = top.side(axis);
        lo <= hi && (free.contains(&axis) || side == patch.side(axis))
    };
    let dimensions = patch.cell.sides.len();
    if free.is_empty() || top.cell.sides.len() != dimensions || !(0..dimensions).all(agrees) {
        return false;
    }
    hull.cell = hull.cell.hull(&top.cell);
    let lands = |on_top: &Survey| {
        let middle = top.at_least(top.bits(piece.precision())).middle();
        let lands = |at: &Survey| newton_lands(top, on_top, at).then_some(());
        is_concave(on_top, free).then(|| piece.find(&middle, (free, 1), lands))?
    };
    piece.domain().contains(top)
        && piece.shows(&hull, |survey| is_concave(survey, free))
        && piece.find(top, (free, 2), lands).is_some()
}

/// Whether its box counts, and the Hessian along `axes` is negative definite there. That holds if
/// each pivot of Gaussian elimination is negative.
pub fn is_concave(survey: &Survey, axes: &[usize]) -> bool {
    let mut rows = survey.hessian.clone();
    let is_fit =
        survey.counts && survey.is_smooth && survey.axes == axes && rows.len() == axes.len();
    while let Some(pivots) = rows.pop() {
        let pivot = &pivots[rows.len()];
        if !pivot.is_negative() {
            return false;
        }
        let last = rows.len();
        for row in &mut rows {
            let factor = row[last].div(pivot);
            *row = row
                .iter()
                .zip(&pivots)
                .map(|(x, y)| x.sub(&y.mul(&factor)))
                .collect();
        }
    }
    is_fit
}

/// Whether a step of interval Newton for the gradient, from the middle of `top`, lands within it.
pub fn newton_lands(top: &Patch, on_top: &Survey, at_middle: &Survey) -> bool {
    let lands = |(&axis, step): (&usize, Big)| top.is_within_reach(axis, &step);
    let is_fit = at_middle.is_smooth
        && at_middle.axes == on_top.axes
        && on_top.hessian.len() == on_top.axes.len();
    is_fit
        && on_top
            .axes
            .iter()
            .zip(eliminate(on_top.hessian.clone(), at_middle.slopes.clone()))
            .all(lands)
}
