//! Branch and bound for a global maximum.
//!
//! It grows a tree for each piece. Every point at which the supremum is attained, or approached, stays
//! in one of the candidates, which are the leaves that no rule has dropped.

use std::rc::Rc;

use super::propose::high_point;
use super::terrain::{Flow, Stop, Terrain};
use crate::kernel::arith::{Big, Signed};
use crate::kernel::proof::format::Branch;
use crate::kernel::proof::function::{Patch, Survey};
use crate::kernel::{Budget, Error, ErrorKind, Part, Precision, Step, branch};

/// With more candidates than this, they are not tested for being one place.
pub const FEW: usize = 256;

/// A box of a piece, and what is known of it.
#[derive(Clone)]
pub struct Candidate {
    pub piece: usize,
    pub patch: Patch,
    pub survey: Rc<Survey>,
    /// Whether it has its digits, and so waits while others may yet be dropped.
    waits: bool,
}

pub enum Node {
    /// In the tree of this piece.
    Rule(usize, Branch),
    /// No more can be learnt of it.
    Stuck(Candidate),
}

/// The trees of all pieces, in preorder.
pub type Forest = Vec<Part<Candidate, Node>>;

/// Where the supremum may be.
pub struct Contest<'a> {
    pub forest: &'a Forest,
    /// The highest point so far that counts.
    pub witness: Option<&'a Candidate>,
}

pub struct PeakSearch<'a> {
    pub terrain: &'a Terrain<'a>,
    is_settled: &'a dyn Fn(&Contest) -> Flow<bool>,
    witness: Option<Candidate>,
    /// Why the law is not valid somewhere.
    invalid: Option<Error>,
}

impl Part<Candidate, Node> {
    pub fn candidate(&self) -> Option<&Candidate> {
        match self {
            Self::Open(candidate) | Self::Done(Node::Stuck(candidate)) => Some(candidate),
            Self::Done(Node::Rule(..)) => None,
        }
    }
}

impl<'a> Contest<'a> {
    pub fn candidates(&self) -> Vec<&'a Candidate> {
        self.forest.iter().filter_map(Part::candidate).collect()
    }
}

/// Refines the candidates until `is_settled`, or until nothing more can be done, and then hands them
/// to `conclude`.
pub fn highest<U>(
    terrain: &Terrain,
    is_settled: &dyn Fn(&Contest) -> Flow<bool>,
    conclude: impl FnOnce(&Contest) -> Flow<U>,
) -> Flow<U> {
    let (mut search, mut forest) = (
        PeakSearch {
            terrain,
            is_settled,
            witness: None,
            invalid: None,
        },
        Vec::new(),
    );
    for (index, piece) in terrain.division.pieces().iter().enumerate() {
        let whole = search.leaf(index, piece.domain())?;
        if let Some(limit) = whole
            .candidate()
            .and_then(|whole| whole.survey.limit.clone())
        {
            return Err(limit.into());
        }
        search.sample(index, high_point(piece), &[])?;
        forest.push(whole);
    }
    let forest = &branch(&mut search, forest)?;
    let contest = Contest {
        forest,
        witness: search.witness.as_ref(),
    };
    match search.invalid.clone() {
        Some(error) if contest.candidates().is_empty() => Err(error.into()),
        _ => conclude(&contest),
    }
}

impl Step for PeakSearch<'_> {
    type Open = Candidate;
    type Done = Node;
    type Stop = Stop;

    fn budget(&self) -> &Budget {
        self.terrain.budget()
    }

    fn review(&mut self, forest: &mut Forest) -> Flow<bool> {
        let floor = self.floor();
        for part in forest.iter_mut() {
            if let Some(low) = part
                .candidate()
                .filter(|one| one.survey.bounds.is_below(&floor))
            {
                *part = Part::Done(Node::Rule(low.piece, Branch::Below {}));
            }
        }
        let contest = Contest {
            forest,
            witness: self.witness.as_ref(),
        };
        if self.is_over() || contest.candidates().len() <= FEW && (self.is_settled)(&contest)? {
            return Ok(false);
        }
        let mut open = Vec::from_iter(forest.iter_mut().filter_map(|part| match part {
            Part::Open(candidate) => Some(candidate),
            Part::Done(_) => None,
        }));
        let sharp: Vec<bool> = open
            .iter()
            .map(|one| self.is_sharp(one))
            .collect::<Flow<_>>()?;
        let are_all_sharp = !sharp.contains(&false);
        (open.iter_mut().zip(sharp))
            .for_each(|(one, is_sharp)| one.waits = is_sharp && !are_all_sharp);
        Ok(true)
    }

    fn examine(&mut self, candidate: Candidate, _: &[Part<Candidate, Node>]) -> Flow<Forest> {
        if candidate.waits {
            return Ok(vec![Part::Open(candidate)]);
        }
        let Candidate {
            piece,
            patch,
            survey,
            ..
        } = &candidate;
        let is_above_all = survey.bounds.is_positive() && !survey.bounds.upper().is_known();
        if let Some(limit) = survey
            .limit
            .clone()
            .filter(|_| is_above_all || self.witness.is_none())
        {
            return Err(limit.into());
        }
        // The hardware tier runs out of exponents sooner.
        let is_lost =
            self.witness.is_none() && self.precision().is_hardware(patch.bits(self.precision()));
        let forest = match patch.is_point() || survey.is_flat() || is_lost {
            true => self.sharper(&candidate)?,
            false => self.subtree(*piece, patch, survey)?,
        };
        Ok(forest.unwrap_or_else(|| vec![Part::Done(Node::Stuck(candidate))]))
    }
}

impl PeakSearch<'_> {
    pub fn precision(&self) -> Precision {
        self.terrain.piece(0).precision()
    }

    /// At or below the value at the witness, or unknown.
    fn floor(&self) -> Big {
        self.terrain.floor(self.witness.as_ref())
    }

    /// Whether it gives the digits of both its value and its place.
    fn is_sharp(
        &self,
        Candidate {
            piece,
            patch,
            survey,
            ..
        }: &Candidate,
    ) -> Flow<bool> {
        let is_sharp = |x: &Big| self.terrain.question.is_sharp(x);
        Ok(
            (survey.constant.is_some() || is_sharp(&survey.bounds.enclosure()))
                && (survey.is_flat() || self.terrain.place(*piece, patch)?.iter().all(is_sharp)),
        )
    }

    /// Looks at a box. If it is a point that counts, it may be the next witness.
    pub fn look(
        &mut self,
        piece: usize,
        patch: Patch,
        axes: &[usize],
        order: usize,
    ) -> Flow<Candidate> {
        let survey = self.terrain.survey(piece, &patch, axes, order)?;
        let seen = Candidate {
            piece,
            patch,
            survey,
            waits: false,
        };
        if seen.patch.is_point() && seen.survey.counts {
            let (old, new) = (self.floor(), self.terrain.floor(Some(&seen)));
            let is_sharper = seen.survey.constant.is_some() && !new.is_below(&old);
            if !old.is_known() || old.is_below(&new) || is_sharper {
                self.witness = Some(seen.clone());
            }
        }
        Ok(seen)
    }

    /// Looks at a point, which need not have a value.
    pub fn sample(
        &mut self,
        piece: usize,
        point: Patch,
        axes: &[usize],
    ) -> Flow<Option<Rc<Survey>>> {
        match self.look(piece, point, axes, 1) {
            Err(Stop::Error(_)) => Ok(None),
            seen => seen.map(|seen| Some(seen.survey)),
        }
    }

    /// Where the law is not valid there is nothing to find. A part without values is an error.
    pub fn leaf(&mut self, piece: usize, patch: Patch) -> Flow<Part<Candidate, Node>> {
        let free = patch.free();
        let order = if free.len() == 1 && patch.cell.resolution() < 64 {
            3
        } else {
            2
        };
        let seen = self.look(piece, self.terrain.resolved(piece, patch), &free, order)?;
        if seen.survey.is_flat() && !free.is_empty() {
            self.sample(
                piece,
                seen.patch
                    .at_least(seen.patch.bits(self.precision()))
                    .inner(),
                &[],
            )?;
        }
        match seen.survey.void.clone() {
            None => Ok(Part::Open(seen)),
            Some(error) if error.kind() == ErrorKind::InvalidLaw => {
                self.invalid.get_or_insert(error);
                Ok(Part::Done(Node::Rule(piece, Branch::Below {})))
            }
            Some(error) => Err(error.into()),
        }
    }
}

impl Terrain<'_> {
    /// At or below the value at a point that counts, or unknown.
    pub fn floor(&self, point: Option<&Candidate>) -> Big {
        point.map_or(Big::unknown_at(64), |point| {
            point.survey.floor(self.division.bits() + 64)
        })
    }
}
