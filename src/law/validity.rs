//! Deciding whether a law is valid at given values.

use rug::Rational;

use super::{Condition, Family, Law, spot_check};
use crate::arith::{Big, Enclosure, Real};
use crate::expr::{Elementary, Expr, Name, brief, evaluate};
use crate::{Error, ErrorKind, Result, limits};

/// The precision at which weights must add up to 1 for that to be assumed.
const AGREEMENT_BITS: u32 = 1024;

type Values<'a> = Elementary<'a, Big>;

impl Law {
    /// `true` if the law is proved valid, given its assumptions, for all values in the enclosures,
    /// and `false` if that is undecided. An `InvalidLaw` error holds for all of them.
    ///
    /// Conditions without variables are decided exactly where they are rational.
    pub(crate) fn check(&self, values: &[(Name, Big)], bits: u32) -> Result<bool> {
        let explain = |error: Error| match error.kind() {
            ErrorKind::InvalidLaw | ErrorKind::Domain => {
                let law = brief(&self.to_string());
                invalid(format!("{law} is not a valid law: {error}"))
            }
            _ => error,
        };
        self.is_valid(&Elementary { bits, values }).map_err(explain)
    }

    fn is_valid(&self, values: &Values) -> Result<bool> {
        let mut proved = true;
        for part in self.family().parts() {
            match part {
                Family::Binomial(n, _) => proved &= is_count(n, values)?,
                Family::Pgf(g) => spot_check::refute(g, values)?,
                _ => {}
            }
            if let Some(total) = part.total_weight() {
                proved &= is_one(&total, values)?;
            }
        }
        for condition in self.all_conditions() {
            proved &= holds(&condition, values)?;
        }
        Ok(proved)
    }

    /// Whether the weights add up to 1 for all values of the variables, given the assumptions.
    /// Formulas for G and 1 - G agree only then, which derivatives in a variable rely on.
    pub(crate) fn is_normalised(&self) -> bool {
        let is_one = |total: Expr| {
            total
                .constant_value()
                .map_or_else(|| seems_one(&total), |sum| sum == 1)
        };
        self.family()
            .parts()
            .into_iter()
            .filter_map(Family::total_weight)
            .all(is_one)
    }

    /// What [`Self::check`] takes on trust.
    pub(crate) fn assumptions(&self) -> Vec<String> {
        let assumption = |part: &Family| match part {
            Family::Pgf(g) => Some(format!("{g} is a probability generating function")),
            _ => {
                let total = part.total_weight()?;
                let assumed = total.constant_value().is_none() && seems_one(&total);
                assumed.then(|| format!("the weights add up to 1: {total} = 1"))
            }
        };
        let parts = self.family().parts();
        parts.into_iter().filter_map(assumption).collect()
    }
}

impl Family {
    /// The sum of the weights of a `pmf` or a `mix`.
    pub(super) fn total_weight(&self) -> Option<Expr> {
        let weighted = matches!(self, Self::Pmf(_) | Self::Mix(_));
        weighted.then(|| Expr::sum(self.arguments().into_iter().cloned()))
    }
}

pub(super) fn invalid(message: impl Into<String>) -> Error {
    Error::new(ErrorKind::InvalidLaw, message)
}

/// A verdict: an error if `refuted`, and otherwise whether it is `proved`.
fn verdict(proved: bool, refuted: bool, fault: impl FnOnce() -> String) -> Result<bool> {
    match refuted {
        true => Err(invalid(fault())),
        false => Ok(proved),
    }
}

fn holds(condition: &Condition, values: &Values) -> Result<bool> {
    let fault = || condition.fault.to_owned();
    if let Some(value) = condition.expr.rational() {
        return verdict(true, !condition.admits(&value), fault);
    }
    let value = evaluate(&condition.expr, values)?;
    let (proved, refuted) = match condition.strict {
        true => (value.is_positive(), value.is_nonpositive()),
        false => (value.is_nonnegative(), value.is_negative()),
    };
    // An enclosure that is known shows that the expression is defined, so algebra may decide.
    if !proved && !refuted && value.is_known() {
        let constant = condition.expr.constant_value();
        return constant.map_or(Ok(false), |x| verdict(true, !condition.admits(&x), fault));
    }
    verdict(proved, refuted, fault)
}

/// Whether `n` can be a binomial's number of trials.
fn is_count(n: &Expr, values: &Values) -> Result<bool> {
    let limit = limits::CHILDREN;
    let (lo, hi) = match n.rational() {
        Some(n) => (n.clone(), n),
        None => {
            // Far outside the range of counts, exact ends are long and tell nothing more.
            let n = evaluate(n, values)?;
            let n = n.max(&n.float(0.5)).min(&n.float(2.0 * limit as f64));
            match n.rational_ends() {
                Some(ends) => ends,
                None => return Ok(false),
            }
        }
    };
    let least = lo.clone().ceil().max(1.into());
    verdict(lo == hi, least > hi || least > limit, || {
        format!("n in binomial(n, p) must be a positive integer, and the limit is {limit}")
    })
}

fn is_one(total: &Expr, values: &Values) -> Result<bool> {
    let fault = |sum: String| format!("its weights add up to {sum}, and must add up to 1");
    if let Some(sum) = total.constant_value() {
        return verdict(true, sum != 1, || fault(Expr::Number(sum).brief()));
    }
    let excess = evaluate(total, values)?.complement();
    let proved = excess.is_zero() || (!excess.is_nonzero() && seems_one(total));
    verdict(proved, excess.is_nonzero(), || fault(total.brief()))
}

/// Whether `total` is 1 to hundreds of digits at some sample values, and differs at none.
pub(super) fn seems_one(total: &Expr) -> bool {
    let (bits, names) = (AGREEMENT_BITS, total.variables());
    let excess = |scale: u32| {
        let value = |i: u32| Big::around(&Rational::from((scale, 101 + 6 * i)), bits);
        let values: Vec<_> = names.iter().cloned().zip((0..).map(value)).collect();
        let values = &values;
        let sum = evaluate(total, &Elementary { bits, values }).ok();
        sum.filter(Big::is_known).map(|sum| sum.complement())
    };
    let samples: Vec<Big> = [7, 43, 89, 271, 1009]
        .into_iter()
        .filter_map(excess)
        .collect();
    let is_tiny = |x: &Big| x.is_zero() || x.log_magnitude() < -f64::from(bits / 2);
    samples.iter().any(is_tiny) && !samples.iter().any(Big::is_nonzero)
}
