//! How a survey is made: by rewriting, Taylor forms, and the bounds of parts (Lemmas 17 to 19).

use super::branches::on_branches;
use super::parts::Parts;
use super::patch::Patch;
use super::reading::{Outcomes, Rewriting};
use super::subject::Function;
use super::survey::Survey;
use crate::kernel::arith::{Big, Bounds, Enclosure, Fast, Jet, Real, Shape, Signed};
use crate::kernel::expr::{Declaration, Expr, Name, Scope};
use crate::kernel::game::Phase;
use crate::kernel::proof::claim::{Measure, Signs, Statement};
use crate::kernel::quantity::{Evaluator, View};
use crate::kernel::{Budget, Cell, Effort, Error, ErrorKind, FAST_BITS, Result, limits};

/// What a survey is charged, in boxes of a search for a root.
const SURVEY_COST: usize = 8;

/// A survey in the making.
struct Look<'a, T> {
    function: &'a Function<'a>,
    patch: &'a Patch,
    view: &'a View<'a, T>,
    order: usize,
    effort: Effort<'a>,
    /// The form that the function takes on the patch.
    expr: Expr,
    survey: &'a mut Survey,
}

impl Function<'_> {
    /// The survey of a box of a cover, which charges `effort`. There is none if it meets a limit.
    pub fn survey_in_cover<T: Enclosure>(
        &self,
        cell: &Cell,
        along: (&[usize], usize),
        bits: u32,
        effort: Effort,
    ) -> Option<Survey> {
        let (patch, boxes) = (&Patch::new(cell.clone()), Statement::root_boxes(cell));
        let budget = &Budget::new(boxes);
        let on_box = if patch.is_point() {
            effort
        } else {
            Effort { budget, ..effort }
        };
        let survey = self.survey::<T>(patch, along, bits, [on_box, effort]);
        (effort.budget).spend(SURVEY_COST + (boxes - budget.remaining()) as usize, bits);
        survey.ok()
    }

    /// Looks at `patch`, with derivatives up to `order` along `axes`. The two efforts are for the box
    /// and for its middle.
    pub fn survey<T: Enclosure>(
        &self,
        patch: &Patch,
        (axes, order): (&[usize], usize),
        bits: u32,
        efforts @ [effort, _]: [Effort; 2],
    ) -> Result<Survey> {
        let mut survey = Survey::blank(axes, bits);
        let mut look = || {
            let mut view = View::<T>::new(self.chart(), &patch.cell, (axes, order), bits, efforts)?;
            if self.statement.needs_law() {
                view.whole.use_law()?;
            }
            let outcomes = self.outcomes(&mut view.whole, patch)?;
            let (view, expr, survey) = (
                &view,
                outcomes.put_in(&self.scene().at_transitions(&self.expr)),
                &mut survey,
            );
            Look {
                function: self,
                patch,
                view,
                order,
                effort,
                expr,
                survey,
            }
            .run(&outcomes)
        };
        match look() {
            Err(error) if error.is_without_value() => survey.void = Some(error),
            other => other?,
        }
        Ok(survey)
    }
}

impl<'a, T: Enclosure> Look<'a, T> {
    fn run(mut self, outcomes: &Outcomes) -> Result<()> {
        let (whole, mut touches_corner) = (&self.view.whole, false);
        self.expr = on_branches(&self.expr, whole, &mut touches_corner);
        let on_box = self.jet()?;
        let is_finite = on_box.base().is_known();
        if !is_finite {
            self.parts().fault(&self.expr).map_or(Ok(()), Err)?;
        }
        self.count(outcomes, is_finite);
        let has_bounds = is_finite || self.parts().bound(&self.expr).is_some();
        if let Some(limit) = self.survey.limit.clone().filter(|_| !has_bounds) {
            return Err(limit);
        }
        if has_bounds {
            self.expr = whole.with_single_fixed_points(&self.expr);
            self.rewrite(Rewriting::Algebra);
        }
        let mut rough = whole.leasts();
        rough.retain(|_, least| !least.simple && least.phase != Phase::NoDraws);
        self.survey.rough = rough.keys().copied().collect();
        let may_follow = self.survey.is_valid && !self.patch.is_point();
        let along = may_follow
            .then(|| {
                self.function
                    .along_curve(whole, &rough, (&self.expr, self.patch), self.effort)
            })
            .flatten();
        self.by_taylor_forms(on_box, along.is_none());

        let survey = &mut *self.survey;
        survey.is_smooth &= !touches_corner;
        survey.may_jump = !whole.has_continuous_fixed_points();
        survey.is_continuous = survey.has_values
            && !survey.may_jump
            && along
                .as_ref()
                .map_or(rough.is_empty(), |along| along.is_continuous);
        match along {
            Some(along) => {
                survey.bounds = survey.bounds.meet(&Bounds::from(&along.range.to_big()));
                survey.trends = vec![direction(&Bounds::from(&along.rise.to_big()))];
                survey.inverse_slope = along.inverse_slope.to_big();
            }
            None => self.by_parts(),
        }
        let mut values = self
            .function
            .scene()
            .variables
            .iter()
            .flat_map(Declaration::expressions);
        if is_finite
            && !self.survey.is_valid
            && self.expr.is_elementary()
            && !values.any(Expr::needs_law)
        {
            self.beside_void();
        }
        if has_bounds && self.survey.constant.is_none() {
            self.seek_constant();
        }
        Ok(())
    }

    /// Whether all derivatives are along sides of the patch. Only those of a constant are 0.
    fn is_along(&self) -> bool {
        self.survey
            .axes
            .iter()
            .all(|axis| self.patch.free().contains(axis))
    }

    fn read(&self, expr: Expr, jet: impl Fn(&Expr) -> Result<Jet<T>>) -> Result<(Expr, Jet<T>)> {
        let is_face = self.is_along() && self.patch.free().len() < self.function.ends.len();
        self.function
            .read(expr, (&self.view.whole, is_face.then_some(self.patch)), jet)
    }

    /// The plain enclosure. A size past the limit leaves it unknown, as the parts may still have bounds.
    fn jet(&mut self) -> Result<Jet<T>> {
        let whole = &self.view.whole;
        match self.read(self.expr.clone(), |expr| {
            self.function.written(expr).atom.evaluate(whole)
        }) {
            Ok((expr, jet)) => {
                self.expr = expr;
                Ok(jet)
            }
            Err(limit) if limit.kind() == ErrorKind::Limit => {
                self.survey.limit = Some(limit);
                Ok(whole.unknown())
            }
            Err(error) => Err(error),
        }
    }

    /// Finds which points count. That is asked of the text as it was typed.
    fn count(&mut self, outcomes: &Outcomes, is_finite: bool) {
        let (function, whole) = (self.function, &self.view.whole);
        let typed = outcomes.put_in(function.guard.as_ref().unwrap_or(&function.expr));
        let is_defined = is_finite && function.is_in_domain(&typed, whole, self.patch);
        let guard = function
            .guard
            .as_ref()
            .map(|_| self.read(typed, |typed| whole.evaluate(typed)));
        let is_guarded =
            (guard.iter()).all(|read| read.as_ref().is_ok_and(|(_, jet)| jet.base().is_known()));
        let is_finite = |name: &Name| whole.variable(name).is_ok_and(|x| x.base().is_known());
        let has_variables = function
            .scene()
            .variables
            .iter()
            .all(|variable| is_finite(variable.name()));
        let is_valid = whole.law_is_valid_if_used();
        let counts_if_valid = is_defined && is_guarded && has_variables;
        self.survey.nearly_counts = counts_if_valid && (is_valid || self.is_nearly_valid());
        let survey = &mut *self.survey;
        survey.void = guard.and_then(Result::err).filter(Error::is_without_value);
        (survey.is_valid, survey.has_values) = (is_valid, is_defined && is_valid);
        survey.counts = counts_if_valid && is_valid;
    }

    /// Lemma 16, in the coordinates: each condition of the law is analytic in them, and holds in the middle.
    fn is_nearly_valid(&self) -> bool {
        let (whole, axes) = (&self.view.whole, &self.survey.axes);
        let is_smooth =
            |jet: Jet<T>| (0..=axes.len()).all(|entry| jet.coefficient(entry).is_known());
        let mut conditions = self.function.scene().fixed_law.conditions().into_iter();
        *axes == self.patch.free()
            && self.order > 0
            && whole.law_is_nearly_valid()
            && self
                .view
                .middle()
                .is_some_and(|middle| middle.law_is_valid() == Ok(true))
            && conditions.all(|condition| whole.evaluate(&condition.expr).is_ok_and(is_smooth))
    }

    fn rewrite(&mut self, depth: Rewriting) {
        self.survey.constant = self.function.constant_of(&self.expr, self.patch, depth);
        if let Some(value) = &self.survey.constant {
            self.survey.bounds = self.survey.bounds.number(value);
        }
    }

    /// By an exact enclosure, or by the definitions.
    fn seek_constant(&mut self) {
        let (range, survey) = (self.survey.bounds.enclosure(), &mut *self.survey);
        let middle = if survey.middle.is_known() {
            Signs::of(&survey.middle)
        } else {
            survey.signs()
        };
        if range.ends().0 == range.ends().1 {
            let ends = range.short_ends(limits::STATED_BITS);
            survey.constant = ends.filter(|[lo, hi]| lo == hi).map(|[q, _]| q);
        } else if self
            .function
            .is_worth_definitions(&self.expr, self.patch, middle)
        {
            self.rewrite(Rewriting::Definitions);
        }
    }

    fn by_taylor_forms(&mut self, mut on_box: Jet<T>, may_sharpen: bool) {
        let (view, written) = (self.view, self.function.written(&self.expr));
        let (n, order, is_along) = (self.survey.axes.len(), self.order, self.is_along());
        let survey = &mut *self.survey;
        if on_box.base().is_known() {
            survey.bounds = written.atom.possible.restrict(&survey.bounds);
            if let Some(value) = survey
                .constant
                .as_ref()
                .map(|q| T::from_rational(q, view.whole.bits()))
            {
                on_box = if is_along {
                    Jet::constant(value)
                } else {
                    on_box.with_base(value)
                };
            }
        }
        if n > 0 {
            on_box = on_box.padded(Shape::scalar().extend(n, order));
        }
        let domain: Vec<Fast> = self.function.domain().cell.enclose(FAST_BITS);
        let share = |&axis: &usize| view.sides[axis].log_width() - domain[axis].log_width();
        survey.steepest = view
            .taylor
            .steepest_axis(&on_box, &Vec::from_iter(survey.axes.iter().map(share)));
        if !survey.is_valid {
            on_box = on_box.rough(on_box.base().clone());
        }
        let mut measure = Measure::of(view, &written.atom, on_box);
        let is_single = self.patch.is_point() || survey.constant.is_some();
        let counts = |middle: &Evaluator<T>| middle.law_is_valid() == Ok(true);
        if may_sharpen && !is_single && (survey.is_valid || view.middle().is_some_and(counts)) {
            measure.sharpen();
        }

        let (range, on_box) = (measure.range().to_big(), &measure.on_box);
        survey.bounds = survey.bounds.meet(&Bounds::from(&range));
        survey.middle = match &measure.at_middle {
            Some(jet) => jet.base().to_big(),
            None if survey.is_valid && is_single => range.clone(),
            None => range.unknown(),
        };
        survey.slopes = Vec::from_iter((0..n).map(|axis| measure.slope(axis).to_big()));
        survey.is_smooth =
            range.is_known() && survey.is_valid && survey.slopes.iter().all(Big::is_known);
        let somewhere = measure
            .at_middle
            .as_ref()
            .unwrap_or(on_box)
            .coefficient(1)
            .to_big();
        let somewhere =
            Some(&somewhere).filter(|_| order > 1 && n == 1 && survey.axes == self.patch.free());
        survey.trends = survey
            .slopes
            .iter()
            .map(|slope| trend(slope, somewhere))
            .collect();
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

    fn parts(&self) -> Parts<'a, T> {
        Parts::new(
            self.function,
            self.patch,
            self.view,
            self.survey.axes.clone(),
        )
    }

    /// For a function that is not smooth for a reason other than ℓ, or that may have underflowed.
    fn by_parts(&mut self) {
        let reaches_zero = [false, true]
            .map(|is_negated| Signs::NONNEGATIVE.negated_if(is_negated))
            .contains(&self.survey.signs());
        let may_help = reaches_zero || !self.survey.is_smooth && self.expr.has_edges();
        let Some(part) = (may_help && self.survey.constant.is_none())
            .then(|| self.parts().bound(&self.expr))
            .flatten()
        else {
            return;
        };
        let survey = &mut *self.survey;
        survey.bounds = survey.bounds.meet(&part.value);
        for (entry, quotient) in part
            .quotients
            .iter()
            .enumerate()
            .filter(|_| survey.is_valid)
        {
            survey.trends[entry] = survey.trends[entry].or(direction(quotient));
            if entry == 0 && !survey.inverse_slope.is_known() {
                survey.inverse_slope = quotient.recip().enclosure();
            }
        }
    }

    /// An elementary expression needs no valid law for a trend. If it is 0 on a face that is void, as
    /// at λ = 0, it has a strict sign at every point that counts.
    fn beside_void(&mut self) {
        let (function, view) = (self.function, self.view);
        let is_void = |face: &Patch| {
            let on_face = function.survey::<T>(face, (&[], 0), view.whole.bits(), [self.effort; 2]);
            on_face.is_ok_and(|on_face| on_face.void.is_some())
        };
        for (entry, &axis) in self.survey.axes.iter().enumerate() {
            let slope = |on: &Evaluator<T>| {
                Some(
                    on.evaluate(&self.expr)
                        .ok()?
                        .coefficient(1 + entry)
                        .to_big(),
                )
            };
            let somewhere = view
                .middle()
                .filter(|_| self.order > 1 && self.patch.free() == [axis])
                .and_then(slope);
            let Some(rises) =
                slope(&view.whole).and_then(|slope| trend(&slope, somewhere.as_ref()))
            else {
                continue;
            };
            for (end, face) in [0, 1].map(|end| (end, self.patch.face(axis, end))) {
                if function.constant_of(&self.expr, &face, Rewriting::Definitions) == Some(0.into())
                    && is_void(&face)
                {
                    let sign = Signs::POSITIVE.negated_if(rises != (end == 0));
                    self.survey.bounds = sign.restrict(&self.survey.bounds);
                }
            }
        }
    }
}

/// An analytic function of one variable that never falls, and rises `somewhere`, rises.
fn trend(slope: &Big, somewhere: Option<&Big>) -> Option<bool> {
    direction(&Bounds::from(slope).nonzero_if(somewhere.is_some_and(Big::is_nonzero)))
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
