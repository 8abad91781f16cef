//! The certified results of questions about one law.

use crate::arith::Number;

/// The first player's probabilities.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Outcomes {
    /// nl_k or ml_k: the least fixed point of H.
    pub lose: Number,
    /// nw_k or mw_k.
    pub win: Number,
    /// nd_k or md_k. It is 0 only if that is proved.
    pub draw: Number,
}

/// A fixed point of H_k or J_k.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct FixedPoint {
    /// Where it is.
    pub x: Number,
    /// H'(x).
    pub slope: Number,
    /// Whether `x` holds the centre.
    pub centre: bool,
    /// Whether `x` is proved to hold exactly one fixed point, a simple one. If not, it is a cluster
    /// that may hold a multiple one or several, or, away from the centre, none.
    pub simple: bool,
    /// The law of the tree automaton, if it was asked for and there is one.
    pub automaton: Option<Automaton>,
}

/// The fixed law of the tree automaton that a fixed point x ≤ c_k of H_k gives.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Automaton {
    /// F_k(x) - x.
    pub draw: Number,
    /// Each (i, j) with p_{i,j}: the probability that the first i generations are all wins and the
    /// nearest loss is at depth j.
    pub p: Vec<((usize, usize), Number)>,
}

impl FixedPoint {
    pub(super) fn numbers(&mut self) -> impl Iterator<Item = &mut Number> {
        let automaton = self.automaton.iter_mut().flat_map(|automaton| {
            [&mut automaton.draw]
                .into_iter()
                .chain(automaton.p.iter_mut().map(|(_, p)| p))
        });
        [&mut self.x, &mut self.slope].into_iter().chain(automaton)
    }
}
