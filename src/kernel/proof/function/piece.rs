//! A function that pays for its surveys, and remembers them.
//!
//! So the check of what a search proposes finds its facts at hand, even if the call is cancelled.

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::ops::Deref;
use std::rc::Rc;

use rug::Rational;

use super::germs::Ends;
use super::patch::Patch;
use super::subject::Function;
use super::survey::Survey;
use crate::kernel::arith::{Big, Fast};
use crate::kernel::proof::checker::Checker;
use crate::kernel::proof::refusal::Refusal;
use crate::kernel::{Allowance, Budget, Effort, Precision, Result};

/// Boxes for the roots that one evaluation needs, besides some for each bit of precision.
const BASE_BOXES: u64 = 400;
/// On a box it gets at most so many for each halving that led there.
const WIDE_BOXES: u64 = 16;
/// What one evaluation costs, and each quantity of the game in it, in boxes of a search for a root.
const EVALUATION_COST: usize = 8;
/// How many times dearer than the hardware tier MPFR is at 128 bits.
const MPFR_COST: u32 = 4;

type Sides = Vec<[Rational; 2]>;

pub struct Piece<'a> {
    function: Function<'a>,
    checker: &'a Checker,
    /// What one evaluation is charged.
    cost: usize,
    /// The highest precision that was used, or that a certificate says was.
    pub(super) bits: Cell<u32>,
    /// Whether each step of a proof finds its own facts, so that none need be kept.
    forgets: Cell<bool>,
    surveys: RefCell<BTreeMap<Sides, Vec<Rc<Survey>>>>,
    germs: Ends,
}

impl<'a> Deref for Piece<'a> {
    type Target = Function<'a>;

    fn deref(&self) -> &Self::Target {
        &self.function
    }
}

impl<'a> Piece<'a> {
    pub fn new(function: Function<'a>, checker: &'a Checker) -> Self {
        Self {
            cost: EVALUATION_COST * (1 + function.expr.terms().len()),
            bits: Cell::new(0),
            forgets: Cell::new(false),
            surveys: RefCell::default(),
            germs: Ends::default(),
            function,
            checker,
        }
    }

    pub fn precision(&self) -> Precision {
        self.checker.precision
    }

    pub fn highest_bits(&self) -> u32 {
        self.bits.get()
    }

    /// Gets ready for the steps of a certificate, whose search used up to `bits`.
    pub(in crate::kernel) fn expect_certificate(&self, bits: u32) {
        self.bits.set(bits);
        self.forgets.set(true);
    }

    pub fn budget(&self) -> &'a Budget {
        &self.checker.budget
    }

    /// Looks at `patch`, with derivatives up to `order` along `axes`.
    pub fn survey(&self, patch: &Patch, axes: &[usize], order: usize) -> Result<Rc<Survey>> {
        let (bits, function) = (patch.bits(self.precision()), &self.function);
        let evaluations = 1 + usize::from(!patch.is_point());
        // On a box that is too wide, the search for ℓ gets nowhere. Halving is the better use of time.
        let on_box = match patch.is_point() {
            true => u64::MAX,
            false => WIDE_BOXES * (2 + u64::from(self.halvings(patch))),
        };
        let mut survey = self.charged(bits, (evaluations, on_box), |efforts| {
            match self.precision().is_hardware(bits) {
                true => function.survey::<Fast>(patch, (axes, order), bits, efforts),
                false => function.survey::<Big>(patch, (axes, order), bits, efforts),
            }
        })?;
        if survey.counts && self.is_limit(patch) && !self.is_approached(patch)? {
            (survey.counts, survey.nearly_counts) = (false, false);
        }
        self.germs.improve(function, patch, &mut survey);
        Ok(self.remember(patch, survey))
    }

    /// Whether a box that ends at a `limit` counts, with no fixed point of a map that may jump there.
    fn is_approached(&self, limit: &Patch) -> Result<bool> {
        let ([lo, hi], at) = (self.domain().side(0).clone(), &limit.side(0)[0]);
        for halvings in [4_u32, 16, 64] {
            let toward = |end: &Rational| at + ((end.clone() - at) >> halvings);
            let near = limit.with_side(0, [toward(&lo), toward(&hi)]);
            let survey = self.survey(&near, &[], 0)?;
            if survey.counts && !survey.may_jump {
                return Ok(true);
            }
        }
        Ok(false)
    }

    pub(super) fn remember(&self, patch: &Patch, survey: Survey) -> Rc<Survey> {
        let (survey, mut all) = (Rc::new(survey), self.surveys.borrow_mut());
        all.entry(patch.cell.sides.clone())
            .or_default()
            .push(survey.clone());
        survey
    }

    /// The surveys of `patch` so far.
    pub(in crate::kernel) fn remembered(&self, patch: &Patch) -> Vec<Rc<Survey>> {
        let all = self.surveys.borrow();
        all.get(&patch.cell.sides).cloned().unwrap_or_default()
    }

    /// Runs `check` as one step of a proof, and says where it failed.
    pub(in crate::kernel) fn step(
        &self,
        patch: &Patch,
        rule: &str,
        check: impl FnOnce() -> bool,
    ) -> Result<(), Refusal> {
        let fault = || Refusal::Invalid(format!("{rule} is not confirmed on {}", patch.cell));
        let checked = Refusal::step(Allowance::current(), || {
            check().then_some(()).ok_or_else(fault)
        });
        if self.forgets.get() {
            self.surveys.borrow_mut().clear();
        }
        checked
    }

    /// Runs some `evaluations`, with a budget each for a box and for its middle, and charges for them.
    pub(super) fn charged<U>(
        &self,
        bits: u32,
        (evaluations, on_box): (usize, u64),
        f: impl FnOnce([Effort; 2]) -> U,
    ) -> U {
        self.bits.set(self.bits.get().max(bits));
        let most = BASE_BOXES + 8 * u64::from(bits.min(4096));
        let (allowed, precision) = ([most.min(on_box), most], self.precision());
        let budgets = allowed.map(Budget::weighted);
        let result = f(budgets.each_ref().map(|budget| precision.effort(budget)));
        let used = budgets
            .iter()
            .zip(allowed)
            .map(|(budget, allowed)| allowed - budget.remaining());
        let tier = if precision.is_hardware(bits) {
            1
        } else {
            MPFR_COST
        };
        self.budget().spend(used.sum::<u64>() as usize, 128 * tier);
        self.budget()
            .spend(evaluations * self.cost, bits.saturating_mul(tier));
        result
    }
}
