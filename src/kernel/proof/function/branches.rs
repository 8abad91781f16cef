//! The branches that `abs`, `min` and `max` take on a box.

use crate::kernel::arith::{Enclosure, Real};
use crate::kernel::expr::{Expr, Function};
use crate::kernel::quantity::Evaluator;

/// The expression with each `abs`, `min` and `max` outside a `diff` replaced by the branch that it
/// takes throughout the evaluator's box. `touches` is set if another branch may meet that one.
pub fn on_branches<T: Enclosure>(expr: &Expr, on: &Evaluator<T>, touches: &mut bool) -> Expr {
    if matches!(expr, Expr::Diff(..)) {
        return expr.clone();
    }
    let node = expr.map_children(&mut |child| on_branches(child, on, touches));
    let (branches, is_max) = match &node {
        Expr::Call(Function::Abs, x) => (
            x.iter().flat_map(|x| [x.clone(), -x.clone()]).collect(),
            true,
        ),
        Expr::Call(Function::Max, all) => (all.clone(), true),
        Expr::Call(Function::Min, all) => (all.clone(), false),
        _ => return node,
    };
    let value = |branch| on.evaluate(branch).ok().map(|jet| jet.base().clone());
    let Some(values) = branches.iter().map(value).collect::<Option<Vec<T>>>() else {
        return node;
    };
    let leads = |i: usize, test: fn(&T) -> bool| {
        let lead = |other: &T| {
            if is_max {
                values[i].sub(other)
            } else {
                other.sub(&values[i])
            }
        };
        (values.iter().enumerate()).all(|(j, other)| i == j || test(&lead(other)))
    };
    match (0..values.len()).find(|&i| leads(i, T::is_nonnegative)) {
        Some(i) => {
            *touches |= !leads(i, T::is_positive);
            branches[i].clone()
        }
        None => node,
    }
}
