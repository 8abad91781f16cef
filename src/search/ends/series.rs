//! A germ as expressions that a user can read, and that `eval` can.

use rug::Rational;
use rug::float::Round;

use crate::kernel::arith::{Big, Decimal, Enclosure, Real, Signed};
use crate::kernel::ends::Approach;
use crate::kernel::expr::{Expr, Function, Operator};
use crate::kernel::germ::{Constant, Factor, Germ, Monomial};

/// The digits of the bounds on a rest, and the share of its size that is added on each side.
const REST_DIGITS: usize = 3;
const ROOM: f64 = 1.0 / 1024.0;
/// A coefficient with a longer formula is rounded.
const FORMULA_NODES: usize = 12;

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

impl Series {
    /// The number of terms, unless another is asked for.
    pub const TERMS: u64 = 3;
}

/// Writes the germs of one approach.
pub struct Writer {
    /// The variable, or its distance from a finite place.
    base: Expr,
    /// Whether that is negative, and whether its size is 1/z and not z.
    is_negative: bool,
    is_inverse: bool,
    digits: usize,
}

/// A signed product, with what stands above and below its line.
struct Product {
    is_negative: bool,
    above: Expr,
    below: Expr,
}

impl Writer {
    pub fn new(approach: &Approach, digits: usize) -> Self {
        let t = Expr::Variable(approach.variable.clone());
        let base = match approach.point.as_ref().map(Expr::folded) {
            Some(Expr::Number(point)) if point < 0 => t + (-point).into(),
            Some(point) if point != 0.into() => t - point,
            _ => t,
        };
        Self {
            base,
            is_negative: approach.direction() < 0,
            is_inverse: approach.point.is_some(),
            digits,
        }
    }

    /// The terms of `germ`, or with a direction a bound that takes in its rest. Monomials are positive.
    pub fn write(&self, germ: &Germ, round: Round) -> Option<Expr> {
        let mut terms = Vec::new();
        let is_shown =
            |(_, q): &&(Monomial, Constant)| round != Round::Nearest || q.sign().is_some();
        for (monomial, q) in germ.terms().iter().filter(is_shown) {
            let decimal = || rounded(&q.enclose(4 * self.digits as u32 + 64), self.digits, round);
            terms.push((
                monomial,
                Product::exact(q).or_else(|| decimal().map(Product::decimal))?,
            ));
        }
        if let Some((monomial, range)) = germ.rest().filter(|_| round != Round::Nearest) {
            let wider = range.add(&range.symmetric().mul(&range.float(ROOM)));
            terms.push((
                monomial,
                Product::decimal(rounded(&wider, REST_DIGITS, round)?),
            ));
        }
        let mut sum = None;
        for (monomial, q) in terms.into_iter().filter(|(_, q)| q.above != 0.into()) {
            let term = self.times(q, monomial)?;
            sum = Some(match sum {
                None => term.signed(),
                Some(sum) if term.is_negative => sum - term.size(),
                Some(sum) => sum + term.size(),
            });
        }
        Some(sum.unwrap_or(0.into()))
    }

    /// `None` if an exponent has no formula.
    fn times(&self, mut product: Product, monomial: &Monomial) -> Option<Product> {
        let factors = Vec::from_iter(monomial.factors());
        let is_power = |(factor, _): &&(Factor, _)| matches!(factor, Factor::Power(_));
        for (factor, q) in factors
            .iter()
            .filter(is_power)
            .chain(factors.iter().filter(|one| !is_power(one)))
        {
            let mut exponent = Product::exact(q)?;
            let logs = match factor {
                Factor::Power(logs) => *logs,
                Factor::Exponential(inner) => {
                    product.above = product
                        .above
                        .times(self.times(exponent, inner)?.signed().exp());
                    continue;
                }
            };
            // A whole power of a negative base gives its sign to the product.
            let whole = q
                .exact()
                .filter(Rational::is_integer)
                .map(|n| n.numer().is_odd());
            let (base, is_negative) = self.logarithm(logs);
            let base = match whole {
                Some(is_odd) => {
                    product.is_negative ^= is_negative && is_odd;
                    base
                }
                None if is_negative => negative(base),
                None => base,
            };
            exponent.is_negative ^= logs == 0 && self.is_inverse;
            let side = if exponent.is_negative {
                &mut product.below
            } else {
                &mut product.above
            };
            *side = side.clone().times(match exponent.size().folded() {
                exponent if exponent.is_one() => base,
                exponent if exponent == Rational::from((1, 2)).into() => {
                    Expr::Call(Function::Sqrt, vec![base])
                }
                exponent => base.pow(exponent),
            });
        }
        Some(product)
    }

    /// Up to its sign, the base after so many logarithms, and whether that is negative.
    fn logarithm(&self, logs: usize) -> (Expr, bool) {
        let Some(inner) = logs.checked_sub(1) else {
            return (self.base.clone(), self.is_negative);
        };
        let (inner, is_negative) = self.logarithm(inner);
        let size = if is_negative { negative(inner) } else { inner };
        (
            Expr::Call(Function::Log, vec![size]),
            logs == 1 && self.is_inverse,
        )
    }
}

fn negative(x: Expr) -> Expr {
    match x {
        Expr::Binary(Operator::Sub, a, b) => *b - *a,
        other => -other,
    }
}

impl Product {
    fn decimal(q: Rational) -> Self {
        Self {
            is_negative: q.is_negative(),
            above: q.abs().into(),
            below: 1.into(),
        }
    }

    /// A constant by its formula, if that is short. A variable in it stands for a number without a name.
    fn exact(q: &Constant) -> Option<Self> {
        let formula = q
            .exact()
            .map(Expr::from)
            .or_else(|| Some(q.formula()?.collected()))?;
        if !formula.variables().is_empty() || formula.nodes() > FORMULA_NODES {
            return None;
        }
        let (number, rest) = match &formula {
            Expr::Number(q) => (q.clone(), 1.into()),
            Expr::Binary(Operator::Mul, q, rest) if let Expr::Number(q) = &**q => {
                (q.clone(), (**rest).clone())
            }
            _ => (1.into(), formula),
        };
        let (is_negative, (above, below)) = (number.is_negative(), number.abs().into_numer_denom());
        Some(Self {
            is_negative,
            above: Expr::Number(above.into()).times(rest),
            below: Expr::Number(below.into()),
        })
    }

    fn size(self) -> Expr {
        if self.below.is_one() {
            self.above
        } else {
            self.above / self.below
        }
    }

    fn signed(self) -> Expr {
        if self.is_negative {
            with_minus(self.size())
        } else {
            self.size()
        }
    }
}

/// The negative of a product, with its minus sign on the first factor.
fn with_minus(product: Expr) -> Expr {
    match product {
        Expr::Binary(operator @ (Operator::Mul | Operator::Div), first, rest) => {
            Expr::binary(operator, with_minus(*first), *rest)
        }
        other => (-other).folded(),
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
