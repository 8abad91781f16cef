//! Simpler expressions for the same function on part of its domain.

use crate::kernel::Play;
use crate::kernel::arith::{Enclosure, Real};
use crate::kernel::expr::{Expr, Function, Symbol, applied, plain};
use crate::kernel::game::GameKey;
use crate::kernel::proof::claim::Statement;
use crate::kernel::quantity::Evaluator;

/// The variable that stands for ℓ. No user can type it.
pub const LEAST: &str = "#least";

/// The expression as a smooth function of the variable [`LEAST`].
pub fn through_least(expr: &Expr, game: GameKey) -> Expr {
    let least = Expr::variable(LEAST);
    let f = applied(Symbol::F, game.1, vec![least.clone()]);
    let rest = match game.0 {
        Play::Normal => f,
        Play::Misere => f - plain(Symbol::Chi, 0),
    };
    let outcomes = [least.clone(), rest.clone().complement(), rest - least];
    expr.with_outcomes(game, &outcomes)
}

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

/// The number that the statement's first atom equals wherever it is defined, if algebra and the
/// identities of the game show that.
pub fn constant(statement: &Statement) -> Option<rug::Rational> {
    let term = |(piece, q): (&Expr, &rug::Rational)| Expr::from(q.clone()).times(piece.clone());
    Expr::sum(statement.atoms.first()?.form.pieces().map(term)).constant_value()
}
