//! What enclosures show of a function on one patch.

use rug::Rational;

use super::function::BoxFunction;
use super::patch::Patch;
use super::transitions::{Flow, Stop};
use crate::kernel::arith::{Big, Enclosure, Fast, Jet, Real, Shape, Signed};
use crate::kernel::game::Phase;
use crate::kernel::proof::claim::Measure;
use crate::kernel::quantity::{Evaluator, View};
use crate::kernel::{Effort, FAST_BITS};

/// A least fixed point that is still not smooth at this depth is a sign of a transition.
const TRANSITION_DEPTH: u32 = 4;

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
    /// The Taylor coefficients on the patch.
    pub series: Vec<Big>,
    /// Whether the slopes are those of a function that is smooth around the patch.
    pub is_smooth: bool,
    pub is_continuous: bool,
    /// Whether the law is proved valid throughout.
    pub is_valid: bool,
    /// Whether it is, but for single points.
    pub is_nearly_valid: bool,
    /// Whether the function's guard is proved to have values throughout, and the arguments of the
    /// game's functions to lie in their domains.
    pub is_guarded: bool,
    /// The entry of the axis that is best cut.
    pub steepest: usize,
}

impl BoxFunction<'_> {
    /// Looks at `patch`, with derivatives up to `order` along `axes`.
    pub fn survey(&self, patch: &Patch, axes: &[usize], order: usize) -> Flow<Survey> {
        let bits = patch.bits(self.precision());
        let evaluations = 1 + usize::from(!patch.free().is_empty());
        self.charged(bits, evaluations, |efforts| {
            match self.precision().is_hardware(bits) {
                true => self.survey_on::<Fast>(patch, (axes, order), bits, efforts),
                false => self.survey_on::<Big>(patch, (axes, order), bits, efforts),
            }
        })
    }

    fn survey_on<T: Enclosure>(
        &self,
        patch: &Patch,
        (axes, order): (&[usize], usize),
        bits: u32,
        efforts: [Effort; 2],
    ) -> Flow<Survey> {
        let mut view = View::<T>::new(self.chart(), &patch.cell, (axes, order), bits, efforts)?;
        let reading = self.read(&mut view.whole, patch)?;
        let (whole, expr, is_point) = (&view.whole, &reading.expr, patch.free().is_empty());
        let written = self.written(expr)?;
        let mut measure = Measure::new(&view, &written.statement.atoms[0])?;
        let constant = self.constant(expr, patch, measure.on_box.base().is_known())?;
        if let Some(value) = constant.as_ref().map(|value| T::from_rational(value, bits)) {
            measure.on_box = match is_point {
                true => measure.on_box.with_base(value),
                false => Jet::constant(value),
            };
        }

        // The games whose least fixed point may not be smooth.
        let mut rough = whole.leasts();
        rough.retain(|_, least| !least.simple && least.phase != Phase::NoDraws);
        let new = rough.keys().find(|game| self.unexplored.contains(game));
        if let Some(&game) = new.filter(|_| patch.depth() >= TRANSITION_DEPTH) {
            return Err(Stop::Transition(game));
        }
        let is_valid = whole.law_is_valid_if_used();
        let along = (is_valid && !is_point)
            .then(|| self.along_curve(whole, &rough, (expr, patch), efforts[0]))
            .flatten();

        let is_single = is_point || constant.is_some();
        let counts = |middle: &Evaluator<T>| !self.needs_law || middle.law_is_valid() == Ok(true);
        if !is_single && along.is_none() && (is_valid || view.middle().is_some_and(counts)) {
            measure.sharpen();
        }
        if !axes.is_empty() {
            measure.on_box = measure
                .on_box
                .padded(Shape::scalar().extend(axes.len(), order));
        }
        let domain: Vec<Fast> = self.domain().cell.enclose(FAST_BITS);
        let share = |&axis: &usize| view.sides[axis].log_width() - domain[axis].log_width();
        let steepest =
            (view.taylor).steepest_axis(&measure.on_box, &Vec::from_iter(axes.iter().map(share)));
        if !is_valid {
            measure.on_box = measure.on_box.rough(measure.on_box.base().clone());
        }

        let (range, on_box, at_middle) = (
            measure.range().to_big(),
            &measure.on_box,
            measure.at_middle.as_ref(),
        );
        let slopes = Vec::from_iter((0..axes.len()).map(|axis| measure.slope(axis).to_big()));
        let somewhere = (axes.len() == 1 && order > 1)
            .then(|| at_middle.unwrap_or(on_box).coefficient(1).to_big());
        let (unknown, is_known) = (range.unknown(), range.is_known() && is_valid);
        let mut survey = Survey {
            middle: match at_middle {
                _ if is_single && is_valid => range.clone(),
                jet => jet.map_or(unknown.clone(), |jet| jet.base().to_big()),
            },
            trends: slopes
                .iter()
                .map(|slope| trend(slope, somewhere.as_ref()))
                .collect(),
            inverse_slope: slopes
                .first()
                .map_or(unknown, |slope| slope.int(1).div(slope)),
            hessian: hessian(on_box, axes.len(), order),
            series: (0..on_box.shape().len())
                .map(|i| on_box.coefficient(i).to_big())
                .collect(),
            is_smooth: is_known && !reading.touches_corner && slopes.iter().all(Big::is_known),
            is_continuous: is_known && rough.is_empty(),
            is_nearly_valid: is_valid || whole.law_is_nearly_valid(),
            is_guarded: reading.is_guarded,
            is_valid,
            constant,
            steepest,
            range,
            slopes,
        };
        if let Some(along) = along {
            survey.range = survey.range.meet(&along.range.to_big());
            survey.trends = vec![trend(&along.rise.to_big(), None)];
            survey.inverse_slope = along.inverse_slope.to_big();
            survey.is_continuous = along.is_continuous;
        }
        Ok(survey)
    }
}

impl Survey {
    /// Whether the uncertainty at one point is most of that on the patch, so that cuts will not help.
    pub fn is_noise(&self) -> bool {
        self.range.log_width() <= self.middle.log_width() + 1.0
    }
}

/// An analytic function of one variable that never falls, and rises `somewhere`, rises strictly.
fn trend(slope: &Big, somewhere: Option<&Big>) -> Option<bool> {
    let is_strict = slope.is_nonzero() || somewhere.is_some_and(Big::is_nonzero);
    (is_strict && slope.is_nonnegative() != slope.is_nonpositive()).then(|| slope.is_nonnegative())
}

/// The second derivatives in a jet of `n` variables.
fn hessian<T: Enclosure>(jet: &Jet<T>, n: usize, order: usize) -> Vec<Vec<Big>> {
    if n == 0 || order < 2 {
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
