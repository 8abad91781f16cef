//! The values of expressions, to the digits asked for.

use std::cmp::Ordering::Greater;
use std::f64::consts::LN_2;

use crate::kernel::arith::{Big, Enclosure, Real, Signed};
use crate::kernel::expr::{
    Declaration, Expr, Operator, POWER_BITS, Symbol, as_plain, past_magnitude,
};
use crate::kernel::game::{Game, GameKey, ProvedTransition};
use crate::kernel::quantity::{Evaluator, Scene};
use crate::kernel::{Effort, Reason, Result, limits};
use crate::language::Number;
use crate::search::{Answer, Footprint, Job, Left, Options, Question, climb, numbers, settle};

/// A power is long from so many bits on. An enclosure of it gets these bits beyond the digits.
const SHORT_POWER_BITS: u64 = 4096;
const SPARE_BITS: u32 = 256;

fn has_long_power(value: &Expr) -> bool {
    match value {
        Expr::Binary(Operator::Pow, ..)
            if value.children().all(|x| matches!(x, Expr::Number(_))) =>
        {
            value.exact_within(SHORT_POWER_BITS, &|_| None).is_none()
        }
        _ => value.children().any(has_long_power),
    }
}

/// A scene, ready to be evaluated at any precision.
pub(super) struct Point<'a> {
    /// What is left is left of its thresholds.
    scene: Answer<Scene>,
    expressions: &'a [Expr],
    pub options: Options,
    /// Whether no sharper attempt will follow.
    is_last: bool,
}

impl Question<'_> {
    pub fn values(&self, expressions: &[Expr], options: &Options) -> Result<Answer<Vec<Number>>> {
        let footprint = Footprint::of(self.law, expressions).with_numbers(expressions.len());
        self.at_point((expressions, footprint, options), Point::values)
    }

    /// The same in a `scene` that has other thresholds than the question's own.
    pub fn values_in(
        &self,
        scene: impl FnOnce() -> Result<Answer<Scene>>,
        expressions: &[Expr],
        options: &Options,
    ) -> Result<Answer<Vec<Number>>> {
        let footprint = Footprint::of(self.law, expressions).with_numbers(expressions.len());
        Point::new(self.fitted(footprint, options)?, scene()?, expressions).values()
    }

    /// What `find` makes of the point at which to find this many numbers about a game, if they fit in memory.
    pub(super) fn at_point_of_game<T>(
        &self,
        k: usize,
        numbers: usize,
        find: impl Fn(Point) -> Result<Answer<T>>,
    ) -> Result<Answer<T>> {
        let footprint = Footprint::of_game(self.law, k).with_numbers(numbers);
        self.at_point((&[], footprint, self.options), find)
    }

    /// What `find` makes of the point for `expressions`.
    ///
    /// A long power, as on a grid with a ratio, costs far more than its first digits do. So it is
    /// written out only if an enclosure of it leaves any doubt.
    fn at_point<'a, T>(
        &self,
        (expressions, footprint, options): (&'a [Expr], Footprint, &Options),
        find: impl Fn(Point<'a>) -> Result<Answer<T>>,
    ) -> Result<Answer<T>> {
        let point = |power_bits, options: &Options| -> Result<_> {
            let options = self.fitted(footprint, options)?;
            Ok(Point::new(
                options,
                self.scene_within(power_bits, expressions)?,
                expressions,
            ))
        };
        let quick = || {
            let bits =
                (Number::bits_for(options.digits) + SPARE_BITS).min(options.precision().highest());
            let point = point(SHORT_POWER_BITS, &options.max_bits(bits.into()).ok()?).ok()?;
            let is_last = false;
            find(Point { is_last, ..point })
                .ok()
                .filter(Answer::is_complete)
        };
        let mut values = self.variables.iter().filter_map(Declaration::binding);
        let found = values
            .any(|binding| has_long_power(&binding.value))
            .then(quick);
        found
            .flatten()
            .map_or_else(|| find(point(POWER_BITS, options)?), Ok)
    }

    fn fitted(&self, footprint: Footprint, options: &Options) -> Result<Options> {
        let bound = self.variables.iter().flat_map(Declaration::expressions);
        footprint.or(Footprint::of(self.law, bound)).fit(options)
    }
}

impl<'a> Point<'a> {
    fn new(options: Options, scene: Answer<Scene>, expressions: &'a [Expr]) -> Self {
        Self {
            scene,
            expressions,
            options,
            is_last: true,
        }
    }

    fn values(self) -> Result<Answer<Vec<Number>>> {
        let answer = self.answer(climb(&self, &self.options)?);
        let all = self.expressions.iter().zip(&answer.value);
        let mut open = all.filter(|(_, number)| !number.is_decided());
        match open.find_map(|(expr, _)| self.underflow(expr)) {
            Some(part) => Err(past_magnitude(&part.brief())),
            None => Ok(answer),
        }
    }

    /// `None` means that this precision does not suffice to use the law.
    pub fn game<T: Enclosure>(
        &self,
        (play, k): GameKey,
        bits: u32,
        effort: Effort,
    ) -> Result<Option<Game<T>>> {
        let evaluator = Evaluator::at_point(&self.scene.value, bits, effort)?;
        evaluator.check_floor()?;
        evaluator.game(k, play)
    }

    /// The transition of `game`, if this point is its threshold.
    pub fn transition(&self, game: GameKey) -> Option<&ProvedTransition> {
        self.scene.value.transition_here(game)
    }

    /// The first part of `expr` that is not 0, and is too small for any precision.
    fn underflow<'e>(&self, expr: &'e Expr) -> Option<&'e Expr> {
        let is_tiny = |x: Big| !x.is_zero() && x.log_magnitude() * LN_2 < -limits::LOG_MAGNITUDE;
        let value =
            |effort: Effort| Evaluator::<Big>::at_point(&self.scene.value, 64, effort)?.value(expr);
        let own = || {
            let precision = self.options.precision();
            precision.with_effort(value).is_ok_and(is_tiny)
        };
        (expr.children().find_map(|child| self.underflow(child))).or_else(|| own().then_some(expr))
    }

    pub fn unknown(&self) -> Number {
        Number::unknown(self.options.digits)
    }

    /// Whether each number has its value. One at a tie gets one more digit, unless a sharper attempt may decide it.
    pub fn settle<'n>(&self, numbers: impl IntoIterator<Item = &'n mut Number>) -> bool {
        match self.is_last {
            true => settle(numbers),
            false => numbers.into_iter().all(|number| number.is_decided()),
        }
    }

    /// What `climb` reached, with one more digit at a tie, and with the reason if a number is still open.
    pub fn answer(&self, (mut value, stop): (Vec<Number>, Option<Reason>)) -> Answer<Vec<Number>> {
        let left = match stop.unwrap_or(Reason::Precision) {
            _ if self.settle(&mut value) => Vec::new(),
            _ if !self.scene.is_complete() => self.scene.left.clone(),
            Reason::Precision if !value.iter().all(Number::is_known) => {
                vec![Left::all(Reason::Undefined)]
            }
            reason => vec![Left::all(reason)],
        };
        Answer::new(value, left)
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
        let (scene, digits) = (&self.scene.value, self.options.digits);
        let start = |expr| match (scene.exact(expr), as_plain(expr)) {
            (Some(value), _) => Number::exact(value, digits),
            (_, Some((Symbol::Duration(play), k))) if self.transition((play, k)).is_some() => {
                Number::infinite(Greater)
            }
            _ => self.unknown(),
        };
        let known = previous.unwrap_or_else(|| self.expressions.iter().map(start).collect());
        let evaluator = Evaluator::<T>::at_point(scene, bits, effort)?;
        let value = |(expr, known): (&Expr, &Number)| match known.is_decided() {
            true => Ok(evaluator.unknown().base().clone()),
            false => evaluator.value(expr),
        };
        let values: Result<Vec<T>> = self.expressions.iter().zip(&known).map(value).collect();
        Ok(numbers(values?, Some(known), digits))
    }

    fn is_done(&self, numbers: &Vec<Number>) -> bool {
        numbers.iter().all(Number::is_decided)
    }
}
