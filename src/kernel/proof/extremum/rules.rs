//! The trees of a proof of a maximum, which leave only the `place` leaves.

use super::peak::is_peak;
use crate::kernel::arith::{Big, Signed};
use crate::kernel::proof::format::{Branch, Exact, Witness};
use crate::kernel::proof::function::{Division, Patch, Piece, Survey};
use crate::kernel::proof::refusal::Refusal;
use crate::kernel::{Cell, Result, work};

/// The supremum is that over some leaves, and no other point attains it.
pub struct Summit<'a> {
    pub(super) division: &'a Division<'a>,
    pub(super) covers: &'a [Vec<Branch>],
    pub(super) witness: Option<(&'a Witness, &'a Piece<'a>, Patch)>,
    /// At or below the function's value at the witness.
    pub(super) floor: Big,
    /// Each with the index of its place.
    pub(super) leaves: Vec<(usize, Leaf)>,
}

/// A box, and the number of its piece.
pub type Leaf = (usize, Patch);

impl<'a> Division<'a> {
    pub fn summit(
        &'a self,
        witness: Option<&'a Witness>,
        covers: &'a [Vec<Branch>],
    ) -> Result<Summit<'a>, Refusal> {
        Refusal::unless(
            covers.len() == self.pieces().len(),
            "it needs one cover for each piece",
        )?;
        let mut summit = Summit {
            division: self,
            covers,
            witness: None,
            floor: Big::unknown_at(64),
            leaves: Vec::new(),
        };
        witness.map_or(Ok(()), |witness| summit.stand_on(witness))?;
        for (number, cover) in covers.iter().enumerate() {
            summit
                .climb(number, cover)
                .map_err(|refusal| refusal.within(format!("piece {}", number + 1)))?;
        }
        Ok(summit)
    }
}

impl<'a> Summit<'a> {
    fn stand_on(&mut self, witness: &'a Witness) -> Result<(), Refusal> {
        let sides = witness
            .at
            .iter()
            .map(|at| at.value().map(|at| [at.clone(), at]));
        let point = Patch::new(Cell::new(sides.collect::<Result<Vec<_>>>()?));
        let holds_point = |piece: &&Piece| {
            piece.ends().len() == witness.at.len() && piece.domain().contains(&point)
        };
        let piece = self
            .division
            .pieces()
            .get(witness.piece)
            .filter(holds_point);
        let piece =
            piece.ok_or_else(|| Refusal::Invalid("the witness is not in the ranges".into()))?;
        let bits = self.division.bits() + 64;
        piece.step(&point, "a value at the witness", || {
            let counts = piece.find(&point.at_least(bits), (&[], 0), |survey| {
                survey.counts.then_some(())
            });
            let floors = piece
                .remembered(&point)
                .into_iter()
                .map(|survey| survey.floor(bits));
            self.floor = floors
                .filter(Big::is_known)
                .reduce(|a, b| a.max(&b))
                .unwrap_or_else(|| self.floor.unknown());
            counts.is_some()
        })?;
        self.witness = Some((witness, piece, point));
        Ok(())
    }

    fn climb(&mut self, number: usize, cover: &[Branch]) -> Result<(), Refusal> {
        let piece = &self.division.pieces()[number];
        let mut open = vec![piece.domain()];
        for node in cover {
            let patch = open.pop().ok_or_else(|| {
                Refusal::Invalid("the cover goes on after its tree is complete".into())
            })?;
            work::keep(2 * patch.cell.bytes());
            open.extend(self.holds(piece, &patch, node)?.into_iter().rev());
            if let Branch::Place { index } = node {
                self.leaves.push((*index, (number, patch)));
            }
        }
        match open.last() {
            Some(patch) => Err(Refusal::Invalid(format!(
                "the cover leaves out the box {}",
                patch.cell
            ))),
            None => Ok(()),
        }
    }

    /// The boxes that follow a node, if its condition holds on `patch` (Lemma 22).
    fn holds(&self, piece: &Piece, patch: &Patch, node: &Branch) -> Result<Vec<Patch>, Refusal> {
        let side = |axis: usize| patch.cell.sides.get(axis);
        Ok(match *node {
            Branch::Cut { axis, ref at } => {
                let at = at.value()?;
                Refusal::unless(
                    side(axis).is_some_and(|[lo, hi]| *lo < at && at < *hi),
                    "a cut is not inside its box",
                )?;
                patch.cut(axis, &at).into()
            }
            Branch::Face { axis, end } => {
                Refusal::unless(side(axis).is_some() && end < 2, "there is no such face")?;
                let face = patch.face(axis, end);
                piece.step(patch, "the rule `face`", || {
                    piece.trend(patch, axis, |_| true) == Some(end == 1)
                        && piece.shows(&face, |survey| survey.counts)
                })?;
                vec![face]
            }
            Branch::Peak { ref r#box } => {
                let sides: Result<Vec<_>> = r#box.iter().map(Exact::pair).collect();
                let top = Patch::new(Cell::new(sides?));
                piece.step(patch, "the rule `peak`", || is_peak(piece, patch, &top))?;
                vec![top]
            }
            Branch::Below {} => {
                let is_below =
                    |survey: &Survey| survey.void.is_some() || survey.bounds.is_below(&self.floor);
                piece.step(patch, "the rule `below`", || piece.shows(patch, is_below))?;
                Vec::new()
            }
            Branch::Place { .. } => Vec::new(),
        })
    }
}
