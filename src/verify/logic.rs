//! Decides a claim from the signs that its comparisons may have.

use std::ops::{BitAnd, BitOr};

use rug::Rational;

use super::form::Form;
use super::statement::{Atom, Statement};
use crate::arith::Enclosure;
use crate::expr::{Claim, Relation, Symbol, as_plain, plain};
use crate::game::{Kind, Side};
use crate::work;

/// Case distinctions go this deep at most.
const MAX_CASES: usize = 6;

/// A subset of {-, 0, +}.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Signs(u8);

impl Signs {
    pub const NONE: Self = Self(0);
    pub const NEGATIVE: Self = Self(1);
    pub const ZERO: Self = Self(2);
    pub const POSITIVE: Self = Self(4);
    pub const NONZERO: Self = Self(5);
    pub const NONNEGATIVE: Self = Self(6);
    pub const ANY: Self = Self(7);

    pub fn of<T: Enclosure>(x: &T) -> Self {
        let [negative, zero, positive] = [x.is_nonnegative(), x.is_nonzero(), x.is_nonpositive()];
        Self(u8::from(!negative) | u8::from(!zero) << 1 | u8::from(!positive) << 2)
    }

    pub fn of_exact(x: &Rational) -> Self {
        Self(1 << (x.cmp0() as i8 + 1))
    }

    pub fn is_within(self, other: Self) -> bool {
        self & other == self
    }

    pub fn negated_if(self, negate: bool) -> Self {
        if negate {
            Self(self.0.reverse_bits() >> 5)
        } else {
            self
        }
    }

    fn members(self) -> impl Iterator<Item = Self> {
        [Self::NEGATIVE, Self::ZERO, Self::POSITIVE]
            .into_iter()
            .filter(move |&sign| self & sign == sign)
    }

    pub fn is_single(self) -> bool {
        self.0.is_power_of_two()
    }

    /// Whether `relation` holds between two numbers whose difference has one of these signs.
    pub fn decide(self, relation: Relation) -> Option<bool> {
        let wanted = match relation {
            Relation::Less => Self::NEGATIVE,
            Relation::AtMost => Self::NEGATIVE | Self::ZERO,
            Relation::Equal => Self::ZERO,
            Relation::AtLeast => Self::NONNEGATIVE,
            Relation::Greater => Self::POSITIVE,
        };
        match self & wanted {
            common if common == self => Some(true),
            Self::NONE => Some(false),
            _ => None,
        }
    }
}

impl BitAnd for Signs {
    type Output = Self;

    fn bitand(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }
}

impl BitOr for Signs {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl Claim {
    /// Three-valued logic. `next` decides the comparisons, one by one from the left.
    pub fn truth(&self, next: &mut dyn FnMut(Relation) -> Option<bool>) -> Option<bool> {
        let any = |values: Vec<Option<bool>>| match values.contains(&Some(true)) {
            true => Some(true),
            false => (!values.contains(&None)).then_some(false),
        };
        let not = |value: Option<bool>| value.map(|value| !value);
        match self {
            Self::Compare(_, relation, _) => next(*relation),
            Self::Or(parts) => any(parts.iter().map(|part| part.truth(next)).collect()),
            Self::And(parts) => not(any(parts
                .iter()
                .map(|part| not(part.truth(next)))
                .collect())),
            Self::Implies(given, then) => any(vec![not(given.truth(next)), then.truth(next)]),
        }
    }
}

/// What is known on a box.
#[derive(Clone, Debug)]
pub struct Knowledge<'a> {
    statement: &'a Statement,
    /// The possible signs of each of the statement's keys.
    signs: Vec<Signs>,
    /// For each atom, whether both its sides are proved to have values.
    defined: Vec<bool>,
    /// For each threshold, whether the parameter lies in the range of its proof.
    pub covered: Vec<bool>,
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
            covered: vec![false; statement.thresholds.len()],
        }
    }

    /// Records that an atom has values on the whole box, whose difference has one of `signs`.
    pub fn learn(&mut self, atom: usize, signs: Signs) {
        let Atom { key, negated, .. } = self.statement.atoms[atom];
        self.defined[atom] = true;
        self.signs[key] = self.signs[key] & signs.negated_if(negated);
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
            .map(|atom| self.signs_of(atom) & self.when_quiet(atom))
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

    /// The side of a transition on which the parameter lies tells whether there are draws.
    fn apply_thresholds(&mut self) {
        for (i, (threshold, atoms)) in self.statement.thresholds.iter().enumerate() {
            let Some([distance, draws]) = atoms.filter(|_| self.covered[i]) else {
                continue;
            };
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

    /// The signs of an atom once 0 is put for nd and c for nl, in the games without draws.
    fn when_quiet(&self, atom: usize) -> Signs {
        let statement = self.statement;
        let is_quiet = |play, k| {
            statement
                .games
                .get(&(play, k))
                .is_some_and(|&a| self.signs_of(a) == Signs::ZERO)
        };
        if !self.defined[atom] || !statement.games.keys().any(|&(play, k)| is_quiet(play, k)) {
            return Signs::ANY;
        }
        let form = statement.atoms[atom]
            .form
            .replace(|symbol, k| match symbol {
                Symbol::Draw(play) if is_quiet(play, k) => Some(0.into()),
                Symbol::Lose(play) if is_quiet(play, k) => Some(plain(Symbol::Centre(play), k)),
                _ => None,
            });
        let (key, negated) = form.key();
        let known = statement.keys.iter().position(|(other, _)| *other == key);
        known
            .map_or_else(|| key.evident_signs(), |i| self.signs[i])
            .negated_if(negated)
    }
}

impl Form {
    /// The signs that it can have, as each piece that is a probability lies in [0, 1].
    pub fn signs_of_probabilities(&self) -> Signs {
        let (mut lo, mut hi) = (Rational::new(), Rational::new());
        for (piece, q) in self.pieces() {
            work::combine(&lo, q);
            work::combine(&hi, q);
            match () {
                _ if piece.is_one() => (lo, hi) = (lo + q, hi + q),
                _ if !piece.is_probability() => return Signs::ANY,
                _ if q.is_negative() => lo += q,
                _ => hi += q,
            }
        }
        Signs(u8::from(lo < 0) | u8::from(lo <= 0 && hi >= 0) << 1 | u8::from(hi > 0) << 2)
    }

    /// The signs that a key has for every law.
    pub fn evident_signs(&self) -> Signs {
        let pieces: Vec<_> = self
            .pieces()
            .map(|(piece, q)| (as_plain(piece), piece, q))
            .collect();
        match pieces[..] {
            [] => Signs::ZERO,
            [(_, piece, _)] if piece.is_one() => Signs::POSITIVE,
            [(Some((Symbol::Draw(_), _)), ..)] => Signs::NONNEGATIVE,
            [
                (Some((Symbol::Lose(crate::Play::Normal), _)), ..),
                (Some((Symbol::Chi, 0)), _, q),
            ] if *q == -1 => Signs::POSITIVE,
            _ => Signs::ANY,
        }
    }
}
