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
    /// Whether the condition of an `end` segment holds, with these `multiples` of its unit.
    pub fn meets(&self, condition: EndCondition, multiples: &[Rational]) -> bool {
        let unit = &self.unit(condition);
        let is_clear_from_first = |last| {
            self.is_beyond_centre(unit, last)
                && (multiples.windows(2)).all(|pair| self.is_clear(unit, [&pair[0], &pair[1]]))
        };
        match (condition, multiples) {
            (EndCondition::Contraction, []) => self.contracts(),
            (EndCondition::Witness, [y]) => self.is_witness(&times(unit, y)),
            (EndCondition::Clear, [first, .., last]) => *first == 1 && is_clear_from_first(last),
            (EndCondition::Expanding, [first, .., last]) => {
                self.expands_to(first) && is_clear_from_first(last)
            }
            _ => false,
        }
    }

    pub fn unit(&self, condition: EndCondition) -> Germ {
        match condition {
            EndCondition::Expanding => self.shift.int(1),
            _ => self.floor(),
        }
    }

    pub fn is_beyond_centre(&self, unit: &Germ, y: &Rational) -> bool {
        self.side(&times(unit, y)) == Some(Ordering::Greater)
    }

    /// 1 - H' between two multiples.
    fn slack(&self, unit: &Germ, ends: [&Rational; 2]) -> Germ {
        let [from, to] = ends.map(|y| Germ::from_rational(y, self.bits()));
        let x = Dual::variable(&unit.mul(&from.spanning(&to)));
        self.dual().h(&x).slope.complement()
    }

    /// Whether H(x) - x increases from H(0) on [0, `to`].
    pub fn expands_to(&self, to: &Rational) -> bool {
        to.is_positive()
            && self
                .slack(&self.shift.int(1), [&0.into(), to])
                .is_negative()
    }

    /// Whether H(x) - x is positive, or strictly decreases, between two multiples (Lemma 9).
    pub fn is_clear(&self, unit: &Germ, ends @ [from, to]: [&Rational; 2]) -> bool {
        from < to
            && (times(unit, to).is_below(&self.h(&times(unit, from)))
                || self.slack(unit, ends).is_positive())
    }
}

fn times(unit: &Germ, y: &Rational) -> Germ {
    unit.mul(&Germ::from_rational(y, unit.bits()))
}
