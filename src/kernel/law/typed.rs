//! G by a formula that a user typed.

use std::sync::OnceLock;

use super::algebra::cancelled;
use super::family::ARGUMENT;
use super::probability::Probability;
use crate::kernel::arith::{Real, Signed};
use crate::kernel::expr::{Elementary, Expr, Name, Operator, evaluate};

/// Stands for `1 - s`. No user's variable can have this name.
const COMPLEMENT: &str = "1-s";

#[derive(Debug)]
pub struct Typed {
    formula: Expr,
    plain: Expr,
    /// If it is 0/0 at s = 1, the longer formula that has a value there (Lemma 15).
    cancelled: OnceLock<Option<Expr>>,
}

impl Typed {
    pub fn new(formula: &Expr) -> Self {
        Self {
            formula: formula.clone(),
            plain: with_complement(formula),
            cancelled: OnceLock::new(),
        }
    }

    /// G(y), with these `values` of its parameters.
    pub fn at<T: Real>(&self, mut values: Vec<(Name, T)>, y: &Probability<T>) -> T {
        values.extend([
            (ARGUMENT.into(), y.p.clone()),
            (COMPLEMENT.into(), y.q.clone()),
        ]);
        let scope = Elementary {
            bits: y.p.base().bits(),
            values: &values,
        };
        let by = |formula| {
            evaluate(formula, &scope)
                .ok()
                .filter(|g: &T| g.base().is_known())
        };
        let cancel = || Some(cancelled(&self.formula)).filter(|other| *other != self.formula);
        (by(&self.plain).or_else(|| by(self.cancelled.get_or_init(cancel).as_ref()?)))
            .unwrap_or_else(|| y.p.rough(y.p.base().unknown()))
    }
}

/// Replaces `1 - s` and `s - 1`, so that the formula keeps its digits near s = 1.
fn with_complement(formula: &Expr) -> Expr {
    let (one, s) = (Expr::from(1), Expr::Variable(ARGUMENT.into()));
    let complement = Expr::Variable(COMPLEMENT.into());
    match formula {
        Expr::Binary(Operator::Sub, a, b) if **a == one && **b == s => complement,
        Expr::Binary(Operator::Sub, a, b) if **a == s && **b == one => -complement,
        _ => formula.map_children(&mut with_complement),
    }
}
