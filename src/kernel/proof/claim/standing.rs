//! How one box stands to the requirements of a statement: Lemma 16.

use super::atom::{Atom, Measure};
use super::requirement::{Owner, Requirement, Test};
use super::signs::Signs;
use super::statement::Statement;
use crate::kernel::arith::{Enclosure, Real};
use crate::kernel::expr::Claim;
use crate::kernel::proof::checker::{Rule, Trial};
use crate::kernel::quantity::View;
use crate::kernel::{Cell, Effort, Error, ErrorKind, Result};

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

/// An atom on a box, sharpened unless its sign is plain, with its signs there and in the middle.
fn measure<'a, 'b, T: Enclosure>(
    view: &'a View<'b, T>,
    atom: &'a Atom,
) -> (Option<Measure<'a, 'b, T>>, [Signs; 2]) {
    let Ok(mut measure) = Measure::new(view, atom) else {
        return (None, [Signs::ANY; 2]);
    };
    let evident = atom.evident();
    let known = |signs: Option<Signs>| signs.map_or(Signs::ANY, |signs| signs & evident);
    let mut signs = [known(measure.signs()); 2];
    if !signs[0].is_single() && view.middle().is_some() {
        measure.sharpen();
        signs = [measure.signs(), measure.signs_in_middle()].map(known);
    }
    (Some(measure), signs)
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
        let look = (self.statement).view(cell, bits, effort, |view: &View<T>| {
            self.inspect(view, &mut standing)
        });
        match look.and_then(|is_sharp| is_sharp) {
            Ok(false) if bits < self.highest_bits => return Trial::Blurred(0),
            Ok(_) => {}
            Err(fault) => standing.fault = Some(fault),
        }
        Trial::Holds(standing)
    }
}

impl Inspection<'_> {
    /// False if more precision may show more.
    fn inspect<T: Enclosure>(&self, view: &View<T>, standing: &mut Standing) -> Result<bool> {
        let (variables, sides) = (&self.statement.scene.variables, &view.sides);
        let mut all = self.requirements.iter().zip(self.inherited);
        let doubts_law = all.any(|((r, _), &state)| r.owner == Owner::Law && state != State::Met);
        let is_valid = doubts_law && view.whole.law_is_valid()?;
        let (mut is_sharp, mut guide) = (true, None);
        for ((requirement, atom), state) in self.requirements.iter().zip(&mut standing.states) {
            let is_met = match &requirement.test {
                _ if matches!(state, State::Met | State::Failed) => continue,
                _ if requirement.owner == Owner::Law && is_valid => true,
                Test::Law => view.whole.law_has_form(),
                Test::Within(x, edge) => view.whole.is_within(x, *edge),
                Test::Defined(term) => match view.whole.evaluate(term) {
                    Err(error) if error.kind() == ErrorKind::Domain => {
                        *state = State::Failed;
                        continue;
                    }
                    _ => view.whole.is_in_domain(term, variables),
                },
                Test::Exponent(_, y) => {
                    (view.whole.evaluate(y)).is_ok_and(|y| y.base().is_nonnegative())
                }
                Test::Sign(..) | Test::Base(..) => false,
            };
            *state = if is_met { State::Met } else { State::Open };
            match atom.as_ref().zip(requirement.test.difference()) {
                _ if is_met => {}
                Some((atom, (.., wanted))) => {
                    let (measure, signs) = measure(view, atom);
                    *state = State::of(atom, signs, wanted);
                    if let (test @ (Test::Base(_, y) | Test::Exponent(_, y)), State::Failed) =
                        (&requirement.test, *state)
                    {
                        let exponent = view.whole.evaluate(y).ok();
                        let may_meet = |y: &T| {
                            if matches!(test, Test::Base(..)) {
                                may_be_whole(y)
                            } else {
                                !y.is_negative()
                            }
                        };
                        if exponent.as_ref().is_none_or(|y| may_meet(y.base())) {
                            (*state, guide) = (State::Open, guide.or(exponent));
                        }
                    }
                    if matches!(state, State::Open | State::Nearly) {
                        is_sharp &= signs[1].is_single();
                        guide = guide.or(measure
                            .map(|m| m.on_box)
                            .filter(|jet| jet.base().is_known()));
                    }
                }
                None => is_sharp &= !sides.is_empty(),
            }
        }
        is_sharp &= self.ask_guards(view, standing) || !sides.is_empty();
        standing.axis = view.axis_to_cut(guide.as_ref());
        // Cuts along an axis that the requirement does not use would double the boxes for nothing.
        if let Some(guide) = guide.filter(|guide| guide.coefficient(standing.axis + 1).is_zero()) {
            let is_used = |&axis: &usize| !guide.coefficient(axis + 1).is_zero();
            let width = |&axis: &usize| sides[axis].log_width();
            let widest = (0..sides.len())
                .filter(is_used)
                .max_by(|a, b| width(a).total_cmp(&width(b)));
            standing.axis = widest.unwrap_or(standing.axis);
        }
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
            _ => measure(view, &atoms[i]).1[0],
        });
        let signs: Vec<Signs> = signs.collect();
        let mut each = signs.iter();
        let mut truth = |relation| each.next().filter(|s| **s != Signs::NONE)?.decide(relation);
        standing.is_decided = claim.truth(&mut truth).is_some();
        standing.is_undecidable = outlook(claim, &mut signs.into_iter()) == [false; 2];
        standing.is_decided || standing.is_undecidable
    }
}

impl State {
    /// Lemma 16.
    fn of(atom: &Atom, [on_box, in_middle]: [Signs; 2], wanted: Signs) -> Self {
        let is_analytic = || atom.form.pieces().all(|(piece, _)| piece.is_analytic());
        match on_box {
            // Facts that contradict each other speak of no valid law.
            Signs::NONE => State::Open,
            signs if signs.is_within(wanted) => State::Met,
            signs if signs & wanted == Signs::NONE => State::Failed,
            signs
                if signs.is_within(wanted | Signs::ZERO)
                    && in_middle.is_within(wanted)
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
