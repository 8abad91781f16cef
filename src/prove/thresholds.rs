//! Gives `ncrit_k` and `mcrit_k` their values, by proving that the law has exactly one transition.

use std::collections::{BTreeSet, HashMap};
use std::sync::{Arc, LazyLock, Mutex, PoisonError};

use super::TransitionQuestion;
use crate::arith::{Big, Enclosure};
use crate::expr::{
    Binding, Declaration, Expr, Symbol, Term, as_plain, plain, resolved, simplified,
};
use crate::game::{GameFamily, LocalTransition};
use crate::law::Law;
use crate::quantity::{Setting, Thresholds};
use crate::verify::Threshold;
use crate::verify::format::{DrawsProof, Exact, SegmentRule};
use crate::{Error, Left, Options, Play, Result, limits};

/// The one transition of a law.
pub struct Proved {
    pub threshold: Threshold,
    pub proof: DrawsProof,
    family: GameFamily,
    solution: LocalTransition,
    /// Its enclosures so far, by precision. Each is refined afresh, so that none depends on which
    /// thread asked first.
    refined: Mutex<HashMap<u32, Big>>,
}

type Outcome = Result<std::result::Result<Arc<Proved>, Vec<Left>>>;
type Key = (Law, usize, Play, Options);

/// Every row of a table may ask for the same threshold.
static OUTCOMES: LazyLock<Mutex<HashMap<Key, Outcome>>> = LazyLock::new(Mutex::default);

/// Looks `key` up, or else computes. No lock is held meanwhile, as the work is parallel itself.
fn cached<K: std::hash::Hash + Eq, V: Clone>(
    cache: &Mutex<HashMap<K, V>>,
    key: K,
    compute: impl FnOnce() -> V,
) -> V {
    let lock = || cache.lock().unwrap_or_else(PoisonError::into_inner);
    let known = lock().get(&key).cloned();
    known.unwrap_or_else(|| {
        let value = compute();
        lock().insert(key, value.clone());
        value
    })
}

/// A setting in which thresholds have values.
pub fn setting(law: &Law, bindings: Vec<Binding>, options: &Options) -> Setting {
    let resolver = Resolver::new(law, &bindings, options);
    Setting::new(law, bindings).with_thresholds(Some(Arc::new(resolver)))
}

pub struct Resolver {
    law: Law,
    options: Options,
}

impl Resolver {
    /// If the law has several variables, those with plain values are not its parameter.
    pub fn new(law: &Law, bindings: &[Binding], options: &Options) -> Self {
        let mut law = law.clone();
        if !bindings.is_empty() && law.variables().len() > 1 {
            let mut plain: HashMap<&str, Expr> = HashMap::new();
            for Binding { name, value } in bindings
                .iter()
                .filter(|binding| binding.value.is_elementary())
            {
                let value = value.substitute(&|name| plain.get(name).cloned()).folded();
                if value.variables().is_empty() && value.depth() < limits::NESTING / 10 {
                    plain.insert(name, value);
                }
            }
            law = law.substitute(&|name| plain.get(name).cloned());
        }
        Self {
            law,
            options: *options,
        }
    }

    pub fn for_variables(law: &Law, variables: &[Declaration], options: &Options) -> Self {
        let bindings = variables.iter().filter_map(Declaration::binding);
        Self::new(law, &Vec::from_iter(bindings.cloned()), options)
    }

    /// Whether `expr` is the name of the one transition of `family`.
    pub fn names(law: &Law, variables: &[Declaration], expr: &Expr, family: &GameFamily) -> bool {
        let name = as_plain(&simplified(expr, &resolved(variables)));
        name == Some((Symbol::Threshold(family.play), family.k))
            && Self::for_variables(law, variables, &Options::default()).law == family.law
    }

    /// The proof of each threshold among `terms`. The inner error says what is left of one.
    pub fn resolve_all(
        &self,
        terms: &BTreeSet<Term>,
    ) -> Result<Result<Vec<Arc<Proved>>, Vec<Left>>> {
        let resolve = |term: &Term| match term.symbol {
            Symbol::Threshold(play) => Some(self.resolve(term.index, play)),
            _ => None,
        };
        terms.iter().filter_map(resolve).collect()
    }

    /// The law, with its parameter as the only variable unless the question is at fault.
    pub fn law(&self) -> &Law {
        &self.law
    }

    /// The inner error says what is left of the proof.
    pub fn resolve(&self, k: usize, play: Play) -> Outcome {
        cached(&OUTCOMES, (self.law.clone(), k, play, self.options), || {
            self.prove(k, play)
                .map_err(|error| error.within(plain(Symbol::Threshold(play), k)))
        })
    }

    fn prove(&self, k: usize, play: Play) -> Outcome {
        let question = TransitionQuestion::new(
            &self.law,
            k,
            play,
            &[],
            &Setting::new(&self.law, Vec::new()),
        )?;
        // Claims see only the bracket. Values are refined apart from it, to any number of digits.
        let answer = question.global(
            &self
                .options
                .digits(self.options.digits.clamp(30, 300) as u64)?,
            true,
        )?;
        let Some(proof) = answer.value.proof else {
            return Ok(Err(answer.left));
        };
        let brackets = proof
            .segments
            .iter()
            .filter_map(|segment| match &segment.rule {
                SegmentRule::Continuous { bracket, .. } | SegmentRule::Jump { bracket, .. } => {
                    Some(bracket)
                }
                _ => None,
            });
        let ([solution], [bracket]) = (
            &answer.value.solutions[..],
            &brackets.collect::<Vec<_>>()[..],
        ) else {
            let (law, count) = (&self.law, answer.value.solutions.len());
            return Err(Error::input(format!(
                "{law} has {count} transitions, not one; `kjump critical` lists them"
            )));
        };
        let (family, solution) = (question.family, solution.clone());
        let threshold = Threshold {
            parameter: family.parameter.clone(),
            k,
            play,
            span: question.span,
            kind: solution.kind,
            draws: solution.draws,
            bracket: Exact::pair(bracket)?,
        };
        Ok(Ok(Arc::new(Proved {
            threshold,
            proof,
            family,
            solution,
            refined: Mutex::default(),
        })))
    }
}

impl Thresholds for Resolver {
    fn enclose(&self, k: usize, play: Play, bits: u32) -> Result<Big> {
        let Ok(proved) = self.resolve(k, play)? else {
            return Ok(Big::unknown_at(bits));
        };
        Ok(cached(&proved.refined, bits, || {
            let mut solution = proved.solution.clone();
            solution.refine(&proved.family, bits + 32);
            solution.t().convert(bits.max(128))
        }))
    }

    fn left(&self, k: usize, play: Play) -> Vec<Left> {
        self.resolve(k, play)
            .ok()
            .and_then(std::result::Result::err)
            .unwrap_or_default()
    }
}
