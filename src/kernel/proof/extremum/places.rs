//! The value and the places that a proof of a maximum states.

use rug::Rational;

use super::rules::{Leaf, Summit};
use crate::kernel::expr::{Claim, Relation};
use crate::kernel::proof::claim::{Fate, Statement};
use crate::kernel::proof::format::{Entry, Exact, ExtremumProof, Proof};
use crate::kernel::proof::function::{Patch, Piece, Survey, Task};
use crate::kernel::proof::goal::Proved;
use crate::kernel::proof::refusal::Refusal;
use crate::kernel::{Result, limits};

type Bracket = [Rational; 2];
type Attempt<'a> = &'a dyn Fn(&Piece, &Patch) -> bool;

impl Statement {
    /// The claim that its first side is below `level`, or with `lowest` that the negative of that side is.
    pub fn beaten_by(&self, lowest: bool, level: Rational) -> Result<Self> {
        let side = self.claim.sides()[0].clone();
        let claim = Claim::Compare(
            if lowest { -side } else { side },
            Relation::Less,
            level.into(),
        );
        self.with(&claim, &self.scene.variables)
    }
}

impl Summit<'_> {
    /// The theorem, if the extremum lies in `value` and has these `places` (Lemma 22).
    pub fn judge(
        &self,
        value: &[Exact; 2],
        places: &[Entry<Vec<[Exact; 2]>>],
    ) -> Result<Proved, Refusal> {
        let (examined, pieces) = (self.division.examined, self.division.pieces());
        let (Task::Extremum { lowest }, Some((witness, piece, point))) =
            (self.division.task, &self.witness)
        else {
            return Err(Refusal::Invalid("it has no witness".into()));
        };
        let (statement, tail) = (examined.goal.statement(), examined.cut.as_ref());
        examined.goal.admit(false)?;
        examined.goal.admit_cut(tail, |cut| {
            let floor = self.floor.short_ends(limits::STATED_BITS);
            let beaten = floor.and_then(|[floor, _]| statement.beaten_by(lowest, floor).ok());
            beaten.is_some_and(|beaten| beaten.is_beyond(cut, &[Fate::Holds, Fate::Void]))
        })?;
        let stated = Exact::pair(value)?;
        let [lo, hi] = &if lowest {
            [-stated[1].clone(), -stated[0].clone()]
        } else {
            stated.clone()
        };
        let is_reached = || piece.shows(point, |survey| survey.is_at_least(lo));
        piece.step(point, "the value at the witness", is_reached)?;
        for (index, (piece, patch)) in &self.leaves {
            Refusal::unless(*index < places.len(), "a leaf names no place")?;
            let is_bounded = |survey: &Survey| survey.void.is_some() || survey.is_at_most(hi);
            pieces[*piece].step(patch, "the bound on the value", || {
                pieces[*piece].shows(patch, is_bounded)
            })?;
        }
        let mut entries = Vec::new();
        for (index, Entry { at, to }) in places.iter().enumerate() {
            let at: Vec<Bracket> = at.iter().map(Exact::pair).collect::<Result<_>>()?;
            let to = to.as_ref().map(Exact::pair).transpose()?;
            let own = Vec::from_iter(
                self.leaves
                    .iter()
                    .filter(|leaf| leaf.0 == index)
                    .map(|leaf| &leaf.1),
            );
            self.locate(&own, &at, to.as_ref())?;
            if places.len() > 1 || to.is_some() {
                self.attain(
                    &own,
                    (lo == hi).then_some(lo),
                    to.as_ref().map(|to| [&at[0], to]),
                )?;
            }
            entries.push((at, to));
        }
        let theorem = statement.extremum(lowest, examined.census(), &stated, &entries);
        Ok(examined.goal.proved(theorem, |setting| {
            let proof = ExtremumProof {
                expression: statement.claim.sides()[0].to_string(),
                setting,
                value: value.clone(),
                places: places.to_vec(),
                tail: tail.map(Exact::from),
                witness: (*witness).clone(),
                pieces: self.division.written(self.covers),
            };
            if lowest {
                Proof::Minimum(proof)
            } else {
                Proof::Maximum(proof)
            }
        }))
    }

    /// Checks that a place holds its `leaves`.
    fn locate(
        &self,
        leaves: &[&Leaf],
        at: &[Bracket],
        to: Option<&Bracket>,
    ) -> Result<(), Refusal> {
        let (pieces, mut sides) = (self.division.pieces(), at.to_vec());
        Refusal::unless(!leaves.is_empty(), "no leaf names a place")?;
        let has_shape = at.len() == pieces[0].ends().len() && (to.is_none() || at.len() == 1);
        Refusal::unless(
            has_shape,
            "a place needs a bracket for each range, and one range for `to`",
        )?;
        to.into_iter()
            .for_each(|[_, end]| sides[0][1] = end.clone());
        leaves.iter().try_for_each(|(piece, patch)| {
            let lies_in = |(axis, side)| pieces[*piece].lies_in(patch, axis, side);
            pieces[*piece].step(patch, "the place", || sides.iter().enumerate().all(lies_in))
        })
    }

    /// Checks that some of the `leaves` of a place have the exact `value`, and fill its `interval`.
    fn attain(
        &self,
        leaves: &[&Leaf],
        value: Option<&Rational>,
        interval: Option<[&Bracket; 2]>,
    ) -> Result<(), Refusal> {
        let pieces = self.division.pieces();
        let is_level = |patch: &Patch, survey: &Survey| {
            value.is_some() && survey.level() == value
                || self.leaves.len() == 1 && survey.is_flat() && survey.axes == patch.free()
        };
        // A leaf that is not level would take all the splits that it gets, so those come last.
        let attempts: [Attempt; 3] = [
            &|piece, patch| {
                piece
                    .recall(patch, |survey| is_level(patch, survey).then_some(()))
                    .is_some()
            },
            &|piece, patch| {
                piece
                    .find(patch, (&patch.free(), 1), |survey| {
                        is_level(patch, survey).then_some(())
                    })
                    .is_some()
            },
            &|piece, patch| value.is_some() && piece.shows(patch, |survey| survey.level() == value),
        ];
        let ends_in = |(piece, patch): &Leaf, end, bracket: &Bracket| {
            pieces[*piece].lies_in(&patch.face(0, end), 0, bracket)
        };
        let (mut level, mut open) = (Vec::new(), leaves.to_vec());
        for attempt in attempts {
            for leaf @ (piece, patch) in std::mem::take(&mut open) {
                match pieces[*piece].step(patch, "", || attempt(&pieces[*piece], patch)) {
                    Ok(()) => level.push(leaf),
                    Err(Refusal::Invalid(_)) => open.push(leaf),
                    Err(other) => return Err(other),
                }
            }
            let fills = |[at, to]: [&Bracket; 2]| {
                (chains(pieces, &level).iter())
                    .any(|[first, last]| ends_in(first, 0, at) && ends_in(last, 1, to))
            };
            if !level.is_empty() && interval.is_none_or(fills) {
                return Ok(());
            }
        }
        Err(Refusal::Invalid(
            "a place is not proved to attain the extremum".into(),
        ))
    }
}

/// Whether `leaves` of a single range make up one interval that is more than a point.
pub fn is_unbroken(pieces: &[Piece], leaves: &[&Leaf]) -> bool {
    let is_within = |[first, last]: &[&Leaf; 2], (piece, patch): &Leaf| {
        (first.0, &first.1.side(0)[0]) <= (*piece, &patch.side(0)[1])
            && (*piece, &patch.side(0)[0]) <= (last.0, &last.1.side(0)[1])
    };
    matches!(&chains(pieces, leaves)[..], [chain] if leaves.iter().all(|leaf| is_within(chain, leaf)))
}

/// The first and the last leaf of each run that has no gap, and is more than a point.
fn chains<'a>(pieces: &[Piece], leaves: &[&'a Leaf]) -> Vec<[&'a Leaf; 2]> {
    let mut leaves = leaves.to_vec();
    leaves.sort_by_key(|(piece, patch)| (*piece, patch.side(0)));
    let meet = |(i, a): &&Leaf, (j, b): &&Leaf| match j - i {
        0 => a.side(0)[1] == b.side(0)[0],
        1 => pieces[*i].touches(a, 0, 1) && pieces[*j].touches(b, 0, 0),
        _ => false,
    };
    let runs = leaves
        .chunk_by(meet)
        .filter(|run| run.iter().any(|leaf| !leaf.1.is_point()));
    runs.map(|run| [run[0], run[run.len() - 1]]).collect()
}
