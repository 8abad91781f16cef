//! A germ as expressions that a user can read, and that `eval` can.

use rug::Rational;
use rug::float::Round;

use crate::kernel::arith::{Big, Decimal, Enclosure, Real, Signed};
use crate::kernel::ends::Approach;
use crate::kernel::expr::{Expr, Function};
use crate::kernel::game::Side;
use crate::kernel::germ::{Constant, Germ, Monomial};

/// The digits of the bounds on a rest, and the share of its width that is added on each side.
const REST_DIGITS: usize = 3;
const ROOM: f64 = 1.0 / 64.0;

/// The first terms of an expansion, and bounds that are proved on a range.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Series {
    /// The terms. A coefficient without a short formula is rounded.
    pub series: String,
    /// An expression that is at or below the function on the range.
    pub lower: String,
    /// An expression that is at or above it.
    pub upper: String,
    /// The ends of that range.
    pub valid: [String; 2],
    /// The two bounds and the range, as LaTeX mathematics.
    pub latex: String,
}

/// Writes germs of one approach.
pub struct Writer {
    /// z, or 1/z at a finite place.
    base: Expr,
    is_inverse: bool,
    digits: usize,
}

impl Writer {
    pub fn new(approach: &Approach, digits: usize) -> Self {
        let t = Expr::Variable(approach.variable.clone());
        let base = match (
            approach.point.clone().map(|point| point.folded()),
            approach.side,
        ) {
            (Some(Expr::Number(point)), Side::Above) if point < 0 => t + (-point).into(),
            (Some(point), Side::Above) if point != 0.into() => t - point,
            (Some(point), Side::Below) if point != 0.into() => point - t,
            _ if approach.direction() > 0 => t,
            _ => -t,
        };
        let is_inverse = approach.point.is_some();
        Self {
            base,
            is_inverse,
            digits,
        }
    }

    /// The terms of `germ`, or with a direction a bound that takes in its rest. Monomials are positive.
    pub fn write(&self, germ: &Germ, round: Round) -> Option<Expr> {
        let mut terms = Vec::new();
        for (monomial, q) in germ.terms() {
            terms.push((monomial, self.coefficient(q, round)?));
        }
        if let Some((monomial, range)) = germ.rest().filter(|_| round != Round::Nearest) {
            let room = range
                .sub(range)
                .add(&range.symmetric().mul(&range.float(ROOM)));
            let wider = range.add(&room.mul(&range.float(ROOM)));
            terms.push((monomial, rounded(&wider, REST_DIGITS, round)?.into()));
        }
        terms.retain(|(_, q)| *q != 0.into());
        let add = |sum: Option<Expr>, (monomial, q): (&Monomial, Expr)| {
            let factors = self.factors(monomial)?;
            Some(Some(match (sum, q) {
                (None, q) => Expr::product(q, &factors),
                (Some(sum), Expr::Number(q)) if q < 0 => sum - Expr::product((-q).into(), &factors),
                (Some(sum), Expr::Neg(q)) => sum - Expr::product(*q, &factors),
                (Some(sum), q) => sum + Expr::product(q, &factors),
            }))
        };
        Some(terms.into_iter().try_fold(None, add)?.unwrap_or(0.into()))
    }

    fn coefficient(&self, q: &Constant, round: Round) -> Option<Expr> {
        let formula = q.formula().map(|formula| formula.collected());
        // A variable in a formula stands for a number that has no name.
        let formula =
            formula.filter(|formula| formula.variables().is_empty() && formula.nodes() <= 12);
        let bits = 4 * self.digits as u32 + 64;
        formula.or_else(|| Some(rounded(&q.enclose(bits), self.digits, round)?.into()))
    }

    fn factors(&self, monomial: &Monomial) -> Option<Vec<(Expr, Expr)>> {
        let z = match self.is_inverse {
            true => Expr::from(1) / self.base.clone(),
            false => self.base.clone(),
        };
        let factors = monomial.factors(&z, &Expr::Call(Function::Log, vec![z.clone()]))?;
        let plain = |(base, exponent): (Expr, Expr)| match self.is_inverse && base == z {
            true => (self.base.clone(), (-exponent).folded()),
            false => (base, exponent),
        };
        Some(factors.into_iter().map(plain).collect())
    }
}

fn rounded(x: &Big, digits: usize, round: Round) -> Option<Rational> {
    let end = match round {
        Round::Down => x.lower(),
        Round::Up => x.upper(),
        _ => x.mid(),
    };
    let is_short = x.is_known() && (end.is_zero() || end.log_magnitude().abs() < 1e5);
    is_short.then(|| Decimal::from_float(end.ends().0, digits, round).to_rational())
}
