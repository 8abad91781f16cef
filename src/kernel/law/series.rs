//! Proves from its formula that a power series has no negative coefficient: Lemma 15.
//!
//! A function *rises* if its power series at 0 converges on [0, 1) and has no negative coefficient
//! of order 1 or more. It *falls* if its negative rises.

use std::ops::{BitAnd, BitOr};

use super::algebra::Division;
use crate::kernel::arith::{Big, Real, Signed};
use crate::kernel::expr::{Elementary, Expr, Function, Operator, evaluate};

/// Whether the rules prove something, for all the values of the law's variables.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Shown {
    /// They prove it for none of them.
    No,
    /// It depends on a sign that narrower enclosures may decide.
    Perhaps,
    Yes,
}

impl Shown {
    pub fn of(yes: bool, no: bool) -> Self {
        match (yes, no) {
            (true, _) => Self::Yes,
            (_, true) => Self::No,
            _ => Self::Perhaps,
        }
    }
}

impl From<bool> for Shown {
    fn from(is_shown: bool) -> Self {
        Self::of(is_shown, true)
    }
}

impl BitAnd for Shown {
    type Output = Self;

    fn bitand(self, other: Self) -> Self {
        self.min(other)
    }
}

impl BitOr for Shown {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        self.max(other)
    }
}

fn positive(x: &Big) -> Shown {
    Shown::of(x.is_positive(), x.is_nonpositive())
}

pub(super) fn nonnegative(x: &Big) -> Shown {
    Shown::of(x.is_nonnegative(), x.is_negative())
}

#[derive(Clone, Copy)]
struct Trend {
    rises: Shown,
    falls: Shown,
}

impl Trend {
    const NONE: Self = Self::both(Shown::No);

    const fn both(shown: Shown) -> Self {
        Self {
            rises: shown,
            falls: shown,
        }
    }

    fn rising(rises: Shown) -> Self {
        Self {
            rises,
            ..Self::NONE
        }
    }

    fn negated(self) -> Self {
        Self {
            rises: self.falls,
            falls: self.rises,
        }
    }

    /// That of a sum. It also puts a condition on a trend, given as [`Self::both`].
    fn and(self, other: Self) -> Self {
        Self {
            rises: self.rises & other.rises,
            falls: self.falls & other.falls,
        }
    }

    /// What either of two proofs shows.
    fn or(self, other: Self) -> Self {
        Self {
            rises: self.rises | other.rises,
            falls: self.falls | other.falls,
        }
    }

    fn given(self, condition: Shown) -> Self {
        self.and(Self::both(condition))
    }

    fn scaled(self, factor: &Big) -> Self {
        let reversed = self.negated().given(nonnegative(&factor.neg()));
        self.given(nonnegative(factor)).or(reversed)
    }
}

/// What is known of a function f of s.
struct Series {
    own: Trend,
    /// That of log |f|. With either trend, f has no zero on [0, 1).
    log: Trend,
    /// f(0).
    start: Big,
}

impl Series {
    /// The trend, if the constant term has the sign of the other coefficients.
    fn one_signed(&self) -> Trend {
        self.own.and(Trend {
            rises: nonnegative(&self.start),
            falls: nonnegative(&self.start.neg()),
        })
    }
}

#[derive(Clone, Copy)]
pub(super) struct Rules<'a> {
    values: &'a Elementary<'a, Big>,
    /// False inside a formula that a division has made.
    may_divide: bool,
}

impl<'a> Rules<'a> {
    pub fn new(values: &'a Elementary<'a, Big>) -> Self {
        let may_divide = true;
        Self { values, may_divide }
    }

    /// Whether `f` rises, given that its parts without s are defined.
    pub fn rises(self, f: &Expr) -> Shown {
        self.series(f).own.rises
    }

    /// Encloses an expression without s, exactly if it touches 0 and algebra knows its value.
    pub fn value(self, expr: &Expr) -> Big {
        let bits = self.values.bits;
        let value = evaluate(&expr.folded(), self.values).unwrap_or_else(|_| Big::unknown_at(bits));
        let is_open = value.is_known() && !value.is_nonzero() && !value.is_zero();
        let exact = is_open.then(|| expr.evident_mass()).flatten();
        exact.map_or(value, |exact| Big::around(&exact, bits))
    }

    fn series(self, f: &Expr) -> Series {
        let start = self.value(&f.at_s(0));
        let (above, below) = (positive(&start), positive(&start.neg()));
        if !f.uses_s() {
            let (own, log) = (Trend::both(Shown::Yes), Trend::both(above | below));
            return Series { own, log, start };
        }
        let (own, log) = self.by_form(f);
        // |f| = exp(log |f|) rises with its logarithm.
        let size = Trend::rising(log.rises);
        let mut own = own.or(size.given(above)).or(size.negated().given(below));
        if self.may_divide
            && (own.rises | own.falls) != Shown::Yes
            && let Some(division) = Division::of(f)
        {
            let may_divide = false;
            own = own.or(Self { may_divide, ..self }.series(&division.formula()).own);
        }
        // If |f| falls and has no zero on [0, 1), so does its logarithm.
        let end = self.value(&f.at_s(1));
        let shrinks =
            (own.falls & above & nonnegative(&end)) | (own.rises & below & nonnegative(&end.neg()));
        let log = log.or(Trend::rising(shrinks).negated());
        Series { own, log, start }
    }

    /// The trends of f and of log |f| that follow from those of its operands.
    fn by_form(self, f: &Expr) -> (Trend, Trend) {
        let none = Trend::NONE;
        match f {
            Expr::Variable(_) => (Trend::rising(Shown::Yes), none),
            Expr::Neg(x) => {
                let x = self.series(x);
                (x.own.negated(), x.log)
            }
            Expr::Binary(operator, x, y) => match operator {
                Operator::Add => (self.series(x).own.and(self.series(y).own), none),
                Operator::Sub => (self.series(x).own.and(self.series(y).own.negated()), none),
                Operator::Mul => self.product(x, y),
                Operator::Div => self.product(x, &y.copied().pow((-1).into())),
                Operator::Pow if !y.uses_s() => self.power(x, y),
                Operator::Pow if !x.uses_s() => {
                    let base = self.value(x);
                    (
                        none,
                        self.series(y).own.scaled(&base.ln()).given(positive(&base)),
                    )
                }
                Operator::Pow => (none, none),
            },
            Expr::Call(Function::Exp, x) => (none, self.series(&x[0]).own),
            Expr::Call(Function::Sqrt, x) => self.power(&x[0], &Expr::Number((1, 2).into())),
            Expr::Call(Function::Log, x) => {
                let x = self.series(&x[0]);
                (x.log.given(positive(&x.start)), none)
            }
            _ => (none, none),
        }
    }

    fn product(self, x: &Expr, y: &Expr) -> (Trend, Trend) {
        let (f, g) = (self.series(x), self.series(y));
        let own = match (x.uses_s(), y.uses_s()) {
            (false, _) => g.own.scaled(&f.start),
            (_, false) => f.own.scaled(&g.start),
            _ => {
                let (f, g) = (f.one_signed(), g.one_signed());
                f.given(g.rises).or(f.negated().given(g.falls))
            }
        };
        (own, f.log.and(g.log))
    }

    fn power(self, base: &Expr, exponent: &Expr) -> (Trend, Trend) {
        let (f, a) = (self.series(base), self.value(exponent));
        let Some(n) = exponent.rational().filter(|n| n.is_integer()) else {
            let is_root =
                nonnegative(&a) & nonnegative(&self.value(&exponent.copied().complement()));
            let own = Trend::rising(f.own.falls & f.log.falls & is_root).negated();
            let is_defined = positive(&f.start);
            return (own.given(is_defined), f.log.scaled(&a).given(is_defined));
        };
        let signed = f.one_signed();
        let own = match n.numer().is_even() {
            _ if n == 1 => f.own,
            true => Trend::rising(signed.rises | signed.falls),
            false => signed,
        };
        (own.given((n >= 0).into()), f.log.scaled(&a))
    }
}
