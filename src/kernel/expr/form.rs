//! Expressions as rational combinations of pieces, which is how exact contact is recognised:
//! fact 2 of Lemma 13.

use std::collections::BTreeMap;

use rug::Rational;

use super::identities::{as_plain, plain, simplified};
use super::tree::{Expr, Name, Operator, Symbol};
use crate::kernel::work;

/// Σ coefficient · piece, with no coefficient 0. The piece 1 carries the constant.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Form(BTreeMap<Expr, Rational>);

impl Form {
    /// The form of `expr`, where the variables in `values` stand for those expressions.
    pub fn new(expr: &Expr, values: &[(Name, Expr)]) -> Self {
        let mut form = Self::default();
        form.expand(&simplified(expr, values), &1.into());
        form.replace(|symbol, k| match symbol {
            Symbol::Win(play) => Some(rest_of(Symbol::Lose(play), Symbol::Draw(play), k)),
            _ => None,
        })
    }

    fn add(&mut self, piece: Expr, coefficient: Rational) {
        let earlier = self.0.remove(&piece).unwrap_or_default();
        work::combine(&earlier, &coefficient);
        let sum = earlier + coefficient;
        work::copy(&sum);
        if !sum.is_zero() {
            self.0.insert(piece, sum);
        }
    }

    /// Adds `factor` times an expression whose constants are folded.
    fn expand(&mut self, expr: &Expr, factor: &Rational) {
        work::copy(factor);
        let times = |q: &Rational| {
            work::combine(factor, q);
            factor.clone() * q
        };
        match expr {
            Expr::Number(value) => self.add(1.into(), times(value)),
            Expr::Neg(a) => self.expand(a, &-factor.clone()),
            Expr::Binary(operator, a, b) => match (operator, &**a, &**b) {
                (Operator::Add | Operator::Sub, ..) => {
                    self.expand(a, factor);
                    self.expand(
                        b,
                        &(factor.clone() * if *operator == Operator::Add { 1 } else { -1 }),
                    );
                }
                (Operator::Mul, Expr::Number(q), x) | (Operator::Mul, x, Expr::Number(q)) => {
                    self.expand(x, &times(q));
                }
                (Operator::Div, x, Expr::Number(q)) if !q.is_zero() => {
                    self.expand(x, &times(&q.clone().recip()))
                }
                _ => self.add(expr.clone(), factor.clone()),
            },
            _ => self.add(expr.clone(), factor.clone()),
        }
    }

    /// The form with each plain symbol for which `f` has an expression replaced by it.
    pub fn replace(&self, f: impl Fn(Symbol, usize) -> Option<Expr>) -> Self {
        let mut form = Self::default();
        for (piece, coefficient) in self.pieces() {
            match as_plain(piece).and_then(|(symbol, k)| f(symbol, k)) {
                Some(other) => form.expand(&other, coefficient),
                None => form.add(piece.copied(), coefficient.clone()),
            }
        }
        form
    }

    /// The same value, with wins in place of draws. Near 1, a draw probability hides the digits.
    pub fn without_draws(&self) -> Self {
        self.replace(|symbol, k| match symbol {
            Symbol::Draw(play) => Some(rest_of(Symbol::Lose(play), Symbol::Win(play), k)),
            _ => None,
        })
    }

    pub fn pieces(&self) -> impl Iterator<Item = (&Expr, &Rational)> {
        self.0.iter()
    }

    pub fn constant(&self) -> Option<Rational> {
        let is_constant = self.0.keys().all(Expr::is_one);
        is_constant.then(|| self.0.values().sum())
    }

    pub fn is_zero(&self) -> bool {
        self.0.is_empty()
    }

    /// A form that is the same for all multiples of this one, and whether it has the opposite
    /// sign. c - ℓ has the sign of the draw probability, and gets its key (Lemma 4).
    pub fn key(&self) -> (Self, bool) {
        let Some(first) = self.0.values().next() else {
            return (self.clone(), false);
        };
        let scaled = self
            .pieces()
            .inspect(|(_, q)| work::combine(q, first))
            .map(|(piece, q)| (piece.clone(), q.clone() / first))
            .inspect(|(_, q)| work::copy(q));
        let key = Self(scaled.collect());
        if let Some((Symbol::Lose(play), k)) = key.0.keys().next().and_then(as_plain)
            && key
                == Self::new(
                    &(plain(Symbol::Lose(play), k) - plain(Symbol::Centre(play), k)),
                    &[],
                )
        {
            return (
                Self::new(&plain(Symbol::Draw(play), k), &[]),
                first.is_positive(),
            );
        }
        (key, first.is_negative())
    }
}

/// 1 - a_k - b_k.
fn rest_of(a: Symbol, b: Symbol, k: usize) -> Expr {
    Expr::from(1) - plain(a, k) - plain(b, k)
}
