//! Which points of a statement's ranges count: it halves the boxes on which that is in doubt.

use rug::Rational;

use super::atom::Atom;
use super::requirement::{Owner, Requirement, Test};
use super::signs::Signs;
use super::standing::{Inspection, Standing, State};
use super::statement::Statement;
use crate::kernel::proof::checker::{Checker, Trial};
use crate::kernel::{Budget, Cell, Error, ErrorKind, Part, Parts, Precision, Result, Step, branch};

/// Enough to follow a few edges of domains down to a width of 1e-100.
pub const CENSUS_BOXES: u64 = 3000;
/// A requirement that is nearly met is given this many halvings to be met in full.
const NEAR_DEPTH: usize = 8;
/// A box on which only the form of a law is in doubt is dear. It gets the halvings that the
/// hardware tier can tell apart.
const FORM_DEPTH: usize = 44;
/// The work for each box, on average, in boxes of the hardware tier.
const WEIGHT: u64 = 40;
const CORNER_BITS: u32 = 100;

#[derive(Debug, Default)]
pub struct Census {
    /// Whether some point is proved to count.
    pub has_point: bool,
    /// Whether the ranges are proved to have a point at all.
    pub is_ordered: bool,
    /// What a range needs, if it is proved empty for some values of the variables before it.
    pub gap: Option<Test>,
    /// The boxes that were left without a verdict.
    pub left: Vec<Cell>,
    /// A box on which the text has no value, and one on which the law is not valid.
    pub undefined: Option<Void>,
    pub invalid: Option<Void>,
    /// The requirements that are not proved for every point, unless a guard makes them needless.
    pub unproved: Vec<Requirement>,
}

impl Census {
    /// Whether it is proved that no point counts.
    pub fn is_empty(&self) -> bool {
        !self.has_point && self.left.is_empty()
    }
}

/// A box in which no point counts.
#[derive(Debug)]
pub struct Void {
    pub cell: Cell,
    /// What fails there, if that is known.
    pub test: Option<Test>,
}

/// A requirement that is not met on a box.
struct Missing {
    index: usize,
    owner: Owner,
    state: State,
}

struct Count<'a> {
    statement: &'a Statement,
    checker: Checker,
    /// How many more boxes it may look at.
    boxes: u64,
    requirements: Vec<(Requirement, Option<Atom>)>,
    /// For each requirement, whether it is missing on some box.
    is_unproved: Vec<bool>,
    census: Census,
}

impl Statement {
    /// Looks at up to `boxes` boxes, from the widest down. The ranges must be bounded.
    pub fn census(&self, precision: Precision, boxes: u64) -> Result<Census> {
        let with_atom = |requirement: Requirement| {
            let difference = requirement.test.difference();
            let atom = difference.map(|(left, right, _)| self.atom(left, right));
            (requirement, atom)
        };
        let requirements: Vec<_> = self.requirements().into_iter().map(with_atom).collect();
        let start = vec![State::Open; requirements.len()];
        let checker = || Checker::new(precision, Budget::weighted(boxes * WEIGHT));
        let mut count = Count {
            statement: self,
            checker: checker(),
            boxes,
            is_unproved: vec![false; requirements.len()],
            census: Census::default(),
            requirements,
        };
        let mut all = count.requirements.iter();
        count.census.is_ordered = all.all(|(r, _)| r.owner != Owner::Range);
        count.census.has_point = start.is_empty();
        let whole = (!start.is_empty()).then(|| Part::Open((self.cube(), start.clone())));
        for part in branch(&mut count, Vec::from_iter(whole))? {
            let (cell, states) = part.either();
            count.leave(cell, states);
        }
        // A thin stretch along a face escapes the halving, but it often reaches a corner.
        count.checker = checker();
        let has_doubt = !count.census.left.is_empty();
        for corner in corners(self.scene.ranges().count()).filter(|_| has_doubt) {
            if let Some(standing) = count.inspect(&corner, &start) {
                count.settles(&corner, &standing)?;
            }
        }
        let all = count.requirements.into_iter().zip(count.is_unproved);
        let unproved = all.filter(|(_, is_unproved)| *is_unproved);
        Ok(Census {
            unproved: unproved.map(|((requirement, _), _)| requirement).collect(),
            ..count.census
        })
    }
}

/// A small box in each corner of the unit cube, if it has sides.
fn corners(dimensions: usize) -> impl Iterator<Item = Cell> {
    let width = Rational::from(1) >> CORNER_BITS;
    let ends = [[0.into(), width.clone()], [1 - width, 1.into()]];
    let corner = move |n: usize| Cell::new((0..dimensions).map(|i| ends[n >> i & 1].clone()));
    (0..1 << dimensions)
        .filter(move |_| dimensions > 0)
        .map(corner)
}

/// A box that is in doubt, and how it stands to each requirement.
type Doubt = (Cell, Vec<State>);

/// A box that is settled is dropped, and one that is given up is done.
impl Step for Count<'_> {
    type Open = Doubt;
    type Done = Doubt;
    type Stop = Error;

    fn budget(&self) -> &Budget {
        &self.checker.budget
    }

    fn is_over(&self) -> bool {
        let is_enough = self.census.has_point && self.census.undefined.is_some();
        is_enough || self.boxes == 0 || self.budget().exhausted().is_some()
    }

    fn examine(
        &mut self,
        (cell, inherited): Doubt,
        _: &[Part<Doubt, Doubt>],
    ) -> Result<Parts<Self>> {
        self.boxes -= 1;
        let Some(standing) = self.inspect(&cell, &inherited) else {
            return Ok(vec![Part::Done((cell, inherited))]);
        };
        if self.settles(&cell, &standing)? {
            return Ok(Vec::new());
        }
        let is_form = |one: &Missing| self.requirements[one.index].0.test == Test::Law;
        let is_deep =
            cell.depth >= FORM_DEPTH && self.missing(&standing.states).iter().all(is_form);
        Ok(
            match self
                .checker
                .halves(&cell, standing.axis)
                .filter(|_| !is_deep)
            {
                Some(halves) => halves
                    .map(|half| Part::Open((half, standing.states.clone())))
                    .into(),
                None => vec![Part::Done((cell, standing.states))],
            },
        )
    }
}

impl Count<'_> {
    /// `None` if the call is cancelled.
    fn inspect(&self, cell: &Cell, inherited: &[State]) -> Option<Standing> {
        let inspection = Inspection {
            statement: self.statement,
            requirements: &self.requirements,
            inherited,
            highest_bits: self.checker.precision.highest(),
        };
        match self.checker.trial(&inspection, cell) {
            Trial::Holds(standing) => Some(standing),
            _ => None,
        }
    }

    fn missing(&self, states: &[State]) -> Vec<Missing> {
        let all = self.requirements.iter().zip(states).enumerate();
        let all = all.map(|(index, ((requirement, _), &state))| Missing {
            index,
            owner: requirement.owner,
            state,
        });
        all.filter(|one| one.state != State::Met).collect()
    }

    /// Records what a box shows, and tells whether it needs no closer look (Lemma 16).
    fn settles(&mut self, cell: &Cell, standing: &Standing) -> Result<bool> {
        let is_guarded = |owner| standing.is_decided && matches!(owner, Owner::Comparison(_));
        let mut missing = self.missing(&standing.states);
        missing.retain(|one| !is_guarded(one.owner));
        let misses = |owner| missing.iter().any(|one| one.owner == owner);
        let failed = |owner: &dyn Fn(Owner) -> bool| {
            (missing.iter()).find(|one| one.state == State::Failed && owner(one.owner))
        };
        if let Some(empty) = failed(&|owner| owner == Owner::Range) {
            self.is_unproved[empty.index] = true;
            self.census.gap = Some(self.requirements[empty.index].0.test.clone());
            return Ok(true);
        }
        let void = |one: Option<&Missing>| Void {
            cell: cell.clone(),
            test: one.map(|one| self.requirements[one.index].0.test.clone()),
        };
        let is_fatal = |owner| owner == Owner::Variable || standing.is_undecidable;
        let (invalid, undefined) = match &standing.fault {
            Some(fault) if fault.kind() == ErrorKind::InvalidLaw => (Some(void(None)), None),
            Some(fault) if fault.kind() == ErrorKind::Domain => (None, Some(void(None))),
            Some(fault) => return Err(fault.clone()),
            None if misses(Owner::Range) => (None, None),
            None if misses(Owner::Law) => (
                failed(&|owner| owner == Owner::Law).map(|one| void(Some(one))),
                None,
            ),
            None => (None, failed(&is_fatal).map(|one| void(Some(one)))),
        };
        let (census, is_void) = (&mut self.census, invalid.is_some() || undefined.is_some());
        census.is_ordered |= !misses(Owner::Range);
        census.has_point |= missing.is_empty() && !is_void;
        census.invalid = census.invalid.take().or(invalid);
        census.undefined = census.undefined.take().or(undefined);
        // A second stretch without a valid law would tell nothing new.
        let is_minor = |one: &Missing| match one.owner {
            Owner::Law if census.invalid.is_some() => true,
            _ => one.state == State::Nearly && cell.depth >= NEAR_DEPTH,
        };
        let is_settled = is_void || (census.has_point && missing.iter().all(is_minor));
        for one in missing.iter().filter(|one| one.owner != Owner::Range) {
            self.is_unproved[one.index] |= is_settled;
        }
        Ok(is_settled)
    }

    /// Gives up on a box. Algebra may still show that a requirement fails on a face of it by some
    /// margin, and so on a stretch that is too narrow to find (Lemma 16).
    fn leave(&mut self, cell: &Cell, states: &[State]) {
        self.census.left.push(cell.clone());
        let missing = self.missing(states);
        let is_ordered = missing.iter().all(|one| one.owner != Owner::Range);
        for Missing { index, owner, .. } in missing {
            self.is_unproved[index] = true;
            let (Requirement { test, .. }, Some(atom)) = &self.requirements[index] else {
                continue;
            };
            let slot = match owner {
                _ if !is_ordered => continue,
                _ if matches!(
                    test,
                    Test::Sign(_, Signs::NONZERO) | Test::Base(..) | Test::Exponent(..)
                ) =>
                {
                    continue;
                }
                Owner::Comparison(_) if self.statement.comparisons > 1 => continue,
                Owner::Law => &mut self.census.invalid,
                _ => &mut self.census.undefined,
            };
            let mut faces = self.statement.on_faces(atom);
            let beyond = faces.find(|(axis, end, form)| {
                cell.sides[*axis][*end] == *end && form.constant().is_some_and(|q| q < 0)
            });
            if let (None, Some((axis, end, _))) = (&slot, beyond) {
                let (mut cell, test) = (cell.clone(), Some(test.clone()));
                cell.sides[axis] = [end.into(), end.into()];
                *slot = Some(Void { cell, test });
            }
        }
    }
}
