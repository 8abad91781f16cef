//! Tells a result from a tie in rounding, by searching again for more digits.

use super::{Explored, Problem};
use crate::expr::Expr;
use crate::{Number, Options, Result};

/// The further digits that are tried, in turn.
const MORE_DIGITS: [usize; 2] = [50, 250];

/// All the numbers of a result.
pub type Numbers<T> = for<'a> fn(&'a mut T) -> Vec<&'a mut Number>;

impl Problem<'_> {
    /// The result of a `search` on `expr`. A number that stays at a tie keeps its one more digit.
    pub(super) fn past_ties<T>(
        &self,
        expr: &Expr,
        search: impl Fn(&Problem) -> Result<Explored<T>>,
        numbers: Numbers<T>,
    ) -> Result<Explored<T>> {
        let (footprint, digits) = (
            self.statement(expr, &self.variables)?.footprint(),
            self.options.digits,
        );
        let search = |digits| {
            let options = &footprint.fit(&Options {
                digits,
                ..*self.options
            })?;
            search(&Problem {
                options,
                ..self.clone()
            })
        };
        let mut found = search(digits)?;
        for more in MORE_DIGITS {
            if numbers(&mut found.value).iter().all(|n| n.tie().is_none()) {
                break;
            }
            match search(digits + more) {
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
