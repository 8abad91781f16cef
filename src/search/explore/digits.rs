//! When a search on boxes has its digits, and how it tells them from a tie in rounding.

use rug::Rational;

use crate::kernel::arith::{Big, Enclosure};
use crate::kernel::expr::{Claim, Expr};
use crate::kernel::proof::claim::Statement;
use crate::kernel::{Result, enclose};
use crate::language::Number;
use crate::search::{Answer, Footprint, Left, Obstacle, Options, Question};

/// Bits beyond the digits asked for, at which a search stops even next to a tie in rounding.
const SPARE_BITS: u32 = 24;
/// The further digits that are tried, in turn.
const MORE_DIGITS: [usize; 2] = [50, 250];

/// All the numbers of a result.
pub type Numbers<T> = for<'a> fn(&'a mut T) -> Vec<&'a mut Number>;

impl Question<'_> {
    /// The accuracy at which an enclosure is sure to give its digits.
    pub(super) fn sharp_bits(&self) -> u32 {
        Number::bits_for(self.options.digits) + SPARE_BITS
    }

    pub(super) fn is_sharp(&self, x: &Big) -> bool {
        x.accuracy() >= f64::from(self.sharp_bits())
    }

    pub(super) fn number(&self, x: &Big) -> Number {
        Number::new(x.clone(), self.options.digits).past_tie()
    }

    /// A number that a certificate states.
    pub(super) fn stated(&self, bracket @ [lo, hi]: &[Rational; 2]) -> Number {
        match lo == hi {
            true => Number::exact(lo.clone(), self.options.digits),
            false => self.number(&enclose::<Big>(bracket, self.sharp_bits() + 64)),
        }
    }

    pub(super) fn leave(&self, sides: &[Big], obstacle: &Obstacle) -> Left {
        self.left(sides, self.options.digits, obstacle.text(self.options))
    }

    /// The result of a `search` on `expr`, which is told of the ties that it has met. A number that stays at a tie keeps its one more digit.
    pub fn past_ties<T>(
        &self,
        expr: &Expr,
        search: impl Fn(&Question, &[Rational]) -> Result<Answer<T>>,
        numbers: Numbers<T>,
    ) -> Result<Answer<T>> {
        let (footprint, digits) = (
            Footprint::of_statement(&Statement::new(
                self.law,
                &Claim::about(expr.clone()),
                self.variables,
                Vec::new(),
            )?),
            self.options.digits,
        );
        let search = |digits, ties: &[Rational]| {
            let options = &footprint.fit(&Options {
                digits,
                ..*self.options
            })?;
            search(&Question { options, ..*self }, ties)
        };
        let mut found = search(digits, &[])?;
        for more in MORE_DIGITS {
            let ties = Vec::from_iter(numbers(&mut found.value).iter().filter_map(|n| n.tie()));
            if ties.is_empty() {
                break;
            }
            match search(digits + more, &ties) {
                Ok(finer) if finer.left.is_empty() => found = finer,
                _ => break,
            }
            for number in numbers(&mut found.value) {
                *number = number.rounded(digits);
            }
        }
        Ok(found)
    }
}
