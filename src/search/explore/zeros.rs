//! Sorts a range into points and stretches: those without zeros, zeros, and what stays open.
//!
//! It is cut only at points that are decided, so a zero on a cut is an exact one, and is found once.

use std::rc::Rc;

use rug::Rational;

use super::terrain::{Flow, Stop, Terrain};
use crate::kernel::arith::{Real, Signed};
use crate::kernel::proof::claim::Signs;
use crate::kernel::proof::function::{Patch, Survey};
use crate::kernel::{Budget, Error, Part, Precision, Reason, Step, branch};
use crate::search::Obstacle;

/// From this depth on, Newton's method looks for the turning point of a convex stretch.
const TURN_DEPTH: u32 = 8;

/// A point or a stretch of a piece. Each starts where the one before it ends.
pub struct Item {
    pub piece: usize,
    pub patch: Patch,
    /// At its two ends: one sign, or any.
    pub signs: [Signs; 2],
    pub outcome: Outcome,
}

pub enum Outcome {
    /// No point counts.
    Void,
    Apart,
    Steady,
    /// With its bracket.
    Root([Rational; 2]),
    Zero,
    /// Any number of zeros.
    Open {
        is_continuous: bool,
        obstacle: Obstacle,
    },
}

/// A stretch that is still to be looked at.
#[derive(Clone)]
pub struct Stretch {
    pub piece: usize,
    pub patch: Patch,
    pub signs: [Signs; 2],
    /// The survey of a box that holds it, or of itself.
    pub survey: Option<Rc<Survey>>,
}

pub type Parts = Vec<Part<Stretch, Item>>;

pub struct ZeroSearch<'a> {
    pub terrain: &'a Terrain<'a>,
    pub precision: Precision,
    /// Why some point has no value.
    undefined: Option<Error>,
}

/// The items of all pieces from left to right, and why some point has no value.
pub fn sort(terrain: &Terrain) -> Flow<(Vec<Item>, Option<Error>)> {
    let precision = terrain.piece(0).precision();
    let (mut search, mut parts) = (
        ZeroSearch {
            terrain,
            precision,
            undefined: None,
        },
        Vec::new(),
    );
    for piece in 0..terrain.division.pieces().len() {
        let patch = terrain.piece(piece).domain();
        let first = search.mark(piece, patch.face(0, 0), precision.highest())?;
        let last =
            (!patch.is_point()).then(|| search.mark(piece, patch.face(0, 1), precision.highest()));
        let sign = first.signs[0];
        parts.push(Part::Done(first));
        if let Some(last) = last.transpose()? {
            let (signs, survey) = ([sign, last.signs[0]], None);
            parts.extend([
                Part::Open(Stretch {
                    piece,
                    patch,
                    signs,
                    survey,
                }),
                Part::Done(last),
            ]);
        }
    }
    let item = |part| match part {
        Part::Done(item) => item,
        Part::Open(stretch) => given_up(terrain, &stretch),
    };
    Ok((
        branch(&mut search, parts)?.into_iter().map(item).collect(),
        search.undefined,
    ))
}

/// A stretch that the search gives up.
fn given_up(terrain: &Terrain, stretch: &Stretch) -> Item {
    let (stop, survey) = (terrain.stop(), stretch.survey.as_deref());
    let obstacle = survey.map(|survey| {
        let smooth = Obstacle::of_smooth(terrain.piece(stretch.piece), &stretch.patch, survey);
        terrain.obstacle(stretch.piece, &stretch.patch, survey, smooth)
    });
    stretch.with(Outcome::Open {
        is_continuous: stop != Some(Reason::Interrupted)
            && survey.is_some_and(|survey| survey.counts && survey.is_continuous),
        obstacle: obstacle.unwrap_or(Obstacle::Stopped(stop.unwrap_or(Reason::Boxes))),
    })
}

impl Stretch {
    pub fn with(&self, outcome: Outcome) -> Item {
        let (piece, patch, signs) = (self.piece, self.patch.clone(), self.signs);
        Item {
            piece,
            patch,
            signs,
            outcome,
        }
    }

    pub fn done(&self, outcome: Outcome) -> Parts {
        vec![Part::Done(self.with(outcome))]
    }
}

impl Step for ZeroSearch<'_> {
    type Open = Stretch;
    type Done = Item;
    type Stop = Stop;

    fn budget(&self) -> &Budget {
        self.terrain.budget()
    }

    fn examine(&mut self, mut stretch: Stretch, _: &[Part<Stretch, Item>]) -> Flow<Parts> {
        let mut survey = self.survey(stretch.piece, &stretch.patch, 3)?;
        if let Some(outcome) = Outcome::evident(&survey) {
            return Ok(stretch.done(outcome));
        }
        let depth = stretch.patch.depth();
        let is_convex =
            depth >= TURN_DEPTH && survey.is_smooth && survey.hessian[0][0].is_nonzero();
        let has_contact =
            survey.is_smooth && stretch.signs.contains(&Signs::ZERO) && depth % 4 == 3;
        if survey.trends[0].is_none() && (is_convex || has_contact) {
            survey = self
                .terrain
                .piece(stretch.piece)
                .contact(&stretch.patch)
                .unwrap_or(survey);
        }
        stretch.survey = Some(survey.clone());
        let parts = match survey.trends[0] {
            Some(rises) => self.monotone(&stretch, &survey, rises)?,
            None if is_convex => self.around_turn(&stretch, &survey)?,
            None => None,
        };
        parts.map_or_else(|| self.split(stretch, &survey), Ok)
    }
}

impl Outcome {
    /// What a survey shows by itself.
    pub fn evident(survey: &Survey) -> Option<Self> {
        match survey.signs() {
            _ if survey.void.is_some() => Some(Self::Void),
            Signs::ZERO => survey.level().map(|_| Self::Zero),
            signs => signs.is_within(Signs::NONZERO).then_some(Self::Apart),
        }
    }
}

impl ZeroSearch<'_> {
    pub fn survey(&mut self, piece: usize, patch: &Patch, order: usize) -> Flow<Rc<Survey>> {
        let survey = self.terrain.survey(piece, patch, &patch.free(), order)?;
        self.undefined = self.undefined.take().or_else(|| survey.void.clone());
        Ok(survey)
    }

    /// Cuts on both sides of where the slope of a convex stretch may be 0. That closes in on a pair of
    /// roots, or on a touch, far faster than halving.
    fn around_turn(&mut self, stretch: &Stretch, survey: &Survey) -> Flow<Option<Parts>> {
        let (patch, centre) = (&stretch.patch, stretch.patch.centre(self.precision));
        let at = self.terrain.survey(stretch.piece, &centre, &[0], 1)?;
        let near = patch.stepped(
            0,
            &centre.side(0)[0],
            &at.slopes[0].div(&survey.hessian[0][0]),
        );
        match near.filter(|near| patch.is_halved_by(near, 0) && !patch.is_speck(self.precision)) {
            Some(near) => self.around(stretch, &near.widened(patch)),
            None => Ok(None),
        }
    }

    /// Looks closer: at a higher precision, or at two parts.
    fn split(&mut self, stretch: Stretch, survey: &Survey) -> Flow<Parts> {
        // An exact 0 is cut only to find where it is defined, and more bits would not show that.
        let is_noise = survey.is_smooth && survey.is_noise() && survey.constant.is_none();
        if !self.is_deep(&stretch, survey)? {
            if let Some(patch) = stretch.patch.finer(self.precision).filter(|_| is_noise) {
                return Ok(vec![Part::Open(Stretch { patch, ..stretch })]);
            }
            if let Some(mark) = self.cut(stretch.piece, &stretch.patch)? {
                return Ok(self.cut_at(&stretch, vec![mark]));
            }
        }
        Ok(vec![Part::Done(given_up(self.terrain, &stretch))])
    }

    /// Whether cutting is of no more use. Roots may be as close to each other, or to a pole, as the
    /// precision can tell. Next to a jump of ℓ, or to laws that are not valid, each bit is dear.
    fn is_deep(
        &self,
        Stretch {
            piece,
            patch,
            signs,
            ..
        }: &Stretch,
        survey: &Survey,
    ) -> Flow<bool> {
        let question = self.terrain.question;
        // The end of an interval of zeros needs only its digits.
        let is_plateau = !survey.is_smooth && signs.contains(&Signs::ZERO) && survey.counts;
        Ok(match () {
            _ if patch.is_speck(self.precision) => true,
            _ if survey.rough.is_empty() && survey.constant.is_none() && !is_plateau => {
                !survey.is_valid && patch.depth() > 2 * question.sharp_bits() + 256
            }
            _ => {
                patch.depth() > question.sharp_bits() + 128
                    || question.is_sharp(&self.terrain.place(*piece, patch)?[0])
            }
        })
    }
}
