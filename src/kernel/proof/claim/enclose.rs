//! The rule `enclose`: a claim holds on a box because of the signs of its differences there.
//! This is Lemma 13.

use std::collections::BTreeMap;

use rug::Rational;

use super::atom::Measure;
use super::knowledge::Knowledge;
use super::signs::Signs;
use super::statement::Statement;
use crate::kernel::arith::{Big, Enclosure, Real, Signed, simplest_between};
use crate::kernel::expr::{Scope, Symbol, plain, subscripted};
use crate::kernel::game::{GameKey, Least};
use crate::kernel::proof::checker::{Checker, Rule, Trial};
use crate::kernel::proof::format::{ClaimLeaf, ClaimRule, Exact};
use crate::kernel::proof::refusal::Refusal;
use crate::kernel::quantity::{Evaluator, View};
use crate::kernel::{Cell, Effort, Error, enclose};

/// A bracket does not tell a number below 2^-this from 0, as its ends could not be read back.
const TINY_BITS: u32 = 100_000;

/// The rule for one statement. The cell lies in the unit cube of its ranges.
pub struct Enclose<'a> {
    statement: &'a Statement,
    /// Brackets that the least fixed points must be shown to lie in.
    brackets: BTreeMap<GameKey, [Rational; 2]>,
}

/// The same rule, where it also finds the brackets for a certificate.
pub struct Record<'a>(pub &'a Statement);

type Leasts<T> = BTreeMap<GameKey, Least<T>>;

impl<'a> Enclose<'a> {
    fn new(statement: &'a Statement) -> Self {
        let brackets = BTreeMap::new();
        Self {
            statement,
            brackets,
        }
    }

    /// The rule as the leaf of a certificate states it.
    pub fn of_leaf(statement: &'a Statement, leaf: &ClaimLeaf) -> Result<Self, Refusal> {
        let mut rule = Self::new(statement);
        if let ClaimLeaf::Bracketed { least, .. } = leaf {
            for (name, bracket) in least {
                let (Symbol::Lose(play), k) = subscripted(name)? else {
                    return Err(Error::input("only nl_k and ml_k have brackets").into());
                };
                rule.brackets.insert((play, k), Exact::pair(bracket)?);
                Refusal::unless(statement.uses_law(), "a bracket needs a law")?;
            }
        }
        Ok(rule)
    }

    /// What the `signs` of the atoms and the phases of the games show. `None` without a valid law.
    fn knowledge<T: Enclosure>(
        &self,
        evaluator: &Evaluator<T>,
        signs: impl Fn(usize) -> Option<Signs>,
    ) -> Option<Knowledge<'a>> {
        let mut knowledge = Knowledge::new(self.statement);
        for atom in 0..self.statement.atoms.len() {
            signs(atom)
                .into_iter()
                .for_each(|signs| knowledge.learn(atom, signs));
        }
        knowledge.learn_games(evaluator).ok().map(|()| knowledge)
    }

    fn is_bracketed<T: Enclosure>(&self, evaluator: &Evaluator<T>) -> bool {
        self.brackets.iter().all(|(game, bracket)| {
            let end = |end: &Rational| enclose::<T>(&[end.clone(), end.clone()], evaluator.bits());
            let [lo, hi] = bracket.each_ref().map(end);
            let within = |loss: &T| loss.sub(&lo).is_nonnegative() && hi.sub(loss).is_nonnegative();
            evaluator.phase(*game).is_ok()
                && (evaluator.leasts().get(game)).is_some_and(|least| within(&least.loss))
        })
    }

    fn decide<T: Enclosure>(&self, cell: &Cell, bits: u32, effort: Effort) -> Trial<Leasts<T>> {
        let trial = self
            .statement
            .view(cell, bits, effort, |view| self.decide_on(view));
        let widest = cell.depth % cell.sides.len().max(1);
        trial.ok().flatten().unwrap_or(Trial::Split(widest))
    }

    fn decide_on<T: Enclosure>(&self, view: &View<T>) -> Option<Trial<Leasts<T>>> {
        let (statement, whole) = (self.statement, &view.whole);
        let is_game = |i: usize| statement.games.values().any(|&atom| atom == i);
        let measure = |(i, atom)| (!is_game(i)).then(|| Measure::new(view, atom).ok())?;
        let mut measures = Vec::from_iter(statement.atoms.iter().enumerate().map(measure));
        let on_box =
            |all: &[Option<Measure<T>>]| self.knowledge(whole, |i| all[i].as_ref()?.signs());
        let (plain, is_bracketed) = (on_box(&measures)?.truth(), self.is_bracketed(whole));
        if plain == Some(true) && is_bracketed && whole.law_is_valid_if_used() {
            return Some(Trial::Holds(whole.leasts()));
        }

        measures.iter_mut().flatten().for_each(Measure::sharpen);
        let sharp = on_box(&measures)?;
        let in_middle = view.middle().and_then(|middle| {
            // An atom without a measure does not reach the middle, but its law must be valid there.
            if !whole.law_is_valid_if_used() {
                middle.use_law().ok();
            }
            let knowledge = self.knowledge(middle, |i| measures[i].as_ref()?.signs_in_middle())?;
            Some((middle, knowledge.truth()))
        });
        let (middle, truth) = in_middle.unwrap_or((whole, sharp.truth()));
        if sharp.truth() == Some(true) && is_bracketed && middle.law_is_valid_if_used() {
            return Some(Trial::Holds(whole.leasts()));
        }

        let open = (0..statement.comparisons).filter(|&i| !sharp.signs_of(i).is_single());
        let mut guides = open.filter_map(|i| Some(&measures[i].as_ref()?.on_box));
        let axis = view.axis_to_cut(guides.find(|guide| guide.base().is_known()));
        Some(match truth.filter(|_| middle.law_is_valid_if_used()) {
            Some(true) if self.is_bracketed(middle) => Trial::Split(axis),
            Some(_) => Trial::Fails,
            None => Trial::Blurred(axis),
        })
    }
}

impl Statement {
    /// Whether a claim without ranges is true, if that is proved along with the law's validity.
    pub fn truth(&self, checker: &Checker) -> Option<bool> {
        match checker.trial(&Enclose::new(self), &self.cube()) {
            Trial::Holds(()) => Some(true),
            Trial::Fails if self.cube().sides.is_empty() => Some(false),
            _ => None,
        }
    }
}

impl Rule for Enclose<'_> {
    type Leaf = ();

    fn trial<T: Enclosure>(&self, cell: &Cell, bits: u32, effort: Effort) -> Trial<()> {
        self.decide::<T>(cell, bits, effort).map(drop)
    }
}

impl Rule for Record<'_> {
    type Leaf = ClaimLeaf;

    fn trial<T: Enclosure>(&self, cell: &Cell, bits: u32, effort: Effort) -> Trial<ClaimLeaf> {
        let trial = Enclose::new(self.0).decide::<T>(cell, bits, effort);
        trial.map(|leasts| leaf(&leasts))
    }
}

/// Exact bounds on a probability, which are short however small it is.
fn short_ends(x: &Big) -> Option<(Rational, Rational)> {
    let is_tiny = |end: &Big| end.log_magnitude() < -f64::from(TINY_BITS);
    match () {
        _ if is_tiny(x) => Some((Rational::new(), Rational::from(2) >> TINY_BITS)),
        _ if is_tiny(&x.lower()) => x.hull(&x.int(0)).rational_ends(),
        _ => x.rational_ends(),
    }
}

/// The leaf, with brackets that leave room for another checker's wider enclosures.
fn leaf<T: Enclosure>(leasts: &Leasts<T>) -> ClaimLeaf {
    let bracket = |(&(play, k), least): (&GameKey, &Least<T>)| {
        let (lo, hi) = short_ends(&least.loss.to_big())?;
        let room: Rational = (hi.clone() - &lo) / 2 + hi.clone() / 1_000_000_000;
        let outer = |end: Rational, sign: i32| {
            let mut ends = [
                end.clone() + room.clone() * sign,
                end + room.clone() * (2 * sign),
            ];
            ends.sort();
            Exact::from(&simplest_between(&ends[0], &ends[1]))
        };
        Some((
            plain(Symbol::Lose(play), k).to_string(),
            [outer(lo, -1), outer(hi, 1)],
        ))
    };
    let (rule, least) = (
        ClaimRule::Enclose,
        leasts
            .iter()
            .filter_map(bracket)
            .collect::<BTreeMap<_, _>>(),
    );
    if least.is_empty() {
        ClaimLeaf::Plain(rule)
    } else {
        ClaimLeaf::Bracketed { rule, least }
    }
}
