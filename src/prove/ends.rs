//! The ends of a range as they were typed. A proof covers a little more where they are irrational.

use std::cmp::Ordering;

use rug::Rational;

use crate::arith::decimal::simplest_between;
use crate::arith::{Big, Enclosure, Number};
use crate::expr::Expr;
use crate::game::{GameFamily, LocalTransition};
use crate::quantity::Setting;
use crate::{Error, Options, Result};

/// The digits at which an end is compared with a transition, in turn. The first gives its cover.
const DIGITS: [u64; 3] = [30, 150, 1200];

/// An end that is not seen to be rational.
#[derive(Clone)]
pub struct End {
    pub expr: Expr,
    pub setting: Setting,
    /// `Less` for the lower end: the side on which the outside is.
    pub outward: Ordering,
    /// Whether it is the name of the family's one transition.
    pub is_transition: bool,
}

impl End {
    fn enclose(&self, digits: u64) -> Result<Big> {
        let options = Options::default().digits(digits)?;
        let answer = (self.setting).values(std::slice::from_ref(&self.expr), &options)?;
        Ok(answer.value[0].enclosure())
    }

    /// A decimal just outside the range.
    pub fn cover(&self) -> Result<Rational> {
        let (lo, hi) = self.enclose(DIGITS[0])?.rational_ends().ok_or_else(|| {
            Error::input(format!("the end {} of the range has no value", self.expr))
        })?;
        let room = hi.clone() - &lo;
        Ok(match self.outward {
            Ordering::Less => simplest_between(&(lo.clone() - room), &lo),
            _ => simplest_between(&hi, &(hi.clone() + room)),
        })
    }

    /// Whether `solution` lies beyond this end. `None` if the two cannot be told apart.
    pub fn excludes(&self, solution: &LocalTransition, family: &GameFamily) -> Option<bool> {
        let mut solution = solution.clone();
        for digits in DIGITS {
            solution.refine(family, Number::bits_for(digits as usize));
            let (t, end) = (solution.t(), self.enclose(digits).ok()?);
            match (t.is_below(&end), end.is_below(t)) {
                (false, false) if self.is_transition => return Some(false),
                (false, false) => {}
                (is_below, _) => return Some(is_below == self.outward.is_lt()),
            }
        }
        None
    }
}
