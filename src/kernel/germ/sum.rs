//! Germs as sums of terms and a rest, with their sums, products and signs.

use std::cmp::Ordering::{self, Equal, Greater, Less};
use std::sync::Arc;

use super::constant::{Constant, merged};
use super::monomial::{Domain, Monomial, REST_BITS};
use crate::kernel::arith::{Big, Bounds, Enclosure, Real, Signed};
use crate::kernel::cancel;

pub type Term = (Monomial, Constant);
/// Any function whose ratio to the monomial stays in the interval.
pub type Rest = (Monomial, Big);

/// Encloses a function of z on a stretch z ≥ Λ.
#[derive(Clone, Debug)]
pub struct Germ {
    /// Their monomials decrease, and are all larger than that of the rest.
    pub(super) terms: Vec<Term>,
    /// An unknown interval makes the germ unknown.
    pub(super) rest: Option<Rest>,
    /// A germ that does not depend on z needs none.
    pub(super) stretch: Option<Arc<Domain>>,
    /// The precision of its constants.
    pub(super) bits: u32,
}

#[derive(Clone, Debug)]
pub enum Limit {
    Finite(Constant),
    /// `Greater` is ∞, and `Less` is -∞.
    Infinite(Ordering),
}

impl Limit {
    pub fn compare(&self, other: &Self) -> Option<Ordering> {
        match (self, other) {
            (Self::Finite(a), Self::Finite(b)) => a.compare(b),
            (Self::Infinite(a), Self::Infinite(b)) => Some(a.cmp(b)),
            (Self::Infinite(a), _) => Some(*a),
            (_, Self::Infinite(b)) => Some(b.reverse()),
        }
    }
}

fn as_rest((monomial, q): &Term) -> Rest {
    (monomial.clone(), q.enclose(REST_BITS))
}

fn product((a, x): &Rest, (b, y): &Rest) -> Option<Rest> {
    Some((a.times(b)?, x.mul(y)))
}

impl Germ {
    /// The scale z, from the lower end of `start` on. What is computed from it keeps so many `terms`.
    pub fn scale(start: &Big, terms: usize, bits: u32) -> Self {
        Self {
            terms: vec![(Monomial::scale(), 1.into())],
            rest: None,
            stretch: Some(Arc::new(Domain::new(start, terms))),
            bits,
        }
    }

    pub fn of(value: Constant, bits: u32) -> Self {
        let (terms, rest, stretch) = Default::default();
        let zero = Self {
            terms,
            rest,
            stretch,
            bits,
        };
        zero.term(Monomial::default(), value)
    }

    /// One term, on the same stretch.
    pub(super) fn term(&self, monomial: Monomial, q: Constant) -> Self {
        self.made(|| Some((Vec::from_iter((!q.is(0)).then_some((monomial, q))), None)))
    }

    /// Any function with values in `range`.
    pub fn within(&self, range: &Big) -> Self {
        let rest = (Monomial::default(), Big::from_big(range, REST_BITS));
        self.made(|| Some((Vec::new(), Some(rest))))
    }

    pub fn terms(&self) -> &[Term] {
        &self.terms
    }

    pub fn rest(&self) -> Option<&Rest> {
        self.rest.as_ref()
    }

    pub fn most_terms(&self) -> usize {
        self.stretch.as_ref().map_or(1, |stretch| stretch.terms)
    }

    /// The germ with these `parts`, on the same stretch. It is unknown if there are none.
    pub(super) fn made(&self, parts: impl FnOnce() -> Option<(Vec<Term>, Option<Rest>)>) -> Self {
        let parts = parts().and_then(|(terms, rest)| self.cut(terms, rest, self.most_terms()));
        let unknown = || (Monomial::default(), Big::unknown_at(REST_BITS));
        let (terms, rest) = parts.unwrap_or_else(|| (Vec::new(), Some(unknown())));
        Self {
            terms,
            rest,
            stretch: self.stretch.clone(),
            bits: self.bits,
        }
    }

    /// Keeps at most `count` of the `terms`, and none that is not larger than the `rest`.
    fn cut(
        &self,
        mut terms: Vec<Term>,
        mut rest: Option<Rest>,
        count: usize,
    ) -> Option<(Vec<Term>, Option<Rest>)> {
        rest = rest.filter(|(_, range)| !range.is_zero());
        while let Some(last) = terms.last() {
            let is_kept = match &rest {
                _ if terms.len() > count => false,
                Some((monomial, _)) => last.0.compare(monomial)? == Greater,
                None => true,
            };
            if is_kept {
                break;
            }
            rest = Some(self.absorbed(rest, as_rest(last))?);
            terms.pop();
        }
        let is_known = terms.iter().all(|(_, q)| q.is_known())
            && rest.iter().all(|(_, range)| range.is_known());
        is_known.then_some((terms, rest))
    }

    /// The sum of two rests (Lemma 23).
    fn absorbed(&self, earlier: Option<Rest>, rest: Rest) -> Option<Rest> {
        let Some(earlier) = earlier else {
            return Some(rest);
        };
        let ((large, x), (small, y)) = match earlier.0.compare(&rest.0)? {
            Equal => return Some((rest.0, rest.1.add(&earlier.1))),
            Greater => (earlier, rest),
            Less => (rest, earlier),
        };
        let bound = self.stretch.as_ref()?.bound(&small.over(&large)?)?;
        Some((large, x.add(&y.mul(&bound.hull(&x.int(0))))))
    }

    /// The same function, with at most `count` terms.
    pub fn shortened(&self, count: usize) -> Self {
        self.made(|| self.cut(self.terms.clone(), self.rest.clone(), count))
    }

    /// One of the functions that it encloses: its terms, and the middle of its rest.
    pub fn middle(&self) -> Self {
        let last = |(monomial, range): &Rest| {
            let (middle, _) = range.mid().rational_ends()?;
            (middle != 0).then(|| (monomial.clone(), Constant::Exact(middle)))
        };
        let terms = self.terms.iter().cloned();
        self.made(|| {
            Some((
                terms.chain(self.rest.as_ref().and_then(last)).collect(),
                None,
            ))
        })
    }

    /// Encloses every function between two. It has the terms of the first, as far as they agree.
    pub(super) fn hull(&self, other: &Self) -> Self {
        let (host, terms) = (
            self.host(other),
            self.made(|| Some((self.terms.clone(), None))),
        );
        let rests = [self.rest.clone(), other.sub(&terms).shortened(0).rest];
        let zero = Big::around(0, REST_BITS);
        // Each rest is measured by the larger of the two monomials.
        let measured = |own: &Option<Rest>, other: &Option<Rest>| {
            let (monomial, _) = other.as_ref().or(own.as_ref())?;
            host.absorbed(own.clone(), (monomial.clone(), zero.clone()))
        };
        host.made(|| match &rests {
            [None, None] => Some((self.terms.clone(), None)),
            [a, b] => {
                let ((monomial, a), (_, b)) = (measured(a, b)?, measured(b, a)?);
                let is_known = a.is_known() && b.is_known();
                is_known.then(|| (self.terms.clone(), Some((monomial, a.hull(&b)))))
            }
        })
    }

    /// Its largest monomial. The germ 0 has none.
    pub(super) fn leading(&self) -> Option<&Monomial> {
        (self.terms.first().map(|term| &term.0)).or(self.rest.as_ref().map(|rest| &rest.0))
    }

    /// An interval that has its signs: it holds the function's ratio to its largest monomial.
    pub fn relative(&self) -> Big {
        (self.shortened(0).rest).map_or_else(|| Big::around(0, REST_BITS), |(_, range)| range)
    }

    /// Its values. They are unknown unless it is bounded.
    pub fn range(&self) -> Big {
        let zero = (Monomial::default(), Big::around(0, REST_BITS));
        match self.absorbed(self.shortened(0).rest, zero) {
            Some((monomial, range)) if monomial.is_one() => range,
            _ => Big::unknown_at(REST_BITS),
        }
    }

    /// Its values, which may be unbounded.
    pub fn bounds(&self) -> Bounds {
        let direct = Bounds::from(&self.range());
        if !self.is_nonzero() {
            return direct;
        }
        let positive = if self.is_positive() {
            self.clone()
        } else {
            self.neg()
        };
        let inverse = Bounds::from(&self.int(1).div(&positive).range());
        let size = inverse
            .clipped()
            .nonzero_if(true)
            .recip()
            .clipped()
            .nonzero_if(true);
        direct.meet(&if self.is_positive() { size } else { size.neg() })
    }

    /// Its limit, if the first term gives one (Lemma 23).
    pub fn limit(&self) -> Option<Limit> {
        match self.leading().map_or(Some(Less), Monomial::trend)? {
            Less => Some(Limit::Finite(0.into())),
            Equal => Some(Limit::Finite(self.terms.first()?.1.clone())),
            Greater => match self.relative() {
                range if range.is_positive() => Some(Limit::Infinite(Greater)),
                range => range.is_negative().then_some(Limit::Infinite(Less)),
            },
        }
    }

    /// The same function, whose limit a lemma gives exactly.
    pub fn with_limit(&self, limit: Constant) -> Self {
        let Some(Limit::Finite(_)) = self.limit() else {
            return self.clone();
        };
        let small = self.terms.iter().filter(|term| !term.0.is_one()).cloned();
        let first = (!limit.is(0)).then(|| (Monomial::default(), limit));
        self.made(|| Some((first.into_iter().chain(small).collect(), self.rest.clone())))
    }

    /// Whether its rest is of a smaller order.
    pub fn is_sharper(&self, other: &Self) -> bool {
        match (&self.rest, &other.rest) {
            _ if !self.has_value() || !other.has_value() => self.has_value(),
            (Some((own, _)), Some((theirs, _))) => own.compare(theirs) == Some(Less),
            (_, theirs) => theirs.is_some(),
        }
    }

    /// Of two operands, one that has the stretch.
    fn host<'a>(&'a self, other: &'a Self) -> &'a Self {
        if self.stretch.is_some() { self } else { other }
    }

    pub(super) fn plus(&self, other: &Self, subtracts: bool) -> Self {
        let host = self.host(other);
        host.made(|| {
            let terms = merged((&self.terms, &other.terms), subtracts, Monomial::compare)?;
            let rest = match other.rest.clone() {
                None => self.rest.clone(),
                Some((monomial, range)) => {
                    let range = if subtracts { range.neg() } else { range };
                    Some(host.absorbed(self.rest.clone(), (monomial, range))?)
                }
            };
            (self.has_value() && other.has_value()).then_some((terms, rest))
        })
    }

    pub(super) fn has_value(&self) -> bool {
        self.rest.iter().all(|(_, range)| range.is_known())
    }

    pub(super) fn times(&self, other: &Self) -> Self {
        let host = self.host(other);
        host.made(|| {
            if !self.has_value() || !other.has_value() || cancel::requested() {
                return None;
            }
            let mut tails = Tails::new(other);
            let (mut terms, mut rest) = (Vec::new(), None);
            if let Some(own) = &self.rest
                && let Some(whole) = tails.from(0)?
            {
                rest = Some(product(own, whole)?);
            }
            for (i, term @ (monomial, q)) in self.terms.iter().enumerate() {
                // The jth term of the ith row comes after at least i + j others.
                let mut row = Vec::new();
                for (next, r) in other.terms.iter().take(host.most_terms() - i) {
                    let next = monomial.times(next)?;
                    if rest
                        .iter()
                        .any(|(last, _)| next.compare(last) != Some(Greater))
                    {
                        break;
                    }
                    row.push((next, q.mul(r)));
                }
                if let Some(tail) = tails.from(row.len())? {
                    rest = Some(host.absorbed(rest, product(&as_rest(term), tail)?)?);
                }
                terms = merged((&terms, &row), false, Monomial::compare)?;
            }
            Some((terms, rest))
        })
    }
}

/// The terms of a germ from each one on, as rests. They are found as they are needed.
struct Tails<'a> {
    germ: &'a Germ,
    /// From the shortest on.
    known: Vec<Option<Rest>>,
}

impl<'a> Tails<'a> {
    fn new(germ: &'a Germ) -> Self {
        let known = vec![germ.rest.clone()];
        Self { germ, known }
    }

    fn from(&mut self, first: usize) -> Option<&Option<Rest>> {
        let terms = &self.germ.terms;
        while self.known.len() <= terms.len() - first {
            let term = as_rest(&terms[terms.len() - self.known.len()]);
            let longer = self.germ.absorbed(self.known.last()?.clone(), term)?;
            self.known.push(Some(longer));
        }
        self.known.get(terms.len() - first)
    }
}
