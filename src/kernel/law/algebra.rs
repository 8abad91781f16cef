//! The exact algebra of laws: that an expression is constant, and that a quotient cancels.

use std::collections::BTreeMap;

use rug::{Integer, Rational};

use super::family::ARGUMENT;
use crate::kernel::expr::{Expr, Function, Operator, Polynomial};

/// Products of terms that one division may take.
const BUDGET: usize = 200_000;
const DEGREE: u64 = 20_000;

/// How powers are rewritten.
#[derive(Default)]
struct Rules {
    /// The common denominator of the exponents so far.
    denominator: Option<Integer>,
    has_zero_powers: bool,
}

impl Expr {
    /// The formula of a `pgf` at s = `point`.
    pub(super) fn at_s(&self, point: i32) -> Self {
        self.substitute(&|name| (name == ARGUMENT).then(|| point.into()))
            .folded()
    }

    pub fn uses_s(&self) -> bool {
        self.variables().contains(ARGUMENT)
    }

    /// [`Self::constant_value`], which here also knows exp(a + b) = exp(a) exp(b), x^-a = 1/x^a, and
    /// arguments that are equal by algebra.
    pub fn evident_value(&self) -> Option<Rational> {
        self.value_by(Rules::default())
    }

    /// The same for a law's formula at s = 1, where 0^a is a limit and so is 0.
    pub(super) fn evident_mass(&self) -> Option<Rational> {
        self.value_by(Rules {
            has_zero_powers: true,
            ..Rules::default()
        })
    }

    fn value_by(&self, mut rules: Rules) -> Option<Rational> {
        // The first pass finds the common denominator, and the second uses it throughout.
        let mut pass = || canonical(self, &mut rules).constant_value();
        self.constant_value().or_else(&mut pass).or_else(&mut pass)
    }

    /// The same function where it is defined, written in a way that equal polynomials share.
    pub fn collected(&self) -> Self {
        let constant = self.constant_value().map(Self::from);
        (constant.or_else(|| multiplied_out(self).map(sum))).unwrap_or_else(|| self.clone())
    }
}

/// The same function where `expr` is defined, with equal powers and logarithms written alike.
fn canonical(expr: &Expr, rules: &mut Rules) -> Expr {
    let node = expr.map_children(&mut |child| canonical(child, rules));
    let denominator = rules.denominator.get_or_insert(1.into());
    match node {
        Expr::Call(Function::Exp, mut x) => exponential(x.remove(0), denominator),
        Expr::Call(function, x) => {
            Expr::Call(function, x.iter().map(Expr::collected).collect()).folded()
        }
        Expr::Binary(Operator::Pow, x, y) if *x == Expr::E => exponential(*y, denominator),
        Expr::Binary(Operator::Pow, x, y) => power(&x, &y, rules.has_zero_powers),
        other => other,
    }
}

/// The terms of a polynomial in `atoms`, in an order that does not depend on how it was written.
fn terms(polynomial: &Polynomial, atoms: &[Expr]) -> BTreeMap<Expr, Rational> {
    let factor = |&(atom, n): &(u32, u32)| match n {
        1 => atoms[atom as usize].copied(),
        _ => atoms[atom as usize].copied().pow(Rational::from(n).into()),
    };
    let product = |monomial: &[(u32, u32)]| {
        let mut factors: Vec<Expr> = monomial.iter().map(factor).collect();
        factors.sort();
        factors.into_iter().fold(1.into(), Expr::times)
    };
    (polynomial.terms())
        .map(|(monomial, q)| (product(monomial), q.clone()))
        .collect()
}

fn sum(terms: BTreeMap<Expr, Rational>) -> Expr {
    Expr::sum(terms.into_iter().map(|(x, q)| Expr::from(q).times(x)))
}

/// The terms of `expr`, if it is a polynomial in its atoms that is not much longer than itself.
fn multiplied_out(expr: &Expr) -> Option<BTreeMap<Expr, Rational>> {
    let (numerator, denominator, atoms) = expr.quotient_of_atoms()?;
    let scale = Polynomial::constant(Polynomial::constant(1.into()).ratio(&denominator)?);
    let size = |&(atom, _): &(u32, u32)| atoms[atom as usize].nodes();
    let factors = numerator.terms().flat_map(|(monomial, _)| monomial);
    (factors.map(size).sum::<usize>() <= expr.nodes() + 64)
        .then(|| terms(&numerator.times(&scale), &atoms))
}

/// exp(Σ (n/d) x) as the product of the powers exp(x/d)^n. `d` grows to a common denominator.
fn exponential(exponent: Expr, d: &mut Integer) -> Expr {
    let factor = |(x, q): (Expr, Rational)| {
        d.lcm_mut(q.denom());
        let root = Expr::E.pow((x / Rational::from(&*d).into()).folded());
        root.pow((q * &*d).into())
    };
    match multiplied_out(&exponent.collected()) {
        Some(terms) if terms.len() <= 8 => {
            terms.into_iter().map(factor).fold(1.into(), Expr::times)
        }
        _ => exponent.exp(),
    }
}

fn power(base: &Expr, exponent: &Expr, has_zero_powers: bool) -> Expr {
    let exponent = exponent.collected();
    if matches!(&exponent, Expr::Number(n) if n.is_integer()) {
        let constant = base.constant_value().map(Expr::from);
        return constant
            .unwrap_or_else(|| base.clone())
            .pow(exponent)
            .folded();
    }
    let first = multiplied_out(&exponent).and_then(|mut terms| terms.pop_first());
    match base.collected() {
        // 0^a is 1 at a = 0.
        Expr::Number(x)
            if x == 1 || x == 0 && (has_zero_powers || exponent.rational().is_some()) =>
        {
            x.into()
        }
        base if first.is_some_and(|(_, q)| q.is_negative()) => {
            Expr::from(1) / base.pow((-exponent).collected())
        }
        base => base.pow(exponent),
    }
}

/// A rational function of s, as the start of its power series and a rest.
pub(super) struct Division {
    pub coefficients: Vec<Expr>,
    /// `None` for a polynomial.
    pub rest: Option<Expr>,
}

impl Division {
    /// Cancels each common factor 1 - s, and divides from the constant term up.
    pub fn of(formula: &Expr) -> Option<Self> {
        // Multiplied out, a factor without s would make each coefficient long and hard to enclose.
        let (scale, moving) = factors(formula);
        let Self { coefficients, rest } = Self::multiplied_out(&moving)?;
        let scaled = |x: Expr| scale.clone().times(x).folded();
        Some(Self {
            coefficients: coefficients.into_iter().map(scaled).collect(),
            rest: rest.map(scaled),
        })
    }

    fn multiplied_out(formula: &Expr) -> Option<Self> {
        let (numerator, denominator, atoms) = formula.quotient_of_atoms()?;
        let mut moving = (0..).zip(&atoms).filter(|(_, atom)| atom.uses_s());
        let (Some((s, Expr::Variable(_))), None) = (moving.next(), moving.next()) else {
            return None;
        };
        if numerator.degree().max(denominator.degree()) > DEGREE {
            return None;
        }
        let (mut top, mut bottom) = (numerator.in_powers_of(s), denominator.in_powers_of(s));
        while let Some(pair) = without_root(&bottom).and_then(|b| Some((without_root(&top)?, b))) {
            (top, bottom) = pair;
        }
        let first = bottom.first().filter(|first| !first.is_zero())?;
        let expr = |p: &Polynomial| sum(terms(p, &atoms));
        let over = |p, n: u32| (expr(p) / expr(first).pow(Rational::from(n).into())).folded();
        // What is left to divide is `top` over `first` to the power `steps`.
        let (mut coefficients, mut steps, mut budget) = (Vec::new(), 0, BUDGET);
        let mut times = |a: &Polynomial, b: &Polynomial| {
            budget = budget.checked_sub(1 + a.terms().len() * b.terms().len())?;
            Some(a.times(b))
        };
        let inverse = Polynomial::constant(1.into()).ratio(first);
        let inverse = inverse.map(Polynomial::constant);
        for i in 0..(top.len() + 1).saturating_sub(bottom.len()) {
            let mut next = top[i].clone();
            match &inverse {
                Some(inverse) => next = times(&next, inverse)?,
                None if next.is_zero() => {}
                None => {
                    for entry in &mut top[i..] {
                        *entry = times(entry, first)?;
                    }
                    steps += 1;
                }
            }
            for (entry, factor) in top[i..].iter_mut().zip(&bottom) {
                *entry = std::mem::take(entry).plus(times(&next, factor)?.negated());
            }
            coefficients.push((next, steps));
        }
        let rest = top.iter().any(|entry| !entry.is_zero()).then(|| {
            polynomial(top.iter().map(|entry| over(entry, steps)))
                / polynomial(bottom.iter().map(expr))
        });
        let coefficients = coefficients.iter().map(|(p, n)| over(p, *n)).collect();
        Some(Self { coefficients, rest })
    }

    pub fn formula(self) -> Expr {
        let start = polynomial(self.coefficients.into_iter());
        Expr::sum([start].into_iter().chain(self.rest))
    }
}

/// The product of the factors of `formula` that are without s, and that of the others.
fn factors(formula: &Expr) -> (Expr, Expr) {
    match formula {
        _ if !formula.uses_s() => (formula.copied(), 1.into()),
        Expr::Binary(operator @ (Operator::Mul | Operator::Div), x, y) => {
            let ((a, f), (b, g)) = (factors(x), factors(y));
            let join = |x: Expr, y: Expr| match operator {
                Operator::Div if !y.is_one() => x / y,
                _ => x.times(y),
            };
            (join(a, b), join(f, g))
        }
        _ => (1.into(), formula.copied()),
    }
}

fn polynomial(coefficients: impl Iterator<Item = Expr>) -> Expr {
    let term = |(n, c): (i32, Expr)| match n {
        0 => c,
        _ => c.times(Expr::variable(ARGUMENT).pow(n.into())),
    };
    Expr::sum(
        (0..)
            .zip(coefficients)
            .filter(|(_, c)| *c != 0.into())
            .map(term),
    )
}

/// The polynomial over 1 - s, if that divides it.
fn without_root(coefficients: &[Polynomial]) -> Option<Vec<Polynomial>> {
    let add = |sum: &mut Polynomial, c: &Polynomial| {
        *sum = std::mem::take(sum).plus(c.clone());
        Some(sum.clone())
    };
    let mut sums: Vec<_> = (coefficients.iter().scan(Polynomial::default(), add)).collect();
    sums.pop()?.is_zero().then_some(sums)
}

/// The formula with its quotients cancelled wherever they are 0/0 at s = 1 (Lemma 15).
pub(super) fn cancelled(formula: &Expr) -> Expr {
    let node = formula.map_children(&mut cancelled);
    has_pole(&node)
        .then(|| divided(&node))
        .flatten()
        .unwrap_or(node)
}

/// The quotient without its pole. One factor of a product may be divided alone.
fn divided(quotient: &Expr) -> Option<Expr> {
    let by_factors = || {
        let Expr::Binary(Operator::Div, top, y) = quotient else {
            return None;
        };
        let Expr::Binary(Operator::Mul, a, b) = &**top else {
            return None;
        };
        let alone = |a: &Expr, b: &Expr| Some(a.copied() * divided(&(b.copied() / y.copied()))?);
        alone(a, b).or_else(|| alone(b, a))
    };
    let whole = Division::of(quotient).map(Division::formula);
    whole.or_else(by_factors).filter(|other| !has_pole(other))
}

/// Whether it divides by something that is 0 at s = 1.
fn has_pole(formula: &Expr) -> bool {
    let vanishes = |x: &Expr| x.uses_s() && x.at_s(1).constant_value() == Some(0.into());
    let is_here = match formula {
        Expr::Binary(Operator::Div, _, y) => vanishes(y),
        Expr::Binary(Operator::Pow, x, y) => y.rational().is_some_and(|n| n < 0) && vanishes(x),
        _ => false,
    };
    is_here || formula.children().any(has_pole)
}
