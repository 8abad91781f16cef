//! Examines the ranges of a question before any search, and words what is wrong with them.

use rug::Rational;

use super::counterexample::Prober;
use super::search::Search;
use super::thresholds::Resolver;
use crate::expr::{Claim, Declaration, brief};
use crate::game::HORIZON;
use crate::law::Law;
use crate::verify::{Owner, Statement, Test};
use crate::{Error, ErrorKind, Options, Result};

/// Enough to follow a few edges of domains down to a width of 1e-100.
const BOXES: u64 = 3000;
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
    /// Whether every range is proved to have a point, whatever the variables before it are.
    pub is_full: bool,
    /// Why a stretch has no value, and why the law is not valid on one.
    pub undefined: Option<Error>,
    pub invalid: Option<Error>,
}

impl Ranges {
    /// `is_cut` tells that a range of `bounded` is the start of an unbounded one. It is an error if
    /// no point counts.
    pub(super) fn of(bounded: &Statement, is_cut: bool, search: &Search) -> Result<Self> {
        let census = bounded.census(search.checker, BOXES)?;
        let prober = Prober::new(bounded, search);
        let undefined = (census.undefined).map(|void| prober.fault(&void, ErrorKind::Domain));
        let invalid = (census.invalid).map(|void| prober.fault(&void, ErrorKind::InvalidLaw));
        let is_full = census.unproved.iter().all(|r| r.owner != Owner::Range);
        let probe = |kind| {
            // A box that may lie in an empty range has no points to look at.
            let mut cells = census.left.iter().take(PROBES).filter(|_| is_full);
            cells.find_map(|cell| prober.fault_inside(cell, kind))
        };
        let undefined = undefined.or_else(|| probe(ErrorKind::Domain));
        let invalid = invalid.or_else(|| probe(ErrorKind::InvalidLaw));
        if !census.has_point && census.left.is_empty() {
            // A range that moves may have its points beyond the cut.
            let moves = |test: &Test| {
                test.difference()
                    .is_some_and(|(x, ..)| bounded.scene.exact(&x).is_none())
            };
            match undefined.as_ref().or(invalid.as_ref()) {
                Some(fault) => return Err(fault.clone()),
                None if is_cut && census.gap.as_ref().is_some_and(moves) => {}
                None => return Err(prober.empty()),
            }
        }
        Ok(Self {
            gap: census.gap.map(|test| brief(&test.to_string())),
            is_full,
            has_point: census.has_point,
            is_ordered: census.is_ordered,
            invalid: invalid.map(|error| error.partial_if(census.has_point)),
            undefined,
        })
    }

    /// For the ranges of `claim`. An unbounded one is examined up to a horizon past `start`. `None`
    /// if a threshold in the text has no proof, which leaves the question undecided anyway.
    pub fn examine(
        law: &Law,
        (claim, variables): (&Claim, &[Declaration]),
        start: Option<&Rational>,
        options: &Options,
    ) -> Result<Option<Self>> {
        let resolver = Resolver::for_variables(law, variables, options);
        let Ok(proved) = resolver.resolve_all(&Statement::terms(claim, variables))? else {
            return Ok(None);
        };
        let thresholds = Vec::from_iter(proved.iter().map(|one| one.threshold.clone()));
        let horizon = start.map(|start| start.clone().max(0.into()) + HORIZON);
        let statement = Statement::new(law, claim, variables, &thresholds)?;
        statement.scene.objection.clone().map_or(Ok(()), Err)?;
        let bounded = statement.up_to(horizon.as_ref())?;
        Self::of(&bounded, horizon.is_some(), &Search::new(options, 0)).map(Some)
    }

    /// An error if the text has no value on a stretch, or the law is not valid on one.
    pub fn require_whole(&self) -> Result<()> {
        let fault = self.undefined.as_ref().or(self.invalid.as_ref());
        fault.cloned().map_or(Ok(()), Err)
    }
}
