//! What enclosures show of a landscape on one patch.

use rug::Rational;

use super::kinks::{Flow, Stop};
use super::landscape::Landscape;
use super::patch::{HARDWARE_BITS, Patch};
use super::reading::Reading;
use crate::arith::{Big, Enclosure, Fast, Jet, Real, Shape};
use crate::solve::Taylor;

/// A least fixed point that is still not smooth at this depth is a sign of a transition.
const KINK_DEPTH: u32 = 4;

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
    /// Whether the landscape's guard is proved to have values throughout, and the arguments of the
    /// game's functions to lie in their domains.
    pub is_guarded: bool,
    /// The entry of the axis that is best cut.
    pub steepest: usize,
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
        let mut new = whole
            .rough
            .iter()
            .filter(|game| self.unexplored.contains(game));
        if let Some(&game) = new.next().filter(|_| patch.depth() >= KINK_DEPTH) {
            return Err(Stop::Kink(game));
        }
        let is_single = patch.free().is_empty() || whole.constant.is_some();
        let middle =
            (!is_single && whole.along.is_none()).then(|| read(taylor.at_middle(), None).ok());
        let middle = middle.flatten().filter(|middle| middle.is_valid);
        let mut survey = Survey::new(&taylor, (axes.len(), order), &whole, middle.as_ref());
        if is_single && whole.is_valid {
            survey.middle = survey.range.clone();
        }
        let domain: Vec<Fast> = self.domain().cell.enclose(HARDWARE_BITS);
        let share = |&axis: &usize| sides[axis].log_width() - domain[axis].log_width();
        survey.steepest = taylor.steepest_axis(&whole.jet, &Vec::from_iter(axes.iter().map(share)));
        Ok(survey)
    }
}

impl Survey {
    /// Whether the uncertainty at one point is most of that on the patch, so that cuts will not help.
    pub fn is_noise(&self) -> bool {
        self.range.log_width() <= self.middle.log_width() + 1.0
    }

    /// From jets in `n` variables on a patch and in its middle.
    fn new<T: Enclosure>(
        taylor: &Taylor<T>,
        (n, order): (usize, usize),
        whole: &Reading<T>,
        middle: Option<&Reading<T>>,
    ) -> Self {
        let mut on_box = whole.jet.clone();
        if n > 0 {
            on_box = on_box.padded(Shape::scalar().extend(n, order));
        }
        if !whole.is_valid {
            on_box = on_box.rough(on_box.base().clone());
        }
        // At a corner, the middle may have taken another branch than the box.
        let at_middle = middle
            .filter(|middle| !middle.touches_corner)
            .map_or(&on_box, |middle| &middle.jet);
        let slopes: Vec<_> = (0..n)
            .map(|i| taylor.slope(i, &on_box, at_middle).to_big())
            .collect();
        let range = taylor.range(&on_box, at_middle).to_big();
        let somewhere = (n == 1 && order > 1).then(|| at_middle.coefficient(1).to_big());
        let (unknown, is_known) = (range.unknown(), range.is_known() && whole.is_valid);
        let mut survey = Self {
            middle: middle.map_or(unknown.clone(), |middle| middle.jet.base().to_big()),
            constant: whole.constant.clone(),
            trends: slopes
                .iter()
                .map(|slope| trend(slope, somewhere.as_ref()))
                .collect(),
            inverse_slope: slopes
                .first()
                .map_or(unknown, |slope| slope.int(1).div(slope)),
            hessian: hessian(&on_box, n, order),
            series: (0..on_box.shape().len())
                .map(|i| on_box.coefficient(i).to_big())
                .collect(),
            is_smooth: is_known && !whole.touches_corner && slopes.iter().all(Big::is_known),
            is_continuous: is_known && whole.rough.is_empty(),
            is_valid: whole.is_valid,
            is_nearly_valid: whole.is_nearly_valid,
            is_guarded: whole.is_guarded,
            steepest: 0,
            range,
            slopes,
        };
        if let Some(along) = &whole.along {
            survey.range = survey.range.meet(&along.range.to_big());
            survey.trends = vec![trend(&along.rise.to_big(), None)];
            survey.inverse_slope = along.inverse_slope.to_big();
            survey.is_continuous = along.is_continuous;
        }
        survey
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
