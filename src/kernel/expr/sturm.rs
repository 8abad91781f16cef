//! The real roots of a polynomial in one variable, exactly, by Sturm's theorem.

use rug::{Complete, Integer, Rational};

use super::polynomial::Polynomial;
use crate::kernel::size;

const DEGREE: u64 = 40;
/// The most bits that all coefficients together may have.
const BITS: u64 = 4096;

/// Coefficients from the constant term up. The last is not 0.
type Dense = Vec<Rational>;

/// Where a polynomial vanishes.
pub struct Roots {
    /// The Sturm chain of the square-free part, which is its first member.
    chain: Vec<Dense>,
    /// Every rational root is an integer over this.
    denominator: Integer,
    /// Every root is smaller than this in size.
    bound: Integer,
}

impl Roots {
    /// For a polynomial in one variable. `None` if it is 0, or too large.
    pub fn of(polynomial: &Polynomial) -> Option<Self> {
        let bits: u64 = polynomial.terms().map(|term| size(term.1)).sum();
        if polynomial.is_zero() || polynomial.degree() > DEGREE || bits > BITS {
            return None;
        }
        let mut dense = vec![Rational::new(); polynomial.degree() as usize + 1];
        for (monomial, coefficient) in polynomial.terms() {
            dense[monomial.first().map_or(0, |factor| factor.1 as usize)] = coefficient.clone();
        }
        let repeated = sturm_chain(dense.clone()).pop()?;
        let square_free = divide(dense, &repeated).0;
        let leading = square_free.last()?;
        let monic: Dense = square_free.iter().map(|c| (c / leading).into()).collect();
        Some(Self {
            denominator: monic
                .iter()
                .fold(1.into(), |m: Integer, c| m.lcm(c.denom())),
            bound: monic
                .iter()
                .map(|c| c.clone().abs())
                .max()?
                .ceil()
                .numer()
                .clone()
                + 1,
            chain: sturm_chain(monic),
        })
    }

    /// The coefficients of the square-free part, from the constant term up.
    pub fn square_free(&self) -> &[Rational] {
        self.chain.first().map_or(&[], Vec::as_slice)
    }

    /// The rational roots.
    pub fn rational(&self) -> Vec<Rational> {
        let point = |n: &Integer| Rational::from((n, &self.denominator));
        let reach = (&self.bound * &self.denominator).complete();
        let (mut pending, mut roots) = (vec![(-reach.clone(), reach)], Vec::new());
        while let Some((a, b)) = pending.pop() {
            if self.sign_changes(&point(&a)) == self.sign_changes(&point(&b)) {
                continue;
            }
            let middle = (&a + &b).complete() >> 1_u32;
            if middle != a {
                pending.extend([(middle.clone(), b), (a, middle)]);
            } else if self.is_root(&point(&b)) {
                roots.push(point(&b));
            }
        }
        roots
    }

    /// Whether a root lies strictly between two points, where `None` is -∞ or ∞.
    pub fn any_between(&self, from: Option<&Rational>, to: Option<&Rational>) -> bool {
        let (lowest, highest) = (-Rational::from(&self.bound), Rational::from(&self.bound));
        let (from, to) = (from.unwrap_or(&lowest), to.unwrap_or(&highest));
        self.sign_changes(from) > self.sign_changes(to) + usize::from(self.is_root(to))
    }

    fn is_root(&self, x: &Rational) -> bool {
        self.chain.first().is_some_and(|p| value(p, x).is_zero())
    }

    /// This falls by the number of roots in (a, b] as x goes from a to b.
    fn sign_changes(&self, x: &Rational) -> usize {
        let signs = self.chain.iter().map(|p| value(p, x).cmp0());
        let mut signs: Vec<_> = signs.filter(|sign| sign.is_ne()).collect();
        signs.dedup();
        signs.len().saturating_sub(1)
    }
}

fn value(p: &[Rational], x: &Rational) -> Rational {
    p.iter().rfold(Rational::new(), |sum, c| sum * x + c)
}

/// p, p', and then each negated remainder, up to positive factors. The last is gcd(p, p').
fn sturm_chain(p: Dense) -> Vec<Dense> {
    let derivative = p.iter().zip(0_u32..).skip(1).map(|(c, n)| c.clone() * n);
    let (mut last, mut next, mut chain) = (p.clone(), derivative.collect::<Dense>(), vec![p]);
    while let Some(leading) = next.last() {
        let scale = leading.clone().abs();
        next.iter_mut().for_each(|c| *c /= &scale);
        chain.push(next.clone());
        let rest = divide(last, &next).1;
        (last, next) = (next, rest.into_iter().map(|c| -c).collect());
    }
    chain
}

/// The quotient and the remainder.
fn divide(mut rest: Dense, divisor: &[Rational]) -> (Dense, Dense) {
    let mut quotient = Dense::new();
    while let Some((leading, lower)) = divisor.split_last()
        && rest.len() > lower.len()
        && let Some(top) = rest.pop()
    {
        let factor = top / leading;
        for (c, d) in rest.iter_mut().rev().zip(lower.iter().rev()) {
            *c -= (&factor * d).complete();
        }
        quotient.insert(0, factor);
    }
    while rest.pop_if(|c| c.is_zero()).is_some() {}
    (quotient, rest)
}
