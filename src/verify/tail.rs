//! Claims for all large λ, from the tail lemma.

use rug::Rational;

use super::form::Form;
use super::logic::{Knowledge, Signs};
use super::requirement::Test;
use super::{Checker, Statement};
use crate::Result;
use crate::arith::{Big, Enclosure, Real};
use crate::expr::{Declaration, Elementary, Expr, Name, Symbol, as_plain, evaluate};
use crate::game::GameFamily;
use crate::quantity::Thresholds;

const BITS: u32 = 256;

impl Statement {
    /// The games that the tail lemma has to cover, if the one range is that of a Poisson mean.
    pub fn tail_families(&self) -> Option<(Name, Vec<GameFamily>)> {
        let [(parameter, _, None)] = self.ranges().collect::<Vec<_>>()[..] else {
            return None;
        };
        let family = |play, k| GameFamily {
            law: self.law.clone(),
            parameter: parameter.clone(),
            k,
            play,
        };
        let families = self
            .games
            .keys()
            .map(|&(play, k)| family(play, k))
            .collect();
        family(crate::Play::Normal, 1)
            .is_poisson()
            .then(|| (parameter.clone(), families))
    }

    /// Whether the claim follows, for every λ ≥ `start`, from what the tail lemma says.
    pub fn holds_from(&self, start: &Rational) -> bool {
        let Some((parameter, families)) = self.tail_families() else {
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
        for (covered, (threshold, _)) in knowledge.covered.iter_mut().zip(&self.thresholds) {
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
                (_, Some((Symbol::Threshold(play), k))) => self.enclose(k, play, BITS).ok()?,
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
            let statement = self.with(&claim, &self.variables);
            statement.is_ok_and(|statement| statement.holds_from(start))
        };
        // A tail has a Poisson law.
        *test == Test::Law || test.claim().is_some_and(by_lemma) || self.is_met_by_form(test)
    }

    /// Whether an argument is in its domain whatever λ is, as in `H_2(c_2)`.
    fn is_met_by_form(&self, test: &Test) -> bool {
        Checker::STRICT.with_effort(|effort| {
            let context = self.context::<Big>(BITS, effort);
            self.evaluator(&context, &[])
                .is_ok_and(|anywhere| match test {
                    Test::Within(x, edge) => anywhere.is_within(x, *edge, &self.variables),
                    Test::Defined(term) => anywhere.is_in_domain(term, &self.variables),
                    Test::Sign(..) | Test::Base(..) | Test::Law => false,
                })
        })
    }

    /// The statement with each unbounded range cut off at `end`.
    pub fn up_to(&self, end: Option<&Rational>) -> Result<Self> {
        let Some(end) = end else {
            return Ok(self.clone());
        };
        let cut = |variable: &Declaration| match variable.clone() {
            Declaration::Range {
                name,
                from,
                to: None,
            } => Declaration::Range {
                name,
                from,
                to: Some(end.clone().into()),
            },
            other => other,
        };
        self.with(&self.claim, &Vec::from_iter(self.variables.iter().map(cut)))
    }
}
