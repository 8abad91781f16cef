//! The tail that is a number, as version 1 has it: a claim for all large λ, from Lemma 8 alone.

use rug::Rational;

use super::knowledge::Knowledge;
use super::requirement::Test;
use super::signs::Signs;
use super::statement::Statement;
use crate::kernel::arith::{Big, Enclosure, Real, Signed};
use crate::kernel::expr::{Elementary, Expr, Form, Name, Symbol, as_plain, evaluate};
use crate::kernel::game::{GameFamily, GameKey};
use crate::kernel::{Play, enclose};

const BITS: u32 = 256;

impl Statement {
    /// The law as a family in the one range, if that is unbounded. Its game is arbitrary.
    pub fn tail_family(&self) -> Option<GameFamily> {
        let [(parameter, from, None)] = self.scene.ranges().collect::<Vec<_>>()[..] else {
            return None;
        };
        (!from.is_minus_infinity()).then(|| GameFamily {
            law: self.scene.law.clone(),
            parameter: parameter.clone(),
            k: 1,
            play: Play::Normal,
        })
    }

    /// The games that Lemma 8 has to cover, if a tail is possible.
    fn tail_families(&self) -> Option<Vec<GameFamily>> {
        let family = self
            .tail_family()
            .filter(|f| f.is_poisson() || !self.uses_law())?;
        let of_game = |&(play, k): &GameKey| GameFamily {
            k,
            play,
            ..family.clone()
        };
        Some(self.games.keys().map(of_game).collect())
    }

    /// Whether the claim follows, for every λ ≥ `start`, from what Lemma 8 says.
    pub fn holds_from(&self, start: &Rational) -> bool {
        let Some((GameFamily { parameter, .. }, families)) =
            self.tail_family().zip(self.tail_families())
        else {
            return false;
        };
        let lambda = Big::around(start, BITS);
        if !start.is_positive() || !families.iter().all(|family| family.in_tail(&lambda)) {
            return false;
        }
        let mut knowledge = Knowledge::new(self);
        for (i, atom) in self.atoms.iter().enumerate() {
            if let Some(signs) = self.tail_signs(&atom.form, &parameter, &lambda) {
                knowledge.learn(i, signs);
            }
        }
        for &atom in self.games.values() {
            knowledge.learn(atom, Signs::POSITIVE);
        }
        for (covered, threshold) in knowledge.covered.iter_mut().zip(&self.scene.thresholds) {
            *covered = threshold.span.to.is_none() && threshold.span.from <= *start;
        }
        knowledge.truth() == Some(true)
    }

    /// The signs of a form on the tail, if all its pieces have known bounds there.
    fn tail_signs(&self, form: &Form, parameter: &Name, start: &Big) -> Option<Signs> {
        let loss = start.complement().exp().hull(&start.int(0));
        let draw = start
            .int(1)
            .div(start)
            .add(&loss)
            .complement()
            .hull(&start.int(1));
        let (mut sum, mut growth) = (start.int(0), Signs::ZERO);
        for (piece, coefficient) in form.pieces() {
            let coefficient = Big::around(coefficient, BITS);
            let value = match (piece, as_plain(piece)) {
                (Expr::Variable(name), _) if name == parameter => {
                    growth = Signs::of(&coefficient);
                    start.clone()
                }
                (_, Some((Symbol::Lose(_), _))) => loss.clone(),
                (_, Some((Symbol::Draw(_), _))) => draw.clone(),
                (_, Some((Symbol::Threshold(play), k))) => {
                    enclose(&self.scene.threshold((play, k))?.bracket, BITS)
                }
                _ => evaluate(
                    piece,
                    &Elementary {
                        bits: BITS,
                        values: &[],
                    },
                )
                .ok()?,
            };
            sum = sum.add(&value.mul(&coefficient));
        }
        let at_start = Signs::of(&sum);
        sum.is_known().then_some(match at_start {
            _ if growth == Signs::ZERO || growth == at_start => at_start,
            _ if at_start | growth == growth | Signs::ZERO => growth | Signs::ZERO,
            _ => Signs::ANY,
        })
    }

    /// Whether the tail lemma shows that `test` is met for every λ ≥ `start`.
    pub fn is_met_from(&self, test: &Test, start: &Rational) -> bool {
        let by_lemma = |claim| {
            let statement = self.with(&claim, &self.scene.variables);
            statement.is_ok_and(|statement| statement.holds_from(start))
        };
        // A tail has a Poisson law.
        *test == Test::Law || test.claim().is_some_and(by_lemma) || self.is_met_by_form(test)
    }
}
