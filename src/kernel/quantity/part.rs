//! The bounds of a value and of its difference quotients, by the rules for derivatives: Lemma 18.

use rug::Rational;

use crate::kernel::arith::Bounds;
use crate::kernel::expr::{Expr, Function, Operator};

/// What holds at the points at which a part has a value.
#[derive(Clone)]
pub struct Part {
    pub value: Bounds,
    /// Its difference quotients along each axis of the view.
    pub quotients: Vec<Bounds>,
}

impl Part {
    /// The last operation of `expr`, on the `parts` of its arguments. An exponent must be `exact`.
    pub fn combined(
        expr: &Expr,
        parts: &[Self],
        exact: &dyn Fn(&Expr) -> Option<Rational>,
    ) -> Option<Self> {
        Some(match (expr, parts) {
            (Expr::Neg(_), [u]) => u.neg(),
            (Expr::Binary(operator, _, exponent), [u, v]) => match operator {
                Operator::Add => u.add(v),
                Operator::Sub => u.add(&v.neg()),
                Operator::Mul => u.mul(v),
                Operator::Div => u.mul(&v.recip()),
                Operator::Pow => u.pow(&exact(exponent)?),
            },
            (Expr::Call(function, _), [u, rest @ ..]) => match function {
                Function::Exp => u.composed(u.value.exp(), &u.value.exp()),
                Function::Log => u.composed(u.value.ln(), &u.value.clipped().recip()),
                Function::Sqrt => u.pow(&(1, 2).into()),
                Function::Abs => Self {
                    value: u.value.abs(),
                    ..u.max(&u.neg())
                },
                Function::Max => rest.iter().fold(u.clone(), |u, v| u.max(v)),
                Function::Min => rest.iter().fold(u.neg(), |u, v| u.max(&v.neg())).neg(),
            },
            _ => return None,
        })
    }

    fn zip(
        &self,
        other: &Self,
        value: Bounds,
        quotient: impl Fn(&Bounds, &Bounds) -> Bounds,
    ) -> Self {
        let pairs = self.quotients.iter().zip(&other.quotients);
        let quotients = pairs.map(|(du, dv)| quotient(du, dv)).collect();
        Self { value, quotients }
    }

    /// h(u), where `slope` holds the difference quotients of h between two values of u.
    pub fn composed(&self, value: Bounds, slope: &Bounds) -> Self {
        self.zip(self, value, |du, _| du.mul(slope))
    }

    pub fn meet(&self, other: &Self) -> Self {
        self.zip(other, self.value.meet(&other.value), Bounds::meet)
    }

    pub fn neg(&self) -> Self {
        self.composed(self.value.neg(), &self.value.number(-1))
    }

    pub fn add(&self, other: &Self) -> Self {
        self.zip(other, self.value.add(&other.value), Bounds::add)
    }

    pub fn mul(&self, other: &Self) -> Self {
        let (u, v) = (&self.value, &other.value);
        self.zip(other, u.mul(v), |du, dv| du.mul(v).add(&u.mul(dv)))
    }

    pub fn recip(&self) -> Self {
        let inverse = self.value.recip();
        self.composed(inverse.clone(), &inverse.mul(&inverse).neg())
    }

    pub fn pow(&self, p: &Rational) -> Self {
        if p.is_negative() {
            return self.pow(&-p.clone()).recip();
        }
        let u = if p.is_integer() {
            self.value.filled()
        } else {
            self.value.clipped()
        };
        // Strictly between two values that are not negative, u is not 0.
        let between = u.clone().nonzero_if(u.is_nonnegative());
        let slope = between.pow(&(p.clone() - 1)).mul(&u.number(p));
        self.composed(self.value.pow(p), &slope)
    }

    pub fn max(&self, other: &Self) -> Self {
        let lead = self.value.add(&other.value.neg());
        self.zip(other, self.value.max(&other.value), |du, dv| match () {
            _ if lead.is_nonnegative() => du.clone(),
            _ if lead.neg().is_nonnegative() => dv.clone(),
            _ => du.hull(dv).filled().nonzero_if(
                du.is_positive() && dv.is_positive()
                    || du.neg().is_positive() && dv.neg().is_positive(),
            ),
        })
    }
}
