//! Expressions as rational combinations of pieces, which is how exact contact is recognised.

use std::collections::BTreeMap;

use rug::Rational;

use crate::expr::{Expr, Name, Operator, Symbol, Term};
use crate::{Play, work};

/// Putting values for variables stops at this size, as a chain of them can double it each time.
const MAX_NODES: usize = 10_000;

/// Σ coefficient · piece, with no coefficient 0. The piece 1 carries the constant.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Form(BTreeMap<Expr, Rational>);

/// A symbol without primes or arguments, such as `nd_2`.
pub fn plain(symbol: Symbol, index: usize) -> Expr {
    Expr::Term(
        Term {
            symbol,
            index,
            primes: 0,
        },
        Vec::new(),
    )
}

/// The symbol and subscript of an expression such as `nd_2`.
pub fn as_plain(expr: &Expr) -> Option<(Symbol, usize)> {
    match expr {
        Expr::Term(term, arguments) if arguments.is_empty() => Some((term.symbol, term.index)),
        _ => None,
    }
}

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

    pub fn is_zero(&self) -> bool {
        self.0.is_empty()
    }

    /// A form that is the same for all multiples of this one, and whether it has the opposite
    /// sign. c - ℓ has the sign of the draw probability, and gets its key.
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

/// Puts in the values, folds constants, and applies H(c) = c and its kin, all outside any `diff`.
pub fn simplified(expr: &Expr, values: &[(Name, Expr)]) -> Expr {
    let node = match expr {
        Expr::Diff(..) => return expr.copied(),
        Expr::Variable(name) => {
            let value = values
                .iter()
                .find(|(known, value)| known == name && size(value) <= MAX_NODES);
            return value.map_or(expr, |(_, value)| value).copied();
        }
        _ => expr.map_children(&mut |child| simplified(child, values)),
    };
    if let Expr::Term(
        Term {
            symbol,
            index,
            primes: 0,
        },
        arguments,
    ) = &node
        && let [x] = &arguments[..]
        && let Some((point, k)) = as_plain(x)
    {
        let fixes = match (*symbol, point) {
            (Symbol::H(play), Symbol::Centre(of) | Symbol::Lose(of)) => play == of,
            (Symbol::F, Symbol::Centre(Play::Normal)) => true,
            _ => false,
        };
        if fixes && k == *index {
            return x.clone();
        }
    }
    let constant = node
        .children()
        .all(|child| matches!(child, Expr::Number(_)));
    constant
        .then(|| node.rational())
        .flatten()
        .map_or(node, Expr::Number)
}

/// The number of nodes, or more than `MAX_NODES` if the tree is too deep to grow further.
fn size(expr: &Expr) -> usize {
    fn nodes(expr: &Expr) -> usize {
        1 + expr.children().map(nodes).sum::<usize>()
    }
    if expr.depth() > crate::limits::NESTING {
        usize::MAX
    } else {
        nodes(expr)
    }
}
