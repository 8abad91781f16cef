//! Bounds of an expression from those of its parts, where it is not smooth as a whole: Lemma 18.

use std::cell::Cell;

use super::patch::Patch;
use super::reading::Rewriting;
use super::subject;
use crate::kernel::Error;
use crate::kernel::arith::{Bounds, Enclosure, Jet, Real, Signed};
use crate::kernel::expr::{Expr, Function, Operator, Scope};
use crate::kernel::proof::claim::Signs;
use crate::kernel::quantity::{Part, View};

/// Past so many parts, the others get the bounds of a plain enclosure.
const MAX_PARTS: u32 = 300;

/// Takes expressions apart on one box.
pub struct Parts<'a, T> {
    function: &'a subject::Function<'a>,
    patch: &'a Patch,
    view: &'a View<'a, T>,
    axes: Vec<usize>,
    left: Cell<u32>,
}

impl<'a, T: Enclosure> Parts<'a, T> {
    /// `view` is that of `patch`, along `axes`.
    pub fn new(
        function: &'a subject::Function,
        patch: &'a Patch,
        view: &'a View<'a, T>,
        axes: Vec<usize>,
    ) -> Self {
        let left = Cell::new(MAX_PARTS);
        Self {
            function,
            patch,
            view,
            axes,
            left,
        }
    }

    /// `None` if a part that is not elementary has no finite enclosure.
    pub fn bound(&self, expr: &Expr) -> Option<Part> {
        let (whole, jet) = (&self.view.whole, self.view.whole.evaluate(expr).ok());
        let jet = jet.filter(|jet| jet.base().is_known());
        let has_slopes =
            |jet: &&Jet<T>| (1..=self.axes.len()).all(|i| jet.coefficient(i).is_known());
        if let Some(jet) = jet.as_ref().filter(has_slopes)
            && whole.law_is_valid_if_used()
            && (jet.base().is_nonzero() || expr.children().next().is_none() || !is_product(expr))
        {
            return Some(self.smooth(expr, jet));
        }
        let everything = Bounds::everything(whole.bits().max(64));
        let plain = Part {
            value: jet
                .as_ref()
                .map_or(everything.clone(), |jet| bounds(jet.base())),
            quotients: vec![everything; self.axes.len()],
        };
        self.left.set(self.left.get().saturating_sub(1));
        if expr.is_special() || self.left.get() == 0 {
            return (jet.is_some() || expr.is_elementary()).then_some(plain);
        }
        let parts: Vec<Part> = expr
            .children()
            .map(|x| self.bound(x))
            .collect::<Option<_>>()?;
        let mut part = self.combined(expr, &parts).unwrap_or_else(|| plain.clone());
        if let Some(jet) = jet
            .as_ref()
            .filter(has_slopes)
            .filter(|_| whole.law_is_valid_if_used())
        {
            part = part.meet(&self.smooth(expr, jet));
        }
        part.value = part.value.meet(&plain.value);
        if !part.value.enclosure().is_known() {
            part.value = self
                .regrouped(expr)
                .iter()
                .fold(part.value, |a, b| a.meet(b));
        }
        Some(part)
    }

    /// Why `expr` has a value nowhere, if the bounds of an argument show that.
    pub fn fault(&self, expr: &Expr) -> Option<Error> {
        let outside = |u: &Expr, signs: Signs| {
            self.bound(u)
                .is_some_and(|u| Signs::within(&u.value).is_within(signs))
        };
        let is_undefined = match expr {
            Expr::Diff(..) => return None,
            Expr::Call(Function::Log, u) => outside(&u[0], Signs::NEGATIVE | Signs::ZERO),
            Expr::Call(Function::Sqrt, u) => outside(&u[0], Signs::NEGATIVE),
            _ => false,
        };
        let own = || {
            Error::domain(format!(
                "`{}` is not defined: its argument is outside its domain",
                expr.brief()
            ))
        };
        (is_undefined.then(own)).or_else(|| expr.children().find_map(|child| self.fault(child)))
    }

    /// By Taylor forms.
    fn smooth(&self, expr: &Expr, on_box: &Jet<T>) -> Part {
        let at_middle = self
            .view
            .middle()
            .and_then(|middle| middle.evaluate(expr).ok());
        let at_middle = at_middle.as_ref().filter(|jet| jet.base().is_known());
        let (taylor, at_middle) = (&self.view.taylor, at_middle.unwrap_or(on_box));
        let slope = |entry| bounds(&taylor.slope(entry, on_box, at_middle));
        let (mut value, quotients) = (
            bounds(&taylor.range(on_box, at_middle)),
            Vec::from_iter((0..self.axes.len()).map(slope)),
        );
        // Rounding would put x - 0.1 on both sides of 0 where it starts at 0.
        for (&axis, slope) in self
            .axes
            .iter()
            .zip(&quotients)
            .filter(|(_, slope)| slope.is_nonzero())
        {
            let is_zero = |end: &usize| {
                let constant = self.function.constant_of(
                    expr,
                    &self.patch.face(axis, *end),
                    Rewriting::Algebra,
                );
                constant.is_some_and(|q| q.is_zero())
            };
            if let Some(end) = (0..2)
                .filter(|_| Signs::within(&value) == Signs::ANY)
                .find(is_zero)
            {
                value = Signs::NONNEGATIVE
                    .negated_if(slope.is_positive() != (end == 0))
                    .restrict(&value);
            }
        }
        Part { value, quotients }
    }

    /// The last operation of `expr`, on the `parts` of its arguments.
    fn combined(&self, expr: &Expr, parts: &[Part]) -> Option<Part> {
        let exact = |exponent: &Expr| self.function.scene().exact(exponent);
        Part::combined(expr, parts, &exact).or_else(|| match (expr, parts) {
            (Expr::Binary(Operator::Pow, base, exponent), [u, v]) => {
                self.power([base, exponent], [&u.value, &v.value])
            }
            _ => None,
        })
    }

    /// u^v as exp(v log u). Where u is 0, it is 0 for v > 0 and 1 for v = 0.
    fn power(&self, [u, v]: [&Expr; 2], [base, exponent]: [&Bounds; 2]) -> Option<Part> {
        let log = Expr::Call(Function::Log, vec![u.copied()]);
        let mut part = base
            .is_nonnegative()
            .then(|| self.bound(&(v.copied() * log).exp()))??;
        if !base.is_nonzero() {
            let vanishes_too = (v.copied() / u.copied()).constant_value().is_some();
            let values = [(0, !vanishes_too), (1, !exponent.is_nonzero())]
                .into_iter()
                .filter(|(_, may_be)| *may_be);
            part.value = values.fold(part.value, |all, (value, _)| all.hull(&base.number(value)));
            part.quotients.fill(Bounds::everything(64));
        }
        Some(part)
    }

    /// Other bounds of a value, for where its parts are infinite and it is not.
    fn regrouped(&self, expr: &Expr) -> Option<Bounds> {
        match expr {
            Expr::Binary(Operator::Add | Operator::Sub, ..) => {
                let (numerator, denominator) = expr.fraction().filter(|(_, b)| !b.is_one())?;
                self.product(&(numerator / denominator))
            }
            _ => is_product(expr).then(|| self.product(expr))?,
        }
    }
}

/// Its factors may show that it is not 0 where an enclosure cannot, as when it underflows.
fn is_product(expr: &Expr) -> bool {
    matches!(
        expr,
        Expr::Binary(Operator::Mul | Operator::Div | Operator::Pow, ..)
            | Expr::Neg(_)
            | Expr::Call(Function::Exp, _)
    )
}

fn bounds<T: Enclosure>(x: &T) -> Bounds {
    Bounds::from(&x.to_big())
}
