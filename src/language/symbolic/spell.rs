//! One node as an expression, in the order that a person would write it.

use rug::{Integer, Rational};

use super::graph::{Id, Node};
use crate::kernel::expr::{Expr, Operator, Symbol, Term};

/// A longer sum or product is split into groups, which keeps trees shallow.
const RUN: usize = 64;

/// `node`, with `operand` giving the expression of each operand.
pub fn spell(node: &Node, operand: &dyn Fn(Id) -> Expr) -> Expr {
    match node {
        Node::Atom(atom) => atom.clone(),
        Node::Sum(constant, terms) => sum(constant, terms, operand),
        Node::Product(factors) => product(factors, operand),
        Node::Power(base, exponent) => operand(*base).pow(operand(*exponent)),
        Node::Call(function, args) => {
            Expr::Call(*function, args.iter().map(|arg| operand(*arg)).collect())
        }
        &Node::G(primes, arg) => {
            let (symbol, index) = (Symbol::G, 0);
            let term = Term {
                symbol,
                index,
                primes,
            };
            Expr::Term(term, vec![operand(arg)])
        }
    }
}

/// Starts with a positive term if there is one, and ends with a negative constant.
fn sum(constant: &Rational, terms: &[(Id, Rational)], operand: &dyn Fn(Id) -> Expr) -> Expr {
    let term = |(id, scale): &(Id, Rational)| {
        let size = Expr::Number(scale.clone().abs());
        let term = at_front(operand(*id), |first| size.times(first));
        (scale.is_negative(), term)
    };
    let mut terms: Vec<(bool, Expr)> = terms.iter().map(term).collect();
    if !constant.is_zero() {
        let place = if constant.is_positive() {
            0
        } else {
            terms.len()
        };
        terms.insert(
            place,
            (constant.is_negative(), constant.clone().abs().into()),
        );
    }
    if let Some(positive) = terms.iter().position(|term| !term.0) {
        terms[..=positive].rotate_right(1);
    }
    let run = |run: &[(bool, Expr)]| {
        let add = |sum: Option<Expr>, (is_negative, term): (bool, Expr)| {
            Some(match (sum, is_negative) {
                (None, false) => term,
                (None, true) => at_front(term, |first| -first),
                (Some(sum), false) => sum + term,
                (Some(sum), true) => sum - term,
            })
        };
        run.iter().cloned().fold(None, add)
    };
    Expr::sum(terms.chunks(RUN).filter_map(run))
}

/// Changes the first factor of a product, so that a sign or a coefficient needs no brackets.
fn at_front(expr: Expr, change: impl FnOnce(Expr) -> Expr) -> Expr {
    match expr {
        Expr::Binary(operator @ (Operator::Mul | Operator::Div), left, right) => {
            Expr::binary(operator, at_front(*left, change), *right)
        }
        _ => change(expr),
    }
}

/// Puts variables first, and negative powers under a bar.
fn product(factors: &[(Id, Integer)], operand: &dyn Fn(Id) -> Expr) -> Expr {
    let mut factors: Vec<_> = factors.iter().map(|(id, n)| (operand(*id), n)).collect();
    factors.sort_by_key(|(base, _)| base.children().next().is_some());
    let (mut above, mut below) = (Vec::new(), Vec::new());
    for (base, n) in factors {
        let side = if n.is_negative() {
            &mut below
        } else {
            &mut above
        };
        side.push(match n.clone().abs() {
            n if n == 1 => base,
            n => base.pow(Expr::Number(n.into())),
        });
    }
    match below.is_empty() {
        true => multiplied(above),
        false => multiplied(above) / multiplied(below),
    }
}

fn multiplied(mut factors: Vec<Expr>) -> Expr {
    while factors.len() > 1 {
        let run = |run: &[Expr]| run.iter().cloned().reduce(Expr::times);
        factors = factors.chunks(RUN).filter_map(run).collect();
    }
    factors.pop().unwrap_or_else(|| 1.into())
}
