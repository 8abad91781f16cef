//! The segments at an end of a family, where the law degenerates: Lemmas 4, 7 and 9 on germs.

use std::cmp::Ordering;

use rug::Rational;

use crate::kernel::MPFR_BITS;
use crate::kernel::arith::{Big, Dual, Real, Signed};
use crate::kernel::ends::{Approach, Stretch};
use crate::kernel::expr::Declaration;
use crate::kernel::game::{Game, GameFamily, Span};
use crate::kernel::germ::Germ;
use crate::kernel::proof::format::{EndCondition, RangeEnd};
use crate::kernel::quantity::Scene;

/// The conditions need little more than the first term.
const TERMS: usize = 4;

impl GameFamily {
    /// What `look` makes of the game on `span` without its `end`, which must have no valid law.
    pub fn at_end<U>(
        &self,
        span: &Span,
        end: RangeEnd,
        look: impl Fn(&Game<Germ>) -> Option<U>,
    ) -> Option<U> {
        let range = [Declaration::Range {
            name: self.parameter.clone(),
            from: span.from.clone().into(),
            to: span.to.clone().map(Into::into),
        }];
        let approach = &Approach::ends_of(&range[0])?[end as usize];
        let number = |x: &Rational| Big::around(x, MPFR_BITS);
        let stretch = match (&span.to, end) {
            (None, RangeEnd::To) => approach.from(number(&span.from)),
            (None, RangeEnd::From) => return None,
            (Some(to), _) => {
                let (point, length) = ([&span.from, to][end as usize], to.clone() - &span.from);
                let law = self.law.substitute(&|_| Some(point.clone().into()));
                let is_void = law
                    .check(&[], MPFR_BITS)
                    .is_err_and(|error| error.is_without_value());
                is_void.then(|| approach.within(&number(&length)))?
            }
        };
        let scene = Scene::new(&self.law, &range, Vec::new(), []);
        Stretch {
            terms: TERMS,
            ..stretch
        }
        .expand(&scene, |germs| look(&germs.game(self.game())?))
    }
}

impl Game<Germ> {
    /// Whether the condition of an `end` segment holds, with these `multiples` of H(0).
    pub fn meets(&self, condition: EndCondition, multiples: &[Rational]) -> bool {
        match (condition, multiples) {
            (EndCondition::Contraction, []) => self.contracts(),
            (EndCondition::Witness, [y]) => self.is_witness(&self.multiple(y)),
            (EndCondition::Clear, [first, .., last]) => {
                *first == 1
                    && self.side(&self.multiple(last)) == Some(Ordering::Greater)
                    && multiples
                        .windows(2)
                        .all(|pair| self.is_clear(&pair[0], &pair[1]))
            }
            _ => false,
        }
    }

    pub fn multiple(&self, y: &Rational) -> Germ {
        self.floor().mul(&Germ::from_rational(y, self.bits()))
    }

    /// Whether H(x) - x is positive, or strictly decreases, between two multiples of H(0) (Lemma 9).
    pub fn is_clear(&self, from: &Rational, to: &Rational) -> bool {
        let [y, next] = [from, to].map(|y| Germ::from_rational(y, self.bits()));
        let slope = || {
            self.dual()
                .h(&Dual::variable(&self.floor().mul(&y.spanning(&next))))
                .slope
        };
        from < to
            && (self.multiple(to).is_below(&self.h(&self.multiple(from)))
                || slope().complement().is_positive())
    }
}
