//! Expansions: a germ proposes two bounds, and the kernel proves them as a claim.

use std::cell::RefCell;

use rug::Rational;
use rug::float::Round;

use super::series::{Series, Writer};
use crate::kernel::arith::{Big, Enclosure, Signed};
use crate::kernel::ends::{Approach, Stretch};
use crate::kernel::expr::{Claim, Declaration, Expr, Relation};
use crate::kernel::game::{Digits, Side};
use crate::kernel::germ::Germ;
use crate::kernel::proof::claim::{CENSUS_BOXES, Statement};
use crate::kernel::proof::{Checker, Goal};
use crate::kernel::{Budget, MPFR_BITS, Result};
use crate::search::cuts::{first_good, scales};
use crate::search::{Answer, Question};

/// A claim knows a threshold to about 30 digits, so a coefficient gets fewer.
const DIGITS: usize = 20;
/// The proof of the bounds is a germ and a point, and needs hardly any boxes.
const BOXES: u64 = 200;
/// So many scales are tried for that proof.
const TRIES: usize = 4;

const NO_SERIES: &str = "germs give no expansion here whose bounds can be proved: the first terms may \
                         cancel, or a root may have no expansion";

impl Question<'_> {
    pub fn expand(
        &self,
        expr: &Expr,
        side: Option<Side>,
        terms: usize,
    ) -> Result<Answer<Option<Series>>> {
        for (variables, end) in &self.ways(side)? {
            let question = Question { variables, ..*self };
            let goal = match question.goal(&Claim::about(expr.clone()))? {
                Ok(goal) => goal,
                Err(left) => return Ok(Answer::new(None, left)),
            };
            let (statement, approach) = (goal.statement(), goal.approach(*end));
            let counts = |approach: &Approach| {
                statement.on_stretch(&approach.farthest(), |germs| germs.counts())
            };
            let found = match approach {
                Some(approach) if counts(&approach) == Some(false) => continue,
                Some(approach) => question.series(statement, &approach, terms)?,
                None => None,
            };
            return Ok(
                found.unwrap_or_else(|| Answer::new(None, vec![question.all_left(NO_SERIES)]))
            );
        }
        Err(Self::no_values(expr))
    }

    fn series(
        &self,
        statement: &Statement,
        approach: &Approach,
        terms: usize,
    ) -> Result<Option<Answer<Option<Series>>>> {
        let Some((far, width)) = longest_germ(statement, &approach.farthest(), terms) else {
            return Ok(None);
        };
        // The next term gives the rest its size.
        let found = sure_terms(&far);
        let count = found.get(terms).copied().unwrap_or(far.terms().len());
        let germ_from = |scale: &Rational| {
            let stretch = Stretch {
                terms: width,
                ..approach.from(Big::around(scale, MPFR_BITS))
            };
            let germ = statement.on_stretch(&stretch, |germs| {
                let is_ready = germs.expansion.terms() == width && germs.counts()?;
                is_ready.then(|| germs.value(statement.claim.sides()[0]))?
            });
            Some(germ?.shortened(count)).filter(|germ| is_like(germ, &far.shortened(count)))
        };
        let Some(first) = first_good(&10.into(), |scale| germ_from(scale).is_some()) else {
            return Ok(None);
        };
        for scale in scales(&first).iter().take(TRIES).map(|scale| scale()) {
            if let Some(germ) = germ_from(&scale)
                && let Some(mut answer) =
                    self.bounded_by(statement.claim.sides()[0], &germ, (approach, &scale))?
            {
                let is_short = found.len() < terms && far.rest().is_some();
                answer.notes.extend(
                    is_short.then(|| format!("germs reach only {} of the terms", found.len())),
                );
                return Ok(Some(answer));
            }
        }
        Ok(None)
    }

    /// The bounds that `germ` gives `expr` from `scale` on, if the kernel proves them as they are written.
    fn bounded_by(
        &self,
        expr: &Expr,
        germ: &Germ,
        (approach, scale): (&Approach, &Rational),
    ) -> Result<Option<Answer<Option<Series>>>> {
        let writer = Writer::new(approach, self.options.digits.min(DIGITS));
        let [Some(lower), Some(series), Some(upper)] =
            [Round::Down, Round::Nearest, Round::Up].map(|round| writer.write(germ, round))
        else {
            return Ok(None);
        };
        let (from, to) = match (approach.side, approach.point.clone()) {
            (Side::Above, point) => (
                point.unwrap_or_else(Expr::minus_infinity),
                Some(approach.at(scale)),
            ),
            (Side::Below, point) => (approach.at(scale), point),
        };
        let valid = [
            from.to_string(),
            to.as_ref().map_or("inf".into(), Expr::to_string),
        ];
        let range = Declaration::Range {
            name: approach.variable.clone(),
            from,
            to,
        };
        let latex = format!(
            r"{} \le {} \le {} \quad ({})",
            lower.latex(),
            expr.latex(),
            upper.latex(),
            range_latex(&range)
        );
        let variables = self
            .variables
            .iter()
            .map(|one| if one.range().is_some() { &range } else { one });
        let variables = Vec::from_iter(variables.cloned());
        let at_most = |a: &Expr, b: &Expr| Claim::Compare(a.clone(), Relation::AtMost, b.clone());
        let claim = Claim::And(vec![at_most(&lower, expr), at_most(expr, &upper)]);

        let thresholds =
            (self.call).thresholds((self.law, &variables), claim.sides(), self.options)?;
        let goal = Goal::new(
            self.law,
            &claim,
            &variables,
            (&thresholds.value, Digits::Bracket),
        )?;
        let checker = &Checker::new(self.options.precision(), Budget::new(BOXES));
        let examined = goal.examine(
            approach.point.is_none().then(|| scale.clone()),
            checker.precision,
            CENSUS_BOXES,
        )?;
        Ok(examined.prove((checker, 0), |_| true).ok().map(|proved| {
            let [series, lower, upper] = [series, lower, upper].map(|expr| expr.to_string());
            Answer {
                certificate: Some(proved.into_parts().1),
                ..Answer::new(
                    Some(Series {
                        series,
                        lower,
                        upper,
                        valid,
                        latex,
                    }),
                    Vec::new(),
                )
            }
        }))
    }
}

/// The places of the terms whose coefficients are proved not to be 0.
fn sure_terms(germ: &Germ) -> Vec<usize> {
    let places = 0..germ.terms().len();
    places
        .filter(|&i| germ.terms()[i].1.sign().is_some())
        .collect()
}

/// A germ with more than so many `terms`, or else the longest. With it comes how many its operations kept.
fn longest_germ(statement: &Statement, stretch: &Stretch, terms: usize) -> Option<(Germ, usize)> {
    let longest = RefCell::new(None::<(Germ, usize)>);
    statement.on_stretch(stretch, |germs| {
        let germ = germs.value(statement.claim.sides()[0])?;
        let (count, is_exact) = (sure_terms(&germ).len(), germ.rest().is_none());
        if is_exact
            || count
                > longest
                    .borrow()
                    .as_ref()
                    .map_or(0, |known| sure_terms(&known.0).len())
        {
            longest.replace(Some((germ, germs.expansion.terms())));
        }
        (count > terms || is_exact).then_some(())
    });
    longest.into_inner()
}

/// Whether a `germ` has the terms of the one `far` out, and a rest that is not much wider than that one is large.
fn is_like(germ: &Germ, far: &Germ) -> bool {
    let is_tight = match (germ.rest(), far.rest()) {
        (Some((_, range)), Some((_, least))) => range.log_width() <= least.log_magnitude() + 1.5,
        (rest, _) => rest.is_none(),
    };
    is_tight && germ.terms().len() == far.terms().len() && !far.is_sharper(germ)
}

fn range_latex(range: &Declaration) -> String {
    let ends = range.range().map(|(name, from, to)| {
        let from = (!from.is_minus_infinity()).then_some(from);
        let parts =
            [from, Some(&Expr::Variable(name.clone())), to].map(|part| part.map(Expr::latex));
        Vec::from_iter(parts.into_iter().flatten()).join(r" \le ")
    });
    ends.unwrap_or_default()
}
