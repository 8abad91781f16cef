//! The table of λ_c.

use super::Bench;
use crate::expr::{Expr, Symbol, Term};
use crate::prove::{self, Resolver};
use crate::report::Row;
use crate::verify::format::Proof;
use crate::{Answer, Number, Play, Result};

const PLAYS: [Play; 2] = [Play::Normal, Play::Misere];

pub struct Threshold {
    game: Game,
    value: Option<Number>,
    /// That there are draws on exactly one side of it.
    pub proof: Option<Proof>,
}

#[derive(Clone, Copy)]
pub struct Game {
    k: usize,
    play: Play,
}

impl Game {
    fn threshold(self) -> Expr {
        let term = Term {
            symbol: Symbol::Threshold(self.play),
            index: self.k,
            primes: 0,
        };
        Expr::Term(term, Vec::new())
    }
}

impl std::fmt::Display for Game {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        self.threshold().fmt(f)
    }
}

/// Both games, for each k up to `last`.
pub fn games(last: usize) -> Vec<Game> {
    let both = |k| PLAYS.map(|play| Game { k, play });
    (1..=last).flat_map(both).collect()
}

/// A row for each k.
pub fn table(thresholds: &[Threshold]) -> impl Iterator<Item = Row> {
    thresholds.as_chunks().0.iter().map(|[normal, misere]| {
        let values = Row::new()
            .with("ncrit_k", normal.value.clone())
            .with("mcrit_k", misere.value.clone());
        Row::new().with("k", normal.game.k).with("values", values)
    })
}

impl Bench<'_> {
    pub(super) fn threshold(&self, game: Game) -> Result<Answer<Threshold>> {
        let resolver = Resolver::new(self.law, &[], self.options);
        let proved = resolver.resolve(game.k, game.play)?.ok();
        let setting = prove::setting(self.law, Vec::new(), self.options);
        let answer = setting.values(&[game.threshold()], self.options)?;
        Ok(answer.map(|mut values| Threshold {
            game,
            value: values.pop(),
            proof: proved.map(|proved| Proof::Draws(proved.proof.clone())),
        }))
    }
}
