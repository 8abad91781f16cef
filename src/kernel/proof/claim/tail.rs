//! Claims for all large λ, from Lemma 8.

use rug::Rational;

use super::form::Form;
use super::knowledge::Knowledge;
use super::requirement::{Requirement, Test};
use super::signs::Signs;
use super::statement::Statement;
use crate::kernel::arith::{Big, Enclosure, Jet, Real, Signed};
use crate::kernel::expr::{
    Claim, Declaration, Elementary, Expr, Name, Relation, Symbol, as_plain, evaluate,
};
use crate::kernel::game::{GameFamily, GameKey};
use crate::kernel::{Effort, Play, Precision, Result, enclose};

const BITS: u32 = 256;

impl Statement {
    /// The law as a family in the one range, if that is unbounded. Its game is arbitrary.
    pub fn tail_family(&self) -> Option<GameFamily> {
        let [(parameter, _, None)] = self.scene.ranges().collect::<Vec<_>>()[..] else {
            return None;
        };
        Some(GameFamily {
            law: self.scene.law.clone(),
            parameter: parameter.clone(),
            k: 1,
            play: Play::Normal,
        })
    }

    /// The games that Lemma 8 has to cover, if a tail is possible.
    pub fn tail_families(&self) -> Option<Vec<GameFamily>> {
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

    /// Encloses the lower end of each unbounded range.
    pub fn starts(&self, precision: Precision) -> Vec<(&Expr, Big)> {
        let variables = &self.scene.variables;
        let start = |(place, variable)| {
            let (_, from, None) = Declaration::range(variable)? else {
                return None;
            };
            let value = precision.with_effort(|effort| self.anywhere(from, place, effort));
            Some((from, value.unwrap_or_else(|_| Big::unknown_at(BITS))))
        };
        variables.iter().enumerate().filter_map(start).collect()
    }

    /// Encloses `expr` for all values of the first `count` variables.
    fn anywhere(&self, expr: &Expr, count: usize, effort: Effort) -> Result<Big> {
        let before = self.with(&Claim::about(expr.clone()), &self.scene.variables[..count])?;
        let before = before.up_to(Some(&0.into()))?;
        let unit = Vec::from_iter(before.cube().enclose(BITS).into_iter().map(Jet::constant));
        let evaluator = before.chart().evaluator(&unit, BITS, effort)?;
        Ok(evaluator.evaluate(expr)?.coefficient(0))
    }

    /// Whether the unbounded range is proved to start at `cut` or below.
    pub fn starts_before(&self, cut: &Rational) -> bool {
        let is_before = |(from, start): &(&Expr, Big)| match self.scene.exact(from) {
            Some(from) => from <= *cut,
            None => Big::around(cut, BITS).sub(start).is_nonnegative(),
        };
        self.starts(Precision::STRICT).iter().all(is_before)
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

    /// Whether that lemma keeps the two sides of the first comparison apart for every λ ≥ `start`.
    pub fn is_apart_from(&self, start: &Rational) -> bool {
        let sides = self.claim.sides();
        [Relation::Less, Relation::Greater]
            .into_iter()
            .any(|relation| {
                let claim = Claim::Compare(sides[0].clone(), relation, sides[1].clone());
                (self.with(&claim, &self.scene.variables))
                    .is_ok_and(|apart| apart.holds_from(start))
            })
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

    /// Whether the claim holds from `start` on, and every point there counts.
    pub fn is_tail(&self, start: &Rational) -> bool {
        let is_met = |requirement: &Requirement| self.is_met_from(&requirement.test, start);
        self.holds_from(start) && self.requirements().iter().all(is_met)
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

    /// Whether an argument is in its domain whatever λ is, as in `H_2(c_2)`.
    fn is_met_by_form(&self, test: &Test) -> bool {
        Precision::STRICT.with_effort(|effort| {
            self.chart()
                .evaluator::<Big>(&[], BITS, effort)
                .is_ok_and(|anywhere| match test {
                    Test::Within(x, edge) => anywhere.is_within(x, *edge),
                    Test::Defined(term) => anywhere.is_in_domain(term, &self.scene.variables),
                    Test::Sign(..) | Test::Base(..) | Test::Exponent(..) | Test::Law => false,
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
        self.with(
            &self.claim,
            &Vec::from_iter(self.scene.variables.iter().map(cut)),
        )
    }
}
