//! What the name of a threshold asks for, at the present values of the variables.

use std::sync::Arc;

use rug::Rational;

use super::phases::Phases;
use super::statement::DrawsStatement;
use crate::kernel::expr::{Declaration, Expr};
use crate::kernel::game::{GameKey, Threshold};
use crate::kernel::law::Law;
use crate::kernel::quantity::Scene;
use crate::kernel::{Error, Result};

/// A law, a game, and the finite ends of a range if one is given.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct ThresholdQuestion {
    law: Law,
    game: GameKey,
    ends: Vec<Rational>,
}

impl ThresholdQuestion {
    /// `name` is such as `ncrit_2`, `ncrit_2(t)` or `ncrit_2(t, A, B)`.
    pub fn new(typed: &Law, variables: &[Declaration], name: &Expr) -> Result<Self> {
        let game = name
            .threshold_game()
            .ok_or_else(|| Error::input("it is no threshold"))?;
        let Expr::Threshold(threshold, ends) = name else {
            let (law, ends) = (typed.of_thresholds(variables), Vec::new());
            return Ok(Self { law, game, ends });
        };
        let (term, t) = &**threshold;
        let law = typed.at_constants(variables, Some(t));
        if !law.variables().contains(t) {
            return Err(Error::input(format!("it needs a variable of {typed}")));
        }
        if let Some(other) = law.variables().into_iter().find(|other| other != t) {
            let message = format!("`{other}` needs one value, without quantities of the game");
            let hint = "`eval` and `plot` follow a threshold along a range, and `phases` covers a rectangle";
            return Err(Error::input(message).hint(hint));
        }
        if ends.is_empty() && law.natural_range(t).is_none() {
            let error = Error::input(format!("the range on which {law} is valid is not evident"));
            return Err(error.hint(format!("give one, as in `{term}({t}, 0.1, 0.9)`")));
        }
        let scene = Scene::new(typed, variables, Vec::new(), []);
        let ends: Option<_> = ends.iter().map(|end| scene.exact(end)).collect();
        let ends = ends.ok_or_else(|| Error::input("the ends of its range must be rational"))?;
        Ok(Self { law, game, ends })
    }

    pub fn statement(&self) -> Result<DrawsStatement> {
        let mut ends = self.ends.iter().cloned().map(Expr::from);
        let range = self.law.variables().pop_first().zip(ends.next());
        let range = range.map(|(name, from)| Declaration::Range {
            name,
            from,
            to: ends.next(),
        });
        DrawsStatement::new(&self.law, range.as_slice(), Vec::new(), self.game)
    }
}

/// The proof of a threshold, with the text that stands for it.
#[derive(Clone)]
pub struct NamedPhases {
    pub name: Expr,
    pub phases: Arc<Phases>,
}

impl NamedPhases {
    pub fn threshold(&self) -> Option<Threshold> {
        let threshold = match &self.name {
            Expr::Threshold(_, ends) if !ends.is_empty() => self.phases.only_transition(),
            _ => self.phases.threshold(),
        };
        let name = self.name.clone();
        Some(Threshold { name, ..threshold? })
    }
}
