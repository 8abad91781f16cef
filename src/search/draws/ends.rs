//! Proposes the condition for a segment at an end of a family, where the law degenerates.

use std::cmp::Ordering;

use rug::Rational;

use crate::kernel::game::{Game, GameFamily, Span};
use crate::kernel::germ::Germ;
use crate::kernel::proof::format::{EndCondition, RangeEnd};
use crate::kernel::proof::{Exact, SegmentRule};

/// The condition is chosen on the stretch whose scale starts at 2^this.
const FAR_BITS: u32 = 4000;
/// The multiples of H(0) that are tried as a witness, and as a point beyond the centre, in hundredths.
const MULTIPLES: [u32; 12] = [
    200, 150, 400, 120, 1600, 110, 105, 101, 800, 10_000, 300, 1_000_000,
];
/// The steps that a condition `clear` may take, with those that fail.
const STEPS: usize = 600;

impl GameFamily {
    /// A rule that holds very near that `end` of `span`.
    pub fn end_rule(&self, span: &Span, end: RangeEnd) -> Option<SegmentRule> {
        let (width, from) = (Rational::from(1) >> FAR_BITS, span.from.clone());
        let (from, to) = match (end, span.to.clone()) {
            (RangeEnd::From, _) => (from.clone(), Some(from + width)),
            (RangeEnd::To, Some(to)) => (to.clone() - width, Some(to)),
            (RangeEnd::To, None) => (width.recip(), None),
        };
        let (by, multiples) = self.at_end(&Span { from, to }, end, Game::condition)?;
        let multiples = multiples.iter().map(Exact::from).collect();
        Some(SegmentRule::End {
            at: end,
            by,
            multiples,
        })
    }
}

impl Game<Germ> {
    fn condition(&self) -> Option<(EndCondition, Vec<Rational>)> {
        if self.contracts() {
            return Some((EndCondition::Contraction, Vec::new()));
        }
        let multiples = MULTIPLES.map(|hundredths| Rational::from((hundredths, 100)));
        let (beyond, before): (Vec<_>, Vec<_>) = multiples
            .into_iter()
            .partition(|y| self.side(&self.multiple(y)) == Some(Ordering::Greater));
        match before
            .into_iter()
            .find(|y| self.is_witness(&self.multiple(y)))
        {
            Some(y) => Some((EndCondition::Witness, vec![y])),
            None => Some((EndCondition::Clear, self.steps(&beyond.into_iter().min()?)?)),
        }
    }

    /// Multiples from 1 to just beyond the centre, which lies before `beyond`. Each step has room to spare.
    fn steps(&self, beyond: &Rational) -> Option<Vec<Rational>> {
        let (mut steps, mut y, mut step) =
            (vec![1.into()], Rational::from(1), Rational::from((1, 4)));
        for _ in 0..STEPS {
            if !self.is_clear(&y, &(y.clone() + step.clone() * 5 / 4)) {
                step /= 2;
                continue;
            }
            y = (y + &step).min(beyond.clone());
            steps.push(y.clone());
            step *= 2;
            if self.side(&self.multiple(&y)) == Some(Ordering::Greater) {
                return Some(steps);
            }
        }
        None
    }
}
