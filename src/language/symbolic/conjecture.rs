//! Exact checks of the slope identity and of the bound H' ≤ F'² at the centre, for one k.
//!
//! They hold for every law and both games: G enters only through the a_j, and s stays a symbol.
//! `docs/conjecture.md` has the proof for every k.

use super::graph::{Graph, Id};
use super::slope::Slopes;
use crate::kernel::expr::Polynomial;
use crate::kernel::{Error, Result};
use crate::limits;

/// What the exact checks of `conjecture` found.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Checks {
    /// Whether the polynomials for F' and H' are the derivatives of the definitions.
    pub identity: bool,
    /// The terms of H' as a polynomial in the a_j.
    pub slope_terms: usize,
    /// The terms of Q - (1 + F') as a polynomial in a_k and the gaps a_j - a_{j+1}.
    pub margin_terms: usize,
    /// How many of them are negative. If none is and the identity holds, then H' ≤ F'².
    pub negative_terms: usize,
}

impl Checks {
    pub(crate) fn check_size(k: usize) -> Result<()> {
        match k > limits::CONJECTURE_K {
            true => Err(Error::limit(format!(
                "k = {k} is past the limit of {} for the exact checks, whose size grows like 4^k",
                limits::CONJECTURE_K
            ))
            .hint("docs/conjecture.md has the proof for every k")),
            false => Ok(()),
        }
    }

    pub(crate) fn run(k: usize) -> Result<Self> {
        Self::check_size(k)?;
        let graph = &mut Graph::default();
        let slopes = Slopes::new(graph, k)?;
        let (f, h) = (slopes.of_f(graph)?, slopes.of_h(graph)?);
        let claimed = [f, h].map(|id| slopes.multiply_out(graph, id, slopes.variables()));
        let margin = margin(graph, &slopes)?;
        let margin = slopes.multiply_out(graph, margin, in_gaps(k));
        Ok(Self {
            identity: are_the_slopes(k, &claimed),
            slope_terms: claimed[1].terms().len(),
            margin_terms: margin.terms().len(),
            negative_terms: negative_terms(&margin),
        })
    }

    /// Whether they prove H' ≤ F'² at the centre.
    pub fn is_proved(&self) -> bool {
        self.identity && self.negative_terms == 0
    }
}

/// Q - (1 + F'). By the slope identity, F'² - H' is this times 1 - F', which is positive.
pub(super) fn margin(graph: &mut Graph, slopes: &Slopes) -> Result<Id> {
    let (f, quotient) = (slopes.of_f(graph)?, slopes.quotient(graph)?);
    graph.sum(-1, [(quotient, 1), (f, -1)])
}

/// a_1, ..., a_k in terms of a_k and the gaps, all of which are at least 0.
pub(super) fn in_gaps(k: usize) -> Vec<Polynomial> {
    let gaps = |j: u32| (j..k as u32).map(Polynomial::variable);
    let a = |j| gaps(j).fold(Polynomial::default(), Polynomial::plus);
    (0..k as u32).map(a).collect()
}

pub(super) fn negative_terms(polynomial: &Polynomial) -> usize {
    polynomial.terms().filter(|t| t.1.is_negative()).count()
}

/// Whether these are F_k' and H_k' (and J_k') at the centre, with variable j - 1 for a_j.
pub(super) fn are_the_slopes(k: usize, claimed: &[Polynomial; 2]) -> bool {
    Definition::new(k).slopes().as_ref() == Some(claimed)
}

/// A function of x at the centre.
#[derive(Clone)]
struct Germ {
    /// Linear in c, s and F_0(c), ..., F_{k-1}(c).
    value: Polynomial,
    /// The derivative, as a polynomial in the a_j.
    slope: Polynomial,
}

impl Germ {
    fn minus(self, other: Self) -> Self {
        Self {
            value: self.value.plus(other.value.negated()),
            slope: self.slope.plus(other.slope.negated()),
        }
    }
}

/// The definitions as they stand, with their 2^k calls of G, differentiated by the chain rule.
struct Definition {
    c: Polynomial,
    s: Polynomial,
    /// F_0(c), ..., F_k(c). The last is c + s, which is all that is used about the centre.
    chain: Vec<Polynomial>,
}

impl Definition {
    fn new(k: usize) -> Self {
        let (c, s) = (Polynomial::variable(0), Polynomial::variable(1));
        let mut chain: Vec<_> = (2..k as u32 + 2).map(Polynomial::variable).collect();
        chain.push(c.clone().plus(s.clone()));
        Self { c, s, chain }
    }

    /// G of an argument whose value is some F_{j-1}(c) - c. There G is F_j(c), and G' is a_j.
    fn generating(&self, argument: Germ) -> Option<Germ> {
        let previous = argument.value.plus(self.c.clone());
        let place = self.chain.iter().position(|f| *f == previous)?;
        Some(Germ {
            value: self.chain.get(place + 1)?.clone(),
            slope: argument.slope.times(&Polynomial::variable(place as u32)),
        })
    }

    /// G(s + γ_i(x0, ..., xi)), where `rest` is x1, ..., xi.
    fn of_gap(&self, x0: &Germ, rest: &[Germ]) -> Option<Germ> {
        let mut gap = match rest.split_first()? {
            (x1, []) => x0.clone().minus(x1.clone()),
            (x1, rest) => self.of_gap(x0, rest)?.minus(self.of_gap(x1, rest)?),
        };
        gap.value = gap.value.plus(self.s.clone());
        self.generating(gap)
    }

    fn slopes(&self) -> Option<[Polynomial; 2]> {
        let germ = |value: &Polynomial, slope: i32| Germ {
            value: value.clone(),
            slope: Polynomial::constant(slope.into()),
        };
        let (x, mut chain) = (germ(&self.c, 1), vec![germ(self.chain.first()?, 0)]);
        while chain.len() < self.chain.len() {
            chain.push(self.generating(chain.last()?.clone().minus(x.clone()))?);
        }
        let (first, rest) = chain.split_first()?;
        Some([rest.last()?.slope.clone(), self.of_gap(first, rest)?.slope])
    }
}
