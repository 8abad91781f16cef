//! The regions in which a claim stays undecided, and why.

use rug::Rational;

use super::probe::Probe;
use crate::kernel::arith::Big;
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
    pub deepest: &'a Cell,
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

    /// The obstacle is that of the first comparison that is open in the region.
    pub fn leave(&self, region: &Region, checker: &Checker) -> Left {
        let (options, deepest) = (self.question.options, region.deepest);
        let diagnosis = |sides: &[&Expr]| {
            let difference = Function::on_cube(self.statement, sides[0].clone() - sides[1].clone());
            region.diagnosis(&Piece::new(difference, checker))
        };
        let found = self.statement.claim.sides().chunks(2).find_map(diagnosis);
        let halvings = (deepest.depth / deepest.sides.len().max(1)) as u32;
        let (obstacle, halvings) = found.unwrap_or((Obstacle::Touch, halvings));
        let obstacle = obstacle.unless_stopped(checker.budget.exhausted(), halvings, options);
        self.left(&region.hull, obstacle.text(options))
    }
}

impl Region<'_> {
    /// What keeps a `difference` open, if anything does, and how many halvings have not helped.
    fn diagnosis(&self, difference: &Piece) -> Option<(Obstacle, u32)> {
        let patch =
            Patch::new(self.deepest.clone()).at_least(self.deepest.depth as u32 + MPFR_BITS);
        let hull = &Patch::new(self.hull.clone());
        let survey_of = |patch: &Patch| difference.survey(patch, &patch.free(), 1).ok();
        // The deepest box may lie just beside the edge that keeps a narrow region open.
        let at_edge = Obstacle::is_narrow(difference, hull)
            .then(|| survey_of(hull).filter(|survey| !survey.counts));
        let survey = at_edge.flatten().or_else(|| survey_of(&patch))?;
        if survey.counts && survey.signs().is_single() {
            return None;
        }
        let is_tie = |end| {
            let corner = patch
                .free()
                .into_iter()
                .fold(patch.clone(), |point, axis| point.face(axis, end));
            let at = difference.survey(&corner, &[], 0);
            at.is_ok_and(|at| at.counts && !at.signs().is_within(Signs::NONZERO))
        };
        // No number of halvings gets past a tie.
        let halvings = if patch.is_point() || is_tie(0) || is_tie(1) {
            u32::MAX
        } else {
            difference.halvings(&patch)
        };
        let smooth = Obstacle::of_smooth(difference, hull, &survey);
        Some((Obstacle::of(difference, hull, &survey, smooth), halvings))
    }
}
