//! The theorem that an expression has a limit at an end of its range.

use rug::Rational;

use super::format::{Exact, LimitProof, Proof, RangeEnd};
use super::goal::{Goal, Proved};
use super::refusal::Refusal;
use crate::kernel::ends::{Approach, Stretch};
use crate::kernel::germ::Limit;
use crate::kernel::{Cell, limits};

impl Goal {
    /// That end of the goal's one range, if it may have a limit.
    pub fn approach(&self, end: RangeEnd) -> Option<Approach> {
        let statement = self.statement();
        let ranges = statement
            .scene
            .variables
            .iter()
            .filter_map(Approach::ends_of);
        let [ends] = &Vec::from_iter(ranges)[..] else {
            return None;
        };
        let approach = ends[end as usize].clone();
        (approach
            .point
            .iter()
            .all(|point| statement.may_approach(point)))
        .then_some(approach)
    }

    /// The theorem, if the first side of the goal has a limit in `value` at that `end` (Lemma 23).
    pub fn judge_limit(&self, end: RangeEnd, value: &[Exact; 2]) -> Result<Proved, Refusal> {
        let (statement, fault) = (self.statement(), |why: &str| Refusal::Invalid(why.into()));
        let infinite = [std::cmp::Ordering::Less, std::cmp::Ordering::Greater].into_iter();
        let mut infinite =
            infinite.filter(|&sign| value.iter().all(|end| *end == Exact::infinite(sign)));
        let stated = match infinite.next() {
            Some(sign) => Err(sign),
            None => Ok(Exact::pair(value)?),
        };
        self.admit(false)?;
        let approach = self
            .approach(end)
            .ok_or_else(|| fault("it needs one range, with a constant end"))?;
        let resolution = stated
            .as_ref()
            .map_or(0, |bracket| Cell::new([bracket.clone()]).resolution());
        let is_stated = |limit: &Limit, bits| match (limit, &stated) {
            (Limit::Infinite(sign), Err(stated)) => sign == stated,
            (Limit::Finite(limit), Ok([lo, hi])) => {
                let enclosed = || limit.enclose(bits).short_ends(limits::STATED_BITS);
                let ends: Option<[Rational; 2]> =
                    limit.exact().map(|q| [q.clone(), q]).or_else(enclosed);
                ends.is_some_and(|[a, b]| *lo <= a && b <= *hi)
            }
            _ => false,
        };
        let shows = |bits: u32| {
            let limit = statement
                .limit(&Stretch {
                    bits,
                    ..approach.farthest()
                })
                .flatten();
            limit.map(|limit| is_stated(&limit, bits))
        };
        let mut attempts = [resolution + 128, 2 * resolution + limits::CHECKER_BITS]
            .into_iter()
            .map_while(shows);
        Refusal::unless(
            attempts.any(|is_stated| is_stated),
            "the limit is not confirmed",
        )?;
        let theorem = statement.limited(&approach, stated.as_ref().map_err(|sign| *sign));
        Ok(self.proved(theorem, |setting| {
            Proof::Limit(LimitProof {
                expression: statement.claim.sides()[0].to_string(),
                value: value.clone(),
                setting,
                end,
            })
        }))
    }
}
