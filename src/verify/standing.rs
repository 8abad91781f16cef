//! How one box stands to the requirements of a statement: Lemma 16.

use super::requirement::{Owner, Requirement, Test};
use super::statement::Atom;
use super::{Cell, Rule, Signs, Statement, Trial};
use crate::arith::{Enclosure, Jet, Real};
use crate::expr::Claim;
use crate::quantity::Evaluator;
use crate::solve::{Budget, Effort, Taylor};
use crate::{Error, ErrorKind, Result};

/// How a box stands to one requirement.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum State {
    Met,
    /// It can fail only where a function that is analytic, and not 0 in the middle, is 0.
    Nearly,
    Open,
    Failed,
}

#[derive(Clone, Debug)]
pub struct Standing {
    /// One for each requirement.
    pub states: Vec<State>,
    /// Whether the comparisons that are defined decide the claim, and whether they cannot.
    pub is_decided: bool,
    pub is_undecidable: bool,
    /// Why a variable or the law has no meaning anywhere on the box, or why the question has none.
    pub fault: Option<Error>,
    /// The axis along which to look closer.
    pub axis: usize,
}

/// Refines what a larger box has shown.
pub struct Inspection<'a> {
    pub statement: &'a Statement,
    /// Each with the difference whose sign it asks for.
    pub requirements: &'a [(Requirement, Option<Atom>)],
    pub inherited: &'a [State],
    pub highest_bits: u32,
}

/// A box, with the variables on it and in its middle.
struct View<'a, T> {
    cell: &'a Cell,
    taylor: Taylor<T>,
    whole: Evaluator<'a, T>,
    middle: Option<Evaluator<'a, T>>,
}

/// The signs of a difference on a box and in its middle, and its jet on the box.
struct Measure<T> {
    signs: Signs,
    in_middle: Signs,
    jet: Option<Jet<T>>,
}

impl<T: Enclosure> View<'_, T> {
    fn measure(&self, atom: &Atom) -> Measure<T> {
        let jet = |evaluator| {
            atom.measure(evaluator)
                .into_iter()
                .reduce(|a, b| a.meet(&b))
        };
        let plain = |jet: &Option<Jet<T>>| match jet {
            Some(jet) => Signs::of(jet.base()) & atom.possible & atom.evident(),
            None => Signs::ANY,
        };
        let on_box = jet(&self.whole);
        let mut signs = plain(&on_box);
        let mut in_middle = signs;
        if let Some(middle) = self.middle.as_ref().filter(|_| !signs.is_single()) {
            let at_middle = jet(middle);
            in_middle = plain(&at_middle);
            if let Some((on_box, at_middle)) = on_box.as_ref().zip(at_middle) {
                signs = signs & atom.sharp_signs(self.cell, &self.taylor, on_box, &at_middle);
            }
        }
        Measure {
            signs,
            in_middle,
            jet: on_box,
        }
    }
}

impl Rule for Inspection<'_> {
    type Leaf = Standing;

    fn trial<T: Enclosure>(&self, cell: &Cell, bits: u32, effort: Effort) -> Trial<Standing> {
        let mut standing = Standing {
            states: self.inherited.to_vec(),
            is_decided: false,
            is_undecidable: false,
            fault: None,
            axis: 0,
        };
        // As in the rule `enclose`, a search for ℓ on a wide box is cut short.
        let budget = &Budget::new(40 + 8 * cell.depth as u64);
        let brief = match cell.sides.is_empty() {
            true => effort,
            false => Effort { budget, ..effort },
        };
        let contexts = [brief, effort].map(|effort| self.statement.context(bits, effort).on_box());
        let sides = cell.enclose::<T>(bits);
        let taylor = Statement::taylor(&sides);
        let look = || {
            let view = View {
                cell,
                whole: self.statement.evaluator(&contexts[0], &taylor.on_box())?,
                middle: (!sides.is_empty())
                    .then(|| self.statement.evaluator(&contexts[1], &taylor.at_middle()))
                    .and_then(Result::ok),
                taylor,
            };
            self.inspect(&view, &sides, &mut standing)
        };
        match look() {
            Ok(false) if bits < self.highest_bits => return Trial::Blurred(0),
            Ok(_) => {}
            Err(fault) => standing.fault = Some(fault),
        }
        Trial::Holds(standing)
    }
}

impl Inspection<'_> {
    /// False if more precision may show more.
    fn inspect<T: Enclosure>(
        &self,
        view: &View<T>,
        sides: &[T],
        standing: &mut Standing,
    ) -> Result<bool> {
        let variables = &self.statement.variables;
        let mut all = self.requirements.iter().zip(self.inherited);
        let doubts_law = all.any(|((r, _), &state)| r.owner == Owner::Law && state != State::Met);
        let is_valid = doubts_law && view.whole.law_is_valid()?;
        let (mut is_sharp, mut guide) = (true, None);
        for ((requirement, atom), state) in self.requirements.iter().zip(&mut standing.states) {
            let is_met = match &requirement.test {
                _ if matches!(state, State::Met | State::Failed) => continue,
                _ if requirement.owner == Owner::Law && is_valid => true,
                Test::Law => view.whole.law_has_form(),
                Test::Within(x, edge) => view.whole.is_within(x, *edge, variables),
                Test::Defined(term) => match view.whole.evaluate(term) {
                    Err(error) if error.kind() == ErrorKind::Domain => {
                        *state = State::Failed;
                        continue;
                    }
                    _ => view.whole.is_in_domain(term, variables),
                },
                Test::Sign(..) | Test::Base(..) => false,
            };
            *state = if is_met { State::Met } else { State::Open };
            match atom.as_ref().zip(requirement.test.difference()) {
                _ if is_met => {}
                Some((atom, (.., wanted))) => {
                    let measure = view.measure(atom);
                    *state = measure.state(atom, wanted);
                    if let (Test::Base(_, y), State::Failed) = (&requirement.test, *state) {
                        let exponent = view.whole.evaluate(y).ok();
                        if exponent.as_ref().is_none_or(|y| may_be_whole(y.base())) {
                            (*state, guide) = (State::Open, guide.or(exponent));
                        }
                    }
                    if matches!(state, State::Open | State::Nearly) {
                        is_sharp &= measure.in_middle.is_single();
                        guide = guide.or(measure.jet);
                    }
                }
                None => is_sharp &= !sides.is_empty(),
            }
        }
        is_sharp &= self.ask_guards(view, standing) || !sides.is_empty();
        let shares: Vec<f64> = sides.iter().map(T::log_width).collect();
        let guide = guide.unwrap_or_else(|| view.whole.unknown());
        standing.axis = view.taylor.steepest_axis(&guide, &shares);
        Ok(is_sharp)
    }

    /// Tells whether the comparisons that are defined decide the claim. False if that stays open.
    fn ask_guards<T: Enclosure>(&self, view: &View<T>, standing: &mut Standing) -> bool {
        let Statement { claim, atoms, .. } = self.statement;
        let has = |i: usize, test: fn(State) -> bool| {
            let mut all = self.requirements.iter().zip(&standing.states);
            all.any(|((r, _), &state)| r.owner == Owner::Comparison(i) && test(state))
        };
        let comparisons = 0..self.statement.comparisons;
        if !comparisons.clone().any(|i| has(i, |s| s != State::Met)) {
            return true;
        }
        let signs = comparisons.map(|i| match () {
            _ if has(i, |state| state == State::Failed) => Signs::NONE,
            _ if has(i, |state| state != State::Met) => Signs::ANY,
            _ => view.measure(&atoms[i]).signs,
        });
        let signs: Vec<Signs> = signs.collect();
        let mut each = signs.iter();
        let mut truth = |relation| each.next().filter(|s| **s != Signs::NONE)?.decide(relation);
        standing.is_decided = claim.truth(&mut truth).is_some();
        standing.is_undecidable = outlook(claim, &mut signs.into_iter()) == [false; 2];
        standing.is_decided || standing.is_undecidable
    }
}

impl<T> Measure<T> {
    fn state(&self, atom: &Atom, wanted: Signs) -> State {
        let is_analytic = || atom.form.pieces().all(|(piece, _)| piece.is_analytic());
        match self.signs {
            // Facts that contradict each other speak of no valid law.
            Signs::NONE => State::Open,
            signs if signs.is_within(wanted) => State::Met,
            signs if signs & wanted == Signs::NONE => State::Failed,
            signs
                if signs.is_within(wanted | Signs::ZERO)
                    && self.in_middle.is_within(wanted)
                    && is_analytic() =>
            {
                State::Nearly
            }
            _ => State::Open,
        }
    }
}

fn may_be_whole<T: Enclosure>(x: &T) -> bool {
    // From 2^53 on the answer is moot, and exact ends are long.
    let ends = (x.log_magnitude().abs() < 53.0).then(|| x.to_big().rational_ends());
    ends.flatten().is_none_or(|(lo, hi)| lo.ceil() <= hi)
}

/// Whether a claim can be true, and whether it can be false, given the signs of its comparisons.
/// One without a value has no sign.
fn outlook(claim: &Claim, signs: &mut dyn Iterator<Item = Signs>) -> [bool; 2] {
    let either = |[a, b]: [bool; 2], [c, d]: [bool; 2]| [a || c, b && d];
    let not = |[a, b]: [bool; 2]| [b, a];
    let never = [false, true];
    match claim {
        Claim::Compare(_, relation, _) => match signs.next().unwrap_or(Signs::ANY) {
            Signs::NONE => [false; 2],
            signs => [Some(false), Some(true)].map(|truth| signs.decide(*relation) != truth),
        },
        Claim::Or(parts) => {
            (parts.iter()).fold(never, |so_far, x| either(so_far, outlook(x, signs)))
        }
        Claim::And(parts) => {
            not((parts.iter()).fold(never, |so_far, x| either(so_far, not(outlook(x, signs)))))
        }
        Claim::Implies(given, then) => either(not(outlook(given, signs)), outlook(then, signs)),
    }
}
