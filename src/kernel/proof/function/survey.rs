//! What enclosures show of a function on one patch: Lemmas 18 and 19.

use rug::Rational;

use super::branches::on_branches;
use super::parts::Parts;
use super::patch::Patch;
use super::subject::Function;
use crate::kernel::arith::{Big, Bounds, Enclosure, Fast, Jet, Real, Shape, Signed};
use crate::kernel::expr::{Expr, Scope};
use crate::kernel::game::{GameKey, Phase};
use crate::kernel::proof::claim::{Measure, Signs};
use crate::kernel::quantity::{Evaluator, View};
use crate::kernel::{Effort, Error, ErrorKind, FAST_BITS, Result, limits};

/// Derivatives are in the coordinates, with one entry for each of the `axes`.
#[derive(Clone)]
pub struct Survey {
    pub axes: Vec<usize>,
    /// They hold the function's value at every point at which it has one.
    pub bounds: Bounds,
    /// That value, if it is seen to be one rational number.
    pub constant: Option<Rational>,
    /// Why no point counts, if that is proved.
    pub void: Option<Error>,
    /// The limit that kept the function from having an enclosure.
    pub limit: Option<Error>,
    /// Whether the function has a value at every point, and whether every point counts.
    pub has_values: bool,
    pub counts: bool,
    /// Whether all count but for single points at which the law is not valid.
    pub nearly_counts: bool,
    /// Whether the law is proved valid throughout.
    pub is_valid: bool,
    pub is_continuous: bool,
    /// Whether the derivatives are those of a function that is smooth around the patch.
    pub is_smooth: bool,
    /// The games whose least fixed point may not be smooth.
    pub rough: Vec<GameKey>,
    pub slopes: Vec<Big>,
    /// `Some(true)` if the function rises along an axis, and `Some(false)` if it falls.
    pub trends: Vec<Option<bool>>,
    pub hessian: Vec<Vec<Big>>,
    /// The Taylor coefficients on the patch, if there is one axis.
    pub series: Vec<Big>,
    /// These only steer a search: a value on the patch, the reciprocals of the difference quotients
    /// along the first axis, and the entry of the axis that is best cut.
    pub middle: Big,
    pub inverse_slope: Big,
    pub steepest: usize,
}

impl Function<'_> {
    /// Looks at `patch`, with derivatives up to `order` along `axes`. The two efforts are for the box
    /// and for its middle.
    pub fn survey<T: Enclosure>(
        &self,
        patch: &Patch,
        (axes, order): (&[usize], usize),
        bits: u32,
        efforts: [Effort; 2],
    ) -> Result<Survey> {
        let mut survey = Survey::blank(axes, bits);
        let view = View::<T>::new(self.chart(), &patch.cell, (axes, order), bits, efforts);
        match view.and_then(|view| self.fill(&mut survey, view, (patch, order), efforts[0])) {
            Err(error) if error.is_without_value() => survey.void = Some(error),
            other => other?,
        }
        Ok(survey)
    }

    fn fill<T: Enclosure>(
        &self,
        survey: &mut Survey,
        mut view: View<T>,
        (patch, order): (&Patch, usize),
        effort: Effort,
    ) -> Result<()> {
        if self.statement.needs_law() {
            view.whole.use_law()?;
        }
        let outcomes = self.outcomes(&mut view.whole, patch)?;
        let (whole, free, mut touches_corner) = (&view.whole, patch.free(), false);
        // A constant has derivatives of 0 only along the sides of its box.
        let is_along = survey.axes.iter().all(|axis| free.contains(axis));
        let on = (
            whole,
            Some(patch).filter(|_| is_along && free.len() < self.ends.len()),
        );
        let expr = on_branches(&outcomes.put_in(&self.expr), whole, &mut touches_corner);
        let jet = |expr: &Expr| self.written(expr).atom.evaluate(whole);
        let (expr, mut on_box) = match self.read(expr.clone(), on, jet) {
            Err(limit) if limit.kind() == ErrorKind::Limit => {
                survey.limit = Some(limit);
                (expr, whole.unknown())
            }
            read => read?,
        };
        let typed = outcomes.put_in(self.guard.as_ref().unwrap_or(&self.expr));
        let is_finite = on_box.base().is_known();
        let is_defined = is_finite && self.is_in_domain(&typed, whole, patch);
        let is_guarded = match self
            .guard
            .as_ref()
            .map(|_| self.read(typed, on, |x| whole.evaluate(x)))
        {
            None => true,
            Some(Ok((_, jet))) => jet.base().is_known(),
            Some(Err(error)) => {
                survey.void = Some(error).filter(Error::is_without_value);
                false
            }
        };
        let is_valid = whole.law_is_valid_if_used();
        survey.is_valid = is_valid;
        survey.has_values = is_defined && is_valid;
        survey.counts = survey.has_values && is_guarded;
        survey.nearly_counts = survey.counts
            || is_defined && is_guarded && !patch.is_point() && whole.law_is_nearly_valid();

        let mut rough = whole.leasts();
        rough.retain(|_, least| !least.simple && least.phase != Phase::NoDraws);
        survey.rough = rough.keys().copied().collect();
        survey.is_continuous = survey.has_values && rough.is_empty();
        let along = (is_valid && !patch.is_point())
            .then(|| self.along_curve(whole, &rough, (&expr, patch), effort))
            .flatten();

        let parts = Parts::new(&view, self.scene(), survey.axes.len());
        let has_bounds = is_finite || parts.bound(&expr).is_some();
        if let Some(limit) = survey.limit.clone().filter(|_| !has_bounds) {
            return Err(limit);
        }
        survey.constant = has_bounds.then(|| self.constant_of(&expr, patch)).flatten();
        if let Some(value) = &survey.constant {
            let value = T::from_rational(value, whole.bits());
            survey.bounds = Bounds::from(&value.to_big());
            on_box = match () {
                _ if !is_finite => on_box,
                _ if is_along => Jet::constant(value),
                _ => on_box.with_base(value),
            };
        }
        if is_finite && !is_valid && expr.is_elementary() {
            let is_void = |face: &Patch| {
                let on_face = self.survey::<T>(face, (&[], 0), whole.bits(), [effort; 2]);
                on_face.is_ok_and(|on_face| on_face.void.is_some())
            };
            survey.bounds =
                survey
                    .bounds
                    .meet(&self.beside_void(&view, (&expr, patch), &survey.axes, is_void));
        }
        let written = self.written(&expr);
        if is_finite {
            survey.bounds = written.atom.possible.restrict(&survey.bounds);
        }
        let mut measure = Measure::of(&view, &written.atom, on_box);
        let counts = |middle: &Evaluator<T>| middle.law_is_valid() == Ok(true);
        let is_single = patch.is_point() || survey.constant.is_some();
        if !is_single && along.is_none() && (is_valid || view.middle().is_some_and(counts)) {
            measure.sharpen();
        }
        self.by_taylor_forms(survey, &view, measure, (patch, order));
        survey.is_smooth &= !touches_corner;
        if let Some(along) = along {
            survey.bounds = survey.bounds.meet(&Bounds::from(&along.range.to_big()));
            survey.trends = vec![direction(&Bounds::from(&along.rise.to_big()))];
            survey.inverse_slope = along.inverse_slope.to_big();
            survey.is_continuous = survey.has_values && along.is_continuous;
        } else if survey.is_worth_parts(&expr) {
            survey.by_parts(Parts::new(&view, self.scene(), survey.axes.len()), &expr);
        }
        let range = survey.bounds.enclosure();
        if survey.constant.is_none() && range.ends().0 == range.ends().1 {
            let ends = range.short_ends(limits::STATED_BITS);
            survey.constant = ends.filter(|[lo, hi]| lo == hi).map(|[q, _]| q);
        }
        Ok(())
    }

    /// An elementary `expr` needs no valid law for a trend. If it is 0 on a face that `is_void`, as at
    /// λ = 0, it has a strict sign at every point that counts.
    fn beside_void<T: Enclosure>(
        &self,
        view: &View<T>,
        (expr, patch): (&Expr, &Patch),
        axes: &[usize],
        is_void: impl Fn(&Patch) -> bool,
    ) -> Bounds {
        let slope = |on: &Evaluator<T>, entry: usize| {
            Some(on.evaluate(expr).ok()?.coefficient(1 + entry).to_big())
        };
        let mut bounds = Bounds::everything(view.whole.bits());
        for (entry, &axis) in axes.iter().enumerate() {
            let somewhere = view.middle().and_then(|middle| slope(middle, entry));
            let is_strict =
                patch.free() == [axis] && somewhere.is_some_and(|slope| slope.is_nonzero());
            let rises = slope(&view.whole, entry)
                .and_then(|slope| direction(&Bounds::from(&slope).nonzero_if(is_strict)));
            for (end, face) in (0..2).map(|end| (end, patch.face(axis, end))) {
                if let Some(rises) = rises
                    && self.constant_of(expr, &face) == Some(0.into())
                    && is_void(&face)
                {
                    bounds = Signs::POSITIVE
                        .negated_if(rises != (end == 0))
                        .restrict(&bounds);
                }
            }
        }
        bounds
    }

    fn by_taylor_forms<T: Enclosure>(
        &self,
        survey: &mut Survey,
        view: &View<T>,
        mut measure: Measure<T>,
        (patch, order): (&Patch, usize),
    ) {
        let n = survey.axes.len();
        if n > 0 {
            measure.on_box = measure.on_box.padded(Shape::scalar().extend(n, order));
        }
        let domain: Vec<Fast> = self.domain().cell.enclose(FAST_BITS);
        let share = |&axis: &usize| view.sides[axis].log_width() - domain[axis].log_width();
        let shares = Vec::from_iter(survey.axes.iter().map(share));
        survey.steepest = view.taylor.steepest_axis(&measure.on_box, &shares);
        if !survey.is_valid {
            measure.on_box = measure.on_box.rough(measure.on_box.base().clone());
        }
        let (range, on_box) = (measure.range().to_big(), &measure.on_box);
        survey.bounds = survey.bounds.meet(&Bounds::from(&range));
        survey.middle = match &measure.at_middle {
            Some(jet) => jet.base().to_big(),
            None if survey.is_valid && (patch.is_point() || survey.constant.is_some()) => {
                range.clone()
            }
            None => range.unknown(),
        };
        survey.slopes = Vec::from_iter((0..n).map(|axis| measure.slope(axis).to_big()));
        survey.is_smooth =
            range.is_known() && survey.is_valid && survey.slopes.iter().all(Big::is_known);
        // An analytic function of one variable that never falls, and rises somewhere, rises.
        let is_line = order > 1 && survey.axes == patch.free() && n == 1;
        let somewhere = measure.at_middle.as_ref().unwrap_or(on_box).coefficient(1);
        let trend =
            |slope| direction(&Bounds::from(slope).nonzero_if(is_line && somewhere.is_nonzero()));
        survey.trends = survey.slopes.iter().map(trend).collect();
        survey.inverse_slope = survey
            .slopes
            .first()
            .map_or(range.unknown(), |x| x.int(1).div(x));
        survey.hessian = hessian(on_box, n, order);
        survey.series = Vec::from_iter(
            (0..=order)
                .filter(|_| n == 1)
                .map(|i| on_box.coefficient(i).to_big()),
        );
    }
}

impl Survey {
    fn blank(axes: &[usize], bits: u32) -> Self {
        Self {
            axes: axes.to_vec(),
            bounds: Bounds::everything(bits),
            constant: None,
            void: None,
            limit: None,
            has_values: false,
            counts: false,
            nearly_counts: false,
            is_valid: false,
            is_continuous: false,
            is_smooth: false,
            rough: Vec::new(),
            slopes: vec![Big::unknown_at(bits); axes.len()],
            trends: vec![None; axes.len()],
            hessian: Vec::new(),
            series: Vec::new(),
            middle: Big::unknown_at(bits),
            inverse_slope: Big::unknown_at(bits),
            steepest: 0,
        }
    }

    /// Whether the function is not smooth for a reason other than ℓ, or may have underflowed.
    fn is_worth_parts(&self, expr: &Expr) -> bool {
        let reaches_zero = !self.bounds.is_nonzero()
            && (self.bounds.is_nonnegative() || self.bounds.neg().is_nonnegative());
        self.constant.is_none() && (!self.is_smooth && expr.has_edges() || reaches_zero)
    }

    fn by_parts<T: Enclosure>(&mut self, parts: Parts<T>, expr: &Expr) {
        let Some(part) = parts.bound(expr) else {
            return;
        };
        self.bounds = self.bounds.meet(&part.value);
        for (entry, quotient) in part.quotients.iter().enumerate().filter(|_| self.is_valid) {
            self.trends[entry] = self.trends[entry].or(direction(quotient));
            if entry == 0 && !self.inverse_slope.is_known() {
                self.inverse_slope = quotient.recip().enclosure();
            }
        }
    }

    /// The signs that the function may have.
    pub fn signs(&self) -> Signs {
        (self.constant.as_ref()).map_or_else(|| Signs::within(&self.bounds), Signs::of_exact)
    }

    /// A point at or below its values, or an unknown. An exact value is rounded to `bits`.
    pub fn floor(&self, bits: u32) -> Big {
        let exact = self.constant.as_ref().map(|q| Big::around(q, bits));
        exact.unwrap_or_else(|| self.bounds.enclosure()).lower()
    }

    pub fn is_at_most(&self, q: &Rational) -> bool {
        (self.constant.as_ref()).map_or_else(|| self.bounds.is_at_most(q), |value| value <= q)
    }

    pub fn is_at_least(&self, q: &Rational) -> bool {
        (self.constant.as_ref()).map_or_else(
            || self.bounds.neg().is_at_most(&-q.clone()),
            |value| value >= q,
        )
    }

    /// The function's one value, if it is level.
    pub fn level(&self) -> Option<&Rational> {
        self.constant.as_ref().filter(|_| self.nearly_counts)
    }

    /// Whether the function has one value, be it rational or not.
    pub fn is_flat(&self) -> bool {
        self.level().is_some() || self.nearly_counts && self.slopes.iter().all(Big::is_zero)
    }

    pub fn trend(&self, axis: usize) -> Option<bool> {
        self.trends[self.axes.iter().position(|&own| own == axis)?]
    }

    /// Whether the uncertainty at one point is most of that on the patch, so that cuts will not help.
    pub fn is_noise(&self) -> bool {
        self.bounds.enclosure().log_width() <= self.middle.log_width() + 1.0
    }
}

fn direction(quotients: &Bounds) -> Option<bool> {
    let (rises, falls) = (quotients.is_positive(), quotients.neg().is_positive());
    (rises != falls).then_some(rises)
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
