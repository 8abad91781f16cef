//! Examines the ranges of a question before any search, and words what is wrong with them.

use rug::Rational;

use super::probe::Probe;
use crate::kernel::expr::{Claim, brief};
use crate::kernel::proof::claim::{CENSUS_BOXES, Census, Owner, Test, Void};
use crate::kernel::{Error, ErrorKind, Result};
use crate::search::draws::HORIZON;
use crate::search::{Answer, Question};

/// So many of the boxes that are left get a look at single points.
const PROBES: usize = 4;

pub const NO_POINT: &str = "no point is proved to count: a range may be empty, an argument may \
                            lie outside its domain, or the law may not be valid";

/// What is proved about the points that count.
pub struct Ranges {
    /// Whether there is a point that counts, and whether there is a point at all.
    pub has_point: bool,
    pub is_ordered: bool,
    /// A condition for a range to have a point that fails on a stretch.
    pub gap: Option<String>,
    /// Why a stretch has no value, and why the law is not valid on one.
    pub undefined: Option<Error>,
    pub invalid: Option<Error>,
}

impl Ranges {
    /// `is_cut` tells that a range is the start of an unbounded one. It is an error if no point counts.
    pub fn of(probe: Probe, census: &Census, is_cut: bool) -> Result<Self> {
        let fault = |void: &Option<Void>, kind| Some(probe.fault(void.as_ref()?, kind));
        let undefined = fault(&census.undefined, ErrorKind::Domain);
        let invalid = fault(&census.invalid, ErrorKind::InvalidLaw);
        let is_full = census.unproved.iter().all(|r| r.owner != Owner::Range);
        let inside = |kind| {
            // A box that may lie in an empty range has no points to look at.
            let mut cells = census.left.iter().take(PROBES).filter(|_| is_full);
            cells.find_map(|cell| probe.fault_inside(cell, kind))
        };
        let undefined = undefined.or_else(|| inside(ErrorKind::Domain));
        let invalid = invalid.or_else(|| inside(ErrorKind::InvalidLaw));
        if census.is_empty() {
            // A range that moves may have its points beyond the cut.
            let moves = |test: &Test| {
                test.difference()
                    .is_some_and(|(x, ..)| probe.statement.scene.exact(&x).is_none())
            };
            match undefined.as_ref().or(invalid.as_ref()) {
                Some(fault) => return Err(fault.clone()),
                None if is_cut && census.gap.as_ref().is_some_and(moves) => {}
                None => return Err(probe.empty()),
            }
        }
        Ok(Self {
            gap: census.gap.as_ref().map(|test| brief(&test.to_string())),
            has_point: census.has_point,
            is_ordered: census.is_ordered,
            invalid: invalid.map(|error| error.partial_if(census.has_point)),
            undefined,
        })
    }

    /// An error if the text has no value on a stretch, or the law is not valid on one.
    pub fn require_whole(&self) -> Result<()> {
        let fault = self.undefined.as_ref().or(self.invalid.as_ref());
        fault.cloned().map_or(Ok(()), Err)
    }
}

impl Question<'_> {
    /// For the ranges of `claim`. An unbounded one is examined up to a horizon past `start`. There
    /// is no value if a threshold in the text has no proof.
    pub fn examine_ranges(
        &self,
        claim: &Claim,
        start: Option<&Rational>,
    ) -> Result<Answer<Option<Ranges>>> {
        let statement = self.statement(claim)?;
        if !statement.is_complete() {
            return Ok(statement.map(|_| None));
        }
        statement.value.scene.derivatives.clone()?;
        let horizon = start.map(|start| start.clone().max(0.into()) + HORIZON);
        let bounded = &statement.value.up_to(horizon.as_ref())?;
        let census = bounded.census(self.options.precision(), CENSUS_BOXES)?;
        let probe = Probe {
            question: self,
            statement: bounded,
        };
        let ranges = Ranges::of(probe, &census, horizon.is_some())?;
        Ok(statement.map(|_| Some(ranges)))
    }
}
