//! Short ways to one answer. They work on the caller's threads, and cannot be cancelled.

use super::variables::{Variable, read_variables};
use crate::kernel::expr::{Binding, Declaration};
use crate::kernel::game::GameKey;
use crate::kernel::law::Law;
use crate::kernel::{Error, Play, Result};
use crate::language::parser::Values;
use crate::language::{Number, Parser};
use crate::limits;
use crate::search::claims::Verdict;
use crate::search::point::{Duration, FixedPoint, Outcomes};
use crate::search::{Answer, Call, Options, Question, Transition, Transitions};

/// A k-jump game on the Galton-Watson trees of a law.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Game {
    law: Law,
    k: usize,
    play: Play,
}

impl Game {
    /// The game in which a move goes 1 to `k` generations down.
    pub fn new(law: Law, k: u64, play: Play) -> Result<Self> {
        Ok(Self {
            law,
            k: limits::jump_length(k)?,
            play,
        })
    }

    /// The probabilities that the first player loses, wins and draws. The law has no variable.
    pub fn outcomes(&self, options: &Options) -> Result<Answer<Outcomes>> {
        ask(&self.law, &[], options, |question| {
            question.outcomes(self.key())
        })
    }

    /// Every fixed point of H_k or J_k, in increasing order, with the laws of the tree automaton.
    /// The law has no variable.
    pub fn fixed_points(&self, options: &Options) -> Result<Answer<Vec<FixedPoint>>> {
        ask(&self.law, &[], options, |question| {
            question.fixed_points(self.key(), true)
        })
    }

    /// The mean and the variance of the number of moves T, and P(T = n) for each n below `rounds`.
    /// The law has no variable.
    pub fn duration(&self, rounds: u64, options: &Options) -> Result<Answer<Duration>> {
        ask(&self.law, &[], options, |question| {
            question.duration(self.key(), rounds)
        })
    }

    /// Every transition in the law's one variable, on a `range` such as `"1..5"`, or else wherever
    /// the law is valid.
    pub fn transitions(
        &self,
        range: Option<&str>,
        options: &Options,
    ) -> Result<Answer<Transitions>> {
        self.on_range(range, options, |question| {
            question.transitions(self.key(), true)
        })
    }

    /// Certified solutions of the equations of a transition. There may be others, and one that lies
    /// where draws already exist is no transition.
    pub fn local_transitions(
        &self,
        range: Option<&str>,
        options: &Options,
    ) -> Result<Answer<Vec<Transition>>> {
        let found = self.on_range(range, options, |question| {
            question.local_transitions(self.key())
        })?;
        Ok(found.map(|found| found.list))
    }

    fn key(&self) -> GameKey {
        (self.play, self.k)
    }

    fn on_range<T>(
        &self,
        range: Option<&str>,
        options: &Options,
        answer: impl FnOnce(Question) -> Result<T>,
    ) -> Result<T> {
        let parameter = self.law.variables().pop_first();
        ask(
            &self.law,
            &Vec::from_iter(parameter.as_deref().zip(range)),
            options,
            answer,
        )
    }
}

/// The value of an expression such as `"H_2'(c_2)"`.
///
/// `variables` holds names with their values, such as `("lambda", "2.41")`. Each value may use the
/// variables before it.
pub fn evaluate(
    expression: &str,
    law: &Law,
    variables: &[(&str, &str)],
    options: &Options,
) -> Result<Answer<Number>> {
    ask(law, variables, options, |question| {
        if let Some((name, ..)) = question.ranges().next() {
            return Err(Error::input(format!("{name} needs a value, not a range")));
        }
        let answer = question.values(&[parser(variables).expression(expression)?], options)?;
        Ok(answer.map(|mut numbers| numbers.swap_remove(0)))
    })
}

/// Proves or refutes a claim such as `"H_2''(x) > 0"`.
///
/// `variables` holds names with their values or ranges, such as `("lambda", "2..100")` and then
/// `("x", "0..c_2")`. Each may use the variables before it.
pub fn prove(
    claim: &str,
    law: &Law,
    variables: &[(&str, &str)],
    options: &Options,
) -> Result<Verdict> {
    let claim = parser(variables).claim(claim)?;
    ask(law, variables, options, |question| {
        Ok(question.prove(&claim)?.value)
    })
}

fn parser(variables: &[(&str, &str)]) -> Parser {
    Parser::new(None).declaring(variables.iter().map(|(name, _)| *name))
}

fn ask<T>(
    law: &Law,
    variables: &[(&str, &str)],
    options: &Options,
    answer: impl FnOnce(Question) -> Result<T>,
) -> Result<T> {
    let declaration = |Variable { name, values }| match values {
        Values::Range { from, to } => Ok(Declaration::Range { name, from, to }),
        Values::List(mut list) if list.len() == 1 => Ok(Declaration::Value(Binding {
            name,
            value: list.swap_remove(0).1,
        })),
        _ => Err(Error::input(format!("{name} needs one value or one range"))),
    };
    let variables = read_variables(variables, &parser(variables))?.into_iter();
    let (call, variables) = (
        &Call::default(),
        &variables.map(declaration).collect::<Result<Vec<_>>>()?,
    );
    answer(Question {
        call,
        law,
        variables,
        options,
    })
}
