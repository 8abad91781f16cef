//! A high point, found in floats. It proves nothing, but its value lets the search drop boxes early.

use argmin::core::{CostFunction, Error, Executor, State};
use argmin::solver::brent::BrentOpt;
use rug::Rational;

use crate::kernel::arith::Signed;
use crate::kernel::proof::function::{Patch, Piece};

/// Samples along an axis, of which the best starts Brent's method.
const SAMPLES: u32 = 8;
const ITERATIONS: u64 = 16;

/// The line through a point along one axis, with 0 and 1 at the ends of the range.
#[derive(Clone, Copy)]
struct Line<'a> {
    function: &'a Piece<'a>,
    through: &'a Patch,
    axis: usize,
}

impl Line<'_> {
    fn point(&self, share: f64) -> Patch {
        let [from, to] = self.function.domain().side(self.axis).clone();
        let share = Rational::from_f64(share.clamp(0.0, 1.0)).unwrap_or_default();
        self.through
            .slice(self.axis, &((to - &from) * share + from))
    }

    /// Minus the value, and very large where there is none.
    fn depth(&self, share: f64) -> f64 {
        let is_allowed = self.function.budget().exhausted().is_none();
        let survey = is_allowed.then(|| self.function.survey(&self.point(share), &[], 0).ok());
        let value = survey.flatten().map(|survey| -survey.middle.estimate());
        value.filter(|value| value.is_finite()).unwrap_or(1e300)
    }

    fn summit(self) -> Patch {
        let step = 1.0 / f64::from(SAMPLES);
        let samples = (0..SAMPLES).map(|i| (f64::from(i) + 0.5) * step);
        let samples = samples.map(|share| (share, self.depth(share)));
        let start = samples
            .min_by(|a, b| a.1.total_cmp(&b.1))
            .map_or(0.5, |best| best.0);
        let brent = BrentOpt::new((start - step).max(0.0), (start + step).min(1.0));
        let run = Executor::new(self, brent)
            .ctrlc(false)
            .configure(|state| state.max_iters(ITERATIONS))
            .run();
        let best = run
            .ok()
            .and_then(|result| result.state.get_best_param().copied());
        self.point(best.unwrap_or(start))
    }
}

impl CostFunction for Line<'_> {
    type Param = f64;
    type Output = f64;

    fn cost(&self, share: &f64) -> Result<f64, Error> {
        Ok(self.depth(*share))
    }
}

/// Climbs along each axis in turn.
pub fn high_point(function: &Piece) -> Patch {
    let domain = function.domain();
    let (axes, start) = (domain.free(), domain.centre(function.precision()));
    let sweeps = axes.iter().cycle().take(2 * axes.len().max(1) - 1);
    sweeps.fold(start, |point, &axis| {
        Line {
            function,
            through: &point,
            axis,
        }
        .summit()
    })
}
