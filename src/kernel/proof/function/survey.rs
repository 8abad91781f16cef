//! What one look at a function shows of it on a patch.

use rug::Rational;

use crate::kernel::Error;
use crate::kernel::arith::{Big, Bounds, Enclosure, Signed};
use crate::kernel::game::GameKey;
use crate::kernel::proof::claim::Signs;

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
    /// Whether it holds an `lfp` or a `gfp` that is not proved to be continuous.
    pub may_jump: bool,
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

impl Survey {
    pub(super) fn blank(axes: &[usize], bits: u32) -> Self {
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
            may_jump: false,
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

    pub fn is_noise(&self) -> bool {
        self.bounds.enclosure().is_noise(&self.middle)
    }
}
