//! How each tier stores an enclosure.

use rug::Float;

use super::ends::{Ends, two_to};

/// One unit of `scale` is this many bits.
pub(super) const STEP: i32 = 256;
/// The precision of `Double`.
pub(super) const BITS: u32 = 106;
/// The unit roundoff u.
pub(super) const U: f64 = two_to(-53);

/// The interval [lo, hi] · 2^(256 scale). Both ends are NaN for an unknown.
///
/// The larger end has a size between 2⁻²⁰⁰ and 2²⁰⁰, and the smaller is 0 or at least 2⁻⁵⁰⁰, unless
/// both are 0. So no product or quotient of ends overflows or underflows, and a result of 0 is exact.
#[derive(Clone, Copy, Debug)]
pub struct Fast {
    pub(super) ends: Ends,
    /// In every lane: copying a short field that was just stored would stall the processor.
    pub(super) scale: wide::i32x4,
}

/// The ball of radius `rad` around hi + lo, with |lo| ≤ u |hi|.
#[derive(Clone, Copy, Debug, serde::Serialize, serde::Deserialize)]
pub struct Double {
    pub(super) hi: f64,
    pub(super) lo: f64,
    pub(super) rad: f64,
}

/// An interval with MPFR ends. Both are finite, or both are NaN for an unknown.
#[derive(Clone, Debug, serde::Serialize, serde::Deserialize)]
pub struct Big {
    pub(super) lo: Float,
    pub(super) hi: Float,
}
