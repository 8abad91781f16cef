//! What enclosures show of a landscape on one patch.

use rug::Rational;

use super::GameKey;
use super::curve::Along;
use super::landscape::Landscape;
use super::patch::{HARDWARE_BITS, Patch};
use super::rewrite::{LEAST, on_branches, through_least, without_draws};
use crate::arith::{Big, Enclosure, Fast, Jet, Real, Shape};
use crate::expr::{Expr, Operator};
use crate::game::{Kind, Phase};
use crate::quantity::{Context, Evaluator};
use crate::solve::Taylor;
use crate::{Error, Result};

/// A phase that is still unknown at this depth is taken for a sign of a transition.
const KINK_DEPTH: u32 = 9;

/// Why a search ends early.
pub enum Stop {
    Error(Error),
    /// It has to start again, knowing the transitions of this game.
    Kink(GameKey),
}

pub type Flow<T> = Result<T, Stop>;

impl From<Error> for Stop {
    fn from(error: Error) -> Self {
        Self::Error(error)
    }
}

/// Slopes are in the coordinates, with one entry for each axis that was asked for.
#[derive(Clone)]
pub struct Survey {
    /// Holds every value on the patch, where the law is valid.
    pub range: Big,
    /// Holds a value that is taken on the patch, or is unknown.
    pub middle: Big,
    /// The one value on the patch, if it is seen to be rational.
    pub constant: Option<Rational>,
    pub slopes: Vec<Big>,
    /// `Some(true)` if the function rises strictly along an axis, and `Some(false)` if it falls.
    pub trends: Vec<Option<bool>>,
    /// Holds the reciprocal of every difference quotient along the first axis.
    pub inverse_slope: Big,
    pub hessian: Vec<Vec<Big>>,
    /// Whether the slopes are those of a function that is smooth around the patch.
    pub is_smooth: bool,
    pub is_continuous: bool,
    /// Whether the law is proved valid throughout.
    pub is_valid: bool,
    /// Whether the landscape's guard is proved to have values throughout.
    pub is_guarded: bool,
    /// The entry of the axis that is best cut.
    pub steepest: usize,
}

/// One evaluation.
struct Reading<T> {
    jet: Jet<T>,
    constant: Option<Rational>,
    along: Option<Along<T>>,
    /// Whether a corner may lie on the edge of the box.
    touches_corner: bool,
    /// The games whose least fixed point may not be smooth.
    rough: Vec<(GameKey, Phase)>,
    is_valid: bool,
    is_guarded: bool,
}

impl Landscape<'_> {
    /// Looks at `patch`, with derivatives up to `order` along `axes`.
    pub fn survey(&self, patch: &Patch, axes: &[usize], order: usize) -> Flow<Survey> {
        match patch.bits(self.problem.highest_bits()) {
            HARDWARE_BITS => self.survey_on::<Fast>(patch, axes, order, HARDWARE_BITS),
            bits => self.survey_on::<Big>(patch, axes, order, bits),
        }
    }

    fn survey_on<T: Enclosure>(
        &self,
        patch: &Patch,
        axes: &[usize],
        order: usize,
        bits: u32,
    ) -> Flow<Survey> {
        let sides: Vec<T> = patch.cell.enclose(bits);
        let moving: Vec<T> = axes.iter().map(|&axis| sides[axis].clone()).collect();
        let taylor = Taylor::new(&moving, if axes.is_empty() { 0 } else { order });
        let read = |jets: Vec<Jet<T>>, patch| {
            let mut coordinates: Vec<_> = sides.iter().cloned().map(Jet::constant).collect();
            (axes.iter().zip(jets)).for_each(|(&axis, jet)| coordinates[axis] = jet);
            self.with_context(bits, |context| self.read(context, &coordinates, patch))
        };
        let whole = read(taylor.on_box(), Some(patch))?;
        let is_point = patch.free().is_empty();
        let is_new = |(game, phase): &&(GameKey, Phase)| {
            *phase != Phase::NoDraws && self.unexplored.contains(game)
        };
        if let Some((game, _)) = whole
            .rough
            .iter()
            .find(is_new)
            .filter(|_| patch.depth() >= KINK_DEPTH)
        {
            return Err(Stop::Kink(*game));
        }
        let unknown = whole.jet.base().unknown();
        let middle =
            (!is_point && whole.constant.is_none()).then(|| read(taylor.at_middle(), None).ok());
        let middle = middle
            .flatten()
            .filter(|middle| middle.is_valid)
            .map(|middle| middle.jet);
        let on_box = match whole.is_valid {
            true => whole.jet.clone(),
            false => whole
                .jet
                .padded(Shape::scalar().extend(axes.len().max(1), order.max(1)))
                .rough(whole.jet.base().clone()),
        };
        let at_middle = middle.clone().unwrap_or_else(|| on_box.clone());
        let slopes: Vec<T> = (0..axes.len())
            .map(|i| taylor.slope(i, &on_box, &at_middle))
            .collect();
        let range = taylor.range(&on_box, &at_middle);
        // An analytic function of one variable that never falls, and rises somewhere, rises strictly.
        let inner = |i: usize| match &middle {
            Some(middle) if axes.len() == 1 && order > 1 => middle.coefficient(i + 1),
            _ => slopes[i].clone(),
        };
        let trend = |i: usize| match () {
            _ if slopes[i].is_positive()
                || (slopes[i].is_nonnegative() && inner(i).is_positive()) =>
            {
                Some(true)
            }
            _ => (slopes[i].is_negative()
                || (slopes[i].is_nonpositive() && inner(i).is_negative()))
            .then_some(false),
        };
        let shares: Vec<f64> = axes
            .iter()
            .zip(&moving)
            .map(|(&axis, side)| self.share(axis, side))
            .collect();
        let is_known = range.is_known() && whole.is_valid;
        let mut survey = Survey {
            middle: match middle {
                _ if is_known && (is_point || whole.constant.is_some()) => range.to_big(),
                ref middle => middle.as_ref().map_or(&unknown, Jet::base).to_big(),
            },
            range: range.to_big(),
            constant: whole.constant,
            trends: (0..axes.len()).map(trend).collect(),
            inverse_slope: slopes
                .first()
                .map_or(unknown, |slope| slope.int(1).div(slope))
                .to_big(),
            hessian: if order > 1 {
                hessian(&on_box, axes.len(), order)
            } else {
                Vec::new()
            },
            is_smooth: is_known && !whole.touches_corner && slopes.iter().all(T::is_known),
            slopes: slopes.iter().map(T::to_big).collect(),
            is_continuous: is_known && whole.rough.is_empty(),
            is_valid: whole.is_valid,
            is_guarded: whole.is_guarded,
            steepest: taylor.steepest_axis(&on_box, &shares),
        };
        if let Some(along) = whole.along {
            survey.range = survey.range.meet(&along.range.to_big());
            survey.trends = vec![along.rise.is_nonzero().then(|| along.rise.is_positive())];
            survey.inverse_slope = along.inverse_slope.to_big();
            survey.is_continuous = along.is_continuous;
        }
        Ok(survey)
    }

    /// log₂ of the share of its range that `side` takes.
    fn share<T: Enclosure>(&self, axis: usize, side: &T) -> f64 {
        side.log_width() - self.domain().cell.enclose::<Fast>(53)[axis].log_width()
    }

    /// `patch` is the box itself, or `None` for a point inside it.
    fn read<T: Enclosure>(
        &self,
        context: &Context<T>,
        coordinates: &[Jet<T>],
        patch: Option<&Patch>,
    ) -> Result<Reading<T>> {
        let mut evaluator = self.evaluator(context, coordinates)?;
        let point = patch.filter(|patch| patch.free().is_empty());
        let (mut expr, mut at_jump) = (self.expr.clone(), None);
        for &game in self.whole.statement.games.keys() {
            let kink = point.and_then(|point| self.kink_at(point, game));
            let phase = match self.phases.get(&game) {
                Some((phase, _)) => *phase,
                None => evaluator.phase(game.1, game.0)?,
            };
            match (phase, kink) {
                (Phase::Draws, Some((kink, _))) if kink.kind == Kind::Jump => at_jump = Some(kink),
                (Phase::NoDraws, _) | (Phase::Draws, Some(_)) => expr = without_draws(&expr, game),
                _ => {}
            }
        }
        let is_guarded = self.is_guarded(&evaluator, point)?;
        if let Some(kink) = at_jump {
            let bits = coordinates[0].base().bits();
            evaluator.set(
                &LEAST.into(),
                Jet::constant(kink.point(bits)[0].convert(bits)),
            );
            let jet = evaluator.evaluate(&through_least(&expr, kink.game()))?;
            let (constant, along, touches_corner, rough) = Default::default();
            return Ok(Reading {
                jet,
                constant,
                along,
                touches_corner,
                rough,
                is_valid: true,
                is_guarded,
            });
        }
        let mut touches_corner = false;
        let expr = on_branches(&expr, &evaluator, &mut touches_corner);
        let written = match patch.filter(|patch| patch.free().len() < coordinates.len()) {
            Some(patch) => self.pinned(&expr, patch)?,
            None => self.written(&expr)?,
        };
        let ways = self.written(&expr)?.statement.atoms[0].measure(&evaluator);
        let mut jet = match ways.into_iter().reduce(|a, b| a.meet(&b)) {
            Some(jet) => jet,
            None => evaluator.evaluate(&expr)?,
        };
        let is_defined = jet.base().is_known();
        let constant = written
            .statement
            .scene
            .exact(&expr)
            .or_else(|| written.constant.clone().filter(|_| is_defined));
        if let Some(value) = &constant {
            let value = T::from_rational(value, jet.base().bits());
            jet = if point.is_some() {
                jet.with_base(value)
            } else {
                Jet::constant(value)
            };
        }
        let leasts = context.leasts();
        let rough = leasts
            .iter()
            .filter(|(_, least)| !least.simple && least.phase != Phase::NoDraws);
        let rough: Vec<_> = rough.map(|(game, least)| (*game, least.phase)).collect();
        let is_valid = evaluator.law_is_valid_if_used();
        let along = match (&rough[..], patch) {
            ([(game, _)], Some(patch)) if is_valid && point.is_none() => {
                match self.phases.get(game) {
                    Some((Phase::Draws, kink)) => {
                        let t = self.ranged(&evaluator)?.remove(0);
                        self.along_curve(
                            context,
                            (&expr, patch),
                            (*game, kink),
                            (&t, &leasts[game].loss),
                        )
                    }
                    _ => None,
                }
            }
            _ => None,
        };
        Ok(Reading {
            jet,
            constant,
            along,
            touches_corner,
            rough,
            is_valid,
            is_guarded,
        })
    }

    fn is_guarded<T: Enclosure>(
        &self,
        evaluator: &Evaluator<T>,
        point: Option<&Patch>,
    ) -> Result<bool> {
        let Some(guard) = &self.guard else {
            return Ok(true);
        };
        if evaluator.evaluate(guard)?.base().is_known() {
            return Ok(true);
        }
        let Some(point) = point else {
            return Ok(false);
        };
        // Exact arithmetic tells a pole from a root where enclosures cannot.
        let scene = &self.pinned(guard, point)?.statement.scene;
        fn divides_by_zero(expr: &Expr, is_zero: &dyn Fn(&Expr) -> bool) -> bool {
            matches!(expr, Expr::Binary(Operator::Div, _, y) if is_zero(y))
                || expr.children().any(|child| divides_by_zero(child, is_zero))
        }
        match divides_by_zero(guard, &|y| scene.exact(y).is_some_and(|y| y.is_zero())) {
            true => Err(Error::domain(format!(
                "`{}` is not defined: it divides by 0",
                guard.brief()
            ))),
            false => Ok(scene.exact(guard).is_some()),
        }
    }
}

/// The second derivatives in a jet of `n` variables.
fn hessian<T: Enclosure>(jet: &Jet<T>, n: usize, order: usize) -> Vec<Vec<Big>> {
    if n == 0 {
        return Vec::new();
    }
    let monomials = Shape::scalar().extend(n, order).monomials();
    let entry = |i: usize, j: usize| {
        let powers: Vec<_> = (0..n)
            .map(|m| usize::from(m == i) + usize::from(m == j))
            .collect();
        let found = monomials.iter().position(|other| *other == powers);
        let term = found.map_or_else(|| jet.base().unknown(), |entry| jet.coefficient(entry));
        if i == j { term.add(&term) } else { term }.to_big()
    };
    (0..n)
        .map(|i| (0..n).map(|j| entry(i, j)).collect())
        .collect()
}
