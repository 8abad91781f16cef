//! The rule `enclose`: a claim holds on a box because of the signs of its differences there.
//! This is Lemma 13. Where that fails, the rule `bound` may know more of those signs.

use std::collections::BTreeMap;

use rug::Rational;

use super::atom::Measure;
use super::bound::Bound;
use super::knowledge::Knowledge;
use super::signs::Signs;
use super::statement::Statement;
use crate::kernel::arith::{Enclosure, Real, simplest_between};
use crate::kernel::expr::{Scope, Symbol, plain, subscripted};
use crate::kernel::game::{GameKey, Least};
use crate::kernel::proof::checker::{Checker, Rule, Trial};
use crate::kernel::proof::format::{ClaimLeaf, ClaimRule, Exact};
use crate::kernel::proof::function::Patch;
use crate::kernel::proof::refusal::Refusal;
use crate::kernel::quantity::{Evaluator, View};
use crate::kernel::{Cell, Effort, Error, MPFR_BITS, enclose};

/// A bracket does not tell a number below 2^-this from 0, as its ends could not be read back.
const TINY_BITS: u32 = 100_000;

/// A search leaves wider boxes to `enclose`, so that a plain proof needs no more than version 1.
const BOUND_DEPTH: usize = 3;

/// The rule for one statement. The cell lies in the unit cube of its ranges.
pub struct Enclose<'a> {
    statement: &'a Statement,
    bound: &'a Bound<'a>,
    /// The rule that a leaf names. A search takes the first that holds.
    rule: Option<ClaimRule>,
    /// Brackets that the least fixed points must be shown to lie in.
    brackets: BTreeMap<GameKey, [Rational; 2]>,
}

type Leasts<T> = BTreeMap<GameKey, Least<T>>;

impl<'a> Enclose<'a> {
    fn new(bound: &'a Bound<'a>, rule: Option<ClaimRule>) -> Self {
        let (statement, brackets) = (bound.statement, BTreeMap::new());
        Self {
            statement,
            bound,
            rule,
            brackets,
        }
    }

    /// The rule `bound`.
    pub(super) fn by_bounds(bound: &'a Bound<'a>) -> Self {
        Self::new(bound, Some(ClaimRule::Bound))
    }

    /// The rule as the leaf of a certificate states it.
    pub(super) fn of_leaf(
        bound: &'a Bound<'a>,
        rule: ClaimRule,
        least: &BTreeMap<String, [Exact; 2]>,
    ) -> Result<Self, Refusal> {
        let mut rule = Self::new(bound, Some(rule));
        for (name, bracket) in least {
            let (Symbol::Lose(play), k) = subscripted(name)? else {
                return Err(Error::input("only nl_k and ml_k have brackets").into());
            };
            rule.brackets.insert((play, k), Exact::pair(bracket)?);
            Refusal::unless(bound.statement.uses_law(), "a bracket needs a law")?;
        }
        Ok(rule)
    }

    /// Tries both rules, and gives the leaf for a certificate.
    pub(super) fn leaf<T: Enclosure>(
        bound: &'a Bound<'a>,
        cell: &Cell,
        bits: u32,
        effort: Effort,
    ) -> Trial<ClaimLeaf> {
        let trial = Self::new(bound, None).decide::<T>(cell, bits, effort);
        trial.map(|(rule, leasts)| leaf(rule, &leasts))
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

    fn decide<T: Enclosure>(
        &self,
        cell: &Cell,
        bits: u32,
        effort: Effort,
    ) -> Trial<(ClaimRule, Leasts<T>)> {
        let trial = self
            .statement
            .view(cell, bits, effort, |view| self.decide_on(view, effort));
        let widest = cell.depth % cell.sides.len().max(1);
        trial.ok().flatten().unwrap_or(Trial::Split(widest))
    }

    fn decide_on<T: Enclosure>(
        &self,
        view: &View<T>,
        effort: Effort,
    ) -> Option<Trial<(ClaimRule, Leasts<T>)>> {
        let (statement, whole) = (self.statement, &view.whole);
        match self.truth_without_law(whole) {
            Some(true) => return Some(Trial::Holds((ClaimRule::Enclose, Leasts::new()))),
            Some(false) => return Some(Trial::Fails),
            None => {}
        }
        let is_game = |i: usize| statement.games.values().any(|&atom| atom == i);
        let measure = |(i, atom)| (!is_game(i)).then(|| Measure::of_signs(view, atom).ok())?;
        let mut measures = Vec::from_iter(statement.atoms.iter().enumerate().map(measure));
        let on_box =
            |all: &[Option<Measure<T>>]| self.knowledge(whole, |i| all[i].as_ref()?.signs());
        let (plain, is_bracketed) = (on_box(&measures)?.truth(), self.is_bracketed(whole));
        if plain == Some(true) && is_bracketed && whole.law_is_valid_if_used() {
            return Some(Trial::Holds((ClaimRule::Enclose, whole.leasts())));
        }

        if let ([Some(measure)], None) = (&measures[..], self.rule)
            && plain.is_none()
            && self.needs_only_a_cut(view, measure)
        {
            return Some(Trial::Split(view.axis_to_cut(Some(&measure.on_box))));
        }

        measures.iter_mut().flatten().for_each(Measure::sharpen);
        let mut sharp = on_box(&measures)?;
        let mut in_middle = view.middle().and_then(|middle| {
            // An atom without a measure does not reach the middle, but its law must be valid there.
            if !whole.law_is_valid_if_used() {
                middle.use_law().ok();
            }
            Some((
                middle,
                self.knowledge(middle, |i| measures[i].as_ref()?.signs_in_middle())?,
            ))
        });
        let (middle, mut rule) = (
            in_middle.as_ref().map_or(whole, |found| found.0),
            ClaimRule::Enclose,
        );
        let open =
            Vec::from_iter((0..statement.comparisons).filter(|&i| !sharp.signs_of(i).is_single()));
        let is_blurred = in_middle
            .as_ref()
            .map_or(&sharp, |found| &found.1)
            .truth()
            .is_none();
        for &i in &open {
            if self.tries_bound(i, view, measures[i].as_ref(), is_blurred)
                && sharp.truth().is_none()
            {
                sharp.bounded[i] = self.bound.signs::<T>(i, view.cell, whole.bits(), effort);
                if let Some((_, known)) = &mut in_middle {
                    // An identity may hold in the middle, and not on the whole box.
                    let is_open = is_blurred && !sharp.bounded[i].is_single();
                    let middle = is_open.then(|| Patch::new(view.cell.clone()).middle().cell);
                    known.bounded[i] = middle.map_or(sharp.bounded[i], |middle| {
                        self.bound.signs::<T>(i, &middle, whole.bits(), effort)
                    });
                }
                rule = ClaimRule::Bound;
            }
        }
        if sharp.truth() == Some(true) && is_bracketed && middle.law_is_valid_if_used() {
            return Some(Trial::Holds((rule, whole.leasts())));
        }

        let mut guides = open
            .iter()
            .filter_map(|&i| Some(&measures[i].as_ref()?.on_box));
        let axis = view.axis_to_cut(guides.find(|guide| guide.base().is_known()));
        let truth = in_middle.map_or(sharp, |found| found.1).truth();
        Some(match truth.filter(|_| middle.law_is_valid_if_used()) {
            Some(true) if self.is_bracketed(middle) => Trial::Split(axis),
            Some(_) => Trial::Fails,
            None => Trial::Blurred(axis),
        })
    }

    /// What the forms, and the comparisons that need no law, make of the claim. That spares the
    /// search for its roots.
    fn truth_without_law<T: Enclosure>(&self, whole: &Evaluator<T>) -> Option<bool> {
        let (statement, mut knowledge) = (self.statement, Knowledge::new(self.statement));
        let atoms = statement.atoms[..statement.comparisons].iter().enumerate();
        let guards = Vec::from_iter(
            atoms.filter(|(_, atom)| !atom.left.needs_law() && !atom.right.needs_law()),
        );
        if guards.len() == statement.comparisons || !self.brackets.is_empty() {
            return None;
        }
        for (i, atom) in guards {
            let signs = atom.evaluate(whole).ok().and_then(|jet| atom.signs(&jet));
            signs
                .into_iter()
                .for_each(|signs| knowledge.learn(i, signs));
        }
        (knowledge.truth()).filter(|_| whole.law_is_valid() == Ok(true))
    }

    /// Whether a search may spare itself the middle of a box, as no rule would gain by it. It only steers.
    fn needs_only_a_cut<T: Enclosure>(&self, view: &View<T>, measure: &Measure<T>) -> bool {
        view.cell.sides.len() > 1
            && view.cell.depth >= BOUND_DEPTH
            && self.statement.atoms[0].faces.is_empty()
            && view.whole.law_is_valid_if_used()
            && view.taylor.is_too_wide(&measure.on_box)
            && !self.tries_bound(0, view, Some(measure), false)
    }

    /// A middle that `is_blurred` is the sign of an identity, which needs no high precision.
    fn tries_bound<T: Enclosure>(
        &self,
        i: usize,
        view: &View<T>,
        measure: Option<&Measure<T>>,
        is_blurred: bool,
    ) -> bool {
        let is_smooth = measure.is_some_and(|measure| measure.on_box.coefficient(1).is_known());
        let signs = || measure.and_then(Measure::signs).unwrap_or(Signs::ANY);
        let may_help = || {
            !view.whole.law_is_valid_if_used()
                || self.bound.may_help(i, view.cell, is_smooth, signs())
        };
        match self.rule {
            Some(rule) => rule == ClaimRule::Bound,
            None => {
                is_blurred && view.whole.bits() <= 2 * MPFR_BITS
                    || view.cell.depth >= BOUND_DEPTH && may_help()
            }
        }
    }
}

impl Statement {
    /// Whether a claim without ranges is true, if that is proved along with the law's validity.
    pub fn truth(&self, checker: &Checker) -> Option<bool> {
        match checker.trial(&Enclose::new(&Bound::new(self), None), &self.cube()) {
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

/// The leaf, with brackets that leave room for another checker's wider enclosures.
fn leaf<T: Enclosure>(rule: ClaimRule, leasts: &Leasts<T>) -> ClaimLeaf {
    let bracket = |(&(play, k), least): (&GameKey, &Least<T>)| {
        let [lo, hi] = least.loss.to_big().short_ends(TINY_BITS)?;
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
    let least = BTreeMap::from_iter(leasts.iter().filter_map(bracket));
    if least.is_empty() {
        ClaimLeaf::Plain(rule)
    } else {
        ClaimLeaf::Bracketed { rule, least }
    }
}
