//! All solutions of as many equations as ranges: Lemma 33.

use std::sync::{PoisonError, RwLock};

use rug::Rational;

use super::checker::{Checker, Rule, Trial};
use super::cover::confirm;
use super::format::{
    ApartName, Cover, Exact, Hints, Node, Proof, SystemEntry, SystemLeaf, SystemProof,
};
use super::goal::{EMPTY, Examined, Proved};
use super::refusal::Refusal;
use crate::kernel::arith::{Big, Enclosure, Signed};
use crate::kernel::expr::{Claim, Relation};
use crate::kernel::proof::claim::Owner;
use crate::kernel::proof::function::{Function, Patch, Piece, Survey};
use crate::kernel::roots::Linear;
use crate::kernel::{Cell, Effort, MPFR_BITS, limits};

/// The order of the Taylor forms, which then narrow the Jacobian too.
const ORDER: usize = 2;

/// A box in coordinates that holds a solution, and brackets for the variables on it.
#[derive(Clone)]
pub struct Located {
    patch: Patch,
    at: Vec<[Rational; 2]>,
}

/// The differences of the two sides of each equation, and the solutions that are known so far.
pub struct System<'a> {
    examined: &'a Examined<'a>,
    checker: &'a Checker,
    pieces: Vec<Piece<'a>>,
    functions: Vec<Function<'a>>,
    /// A cover reads them on all threads, and more are entered between its batches.
    solutions: RwLock<Vec<Located>>,
}

impl Located {
    pub fn at(&self) -> &[[Rational; 2]] {
        &self.at
    }
}

impl Claim {
    /// Whether it is a few equations that are joined by `and`.
    pub fn is_system(&self) -> bool {
        let is_equation = |part: &Self| matches!(part, Self::Compare(_, Relation::Equal, _));
        matches!(self, Self::And(parts) if parts.len() <= limits::EQUATIONS && parts.iter().all(is_equation))
    }
}

impl<'a> Examined<'a> {
    pub fn system(&'a self, checker: &'a Checker) -> Result<System<'a>, Refusal> {
        let statement = self.bounded();
        let is_square = statement.claim.is_system()
            && statement.scene.ranges().count() == statement.comparisons;
        Refusal::unless(
            is_square && !self.is_cut(),
            "it needs a bounded range for each equation",
        )?;
        let mut unproved = self.census().unproved.iter();
        Refusal::unless(
            unproved.all(|r| r.owner != Owner::Range),
            "a range may be empty",
        )?;
        let sides = statement.claim.sides();
        let differences = sides
            .chunks(2)
            .map(|sides| sides[0].clone() - sides[1].clone());
        let functions = Vec::from_iter(differences.map(|f| Function::on_ranges(statement, f)));
        Ok(System {
            pieces: functions
                .iter()
                .map(|f| Piece::new(f.clone(), checker))
                .collect(),
            solutions: RwLock::default(),
            examined: self,
            checker,
            functions,
        })
    }
}

impl<'a> System<'a> {
    /// One for each equation. They share their ranges.
    pub fn pieces(&self) -> &[Piece<'a>] {
        &self.pieces
    }

    /// In the order in which they were entered.
    pub fn solutions(&self) -> Vec<Located> {
        self.solutions
            .read()
            .unwrap_or_else(PoisonError::into_inner)
            .clone()
    }

    /// Whether `patch` has a point in common with the box of a known solution.
    pub fn meets_solution(&self, patch: &Patch) -> bool {
        (self.solutions().iter()).any(|known| known.patch.cell.meets(&patch.cell))
    }

    /// It is `Some` if `patch` is proved to hold a solution, at which the variables lie in `at`.
    pub fn locate(&self, patch: &Patch, at: Vec<[Rational; 2]>) -> Option<Located> {
        let (first, n) = (&self.pieces[0], self.pieces.len());
        let is_box =
            patch.cell.sides.len() == n && patch.cell.sides.iter().all(|[lo, hi]| lo <= hi);
        let lies_in = |(axis, bracket)| first.lies_in(patch, axis, bracket);
        let holds = is_box
            && at.len() == n
            && first.domain().contains(patch)
            && self.has_solution(patch)
            && at.iter().enumerate().all(lies_in);
        holds.then(|| Located {
            patch: patch.clone(),
            at,
        })
    }

    /// Keeps a solution, unless it may be one that is known.
    pub fn enter(&self, solution: Located) -> bool {
        let is_new = !self.meets_solution(&solution.patch);
        let mut all = self
            .solutions
            .write()
            .unwrap_or_else(PoisonError::into_inner);
        all.extend(is_new.then_some(solution));
        is_new
    }

    /// Some equations hold on all of `patch`, and Newton's step solves the others along its free sides.
    fn has_solution(&self, patch: &Patch) -> bool {
        let (free, middle) = (
            &patch.free(),
            &patch.at_least(patch.bits(self.checker.precision)).middle(),
        );
        let (mut jacobian, mut values) = (Vec::new(), Vec::new());
        for piece in &self.pieces {
            let read = |survey: &Survey| match survey.level() {
                _ if !survey.counts => None,
                Some(level) => level.is_zero().then_some(None),
                None => (survey.is_smooth && survey.axes == *free && !free.is_empty())
                    .then(|| Some(survey.slopes.clone())),
            };
            let Some(slopes) = piece.find(patch, (free, 1), read) else {
                return false;
            };
            let value = |survey: &Survey| Some(survey.bounds.enclosure()).filter(Big::is_known);
            values.extend(
                slopes
                    .is_some()
                    .then(|| piece.find(middle, (&[], 0), value)),
            );
            jacobian.extend(slopes);
        }
        let values: Option<Vec<Big>> = values.into_iter().collect();
        let lands = |(&axis, step): (&usize, Big)| patch.is_within_reach(axis, &step);
        match values.filter(|values| values.len() == free.len()) {
            Some(values) if values.is_empty() => true,
            Some(values) => free
                .iter()
                .zip(Linear::new(jacobian, values).step())
                .all(lands),
            None => false,
        }
    }

    fn rule(&self) -> Leaves<'_> {
        let (functions, solutions, only) = (&self.functions, &self.solutions, None);
        Leaves {
            functions,
            solutions,
            only,
        }
    }

    /// Covers the ranges, or gives the boxes that are left. `seek` is told of each box that may hold
    /// a simple solution which is not known yet.
    pub fn prove(&self, mut seek: impl FnMut(&Cell)) -> Result<Result<Proved, Refusal>, Vec<Cell>> {
        let domain = self.pieces[0].domain().cell;
        let cover = self
            .checker
            .cover(&self.rule(), &domain, usize::MAX, |cell| {
                seek(cell);
                false
            })?;
        Ok(self.proved(cover))
    }

    /// The same from the solutions and the cover of a certificate.
    pub(super) fn confirm(&self, proof: &SystemProof, bits: u32) -> Result<Proved, Refusal> {
        let brackets =
            |all: &[[Exact; 2]]| all.iter().map(Exact::pair).collect::<Result<Vec<_>, _>>();
        self.pieces
            .iter()
            .for_each(|piece| piece.expect_certificate(bits));
        for SystemEntry { r#box, at } in &proof.solutions {
            let (patch, at) = (Patch::new(Cell::new(brackets(r#box)?)), brackets(at)?);
            let is_new = || {
                self.locate(&patch, at)
                    .is_some_and(|solution| self.enter(solution))
            };
            self.pieces[0].step(&patch, "a solution of its own", is_new)?;
        }
        let domain = self.pieces[0].domain().cell;
        let any = self.rule();
        confirm(self.checker.precision, &domain, &proof.cover, |&leaf| {
            Ok(Leaves {
                only: Some(leaf),
                ..any
            })
        })?;
        self.proved(proof.cover.clone())
    }

    /// `cover` is proved.
    fn proved(&self, mut cover: Cover<SystemLeaf>) -> Result<Proved, Refusal> {
        let (goal, census) = (self.examined.goal, self.examined.census());
        let mut solutions = Vec::from_iter(self.solutions().into_iter().enumerate());
        goal.admit(false)?;
        Refusal::unless(census.has_point || !solutions.is_empty(), EMPTY)?;
        solutions.sort_by(|(_, a), (_, b)| a.at.cmp(&b.at));
        for node in &mut cover {
            if let Node::Leaf(SystemLeaf::Only { solution }) = node {
                *solution = solutions
                    .iter()
                    .take_while(|(old, _)| old != solution)
                    .count();
            }
        }
        let exact = |all: &[[Rational; 2]]| all.iter().map(Exact::bracket).collect();
        let entry = |(_, one): &(usize, Located)| SystemEntry {
            r#box: exact(&one.patch.cell.sides),
            at: exact(&one.at),
        };
        let places = Vec::from_iter(solutions.iter().map(|(_, one)| &one.at[..]));
        let statement = goal.statement();
        Ok(
            goal.proved(statement.solved_together(census, &places), |setting| {
                let bits = self
                    .pieces
                    .iter()
                    .map(Piece::highest_bits)
                    .max()
                    .unwrap_or(0);
                Proof::System(SystemProof {
                    equations: statement.claim.to_string(),
                    solutions: solutions.iter().map(entry).collect(),
                    hints: Hints { bits: bits.into() },
                    setting,
                    cover,
                })
            }),
        )
    }
}

/// The rule of `only` one leaf, or of any.
struct Leaves<'a> {
    functions: &'a [Function<'a>],
    solutions: &'a RwLock<Vec<Located>>,
    only: Option<SystemLeaf>,
}

/// Looks at `cell`, with derivatives unless it is a point.
fn look<T: Enclosure>(f: &Function, cell: &Cell, bits: u32, effort: Effort) -> Option<Survey> {
    let is_point = cell.sides.iter().all(|[lo, hi]| lo == hi);
    let axes = Vec::from_iter((0..cell.sides.len()).filter(|_| !is_point));
    f.survey_in_cover::<T>(cell, (&axes, ORDER), bits, effort)
}

/// The row of the Jacobian, if the box counts and the function is smooth on it.
fn gradient(survey: &Survey, n: usize) -> Option<Vec<Big>> {
    (survey.counts && survey.is_smooth && survey.slopes.len() == n).then(|| survey.slopes.clone())
}

impl Leaves<'_> {
    /// Whether no two points of `cell` have the same values of all the functions.
    fn is_regular<T: Enclosure>(&self, cell: &Cell, bits: u32, effort: Effort) -> bool {
        let n = self.functions.len();
        let row = |f| gradient(&look::<T>(f, cell, bits, effort)?, n);
        let jacobian: Option<Vec<_>> = self.functions.iter().map(row).collect();
        let zeros = vec![Big::around(&Rational::new(), MPFR_BITS); n];
        jacobian.is_some_and(|jacobian| Linear::new(jacobian, zeros).is_regular())
    }

    /// The first of the known solutions that is the only one in `cell`, if any is there.
    fn only_solution<T: Enclosure>(
        &self,
        cell: &Cell,
        bits: u32,
        effort: Effort,
    ) -> Option<SystemLeaf> {
        let (solutions, near) = (
            self.solutions
                .read()
                .unwrap_or_else(PoisonError::into_inner),
            cell.widened(),
        );
        let is_it = |&solution: &usize| {
            let (own, leaf) = (
                &solutions[solution].patch.cell,
                SystemLeaf::Only { solution },
            );
            self.only.map_or(near.meets(own), |only| only == leaf)
                && self.is_regular::<T>(&cell.clone().hull(own), bits, effort)
        };
        let solution = (0..solutions.len()).find(is_it)?;
        Some(SystemLeaf::Only { solution })
    }
}

impl Rule for Leaves<'_> {
    type Leaf = SystemLeaf;

    fn trial<T: Enclosure>(&self, cell: &Cell, bits: u32, effort: Effort) -> Trial<SystemLeaf> {
        let (n, apart) = (self.functions.len(), SystemLeaf::Apart(ApartName::Apart));
        let (mut jacobian, mut axis) = (Vec::new(), cell.depth % n);
        let may_be_apart = self.only.is_none_or(|only| only == apart);
        for (i, f) in self.functions.iter().enumerate() {
            let survey = look::<T>(f, cell, bits, effort);
            let is_apart = |survey: &Survey| survey.void.is_some() || survey.signs().is_strict();
            if may_be_apart && survey.as_ref().is_some_and(is_apart) {
                return Trial::Holds(apart);
            }
            // The equations take turns at choosing the cut.
            if let Some(survey) = survey.as_ref().filter(|_| i == cell.depth % n) {
                axis = survey.steepest;
            }
            jacobian.push(survey.and_then(|survey| gradient(&survey, n)));
        }
        let middle = &Cell {
            depth: cell.depth,
            ..Patch::new(cell.clone()).middle().cell
        };
        let value = |f| Some(look::<T>(f, middle, bits, effort)?.bounds.enclosure());
        let jacobian: Option<Vec<_>> = jacobian.into_iter().collect();
        let linear = jacobian.and_then(|jacobian| {
            let values: Option<Vec<Big>> = self.functions.iter().map(value).collect();
            Some(Linear::new(jacobian, values?))
        });
        let Some(linear) = linear else {
            return Trial::Split(axis);
        };
        let radius = |[lo, hi]: &[Rational; 2]| {
            Big::around(&((hi.clone() - lo) >> 1_u32), MPFR_BITS).symmetric()
        };
        let offsets = Vec::from_iter(cell.sides.iter().map(radius));
        if may_be_apart && linear.has_no_zero(&offsets) {
            return Trial::Holds(apart);
        }
        match linear
            .is_regular()
            .then(|| self.only_solution::<T>(cell, bits, effort))
        {
            Some(Some(leaf)) => Trial::Holds(leaf),
            _ if linear.is_noise(&offsets) => Trial::Blurred(axis),
            Some(None) if self.only.is_none() => Trial::Fails,
            _ => Trial::Split(axis),
        }
    }
}
