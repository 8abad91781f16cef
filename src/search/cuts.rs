//! Where to cut off an unbounded range, so that germs decide the rest.

use rug::Rational;

use super::answer::{Answer, Left};
use super::draws::HORIZON;
use crate::kernel::arith::{Big, exact_text, ten_to};
use crate::kernel::ends::{Approach, Stretch};
use crate::kernel::proof::claim::{Fate, Statement};
use crate::kernel::{Error, MPFR_BITS, Precision, Result};

/// Nearer than this, germs seldom help.
const FIRST_CUT: u32 = 10;
/// The factors by which a cut moves out, as a digit and a power of ten.
const SMALL_STEPS: [(u32, u32); 7] = [(1, 0), (2, 0), (4, 0), (8, 0), (2, 1), (5, 1), (1, 2)];
const LARGEST_EXPONENT: u32 = 300_000;
/// How far an unbounded range is searched if germs do not decide it. Far out, the outcomes are dear.
const LAW_HORIZON: u32 = 20;

const NO_GERM: &str = "germs do not decide this unbounded end: the first terms may cancel, a root may have no \
                       expansion, or the sides may part only past 1e300000; give a bounded range";

/// The scales that are tried from `first` on, each made when it is needed.
pub fn scales(first: &Rational) -> Vec<impl Fn() -> Rational> {
    let exponents = std::iter::successors(Some(3_u32), |n| Some(n + n.div_ceil(3)));
    let large = exponents
        .take_while(|&n| n <= LARGEST_EXPONENT)
        .map(|n| (1, n));
    let scale = |(digit, exponent): (u32, u32)| move || first.clone() * digit * ten_to(exponent);
    SMALL_STEPS.into_iter().chain(large).map(scale).collect()
}

/// About the first of these scales that `is_good`, as all larger ones should be too.
pub fn first_good(first: &Rational, is_good: impl Fn(&Rational) -> bool) -> Option<Rational> {
    let (scales, mut start) = (scales(first), 0);
    for end in [0, 1, 3, 7, 15, 31, scales.len() - 1] {
        if is_good(&scales[end]()) {
            let first = start + scales[start..end].partition_point(|scale| !is_good(&scale()));
            return Some(scales[first]());
        }
        start = end + 1;
    }
    None
}

impl Statement {
    /// The nearest whole number at which its unbounded ranges may be cut off, if it has any.
    pub fn first_cut(&self, precision: Precision) -> Result<Option<Rational>> {
        let mut cut = Rational::from(FIRST_CUT);
        for (least, value) in self.least_cuts(precision) {
            let unbounded = || Error::input(format!("the end {least} of a range has no bound"));
            let enclosed = || Some(value.rational_ends()?.1);
            cut = cut.max(
                self.scene
                    .exact(&least)
                    .or_else(enclosed)
                    .ok_or_else(unbounded)?
                    .ceil(),
            );
        }
        Ok((!self.infinite_ends().is_empty()).then_some(cut))
    }

    /// What becomes of the claim at `end`, and a scale from `first` on beyond which germs show that.
    pub fn settling(&self, end: &Approach, first: &Rational) -> Option<(Fate, Rational)> {
        let (fate, terms) = self.fate(&end.farthest())?;
        let is_good = |scale: &Rational| {
            let stretch = Stretch {
                terms: terms.max(4),
                ..end.from(Big::around(scale, MPFR_BITS))
            };
            self.fate(&stretch).is_some_and(|found| found.0 == fate)
        };
        Some((fate, first_good(first, is_good)?))
    }

    /// A cut from `first` on, and the fate that germs give the claim beyond it at each infinite end.
    /// With several unbounded ranges they give none.
    pub fn cut_from(&self, first: &Rational) -> (Rational, Vec<Option<Fate>>) {
        let settle = |end: &Approach| self.may_be_cut(first).then(|| self.settling(end, first))?;
        let (mut cut, mut fates) = (first.clone(), Vec::new());
        for found in self.infinite_ends().iter().map(settle) {
            fates.push(found.as_ref().map(|found| found.0));
            // The census sees a void only if the cut leaves a good part of it.
            let scale =
                found.map(|(fate, scale)| if fate == Fate::Void { scale * 2 } else { scale });
            cut = scale.into_iter().fold(cut, Rational::max);
        }
        (cut, fates)
    }

    /// Where to cut off the unbounded ranges, if there are any, and what that leaves. Where the claim
    /// fails in the end, or has no value, the cut is so far out that a corner or the census shows it.
    pub fn cut_off(&self, precision: Precision) -> Result<Answer<Option<Rational>>> {
        let Some(first) = self.first_cut(precision)? else {
            return Ok(Answer::new(None, Vec::new()));
        };
        let (mut cut, fates) = self.cut_from(&first);
        if fates.contains(&None) {
            cut = cut.max(
                first
                    + if self.uses_law() {
                        LAW_HORIZON
                    } else {
                        HORIZON
                    },
            );
        }
        let left = self.left_beyond(&cut, fates.iter().map(|&fate| fate == Some(Fate::Holds)));
        Ok(Answer::new(Some(cut), left))
    }

    /// The stretches beyond `cut` of those infinite ends that are not `settled`.
    pub fn left_beyond(
        &self,
        cut: &Rational,
        settled: impl IntoIterator<Item = bool>,
    ) -> Vec<Left> {
        let left = |end: Approach| {
            let ends = match end.direction() {
                1 => [exact_text(cut), "inf".into()],
                _ => ["-inf".into(), exact_text(&-cut.clone())],
            };
            Left::on([(&*end.variable, ends)], NO_GERM)
        };
        let ends = self.infinite_ends().into_iter().zip(settled);
        ends.filter(|(_, is_settled)| !is_settled)
            .map(|(end, _)| left(end))
            .collect()
    }
}
