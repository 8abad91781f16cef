//! The regions in which a claim stays undecided, and why.

use rug::Rational;

use super::probe::Probe;
use crate::kernel::arith::{Big, Signed};
use crate::kernel::expr::Expr;
use crate::kernel::proof::Checker;
use crate::kernel::proof::claim::Signs;
use crate::kernel::proof::function::{Function, Patch, Piece};
use crate::kernel::{Cell, MPFR_BITS};
use crate::search::{Left, Obstacle};

/// The boxes that are left are reported as at most this many regions.
const REGIONS: usize = 8;

/// Some boxes that are left.
pub struct Region<'a> {
    pub hull: Cell,
    /// The one that was halved most often.
    deepest: &'a Cell,
}

/// A few regions that hold all of `cells`. They part at the widest gaps along the first axis.
pub fn regions(cells: &[Cell]) -> Vec<Region<'_>> {
    let mut sorted: Vec<&Cell> = cells.iter().collect();
    sorted.sort_by(|a, b| a.sides.cmp(&b.sides));
    let (mut gaps, mut reached) = (Vec::new(), None::<&Rational>);
    for (i, [from, to]) in sorted
        .iter()
        .filter_map(|cell| cell.sides.first())
        .enumerate()
    {
        gaps.extend(
            reached
                .filter(|&end| end < from)
                .map(|end| (from.clone() - end, i)),
        );
        reached = reached.max(Some(to));
    }
    gaps.sort();
    let mut starts = Vec::from_iter(gaps.iter().rev().take(REGIONS - 1).map(|gap| gap.1));
    starts.extend([0, sorted.len()]);
    starts.sort_unstable();
    let region = |pair: &[usize]| {
        let cells = sorted[pair[0]..pair[1]].iter().copied();
        let deepest = cells.clone().max_by_key(|cell| cell.depth)?;
        Some(Region {
            hull: cells.fold(deepest.clone(), Cell::hull),
            deepest,
        })
    };
    starts.windows(2).filter_map(region).collect()
}

impl Probe<'_> {
    pub fn left(&self, cell: &Cell, reason: impl ToString) -> Left {
        let (resolution, precision) = (
            cell.resolution().min(256),
            self.question.options.precision(),
        );
        let sides = precision.with_effort(|effort| {
            self.statement
                .chart()
                .position(cell, resolution + 64, effort)
        });
        let sides = sides.unwrap_or_else(|_| vec![Big::unknown_at(64); cell.sides.len()]);
        self.question
            .left(&sides, 4 + resolution as usize * 3 / 10, reason)
    }

    /// The obstacle is that of the first comparison that is open on the region's deepest box.
    pub fn leave(&self, Region { hull, deepest }: &Region, checker: &Checker) -> Left {
        let (options, stop) = (self.question.options, checker.budget.exhausted());
        let patch = Patch::new((*deepest).clone()).at_least(deepest.depth as u32 + MPFR_BITS);
        let obstacle = |sides: &[&Expr]| {
            let difference = sides[0].clone() - sides[1].clone();
            let piece = Piece::new(Function::on_cube(self.statement, difference), checker);
            let survey = piece
                .survey(&patch, &patch.free(), 1)
                .ok()
                .filter(|survey| !survey.signs().is_single() || !survey.counts)?;
            let is_tie = |point: Patch| {
                piece
                    .survey(&point, &[], 0)
                    .is_ok_and(|at| at.counts && at.signs() & Signs::ZERO == Signs::ZERO)
            };
            let corner = |end| {
                (0..hull.sides.len()).fold(patch.clone(), |point, axis| point.face(axis, end))
            };
            let halvings = if patch.is_point() || is_tie(corner(0)) || is_tie(corner(1)) {
                u32::MAX
            } else {
                piece.halvings(&patch)
            };
            let is_wide = !patch.is_point() && piece.halvings(&Patch::new(hull.clone())) < 16;
            let smooth = if is_wide && !survey.middle.is_nonzero() && hull.sides.len() == 1 {
                Obstacle::Identity
            } else {
                Obstacle::Touch
            };
            Some(
                Obstacle::of(&piece, &patch, &survey, smooth)
                    .unless_stopped(stop, halvings, options),
            )
        };
        let obstacle = self.statement.claim.sides().chunks(2).find_map(obstacle);
        let obstacle = obstacle.unwrap_or_else(|| {
            Obstacle::Touch.unless_stopped(
                stop,
                (deepest.depth / deepest.sides.len().max(1)) as u32,
                options,
            )
        });
        self.left(hull, obstacle.text(options))
    }
}
