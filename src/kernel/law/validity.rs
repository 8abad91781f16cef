//! Deciding whether a law is valid at given values.

use rug::Rational;

use super::conditions::Condition;
use super::description::Law;
use super::family::Family;
use super::generating;
use super::series::Shown;
use crate::kernel::arith::{Big, Enclosure, Real, Signed};
use crate::kernel::expr::{Elementary, Expr, Name, Phrase, Piece, brief, evaluate, phrase};
use crate::kernel::{Error, ErrorKind, Result, limits};

/// A total that is 1 to about half as many bits is taken to be past refuting.
const AGREEMENT_BITS: u32 = 1024;

type Values<'a> = Elementary<'a, Big>;

impl Law {
    /// `true` if the law is proved valid, given its assumptions, for all values in the enclosures,
    /// and `false` if narrower ones may decide that. An `InvalidLaw` error holds for all of them.
    /// A law that has neither a proof nor a refutation is an `Input` error, unless it is assumed.
    ///
    /// Conditions without variables are decided exactly where they are rational.
    pub(crate) fn check(&self, values: &[(Name, Big)], bits: u32) -> Result<bool> {
        let explain = |error: Error| match error.kind() {
            ErrorKind::InvalidLaw | ErrorKind::Domain => {
                let law = brief(&self.to_string());
                error
                    .of_kind(ErrorKind::InvalidLaw)
                    .within(format!("{law} is not a valid law"))
            }
            _ => error,
        };
        self.is_valid(&Elementary { bits, values }).map_err(explain)
    }

    fn is_valid(&self, values: &Values) -> Result<bool> {
        let (mut proved, mut unproved) = (true, None);
        for part in self.family().parts() {
            let shown = self.form(part, values)?;
            proved &= shown != Shown::Perhaps;
            unproved = unproved.or((shown == Shown::No).then_some(part));
        }
        for condition in self.all_conditions() {
            proved &= holds(&condition, values)?;
        }
        match unproved {
            Some(part) if proved => Err(part.unproved()),
            _ => Ok(proved),
        }
    }

    /// Whether the law is proved valid for all the values at which its conditions hold.
    pub(crate) fn has_form(&self, values: &[(Name, Big)], bits: u32) -> bool {
        let has_form = |part| self.form(part, &Elementary { bits, values }) == Ok(Shown::Yes);
        self.family().parts().into_iter().all(has_form)
    }

    /// Whether the law is proved valid except where an analytic condition, which holds in the
    /// middle, is an equality. In one variable those are single points (Lemma 16).
    pub(crate) fn is_nearly_valid(&self, values: &[(Name, Big)], bits: u32) -> bool {
        let centres = middles(values);
        let holds_on = |condition: &Condition, values| {
            holds(condition, &Elementary { bits, values }) == Ok(true)
        };
        let nearly_holds = |condition: &Condition| {
            let closed = Condition {
                strict: false,
                ..condition.clone()
            };
            holds_on(condition, values)
                || condition.expr.is_analytic()
                    && holds_on(&closed, values)
                    && holds_on(condition, &centres)
        };
        self.conditions().iter().all(nearly_holds) && self.has_form(values, bits)
    }

    /// What validity asks of a part besides the signs of its arguments. `No` means that there is
    /// neither a proof nor a refutation, and an error is a refutation.
    fn form(&self, part: &Family, values: &Values) -> Result<Shown> {
        let shown = match (part, part.total_weight()) {
            (Family::Binomial(n, _), _) => Shown::of(is_count(n, values)?, false),
            (Family::Pgf(g), _) => is_generating(g, values, self.is_assumed())?,
            (_, Some(total)) => is_one(&total, values)?,
            _ => Shown::Yes,
        };
        Ok(shown | (shown == Shown::No && self.is_assumed()).into())
    }

    /// Whether the law has the mass 1 for all values of its variables, given its assumptions.
    /// Formulas for G and 1 - G agree only then, which derivatives in a variable rely on.
    /// It is an error if that seems so, and is neither proved nor assumed.
    pub(crate) fn is_normalised(&self) -> Result<bool> {
        for part in self.family().parts() {
            let Some(total) = part.mass() else { continue };
            let is_limit = || matches!(part, Family::Pgf(_)) && generating::is_singular(&total);
            let is_likely = || is_limit() || seems_one(&total);
            match total.evident_mass() {
                Some(total) if total == 1 => {}
                None if is_likely() && self.is_assumed() => {}
                None if is_likely() => return Err(part.unproved()),
                _ => return Ok(false),
            }
        }
        Ok(true)
    }

    /// What a result about this law takes on trust: nothing, without [`Self::assume_valid`].
    pub fn assumptions(&self) -> Vec<String> {
        self.assumed().iter().map(Phrase::to_string).collect()
    }

    pub(crate) fn assumed(&self) -> Vec<Phrase> {
        let (bits, values) = (AGREEMENT_BITS, &[]);
        let is_open = |part: &&Family| match (part, part.total_weight()) {
            (Family::Pgf(g), _) => {
                !self.variables().is_empty()
                    || generating::is_proved(g, &Elementary { bits, values }) != Shown::Yes
            }
            (_, total) => total.is_some_and(|sum| sum.evident_mass().is_none()),
        };
        let parts = self.family().parts().into_iter();
        let open = parts.filter(|_| self.is_assumed()).filter(is_open);
        open.map(Family::assumption).collect()
    }
}

impl Family {
    /// The sum of the weights of a `pmf` or a `mix`.
    pub(super) fn total_weight(&self) -> Option<Expr> {
        let weighted = matches!(self, Self::Pmf(_) | Self::Mix(_));
        weighted.then(|| Expr::sum(self.arguments().into_iter().cloned()))
    }

    /// What has to be 1, where the user's text decides that.
    fn mass(&self) -> Option<Expr> {
        match self {
            Self::Pgf(g) => Some(generating::mass(g)),
            _ => self.total_weight(),
        }
    }

    fn assumption(&self) -> Phrase {
        match self {
            Self::Pgf(g) => phrase![g, " is a probability generating function"],
            _ => {
                let total = self.total_weight().unwrap_or_else(|| 1.into());
                phrase!["the weights add up to 1: ", &total, Piece::Signs(" = 1")]
            }
        }
    }

    fn unproved(&self) -> Error {
        let (claim, fix) = match self {
            Self::Pgf(g) => (
                format!("{} is a generating function", g.brief()),
                "write it with `pmf`, `mix` or a named law",
            ),
            _ => (
                format!("the weights of {} add up to 1", brief(&self.to_string())),
                "write one weight as 1 minus the rest",
            ),
        };
        Error::input(format!("kjump can neither prove nor refute that {claim}")).hint(format!(
            "{fix}, or give the setting `assume_valid` to take it on trust"
        ))
    }
}

/// A verdict: an error if `refuted`, and otherwise whether it is `proved`.
fn verdict(proved: bool, refuted: bool, fault: impl FnOnce() -> String) -> Result<bool> {
    match refuted {
        true => Err(Error::invalid_law(fault())),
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

fn middles(values: &[(Name, Big)]) -> Vec<(Name, Big)> {
    let middle = |(name, x): &(Name, Big)| (name.clone(), x.mid());
    values.iter().map(middle).collect()
}

fn is_generating(g: &Expr, values: &Values, is_assumed: bool) -> Result<Shown> {
    let shown = generating::is_proved(g, values);
    if shown == Shown::Yes {
        return Ok(shown);
    }
    generating::refute(g, values)?;
    let middle = Values {
        values: &middles(values.values),
        bits: values.bits,
    };
    let is_last_try = values.values.is_empty() && values.bits >= AGREEMENT_BITS;
    Ok(match () {
        _ if !middle.values.is_empty() && generating::refute(g, &middle).is_err() => Shown::Perhaps,
        _ if is_assumed || is_last_try => Shown::No,
        _ => shown,
    })
}

fn is_one(total: &Expr, values: &Values) -> Result<Shown> {
    let fault = |sum: String| format!("its weights add up to {sum}, and must add up to 1");
    if let Some(sum) = total.evident_mass() {
        return verdict(true, sum != 1, || fault(Expr::Number(sum).brief())).map(Shown::from);
    }
    let excess = evaluate(total, values)?.complement();
    let is_proved = verdict(excess.is_zero(), excess.is_nonzero(), || {
        fault(total.brief())
    })?;
    let middle = Values {
        values: &middles(values.values),
        bits: values.bits,
    };
    let differs = evaluate(total, &middle).is_ok_and(|sum| sum.complement().is_nonzero());
    Ok(Shown::of(is_proved, !differs && seems_one(total)))
}

/// 1 - `total` at some sample values of its variables.
fn excesses(total: &Expr) -> Vec<Big> {
    let (bits, names) = (AGREEMENT_BITS, total.variables());
    let excess = |scale: i32| {
        let value = |i: i32| Big::around(&Rational::from((scale, 101 + 6 * i)), bits);
        let values: Vec<_> = names.iter().cloned().zip((0..).map(value)).collect();
        let values = &values;
        let sum = evaluate(total, &Elementary { bits, values }).ok();
        sum.filter(Big::is_known).map(|sum| sum.complement())
    };
    let scales = [7, 43, 89, 271, 1009, 10_007, 1_000_003, -43, -1009];
    scales.into_iter().filter_map(excess).collect()
}

/// Whether `total` is 1 to hundreds of digits at some sample values, and differs at none. That
/// proves nothing: it only tells that no enclosure is likely to decide.
pub(super) fn seems_one(total: &Expr) -> bool {
    let samples = excesses(total);
    let is_tiny = |x: &Big| x.is_zero() || x.log_magnitude() < -f64::from(AGREEMENT_BITS / 2);
    samples.iter().any(is_tiny) && !samples.iter().any(Big::is_nonzero)
}
