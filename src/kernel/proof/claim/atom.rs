//! A difference, and its one enclosure on a box: facts 1 and 4 of Lemma 13.

use std::collections::BTreeMap;

use rug::Rational;

use super::signs::Signs;
use crate::kernel::arith::{Enclosure, Jet, Real};
use crate::kernel::expr::{Expr, Form, Symbol, Term, as_plain};
use crate::kernel::quantity::{Evaluator, View};
use crate::kernel::{Play, Result};

/// A difference whose sign matters.
#[derive(Clone, Debug)]
pub struct Atom {
    pub left: Expr,
    pub right: Expr,
    pub form: Form,
    /// Its place in [`Statement::keys`], and whether that key has the opposite sign.
    pub key: usize,
    pub negated: bool,
    /// The signs that are left by the bounds 0 and 1 on probabilities.
    pub possible: Signs,
    /// Whether it has a value wherever the law is valid.
    pub always_defined: bool,
    /// The faces of the unit cube on which it is identically 0: an axis, and 0 or 1.
    pub faces: Vec<(usize, usize)>,
}

impl Atom {
    /// Its jet, from the best of the ways to write it. It is unknown unless both sides have values.
    pub fn evaluate<T: Enclosure>(&self, evaluator: &Evaluator<T>) -> Result<Jet<T>> {
        let plain = evaluator
            .evaluate(&self.left)?
            .sub(&evaluator.evaluate(&self.right)?);
        if plain.base().is_nonzero() || !plain.base().is_known() {
            return Ok(plain);
        }
        Ok(match above_floors(&self.form.without_draws(), evaluator) {
            Ok(Some(other)) if other.base().is_known() => plain.meet(&other),
            _ => plain,
        })
    }

    /// A jet with its signs and its zeros. It may lack a positive factor.
    fn evaluate_for_signs<T: Enclosure>(&self, evaluator: &Evaluator<T>) -> Result<Jet<T>> {
        let is_zero = |side: &Expr| *side == 0.into();
        let reduced = match (&self.left, &self.right) {
            (term, zero) if is_zero(zero) => evaluator.without_factor(term)?,
            (zero, term) if is_zero(zero) => evaluator.without_factor(term)?.map(Jet::negated),
            _ => None,
        };
        reduced.map_or_else(|| self.evaluate(evaluator), Ok)
    }

    /// The signs that a plain enclosure leaves it, if there is one.
    pub fn signs<T: Enclosure>(&self, jet: &Jet<T>) -> Option<Signs> {
        (jet.base().is_known()).then(|| Signs::of(jet.base()) & self.possible)
    }

    /// The signs that it has for every law.
    pub fn evident(&self) -> Signs {
        let (key, negated) = self.form.key();
        key.evident_signs().negated_if(negated)
    }
}

/// An atom on a box.
pub struct Measure<'a, 'b, T> {
    view: &'a View<'b, T>,
    atom: &'a Atom,
    /// How the atom is evaluated.
    evaluate: fn(&Atom, &Evaluator<T>) -> Result<Jet<T>>,
    pub on_box: Jet<T>,
    /// Without it, the jet on the box serves for the middle too.
    pub at_middle: Option<Jet<T>>,
}

impl<'a, 'b, T: Enclosure> Measure<'a, 'b, T> {
    /// By plain evaluation. An error means that the atom has no value anywhere on the box.
    pub fn new(view: &'a View<'b, T>, atom: &'a Atom) -> Result<Self> {
        Ok(Self::of(view, atom, atom.evaluate(&view.whole)?))
    }

    /// The same, where only signs will be asked for.
    pub fn of_signs(view: &'a View<'b, T>, atom: &'a Atom) -> Result<Self> {
        Ok(Self {
            evaluate: Atom::evaluate_for_signs,
            ..Self::of(view, atom, atom.evaluate_for_signs(&view.whole)?)
        })
    }

    pub fn of(view: &'a View<'b, T>, atom: &'a Atom, on_box: Jet<T>) -> Self {
        let at_middle = None;
        Self {
            view,
            atom,
            evaluate: Atom::evaluate,
            on_box,
            at_middle,
        }
    }

    /// Evaluates it in the middle too, which is what makes Taylor forms sharp.
    pub fn sharpen(&mut self) {
        let jet = self
            .view
            .middle()
            .and_then(|middle| (self.evaluate)(self.atom, middle).ok());
        self.at_middle = jet.filter(|jet| jet.base().is_known());
    }

    pub fn range(&self) -> T {
        (self.view.taylor).range(
            &self.on_box,
            self.at_middle.as_ref().unwrap_or(&self.on_box),
        )
    }

    pub fn slope(&self, axis: usize) -> T {
        let at_middle = self.at_middle.as_ref().unwrap_or(&self.on_box);
        self.view.taylor.slope(axis, &self.on_box, at_middle)
    }

    /// Its signs on a box of the unit cube, with what follows from a face on which it is 0.
    /// `None` unless it has a value throughout.
    pub fn signs(&self) -> Option<Signs> {
        let mut signs = self.atom.signs(&self.on_box)?;
        if self.at_middle.is_some() {
            signs = signs & Signs::of(&self.range());
            for &(axis, end) in &self.atom.faces {
                if self.view.cell.sides[axis][end] == end {
                    signs =
                        signs & (Signs::of(&self.slope(axis)) | Signs::ZERO).negated_if(end == 1);
                }
            }
        }
        Some(signs)
    }

    pub fn signs_in_middle(&self) -> Option<Signs> {
        self.atom.signs(self.at_middle.as_ref()?)
    }
}

/// The form with H(0) + (H(x) - H(0)) for each fixed point x, so that equal H(0) cancel exactly.
/// `None` if it holds no outcome and no centre.
fn above_floors<T: Enclosure>(form: &Form, evaluator: &Evaluator<T>) -> Result<Option<Jet<T>>> {
    let is_root = |symbol| matches!(symbol, Symbol::Lose(_) | Symbol::Win(_) | Symbol::Centre(_));
    if !form
        .pieces()
        .any(|(piece, _)| as_plain(piece).is_some_and(|(symbol, _)| is_root(symbol)))
    {
        return Ok(None);
    }
    let times = |x: &Jet<T>, q: &Rational| x.clone().scaled(&T::from_rational(q, x.base().bits()));
    let mut sum = evaluator.constant(0);
    let mut floors: BTreeMap<Play, (Rational, Jet<T>)> = BTreeMap::new();
    for (piece, coefficient) in form.pieces() {
        let (play, floor) = match as_plain(piece) {
            Some((Symbol::Chi, 0)) => (Play::Normal, evaluator.evaluate(piece)?),
            Some((symbol @ (Symbol::Lose(play) | Symbol::Centre(play)), index @ 1..)) => {
                let [floor, rise] = evaluator.floor_and_rise(
                    &Term {
                        symbol,
                        index,
                        primes: 0,
                    },
                    play,
                )?;
                sum = sum.add(&times(&rise, coefficient));
                (play, floor)
            }
            _ => {
                sum = sum.add(&times(&evaluator.evaluate(piece)?, coefficient));
                continue;
            }
        };
        floors.entry(play).or_insert((Rational::new(), floor)).0 += coefficient;
    }
    Ok(Some(
        floors
            .values()
            .fold(sum, |sum, (q, floor)| sum.add(&times(floor, q))),
    ))
}
