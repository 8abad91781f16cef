//! Which points of a statement's ranges count: it halves the boxes on which that is in doubt.

use std::collections::VecDeque;

use super::requirement::{Owner, Requirement, Test};
use super::standing::{Inspection, Standing, State};
use super::statement::Atom;
use super::{Cell, Checker, Signs, Statement, Trial};
use crate::solve::Budget;
use crate::{ErrorKind, Options, Result};

/// A requirement that is nearly met is given this many halvings to be met in full.
const NEAR_DEPTH: usize = 8;
/// The work for each box, on average, in boxes of the hardware tier.
const WEIGHT: u64 = 40;

#[derive(Debug, Default)]
pub struct Census {
    /// Whether some point is proved to count.
    pub has_point: bool,
    /// Whether the ranges are proved to have a point at all.
    pub is_ordered: bool,
    /// Whether some box was left without a verdict.
    pub has_doubt: bool,
    /// A box on which the text has no value, and one on which the law is not valid.
    pub undefined: Option<Void>,
    pub invalid: Option<Void>,
    /// The requirements that are not proved for every point, unless a guard makes them needless.
    pub unproved: Vec<Requirement>,
}

/// A box in which no point counts.
#[derive(Debug)]
pub struct Void {
    pub cell: Cell,
    /// What fails there, if that is known.
    pub test: Option<Test>,
}

struct Count<'a> {
    statement: &'a Statement,
    requirements: Vec<(Requirement, Option<Atom>)>,
    /// For each requirement, whether it is missing on some box.
    is_unproved: Vec<bool>,
    census: Census,
}

impl Statement {
    /// Looks at up to `boxes` boxes, from the widest down. The ranges must be bounded.
    pub fn census(&self, checker: Checker, boxes: u64) -> Result<Census> {
        let with_atom = |requirement: Requirement| {
            let difference = requirement.test.difference();
            let atom = difference.map(|(left, right, _)| self.atom(left, right));
            (requirement, atom)
        };
        let requirements: Vec<_> = self.requirements().into_iter().map(with_atom).collect();
        let start = vec![State::Open; requirements.len()];
        let mut count = Count {
            statement: self,
            is_unproved: vec![false; requirements.len()],
            census: Census::default(),
            requirements,
        };
        let mut all = count.requirements.iter();
        count.census.is_ordered = all.all(|(r, _)| r.owner != Owner::Range);
        count.census.has_point = start.is_empty();
        let mut queue = VecDeque::new();
        queue.extend((!start.is_empty()).then(|| (Cell::unit(self.ranges().count()), start)));
        let budget = Budget::from_options(&Options::default(), boxes * WEIGHT);
        for _ in 0..boxes {
            let is_over = count.census.has_point && count.census.undefined.is_some();
            if is_over || budget.exhausted().is_some() {
                break;
            }
            let Some((cell, inherited)) = queue.pop_front() else {
                break;
            };
            let inspection = Inspection {
                statement: self,
                requirements: &count.requirements,
                inherited: &inherited,
                highest_bits: checker.highest_bits,
            };
            let Trial::Holds(standing) = checker.trial(&inspection, &cell, &budget) else {
                queue.push_back((cell, inherited));
                break;
            };
            if count.settles(&cell, &standing)? {
                continue;
            }
            let halves = cell.halves(standing.axis);
            match halves.filter(|_| cell.resolution() + 8 < checker.highest_bits) {
                Some(halves) => queue.extend(halves.map(|half| (half, standing.states.clone()))),
                None => count.leave(&cell, &standing.states),
            }
        }
        for (cell, states) in &queue {
            count.leave(cell, states);
        }
        let all = count.requirements.into_iter().zip(count.is_unproved);
        let unproved = all.filter(|((r, _), is_unproved)| *is_unproved && r.owner != Owner::Range);
        Ok(Census {
            unproved: unproved.map(|((requirement, _), _)| requirement).collect(),
            ..count.census
        })
    }
}

impl Count<'_> {
    /// The requirements that are not met, with their places.
    fn missing<'a>(
        &'a self,
        states: &'a [State],
    ) -> impl Iterator<Item = (usize, &'a Requirement, State)> + Clone {
        let all = self.requirements.iter().zip(states).enumerate();
        let all = all.map(|(i, ((requirement, _), &state))| (i, requirement, state));
        all.filter(|(.., state)| *state != State::Met)
    }

    /// Records what a box shows, and tells whether it needs no closer look.
    fn settles(&mut self, cell: &Cell, standing: &Standing) -> Result<bool> {
        let is_guarded = |owner| standing.is_decided && matches!(owner, Owner::Comparison(_));
        let missing = self.missing(&standing.states);
        let missing = missing.filter(|(_, requirement, _)| !is_guarded(requirement.owner));
        let (ranges, needs): (Vec<_>, Vec<_>) = missing.partition(|m| m.1.owner == Owner::Range);
        if ranges.iter().any(|(.., state)| *state == State::Failed) {
            return Ok(true);
        }
        let failed = |is_owner: &dyn Fn(Owner) -> bool| {
            let mut all = needs.iter();
            let found = all.find(|(_, r, state)| *state == State::Failed && is_owner(r.owner));
            found.map(|(_, requirement, _)| Some(requirement.test.clone()))
        };
        let is_fatal = |owner| owner == Owner::Variable || standing.is_undecidable;
        let has_law = needs.iter().all(|(_, r, _)| r.owner != Owner::Law);
        let (invalid, undefined) = match &standing.fault {
            Some(fault) if fault.kind() == ErrorKind::InvalidLaw => (Some(None), None),
            Some(fault) if fault.kind() == ErrorKind::Domain => (None, Some(None)),
            Some(fault) => return Err(fault.clone()),
            None if !ranges.is_empty() => (None, None),
            None => (
                failed(&|owner| owner == Owner::Law),
                failed(&is_fatal).filter(|_| has_law),
            ),
        };
        let is_void = invalid.is_some() || undefined.is_some();
        let is_near = needs.iter().all(|(.., state)| *state == State::Nearly);
        let counts = !is_void && needs.is_empty() && ranges.is_empty();
        // A second stretch without a valid law would tell nothing new.
        let is_old = self.census.invalid.is_some() && needs.iter().all(|m| m.1.owner == Owner::Law);
        let is_enough = needs.is_empty() || is_old || (is_near && cell.depth >= NEAR_DEPTH);
        let is_ordered = ranges.is_empty();
        let is_settled = is_void || counts || (is_enough && self.census.has_point);
        if is_settled {
            let places: Vec<usize> = needs.iter().map(|(i, ..)| *i).collect();
            places.into_iter().for_each(|i| self.is_unproved[i] = true);
        }
        let (census, cell) = (&mut self.census, || cell.clone());
        census.has_point |= counts;
        census.is_ordered |= is_ordered;
        for (slot, test) in [
            (&mut census.invalid, invalid),
            (&mut census.undefined, undefined),
        ] {
            *slot = slot.take().or(test.map(|test| Void { cell: cell(), test }));
        }
        Ok(is_settled)
    }

    /// Gives up on a box. Algebra may still show that a requirement fails on a face of it by some
    /// margin, and so on a stretch that is too narrow to find.
    fn leave(&mut self, cell: &Cell, states: &[State]) {
        self.census.has_doubt = true;
        let missing: Vec<_> = self.missing(states).map(|(i, r, _)| (i, r.owner)).collect();
        let is_ordered = missing.iter().all(|(_, owner)| *owner != Owner::Range);
        for (i, owner) in missing {
            self.is_unproved[i] = true;
            let (Requirement { test, .. }, Some(atom)) = &self.requirements[i] else {
                continue;
            };
            let slot = match owner {
                _ if !is_ordered || matches!(test, Test::Sign(_, Signs::NONZERO)) => continue,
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
