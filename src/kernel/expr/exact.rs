//! Evaluation in exact rational arithmetic.

use rug::ops::Pow;
use rug::{Integer, Rational};

use super::tree::{Expr, Function, Operator};
use crate::kernel::{size, work};

/// Powers are left to enclosures from this many bits on.
pub const POWER_BITS: u64 = 1 << 20;
/// So are other results. There is room for any number that can be typed.
const RESULT_BITS: u64 = 1 << 27;

impl Expr {
    /// The value, if rational arithmetic of bounded size finds it. It is then defined.
    pub fn exact(&self, values: &impl Fn(&str) -> Option<Rational>) -> Option<Rational> {
        self.exact_within(POWER_BITS, values)
    }

    /// The same, where no power has more than about so many `bits`.
    pub fn exact_within(
        &self,
        bits: u64,
        values: &dyn Fn(&str) -> Option<Rational>,
    ) -> Option<Rational> {
        let exact = |x: &Self| x.exact_within(bits, values);
        let value = match self {
            Self::Number(value) => Some(value.clone()),
            Self::Variable(name) => values(name),
            Self::Neg(x) => Some(-exact(x)?),
            Self::Binary(operator, x, y) => binary(*operator, exact(x)?, exact(y)?, bits),
            Self::Call(function, args) => {
                call(*function, args.iter().map(exact).collect::<Option<_>>()?)
            }
            Self::E | Self::Pi => None,
            Self::Term(..) | Self::Diff(..) | Self::Use(..) | Self::Threshold(..) => None,
        };
        value.inspect(work::copy)
    }

    /// [`Self::exact`], where no variable has a value.
    pub fn rational(&self) -> Option<Rational> {
        self.exact(&|_| None)
    }

    /// The same function, with a number for each subtree that has an exact value.
    pub fn folded(&self) -> Self {
        let node = self.map_children(&mut Self::folded);
        let of_numbers = node.children().all(|x| matches!(x, Self::Number(_)));
        match of_numbers && !matches!(node, Self::Number(_)) {
            true => node.rational().map_or(node, Self::Number),
            false => node,
        }
    }
}

fn binary(operator: Operator, x: Rational, y: Rational, power_bits: u64) -> Option<Rational> {
    if size(&x) + size(&y) > RESULT_BITS {
        return None;
    }
    work::combine(&x, &y);
    match operator {
        Operator::Add => Some(x + y),
        Operator::Sub => Some(x - y),
        Operator::Mul => Some(x * y),
        Operator::Div => (!y.is_zero()).then(|| x / y),
        Operator::Pow => power(x, &y, power_bits).inspect(work::power),
    }
}

fn call(function: Function, mut args: Vec<Rational>) -> Option<Rational> {
    match function {
        Function::Exp => args.pop()?.is_zero().then(|| 1.into()),
        Function::Log => (args.pop()? == 1).then(Rational::new),
        Function::Sqrt => root(args.pop()?, 2),
        Function::Abs => Some(args.pop()?.abs()),
        Function::Min => args.into_iter().min_by(compare),
        Function::Max => args.into_iter().max_by(compare),
    }
}

fn compare(x: &Rational, y: &Rational) -> std::cmp::Ordering {
    work::combine(x, y);
    x.cmp(y)
}

fn power(x: Rational, y: &Rational, bits: u64) -> Option<Rational> {
    if x == 1 || (x.is_zero() && y.is_positive()) {
        return Some(x);
    }
    let (x, n) = (root(x, y.denom().to_u32()?)?, y.numer().to_i32()?);
    let small = size(&x).saturating_mul(n.unsigned_abs().into()) <= bits;
    (small && (n >= 0 || !x.is_zero())).then(|| x.pow(n))
}

/// The nth root, if it is rational. A negative number has only a first root.
fn root(x: Rational, n: u32) -> Option<Rational> {
    if n == 1 {
        return Some(x);
    }
    if x.is_negative() || size(&x) > POWER_BITS {
        return None;
    }
    work::combine(&x, &x);
    let whole_root = |m: Integer| {
        let (root, rest) = m.root_rem(Integer::new(), n);
        rest.is_zero().then_some(root)
    };
    let (numerator, denominator) = x.into_numer_denom();
    Some((whole_root(numerator)?, whole_root(denominator)?).into())
}
