//! Sparse polynomials over the rationals, in numbered variables.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;

use rug::{Complete, Integer, Rational};
use smallvec::{SmallVec, smallvec};

use crate::kernel::work;

/// Variables in increasing order, each with a positive exponent.
pub type Monomial = SmallVec<[(u32, u32); 4]>;

/// No coefficient is 0, so equal polynomials are equal values. The default is 0.
///
/// Nothing here has a budget: callers bound sizes, and keep degrees within `u32`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Polynomial {
    terms: BTreeMap<Monomial, Rational>,
}

impl Polynomial {
    pub fn constant(value: Rational) -> Self {
        let mut constant = Self::default();
        constant.add_term(Monomial::new(), value);
        constant
    }

    pub fn variable(index: u32) -> Self {
        let terms = [(smallvec![(index, 1)], 1.into())].into();
        Self { terms }
    }

    /// The terms, in the lexicographic order of their monomials.
    pub fn terms(&self) -> impl ExactSizeIterator<Item = (&Monomial, &Rational)> {
        self.terms.iter()
    }

    pub fn is_zero(&self) -> bool {
        self.terms.is_empty()
    }

    /// The highest total degree, and 0 for 0.
    pub fn degree(&self) -> u64 {
        let degree = |m: &Monomial| m.iter().map(|factor| u64::from(factor.1)).sum();
        self.terms.keys().map(degree).max().unwrap_or(0)
    }

    fn add_term(&mut self, monomial: Monomial, coefficient: Rational) {
        match self.terms.entry(monomial) {
            _ if coefficient.is_zero() => {}
            Entry::Vacant(place) => drop(place.insert(coefficient)),
            Entry::Occupied(mut sum) => {
                work::combine(sum.get(), &coefficient);
                *sum.get_mut() += coefficient;
                if sum.get().is_zero() {
                    sum.remove();
                }
            }
        }
    }

    /// The sum, in time that depends mostly on `other`.
    pub fn plus(mut self, other: Self) -> Self {
        for (monomial, coefficient) in other.terms {
            self.add_term(monomial, coefficient);
        }
        self
    }

    pub fn negated(mut self) -> Self {
        for coefficient in self.terms.values_mut() {
            *coefficient *= -1;
        }
        self
    }

    pub fn times(&self, other: &Self) -> Self {
        let mut product = Self::default();
        for (m, a) in self.terms() {
            for (n, b) in other.terms() {
                work::combine(a, b);
                product.add_term(monomial_product(m, n), (a * b).complete());
            }
        }
        product
    }

    /// The coefficient of each power of one variable, from the constant term up.
    pub fn in_powers_of(&self, variable: u32) -> Vec<Self> {
        let mut coefficients: Vec<Self> = Vec::new();
        for (monomial, coefficient) in self.terms() {
            let (own, rest): (Monomial, _) =
                monomial.iter().copied().partition(|f| f.0 == variable);
            let n = own.first().map_or(0, |factor| factor.1 as usize);
            coefficients.resize(coefficients.len().max(n + 1), Self::default());
            coefficients[n].add_term(rest, coefficient.clone());
        }
        coefficients
    }

    /// For a polynomial in one variable, the nth Taylor coefficient at 1, or else at 0.
    pub fn taylor(&self, n: u32, at_one: bool) -> Rational {
        let term = |(monomial, c): (&Monomial, &Rational)| {
            let power = monomial.first().map_or(0, |factor| factor.1);
            (at_one || power == n).then(|| c.clone() * Integer::from(power).binomial(n))
        };
        self.terms().filter_map(term).sum()
    }

    /// The q with self = q · other, if there is one and `other` is not 0.
    pub fn ratio(&self, other: &Self) -> Option<Rational> {
        let (monomial, unit) = other.terms().next()?;
        let ratio = self.terms.get(monomial).cloned().unwrap_or_default() / unit;
        (other.times(&Self::constant(ratio.clone())) == *self).then_some(ratio)
    }
}

fn monomial_product(m: &Monomial, n: &Monomial) -> Monomial {
    let mut product = m.clone();
    for &(variable, exponent) in n {
        match product.binary_search_by_key(&variable, |factor| factor.0) {
            Ok(i) => product[i].1 += exponent,
            Err(i) => product.insert(i, (variable, exponent)),
        }
    }
    product
}
