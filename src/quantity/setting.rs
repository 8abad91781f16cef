//! Questions about one point: a law, and a value for each variable.

use std::sync::Arc;

use super::{Context, Evaluator, Footprint, Scene, Thresholds};
use crate::arith::{Big, Enclosure, Number, Real, Shape};
use crate::expr::{Binding, Declaration, Expr, Symbol};
use crate::game::Game;
use crate::law::Law;
use crate::solve::{Effort, Job, Reason, climb, numbers};
use crate::{Answer, Left, Options, Play, Result};

#[derive(Clone)]
pub struct Setting {
    law: Law,
    bindings: Vec<Binding>,
    thresholds: Option<Arc<dyn Thresholds>>,
}

impl Setting {
    pub fn new(law: &Law, bindings: Vec<Binding>) -> Self {
        Self {
            law: law.clone(),
            bindings,
            thresholds: None,
        }
    }

    pub fn with_thresholds(self, thresholds: Option<Arc<dyn Thresholds>>) -> Self {
        Self { thresholds, ..self }
    }

    pub fn thresholds(&self) -> Option<&dyn Thresholds> {
        self.thresholds.as_deref()
    }

    /// The setting, ready to evaluate `expressions` at any precision.
    pub fn point<'a>(&'a self, expressions: &'a [Expr], options: &Options) -> Point<'a> {
        let scene = Scene::new(&self.law, &self.bindings, expressions);
        Point {
            setting: self,
            scene,
            expressions,
            digits: options.digits,
        }
    }

    fn bound(&self) -> impl Iterator<Item = &Expr> {
        self.bindings.iter().map(|binding| &binding.value)
    }

    /// The options, if a result of this many numbers about a game fits in memory.
    pub(super) fn fit(&self, k: usize, numbers: usize, options: &Options) -> Result<Options> {
        let game = Footprint::of_game(&self.law, k).with_numbers(numbers);
        game.or(Footprint::of(&self.law, self.bound())).fit(options)
    }

    /// The value of `expr`, if exact arithmetic gives it.
    pub fn exact(&self, expr: &Expr) -> Option<rug::Rational> {
        Scene::new(&self.law, &self.bindings, []).exact(expr)
    }

    pub fn values(&self, expressions: &[Expr], options: &Options) -> Result<Answer<Vec<Number>>> {
        let footprint = Footprint::of(&self.law, self.bound().chain(expressions));
        let options = &footprint.with_numbers(expressions.len()).fit(options)?;
        let point = self.point(expressions, options);
        Ok(point.answer(climb(&point, options)?))
    }
}

/// Gives each number at a tie one more digit, and tells whether every number then has its value.
pub(super) fn settle<'a>(numbers: impl IntoIterator<Item = &'a mut Number>) -> bool {
    let mut settled = true;
    for number in numbers.into_iter().filter(|number| !number.is_decided()) {
        *number = number.clone().past_tie();
        settled &= number.is_decided();
    }
    settled
}

/// A setting with the expressions that it is to evaluate.
pub struct Point<'a> {
    setting: &'a Setting,
    scene: Scene,
    expressions: &'a [Expr],
    pub digits: usize,
}

impl Point<'_> {
    /// Hands `f` an evaluator that has all the variables.
    pub fn with_evaluator<T: Enclosure, U>(
        &self,
        bits: u32,
        effort: Effort,
        f: impl FnOnce(&Evaluator<T>) -> Result<U>,
    ) -> Result<U> {
        let context = Context::new(
            &self.scene,
            self.setting.thresholds.as_deref(),
            bits,
            effort,
        );
        let mut evaluator = Evaluator::new(&context, Shape::scalar());
        for binding in &self.setting.bindings {
            evaluator.bind(binding)?;
            if !self.is_in_domain(&evaluator, &binding.value) {
                evaluator.set(&binding.name, evaluator.unknown());
            }
        }
        f(&evaluator)
    }

    /// Whether `expr` is proved to apply each function of the game inside its domain.
    fn is_in_domain<T: Enclosure>(&self, evaluator: &Evaluator<T>, expr: &Expr) -> bool {
        let bindings = self.setting.bindings.iter().cloned();
        let variables = || Vec::from_iter(bindings.map(Declaration::Value));
        !expr.has_arguments() || evaluator.has_arguments_in_domain(expr, &variables())
    }

    /// `None` means that this precision does not suffice to use the law.
    pub(super) fn game<T: Enclosure>(
        &self,
        k: usize,
        play: Play,
        bits: u32,
        effort: Effort,
    ) -> Result<Option<Game<T>>> {
        self.with_evaluator(bits, effort, |evaluator| evaluator.game(k, play))
    }

    pub fn unknown(&self) -> Number {
        Number::new(Big::unknown_at(64), self.digits)
    }

    /// What `climb` reached, with one more digit at a tie, and with the reason if a number is still open.
    pub fn answer(&self, (mut value, stop): (Vec<Number>, Option<Reason>)) -> Answer<Vec<Number>> {
        if settle(&mut value) {
            return Answer {
                value,
                left: Vec::new(),
            };
        }
        let mut left = self.thresholds_left();
        let reason = match stop.unwrap_or(Reason::Precision) {
            Reason::Precision if !value.iter().all(Number::is_known) => Reason::Undefined,
            reason => reason,
        };
        if left.is_empty() {
            left.push(Left {
                region: Vec::new(),
                reason: reason.to_string(),
            });
        }
        Answer { value, left }
    }

    /// Why the thresholds that are needed have no values.
    pub fn thresholds_left(&self) -> Vec<Left> {
        let bound = self.setting.bound();
        let terms = self.expressions.iter().chain(bound).flat_map(Expr::terms);
        let left = terms.filter_map(|term| match (term.symbol, &self.setting.thresholds) {
            (Symbol::Threshold(play), Some(thresholds)) => Some(thresholds.left(term.index, play)),
            _ => None,
        });
        left.flatten().collect()
    }
}

impl Job for Point<'_> {
    type Output = Vec<Number>;

    fn attempt<T: Enclosure>(
        &self,
        bits: u32,
        effort: Effort,
        previous: Option<Vec<Number>>,
    ) -> Result<Vec<Number>> {
        let start = |expr| match self.scene.exact(expr) {
            Some(value) => Number::exact(value, self.digits),
            None => self.unknown(),
        };
        let known = previous.unwrap_or_else(|| self.expressions.iter().map(start).collect());
        let enclosures = self.with_evaluator::<T, Vec<T>>(bits, effort, |evaluator| {
            let value = |(expr, known): (&Expr, &Number)| {
                let value = (!known.is_decided()).then(|| evaluator.evaluate(expr));
                let value = value
                    .transpose()?
                    .filter(|_| self.is_in_domain(evaluator, expr));
                Ok(value.unwrap_or_else(|| evaluator.unknown()).base().clone())
            };
            self.expressions.iter().zip(&known).map(value).collect()
        })?;
        Ok(numbers(enclosures, Some(known), self.digits))
    }

    fn is_done(&self, numbers: &Vec<Number>) -> bool {
        numbers.iter().all(Number::is_decided)
    }
}
