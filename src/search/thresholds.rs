//! Gives `ncrit_k` and `mcrit_k` their values, by proving that the law has exactly one transition.

use std::collections::BTreeSet;
use std::sync::{Arc, PoisonError};

use super::answer::Answer;
use super::call::Call;
use super::options::Options;
use crate::kernel::expr::{Declaration, Expr, Symbol, plain};
use crate::kernel::game::GameKey;
use crate::kernel::law::Law;
use crate::kernel::proof::draws::{DrawsStatement, Phases};
use crate::kernel::{Error, Result};
use crate::search::draws::find_phases;

impl Call {
    /// The phases of `law` on its whole range. If nothing is left, they have one transition.
    pub fn threshold(
        &self,
        law: &Law,
        game: GameKey,
        options: &Options,
    ) -> Result<Answer<Arc<Phases>>> {
        // Claims see only the bracket. Values are refined apart from it, to any number of digits.
        let options = options.digits(options.digits.clamp(30, 300) as u64)?;
        // No lock is held during a proof, as that work is parallel itself.
        let cache = || {
            self.thresholds
                .lock()
                .unwrap_or_else(PoisonError::into_inner)
        };
        let key = (law.clone(), game, options);
        let known = cache().get(&key).cloned();
        known.unwrap_or_else(|| {
            let found = self.install(|| only_transition(law, game, &options));
            let found =
                found.map_err(|error| error.within(plain(Symbol::Threshold(game.0), game.1)));
            cache().insert(key, found.clone());
            found
        })
    }

    /// The proofs of those thresholds in `expressions` and `variables` that have one.
    pub fn thresholds<'a>(
        &self,
        (law, variables): (&Law, &'a [Declaration]),
        expressions: impl IntoIterator<Item = &'a Expr>,
        options: &Options,
    ) -> Result<Answer<Vec<Arc<Phases>>>> {
        let all = variables
            .iter()
            .flat_map(Declaration::expressions)
            .chain(expressions);
        let mut proved = Answer::new(Vec::new(), Vec::new());
        for game in BTreeSet::from_iter(all.flat_map(Expr::thresholds)) {
            match self.threshold(&law.of_thresholds(variables), game, options)? {
                answer if answer.is_complete() => proved.value.push(answer.value),
                answer => proved.left.extend(answer.left),
            }
        }
        Ok(proved)
    }
}

fn only_transition(law: &Law, game: GameKey, options: &Options) -> Result<Answer<Arc<Phases>>> {
    let statement = DrawsStatement::new(law, &[], Vec::new(), game)?;
    let answer = find_phases(statement.family(), statement.span(), options, true)?;
    match answer.value.transitions().len() {
        count if count != 1 && answer.is_complete() => Err(Error::input(format!(
            "{law} has {count} transitions, not one"
        ))
        .hint("`kjump critical` lists them")),
        _ => Ok(answer.map(Arc::new)),
    }
}
