//! Decides a claim from the signs that its comparisons may have.

use std::ops::BitOr;

use super::atom::Atom;
use super::signs::Signs;
use super::statement::{Link, Statement};
use crate::kernel::arith::{Enclosure, Real};
use crate::kernel::expr::{Scope, Symbol, plain};
use crate::kernel::game::{Kind, Side};
use crate::kernel::quantity::Evaluator;
use crate::kernel::{Result, work};

/// Case distinctions go this deep at most.
const MAX_CASES: usize = 6;

/// What is known on a box.
#[derive(Clone, Debug)]
pub struct Knowledge<'a> {
    statement: &'a Statement,
    /// The possible signs of each of the statement's keys.
    signs: Vec<Signs>,
    /// For each atom, whether both its sides are proved to have values.
    defined: Vec<bool>,
    /// For each comparison, its signs at the points at which it has a value. No other atom shares them.
    pub(super) bounded: Vec<Signs>,
    /// For each threshold, whether the parameter lies in the range of its proof.
    pub(super) covered: Vec<bool>,
}

/// What holds in all the cases that remain possible.
#[derive(Clone, Copy, PartialEq)]
enum Cases {
    Impossible,
    All(Option<bool>),
}

impl<'a> Knowledge<'a> {
    /// What the forms alone say.
    pub fn new(statement: &'a Statement) -> Self {
        Self {
            statement,
            signs: statement.keys.iter().map(|key| key.1).collect(),
            defined: vec![false; statement.atoms.len()],
            bounded: vec![Signs::ANY; statement.comparisons],
            covered: vec![false; statement.links.len()],
        }
    }

    /// Records that an atom has values on the whole box, whose difference has one of `signs`.
    pub fn learn(&mut self, atom: usize, signs: Signs) {
        let Atom { key, negated, .. } = self.statement.atoms[atom];
        self.defined[atom] = true;
        self.signs[key] = self.signs[key] & signs.negated_if(negated);
    }

    /// Records where there are draws, and which thresholds cover the parameter (Lemma 13).
    pub fn learn_games<T: Enclosure>(&mut self, evaluator: &Evaluator<T>) -> Result<()> {
        for (&game, &atom) in &self.statement.games {
            if let Some(signs) = Signs::of_draws(evaluator.phase(game)?) {
                self.learn(atom, signs);
            }
        }
        for (covered, Link { threshold, .. }) in self.covered.iter_mut().zip(&self.statement.links)
        {
            let t = evaluator.variable(&threshold.transition.family.parameter);
            *covered = t.is_ok_and(|t| threshold.span.holds(t.base()));
        }
        Ok(())
    }

    pub fn signs_of(&self, atom: usize) -> Signs {
        let Atom {
            key,
            negated,
            always_defined,
            ..
        } = self.statement.atoms[atom];
        match self.defined[atom] || always_defined {
            true => self.signs[key].negated_if(negated),
            false => Signs::ANY,
        }
    }

    /// `Some` if the claim is true at every point of the box, or false at every point.
    pub fn truth(&self) -> Option<bool> {
        match self.clone().cases(0) {
            Cases::All(truth) => truth,
            Cases::Impossible => None,
        }
    }

    fn cases(mut self, depth: usize) -> Cases {
        work::spend(self.statement.atoms.len() as u64);
        self.apply_thresholds();
        let count = self.statement.comparisons;
        let signs: Vec<Signs> = (0..count)
            .map(|atom| self.signs_of(atom) & self.without_draws(atom) & self.bounded[atom])
            .collect();
        if signs
            .iter()
            .chain(&self.signs)
            .any(|&signs| signs == Signs::NONE)
        {
            return Cases::Impossible;
        }
        let mut signs = signs.into_iter();
        let truth = self
            .statement
            .claim
            .truth(&mut |relation| signs.next()?.decide(relation));
        let open = |key: &&usize| !self.signs[**key].is_single();
        let key = self.statement.linking_keys.iter().find(open);
        let (None, Some(&key), true) = (truth, key, depth < MAX_CASES) else {
            return Cases::All(truth);
        };
        let mut outcome = Cases::Impossible;
        for sign in self.signs[key].members() {
            let mut case = self.clone();
            case.signs[key] = sign;
            match (outcome, case.cases(depth + 1)) {
                (_, Cases::Impossible) => {}
                (Cases::Impossible, first @ Cases::All(Some(_))) => outcome = first,
                (so_far, next) if so_far == next => {}
                _ => return Cases::All(None),
            }
        }
        outcome
    }

    /// Fact 5: the side of a transition on which the parameter lies tells whether there are draws.
    /// See Lemma 13.
    fn apply_thresholds(&mut self) {
        for (i, Link { threshold, atoms }) in self.statement.links.iter().enumerate() {
            let Some([distance, draws]) = atoms.filter(|_| self.covered[i]) else {
                continue;
            };
            let threshold = &threshold.transition;
            let beyond = self
                .signs_of(distance)
                .negated_if(threshold.draws == Side::Below);
            let implied = beyond.members().map(|sign| match sign {
                Signs::POSITIVE => Signs::POSITIVE,
                Signs::ZERO if threshold.kind == Kind::Jump => Signs::POSITIVE,
                _ => Signs::ZERO,
            });
            self.learn(draws, implied.fold(Signs::NONE, BitOr::bitor));
        }
    }

    /// Fact 3: the signs of an atom once 0 is put for nd and c for nl, in the games without draws.
    /// See Lemma 13.
    fn without_draws(&self, atom: usize) -> Signs {
        let statement = self.statement;
        let has_no_draws = |play, k| {
            statement
                .games
                .get(&(play, k))
                .is_some_and(|&a| self.signs_of(a) == Signs::ZERO)
        };
        if !self.defined[atom]
            || !statement
                .games
                .keys()
                .any(|&(play, k)| has_no_draws(play, k))
        {
            return Signs::ANY;
        }
        let form = statement.atoms[atom]
            .form
            .replace(|symbol, k| match symbol {
                Symbol::Draw(play) if has_no_draws(play, k) => Some(0.into()),
                Symbol::Lose(play) if has_no_draws(play, k) => Some(plain(Symbol::Centre(play), k)),
                _ => None,
            });
        let (key, negated) = form.key();
        let known = statement.keys.iter().position(|(other, _)| *other == key);
        known
            .map_or_else(|| key.evident_signs(), |i| self.signs[i])
            .negated_if(negated)
    }
}
