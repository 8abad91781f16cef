//! Expressions as quotients of polynomials in *atoms*: the subtrees that are not arithmetic.
//!
//! Wherever an expression is defined, its denominator is not 0 and the quotient is its value.
//! Relations between atoms are not known, so an identity may be missed, but none is invented.

use std::collections::BTreeMap;

use rug::Rational;

use super::polynomial::Polynomial;
use super::tree::{Expr, Operator};
use crate::kernel::size;

/// Products of 64-bit words that one normal form may take.
const BUDGET: u64 = 500_000;
/// A power with a larger exponent is an atom. That of a variable has one term, and may go higher.
const EXPONENT: u32 = 128;
const VARIABLE_EXPONENT: u32 = 10_000;
const DEGREE: u64 = 1 << 20;

/// A numerator and a denominator, which may have common factors.
type Quotient = (Polynomial, Polynomial);

impl Expr {
    /// The q that the expression equals wherever it is defined, if algebra alone shows that.
    pub fn constant_value(&self) -> Option<Rational> {
        self.rational().or_else(|| {
            let (numerator, denominator) = Normalizer::new().quotient(&self.folded())?;
            numerator.ratio(&denominator)
        })
    }

    /// The numerator and denominator, and the atom that each of their variables stands for.
    pub fn quotient_of_atoms(&self) -> Option<(Polynomial, Polynomial, Vec<Self>)> {
        let (expr, mut normalizer) = (self.folded(), Normalizer::new());
        let (numerator, denominator) = normalizer.quotient(&expr)?;
        let mut atoms = Vec::from_iter(normalizer.atoms);
        atoms.sort_by_key(|(_, index)| *index);
        let atoms = atoms.into_iter().map(|(atom, _)| atom.copied());
        Some((numerator, denominator, atoms.collect()))
    }

    /// The numerator and denominator, if this is a rational function of `name` alone.
    pub fn quotient_in(&self, name: &str) -> Option<Quotient> {
        let (numerator, denominator, atoms) = self.quotient_of_atoms()?;
        let is_alone = atoms.iter().all(|atom| *atom == Self::variable(name));
        is_alone.then_some((numerator, denominator))
    }
}

struct Normalizer<'a> {
    atoms: BTreeMap<&'a Expr, u32>,
    budget: u64,
}

fn one() -> Polynomial {
    Polynomial::constant(1.into())
}

impl<'a> Normalizer<'a> {
    fn new() -> Self {
        Self {
            atoms: BTreeMap::new(),
            budget: BUDGET,
        }
    }

    /// `None` if the budget runs out, or a divisor is identically 0.
    fn quotient(&mut self, expr: &'a Expr) -> Option<Quotient> {
        match expr {
            Expr::Number(value) => Some((Polynomial::constant(value.clone()), one())),
            Expr::Neg(x) => self.quotient(x).map(|(a, b)| (a.negated(), b)),
            Expr::Binary(operator, x, y) => match (operator, small_exponent(x, y)) {
                (Operator::Pow, None) => Some(self.atom(expr)),
                (Operator::Pow, Some(n)) => self.power(x, n),
                _ => {
                    let (x, (c, d)) = (self.quotient(x)?, self.quotient(y)?);
                    match operator {
                        Operator::Add => self.sum(x, (c, d)),
                        Operator::Sub => self.sum(x, (c.negated(), d)),
                        Operator::Div => self.product(&x, &reciprocal((c, d))?),
                        _ => self.product(&x, &(c, d)),
                    }
                }
            },
            _ => Some(self.atom(expr)),
        }
    }

    fn atom(&mut self, expr: &'a Expr) -> Quotient {
        let fresh = self.atoms.len() as u32;
        let index = *self.atoms.entry(expr).or_insert(fresh);
        (Polynomial::variable(index), one())
    }

    fn sum(&mut self, (a, b): Quotient, (c, d): Quotient) -> Option<Quotient> {
        if let Some(ratio) = b.ratio(&d) {
            let c = self.times(&c, &Polynomial::constant(ratio))?;
            return Some((a.plus(c), b));
        }
        let numerator = self.times(&a, &d)?.plus(self.times(&c, &b)?);
        Some((numerator, self.times(&b, &d)?))
    }

    fn product(&mut self, (a, b): &Quotient, (c, d): &Quotient) -> Option<Quotient> {
        Some((self.times(a, c)?, self.times(b, d)?))
    }

    fn power(&mut self, base: &'a Expr, n: i32) -> Option<Quotient> {
        if n.unsigned_abs() > EXPONENT {
            let (half, rest) = (self.power(base, n / 2)?, self.power(base, n % 2)?);
            let square = self.product(&half, &half)?;
            return self.product(&square, &rest);
        }
        let base = self.quotient(base)?;
        let base = if n < 0 { reciprocal(base)? } else { base };
        (0..n.abs()).try_fold((one(), one()), |power, _| self.product(&power, &base))
    }

    fn times(&mut self, a: &Polynomial, b: &Polynomial) -> Option<Polynomial> {
        let words = |p: &Polynomial| p.terms().map(|(_, c)| 1 + size(c) / 64).sum::<u64>();
        self.budget = self.budget.checked_sub(words(a).checked_mul(words(b))?)?;
        (a.degree() + b.degree() <= DEGREE).then(|| a.times(b))
    }
}

fn reciprocal((a, b): Quotient) -> Option<Quotient> {
    (!a.is_zero()).then_some((b, a))
}

fn small_exponent(base: &Expr, exponent: &Expr) -> Option<i32> {
    let limit = match base {
        Expr::Variable(_) => VARIABLE_EXPONENT,
        _ => EXPONENT,
    };
    match exponent {
        Expr::Number(n) if n.is_integer() && *n.as_abs() <= limit => n.numer().to_i32(),
        _ => None,
    }
}
