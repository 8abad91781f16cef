//! Proposes the condition for a segment at an end of a family, where the law degenerates.

use rug::Rational;

use crate::kernel::arith::{Enclosure, Real, simplest_between};
use crate::kernel::game::{Game, GameFamily, Span};
use crate::kernel::germ::Germ;
use crate::kernel::proof::format::{EndCondition, RangeEnd};
use crate::kernel::proof::{Exact, SegmentRule};
use crate::search::cuts::first_good;

/// The condition is chosen on the stretch whose scale starts at 2^this.
const FAR_BITS: u32 = 4000;
/// The multiples of H(0) that are tried as a witness, and as a point beyond the centre, in hundredths.
const MULTIPLES: [u32; 12] = [
    200, 150, 400, 120, 1600, 110, 105, 101, 800, 10_000, 300, 1_000_000,
];
/// The rounds of H that suggest one more.
const ROUNDS: usize = 4;
/// The steps that a condition `clear` may take, with those that fail.
const STEPS: usize = 600;
/// The first point of a condition `expanding` is at least 2^-this.
const FIRST_BITS: u32 = 30;

impl GameFamily {
    /// As long a part of `span` as germs can settle next to that `end` of it, and its rule.
    pub fn end_segment(&self, span: &Span, end: RangeEnd) -> Option<(Span, SegmentRule)> {
        let Span { from, to } = span;
        let stretch = |scale: &Rational| {
            let (from, to) = match (end, to.clone()) {
                (_, None) => (scale.clone(), None),
                (RangeEnd::From, _) => (from.clone(), Some(from + scale.clone().recip())),
                (RangeEnd::To, Some(to)) => (&to - scale.clone().recip(), Some(to)),
            };
            Span { from, to }
        };
        let (by, multiples) = self.at_end(
            &stretch(&(Rational::from(1) << FAR_BITS)),
            end,
            Game::condition,
        )?;
        let holds = |scale: &Rational| {
            self.at_end(&stretch(scale), end, |game| {
                game.meets(by, &multiples).then_some(())
            })
            .is_some()
        };
        let first = to
            .as_ref()
            .map_or(from.clone().max(2.into()), |to| (to.clone() - from).recip());
        let (part, multiples) = (
            stretch(&first_good(&first, holds)?),
            multiples.iter().map(Exact::from).collect(),
        );
        Some((
            part,
            SegmentRule::End {
                at: end,
                by,
                multiples,
            },
        ))
    }
}

impl Game<Germ> {
    fn condition(&self) -> Option<(EndCondition, Vec<Rational>)> {
        let multiples = MULTIPLES.map(|hundredths| Rational::from((hundredths, 100)));
        let guesses = multiples
            .iter()
            .cloned()
            .chain(std::iter::once_with(|| self.beyond_orbit()).flatten());
        let witnesses = guesses.map(|y| (EndCondition::Witness, vec![y]));
        let mut simple = [(EndCondition::Contraction, Vec::new())]
            .into_iter()
            .chain(witnesses);
        simple
            .find(|(by, multiples)| self.meets(*by, multiples))
            .or_else(|| {
                let floor = self.floor();
                if multiples.iter().any(|y| self.is_beyond_centre(&floor, y)) {
                    return self.steps(EndCondition::Clear, 1.into());
                }
                let mut firsts = (2..FIRST_BITS).map(|bits| Rational::from(1) >> bits);
                self.steps(
                    EndCondition::Expanding,
                    firsts.find(|x| self.expands_to(&(x.clone() * 2)))?,
                )
            })
    }

    /// Twice a later point of the orbit of 0, as a multiple of H(0). ℓ may be far above that.
    fn beyond_orbit(&self) -> Option<Rational> {
        let later = (0..ROUNDS).fold(self.floor(), |x, _| self.h(&x));
        let ratio = later.div(&self.floor()).range().upper();
        let [_, y] = ratio.short_ends(FAR_BITS)?;
        Some(simplest_between(&(y.clone() * 2), &(y * 3)))
    }

    /// Multiples from the `first` to just beyond the centre. Each step has room to spare.
    fn steps(&self, by: EndCondition, first: Rational) -> Option<(EndCondition, Vec<Rational>)> {
        let (unit, mut step) = (&self.unit(by), first.clone() / 4);
        let (mut y, mut steps) = (first.clone(), vec![first]);
        for _ in 0..STEPS {
            if !self.is_clear(unit, [&y, &(Rational::from((5, 4)) * &step + &y)]) {
                step /= 2;
                continue;
            }
            y += &step;
            steps.push(y.clone());
            step *= 2;
            if self.is_beyond_centre(unit, &y) {
                return Some((by, steps));
            }
        }
        None
    }
}
