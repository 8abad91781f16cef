//! Evaluation on enclosures and jets.

use rug::Rational;

use super::names::no_value;
use super::tree::{Definition, Expr, Function, Name, Operator, Term, Use};
use crate::kernel::arith::{Real, Signed};
use crate::kernel::{Error, Result, limits, work};

/// What an expression's names stand for.
pub trait Scope<T: Real> {
    fn bits(&self) -> u32;
    fn variable(&self, name: &str) -> Result<T>;
    fn term(&self, term: &Term, args: &[Expr]) -> Result<T>;
    fn diff(&self, expr: &Expr, name: &Name) -> Result<T>;
    fn apply(&self, how: Use, definition: &Definition, args: &[Expr]) -> Result<T>;
    /// `name` is a threshold with a variable.
    fn threshold(&self, name: &Expr) -> Result<T>;
}

/// A scope with variables only. Of two with one name, the later counts.
pub struct Elementary<'a, T> {
    pub bits: u32,
    pub values: &'a [(Name, T)],
}

impl<T: Real> Scope<T> for Elementary<'_, T> {
    fn bits(&self) -> u32 {
        self.bits
    }

    fn variable(&self, name: &str) -> Result<T> {
        work::spend(1 + self.values.len() as u64 / 8);
        let found = self.values.iter().rfind(|(known, _)| **known == *name);
        found.map(|(_, x)| x.clone()).ok_or_else(|| no_value(name))
    }

    fn term(&self, term: &Term, _: &[Expr]) -> Result<T> {
        Err(not_elementary(term))
    }

    fn diff(&self, _: &Expr, _: &Name) -> Result<T> {
        Err(not_elementary(&"diff"))
    }

    fn apply(&self, _: Use, definition: &Definition, _: &[Expr]) -> Result<T> {
        Err(not_elementary(&definition.name))
    }

    fn threshold(&self, name: &Expr) -> Result<T> {
        Err(not_elementary(name))
    }
}

fn not_elementary(name: &dyn std::fmt::Display) -> Error {
    Error::input(format!("`{name}` cannot be used here"))
        .hint("use only numbers, variables and elementary functions")
}

/// Encloses the value. A domain or limit error holds for every point of the enclosures in `scope`.
/// If only some points may be outside a domain, the result is unknown.
pub fn evaluate<T: Real>(expr: &Expr, scope: &dyn Scope<T>) -> Result<T> {
    let bits = scope.bits();
    let one = || T::Base::from_rational(Rational::ONE, bits);
    Ok(match expr {
        Expr::Number(value) => {
            work::read(value);
            T::constant(T::Base::from_rational(value, bits))
        }
        Expr::E => T::constant(one().exp()),
        Expr::Pi => T::constant(T::Base::pi(bits)),
        Expr::Variable(name) => scope.variable(name)?,
        Expr::Term(term, args) => scope.term(term, args)?,
        Expr::Diff(inner, name) => scope.diff(inner, name)?,
        Expr::Use(how, definition, args) => scope.apply(*how, definition, args)?,
        Expr::Threshold(..) => scope.threshold(expr)?,
        Expr::Neg(x) => evaluate(x, scope)?.neg(),
        Expr::Binary(operator, left, right) => {
            let (x, y) = (evaluate(left, scope)?, evaluate(right, scope)?);
            binary(*operator, &x, &y, right).map_err(|fault| fault.at(expr))?
        }
        Expr::Call(function, args) => {
            let mut value = None;
            for arg in args {
                let next = call(*function, value, evaluate(arg, scope)?);
                value = Some(next.map_err(|fault| fault.at(expr))?);
            }
            value.unwrap_or_else(|| T::constant(one().unknown()))
        }
    })
}

/// Why an operation has no result.
enum Fault {
    Domain(&'static str),
    Magnitude,
}

const BY_ZERO: Fault = Fault::Domain("it divides by 0");

impl Fault {
    #[cold]
    fn at(self, expr: &Expr) -> Error {
        let expr = expr.brief();
        match self {
            Self::Domain(cause) => Error::domain(format!("`{expr}` is not defined: {cause}")),
            Self::Magnitude => past_magnitude(&expr),
        }
    }
}

/// The error for a part whose size is too large, or too small, to compute with.
pub fn past_magnitude(part: &str) -> Error {
    Error::limit(format!(
        "the size of `{part}` is past the limit of exp(±{:e})",
        limits::LOG_MAGNITUDE
    ))
}

fn binary<T: Real>(operator: Operator, x: &T, y: &T, right: &Expr) -> Result<T, Fault> {
    Ok(match operator {
        Operator::Add => x.add(y),
        Operator::Sub => x.sub(y),
        Operator::Mul => in_range(x.mul(y), [x, y], T::Base::add)?,
        Operator::Div if y.base().is_zero() => return Err(BY_ZERO),
        Operator::Div => in_range(x.div(y), [x, y], T::Base::sub)?,
        Operator::Pow => match whole_exponent(x.base(), y.base(), right)? {
            Some(n) if n < 0 => x.int(1).div(x).powi(n.unsigned_abs()),
            Some(n) => x.powi(n.unsigned_abs()),
            None => x.pow(y),
        },
    })
}

/// A product or quotient, unless it is unknown because it passed the limit. `join` gives its logarithm
/// from those of the operands.
fn in_range<T: Real>(
    result: T,
    operands: [&T; 2],
    join: fn(&T::Base, &T::Base) -> T::Base,
) -> Result<T, Fault> {
    if !result.base().is_known() && operands.iter().all(|x| x.base().is_nonzero()) {
        let [x, y] = operands.map(|x| x.base().abs().ln());
        check_magnitude(&join(&x, &y))?;
    }
    Ok(result)
}

/// Checks x^y, and returns y if it is written as an integer. An enclosure of y cannot tell that,
/// since y may have derivatives.
fn whole_exponent<B: Signed>(x: &B, y: &B, exponent: &Expr) -> Result<Option<i64>, Fault> {
    if x.is_zero() && y.is_negative() {
        return Err(BY_ZERO);
    }
    let rough_size = (x.log_magnitude().abs() + 1.0) * y.estimate().abs();
    if rough_size > limits::LOG_MAGNITUDE {
        check_magnitude(&x.abs().ln().mul(y))?;
    }
    match exponent.rational() {
        Some(n) if n.is_integer() => Ok(n.numer().to_i64()),
        Some(_) if x.is_negative() => Err(Fault::Domain("a negative number has only whole powers")),
        _ => Ok(None),
    }
}

/// A number that is too small is no fault: its enclosure reaches down to 0.
fn check_magnitude<B: Signed>(logarithm: &B) -> Result<(), Fault> {
    match B::HAS_LIMITED_SIZE && logarithm.float(limits::LOG_MAGNITUDE).is_below(logarithm) {
        true => Err(Fault::Magnitude),
        false => Ok(()),
    }
}

/// Takes in one more argument. `earlier` is the value of `min` or `max` on those before it.
fn call<T: Real>(function: Function, earlier: Option<T>, x: T) -> Result<T, Fault> {
    Ok(match (function, earlier) {
        (Function::Exp, _) => check_magnitude(x.base()).map(|()| x.exp())?,
        (Function::Log, _) if x.base().is_nonpositive() => {
            return Err(Fault::Domain("the argument of log must be positive"));
        }
        (Function::Log, _) => x.ln(),
        (Function::Sqrt, _) if x.base().is_negative() => {
            return Err(Fault::Domain("the argument of sqrt is negative"));
        }
        (Function::Sqrt, _) => x.sqrt(),
        (Function::Abs, _) if x.base().is_positive() => x,
        (Function::Abs, _) if x.base().is_negative() => x.neg(),
        (Function::Abs, _) => x.rough(x.base().abs()),
        (Function::Max, Some(y)) => larger(x, y),
        (Function::Min, Some(y)) => larger(x.neg(), y.neg()).neg(),
        (Function::Min | Function::Max, None) => x,
    })
}

/// max(x, y), which has derivatives only where the two are known to differ.
fn larger<T: Real>(x: T, y: T) -> T {
    if x.base().is_below(y.base()) {
        y
    } else if y.base().is_below(x.base()) {
        x
    } else {
        // The sum has room for the derivatives of both.
        x.add(&y).rough(x.base().max(y.base()))
    }
}
