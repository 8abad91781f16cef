//! Limits, from one side or from both.

use std::cmp::Ordering;

use rug::Rational;

use crate::kernel::ends::Stretch;
use crate::kernel::expr::{Claim, Declaration, Expr};
use crate::kernel::game::Side;
use crate::kernel::germ::Limit;
use crate::kernel::proof::format::{Exact, RangeEnd};
use crate::kernel::proof::function::with_room;
use crate::kernel::proof::{Certificate, Goal};
use crate::kernel::quantity::Scene;
use crate::kernel::{Error, MPFR_BITS, Reason, Result, cancel, enclose, limits};
use crate::language::Number;
use crate::search::{Answer, Footprint, Left, Question};

const NO_LIMIT: &str = "germs do not show the limit: the first terms may cancel, or a term may have no \
                        expansion here, as a mean duration has none; a place that is a transition must be \
                        written as ncrit_k or mcrit_k";
const SAME: &str = "the limits from the two sides cannot be told apart, and no rule shows that they are \
                    equal; the setting `side` picks one";

/// A limit from one side, with its proof.
pub struct Tendency {
    pub limit: Limit,
    pub value: Number,
    pub certificate: Certificate,
}

/// The variables with a range that starts or ends at the place, and which end that is.
pub(super) type Way = (Vec<Declaration>, RangeEnd);

impl Question<'_> {
    /// The ways to the place of the one range, which is `0..inf`, `-inf..0` or `A..A`.
    pub(super) fn ways(&self, side: Option<Side>) -> Result<Vec<Way>> {
        let way = |from: &Expr, to: Option<&Expr>, end| {
            let mut variables = self.variables.to_vec();
            for variable in variables
                .iter_mut()
                .filter(|variable| variable.range().is_some())
            {
                let (name, from, to) = (variable.name().clone(), from.clone(), to.cloned());
                *variable = Declaration::Range { name, from, to };
            }
            (variables, end)
        };
        let mut ways = match self.ranges().next() {
            Some((_, from, Some(to))) if !from.is_minus_infinity() => {
                if from.needs_law() || from.has_arguments() || !from.derivatives().is_empty() {
                    let message =
                        format!("the place {} must be a number or a threshold", from.brief());
                    return Err(
                        Error::input(message).hint("shift the variable, so that it tends to 0")
                    );
                }
                vec![
                    way(from, None, RangeEnd::From),
                    way(&Expr::minus_infinity(), Some(to), RangeEnd::To),
                ]
            }
            Some((_, from, to @ Some(_))) => vec![way(from, to, RangeEnd::From)],
            _ => vec![(self.variables.to_vec(), RangeEnd::To)],
        };
        ways.retain(|(_, end)| {
            side.is_none_or(|side| (side == Side::Above) == (*end == RangeEnd::From))
        });
        match (&ways[..], side) {
            ([], Some(side)) => Err(Error::input(format!(
                "this place cannot be approached from {side}"
            ))
            .hint("leave out the setting `side`")),
            _ => Ok(ways),
        }
    }

    /// The error for a place next to which no point counts.
    pub(super) fn no_values(expr: &Expr) -> Error {
        Error::domain(format!(
            "`{}` has no value next to this place: an argument is outside its domain, or the law is not valid",
            expr.brief()
        ))
    }

    pub fn limit(&self, expr: &Expr, side: Option<Side>) -> Result<Answer<Number>> {
        let unknown = |left| Answer::new(Number::unknown(self.options.digits), left);
        let open = |why: &str| match cancel::requested() {
            true => unknown(vec![Left::all(Reason::Interrupted)]),
            false => unknown(vec![Left::all(why)]),
        };
        let mut found = Vec::new();
        for (variables, end) in &self.ways(side)? {
            let question = Question { variables, ..*self };
            match question.goal(&Claim::about(expr.clone()))? {
                Ok(goal) => match question.tendency(&goal, *end)? {
                    Some(tendency) => found.extend(tendency),
                    None => return Ok(open(NO_LIMIT)),
                },
                Err(left) => return Ok(unknown(left)),
            }
        }
        let mut found = found.into_iter();
        let Tendency {
            limit,
            value,
            mut certificate,
        } = found.next().ok_or_else(|| Self::no_values(expr))?;
        if let Some(below) = found.next() {
            match limit.compare(&below.limit) {
                Some(Ordering::Equal) => {}
                None if self.is_smooth(expr) => {}
                None => return Ok(open(SAME)),
                Some(_) => {
                    let message = format!(
                        "the limit does not exist: it is {} from below, and {value} from above",
                        below.value
                    );
                    return Err(Error::input(message).hint("pick one with the setting `side`"));
                }
            }
            certificate.append(below.certificate);
        }
        let left = Vec::from_iter((!value.is_decided()).then(|| Left::all(Reason::Precision)));
        let certificate = left.is_empty().then_some(certificate);
        Ok(Answer {
            certificate,
            ..Answer::new(value, left)
        })
    }

    /// Whether `expr` has a derivative at the finite place, and so the same limit from both sides.
    fn is_smooth(&self, expr: &Expr) -> bool {
        let scene = Scene::new(self.law, self.variables, Vec::new(), []);
        let (Some((name, place, _)), true) = (
            self.ranges().next(),
            self.variables
                .last()
                .is_some_and(|last| last.range().is_some()),
        ) else {
            return false;
        };
        let (variables, slope) = (
            &scene.pinned(std::slice::from_ref(place)),
            Expr::Diff(Box::new(expr.clone()), name.clone()),
        );
        let slope = Question { variables, ..*self }.values(&[slope], self.options);
        slope.is_ok_and(|slope| slope.value.iter().all(Number::is_known))
    }

    /// The limit of the goal's first side at that `end` of its range. `Some(None)` if no point counts there.
    pub fn tendency(&self, goal: &Goal, end: RangeEnd) -> Result<Option<Option<Tendency>>> {
        let (statement, Some(approach)) = (goal.statement(), goal.approach(end)) else {
            return Ok(None);
        };
        let options = Footprint::of_statement(statement).fit(self.options)?;
        let (needed, precision, digits) = (
            Number::bits_for(options.digits),
            options.precision(),
            options.digits,
        );
        let mut bits = precision.mpfr((needed + 64).max(MPFR_BITS));
        let (limit, value, stated) = loop {
            let Some(limit) = statement.limit(&Stretch {
                bits,
                ..approach.farthest()
            }) else {
                return Ok(None);
            };
            let bracket: [Rational; 2] = match &limit {
                None => return Ok(Some(None)),
                Some(Limit::Infinite(sign)) => {
                    break (
                        limit.clone(),
                        Number::infinite(*sign),
                        [*sign; 2].map(Exact::infinite),
                    );
                }
                Some(Limit::Finite(value)) => match (
                    value.exact(),
                    value.enclose(bits).short_ends(limits::STATED_BITS),
                ) {
                    (Some(q), _) => [q.clone(), q],
                    (_, Some(ends)) => with_room(ends),
                    _ => return Ok(None),
                },
            };
            let value = match &bracket {
                [lo, hi] if lo == hi => Number::exact(lo.clone(), digits),
                _ => Number::new(enclose(&bracket, bits + 64), digits),
            };
            match precision
                .after(bits, needed)
                .filter(|_| !value.is_decided())
            {
                Some(next) => bits = next,
                None => break (limit, value.past_tie(), Exact::bracket(&bracket)),
            }
        };
        let proved = goal.judge_limit(end, &stated).ok().zip(limit);
        Ok(proved.map(|(proved, limit)| {
            let certificate = proved.into_parts().1;
            Some(Tendency {
                limit,
                value,
                certificate,
            })
        }))
    }
}
