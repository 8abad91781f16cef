//! Values that are exactly 0 by the identities of the game, which no enclosure can show.

use std::collections::BTreeSet;

use super::evaluator::Evaluator;
use crate::kernel::arith::Enclosure;
use crate::kernel::expr::{Expr, Name, Symbol, plain, resolved, simplified};
use crate::kernel::game::Phase;

impl<T: Enclosure> Evaluator<'_, T> {
    /// Whether `expr`, which has a value, is proved to be 0 (Lemmas 3 and 4).
    pub fn vanishes(&self, expr: &Expr) -> bool {
        let exact = |name: &str| self.shared.scene.exact(&Expr::variable(name));
        let names = self.bound.iter().flat_map(|bound| bound.expressions());
        let names: BTreeSet<_> = names.chain([expr]).flat_map(Expr::variables).collect();
        let number = |name: &Name| Some((name.clone(), exact(name)?.into()));
        let numbers: Vec<(Name, Expr)> = names.iter().filter_map(number).collect();
        let mut expr = simplified(&simplified(expr, &resolved(&self.bound)), &numbers);
        for term in expr.terms() {
            let (Symbol::Lose(play) | Symbol::Win(play) | Symbol::Draw(play)) = term.symbol else {
                continue;
            };
            let game = (play, term.index);
            let phase = self
                .shared
                .leasts
                .borrow()
                .get(&game)
                .map(|least| least.phase);
            let [loss, draw] = [Symbol::Lose(play), Symbol::Draw(play)].map(|s| plain(s, game.1));
            let win = loss.clone().complement() - draw.clone();
            expr = match phase {
                Some(Phase::NoDraws) => expr.without_draws(game),
                _ => expr.with_outcomes(game, &[loss, win, draw]),
            };
        }
        simplified(&expr, &[])
            .constant_value()
            .is_some_and(|q| q == 0)
    }
}
