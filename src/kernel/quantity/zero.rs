//! Values that are exactly 0 by the identities of the game, which no enclosure can show.

use std::collections::BTreeSet;

use super::evaluator::Evaluator;
use crate::kernel::arith::Enclosure;
use crate::kernel::expr::{Expr, Name, resolved, simplified};
use crate::kernel::game::Phase;

impl<T: Enclosure> Evaluator<'_, T> {
    /// Whether `expr`, which has a value, is proved to be 0 (Lemma 17).
    pub fn vanishes(&self, expr: &Expr) -> bool {
        let values = self.known_values(expr);
        let mut expr = self.with_single_fixed_points(&simplified(expr, &values));
        for (&game, least) in self.shared.leasts.borrow().iter() {
            if least.phase == Phase::NoDraws {
                expr = expr.without_draws(game);
            }
        }
        self.shared.scene.constant(&expr, &values) == Some(0.into())
    }

    /// What the variables that `expr` needs stand for, as far as they have values.
    pub(super) fn known_values(&self, expr: &Expr) -> Vec<(Name, Expr)> {
        let exact = |name: &str| self.shared.scene.number(name);
        let names = self.bound.iter().flat_map(|bound| bound.expressions());
        let names: BTreeSet<_> = names.chain([expr]).flat_map(Expr::variables).collect();
        let number = |name: &Name| Some((name.clone(), exact(name)?.into()));
        let numbers: Vec<(Name, Expr)> = names.iter().filter_map(number).collect();
        let values = resolved(&self.bound).into_iter();
        let values = values.map(|(name, value)| (name, simplified(&value, &numbers)));
        values.chain(numbers.iter().cloned()).collect()
    }
}
