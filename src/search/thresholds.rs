//! Gives `ncrit_k` and `mcrit_k` their values, by proving that the law has exactly one transition.

use std::collections::BTreeSet;
use std::sync::{Arc, PoisonError};

use super::answer::Answer;
use super::call::Call;
use super::options::Options;
use crate::kernel::arith::exact_text;
use crate::kernel::expr::{Declaration, Expr};
use crate::kernel::game::Span;
use crate::kernel::law::Law;
use crate::kernel::proof::draws::{DrawsStatement, NamedPhases, Phases, ThresholdQuestion};
use crate::kernel::{Error, Result};
use crate::search::draws::find_phases;

impl Call {
    /// The phases that give the threshold `name` its value. If nothing is left, they have one transition.
    pub fn threshold(
        &self,
        (law, variables): (&Law, &[Declaration]),
        name: &Expr,
        options: &Options,
    ) -> Result<Answer<NamedPhases>> {
        // Claims see only the bracket. Values are refined apart from it, to any number of digits.
        let options = options.digits(options.digits.clamp(30, 300) as u64)?;
        // No lock is held during a proof, as that work is parallel itself.
        let cache = || {
            self.thresholds
                .lock()
                .unwrap_or_else(PoisonError::into_inner)
        };
        let key = ThresholdQuestion::new(law, variables, name).map(|question| (question, options));
        let key = key.map_err(|error| error.within(name))?;
        let known = cache().get(&key).cloned();
        let found = known.unwrap_or_else(|| {
            let statement = key.0.statement();
            let found = statement.and_then(|own| self.install(|| only_transition(&own, &options)));
            cache().insert(key, found.clone());
            found
        });
        let named = |phases| NamedPhases {
            name: name.clone(),
            phases,
        };
        Ok(found.map_err(|error| error.within(name))?.map(named))
    }

    /// The proofs of those thresholds in `expressions` and `variables` that have one.
    pub fn thresholds<'a>(
        &self,
        scene @ (_, variables): (&Law, &'a [Declaration]),
        expressions: impl IntoIterator<Item = &'a Expr>,
        options: &Options,
    ) -> Result<Answer<Vec<NamedPhases>>> {
        let all = variables
            .iter()
            .flat_map(Declaration::expressions)
            .chain(expressions);
        let mut proved = Answer::new(Vec::new(), Vec::new());
        for name in BTreeSet::from_iter(all.flat_map(Expr::thresholds)) {
            match self.threshold(scene, name, options)? {
                answer if answer.is_complete() => proved.value.push(answer.value),
                answer => proved.left.extend(answer.left),
            }
        }
        Ok(proved)
    }
}

fn only_transition(statement: &DrawsStatement, options: &Options) -> Result<Answer<Arc<Phases>>> {
    let (family, span @ Span { from, to }) = (statement.family(), statement.span());
    let answer = find_phases(family, span, options, true)?;
    match answer.value.transitions().len() {
        count if count != 1 && answer.is_complete() => {
            let (law, t) = (&family.law, &family.parameter);
            let (from, to) = (
                exact_text(from),
                to.as_ref().map_or("inf".into(), exact_text),
            );
            let message =
                format!("{law} has {count} transitions, not one, for {t} in {from}..{to}");
            Err(Error::domain(message).hint("`kjump critical` lists them"))
        }
        _ => Ok(answer.map(Arc::new)),
    }
}
