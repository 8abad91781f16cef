//! Coordinates, and the part of them that is shown. They are MPFR floats until they are scaled to
//! the frame, so that neither 1e-5000 nor a range of width 1e-30 is lost.

use rug::{Assign, Float};

use crate::kernel::arith::{Big, Enclosure, Real, Signed};

/// The precision of coordinates.
pub const BITS: u32 = 1280;
/// A window is at least this many times as long as its enclosures are wide.
const SHARPNESS: u32 = 10_000;
/// The size of a position that is too far outside its window for a double.
pub const FAR: f64 = 1e100;

pub fn float<T>(value: T) -> Float
where
    Float: Assign<T>,
{
    Float::with_val(BITS, value)
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scale {
    Linear,
    /// A coordinate is the decimal logarithm of the value.
    Log,
}

/// A closed interval of coordinates.
#[derive(Clone, Debug, PartialEq)]
pub struct Window {
    lo: Float,
    hi: Float,
    /// The width of the widest enclosure in it.
    blur: Float,
}

impl Scale {
    pub fn logarithmic_if(condition: bool) -> Self {
        if condition { Self::Log } else { Self::Linear }
    }

    pub fn coordinate(self, value: &Big) -> Big {
        match self {
            Self::Linear => value.clone(),
            Self::Log => {
                let value: Big = value.convert(value.bits().clamp(128, BITS));
                value.ln().div(&value.int(10).ln())
            }
        }
    }

    /// The coordinate of a value, if it has one.
    pub fn place(self, value: &Big) -> Option<Window> {
        let value = self.coordinate(value);
        value.is_known().then(|| {
            let (lo, hi) = value.ends();
            Window {
                blur: float(hi - lo),
                ..Window::at(float(hi + lo) / 2)
            }
        })
    }
}

impl Window {
    pub fn at(point: Float) -> Self {
        Self {
            lo: point.clone(),
            hi: point,
            blur: float(0),
        }
    }

    pub fn between(lo: Float, hi: Float) -> Self {
        Self { hi, ..Self::at(lo) }
    }

    pub fn middle(&self) -> Float {
        float(&self.lo + &self.hi) / 2
    }

    pub fn ends(&self) -> [&Float; 2] {
        [&self.lo, &self.hi]
    }

    pub fn length(&self) -> Float {
        float(&self.hi - &self.lo)
    }

    /// The least window that holds all of `windows`. It has a length, and shows no rounding noise.
    pub fn around<'a>(windows: impl IntoIterator<Item = &'a Self>) -> Self {
        let all = Self::hull(windows).unwrap_or_else(|| Self::between(float(0), float(1)));
        let least = match all.middle() {
            middle if all.length() > all.blur => float(&all.blur * SHARPNESS).min(&middle.abs()),
            middle if float(middle.abs_ref()) > all.blur => middle.abs() / 5,
            _ => float(2),
        };
        let missing = (least - all.length()).max(&float(0));
        all.widened(&(missing / 2))
    }

    pub fn hull<'a>(windows: impl IntoIterator<Item = &'a Self>) -> Option<Self> {
        let mut windows = windows.into_iter();
        let first = windows.next()?.clone();
        Some(windows.fold(first, |all, next| Self {
            lo: all.lo.min(&next.lo),
            hi: all.hi.max(&next.hi),
            blur: all.blur.max(&next.blur),
        }))
    }

    fn widened(self, by: &Float) -> Self {
        Self::between(self.lo - by, self.hi + by)
    }

    /// With a share of its length added at each end.
    pub fn padded(self, share: f64) -> Self {
        let by = self.length() * share;
        self.widened(&by)
    }

    /// Whether the enclosure behind `place` is too narrow to be seen in this window, or is far from it.
    pub fn resolves(&self, place: &Self) -> bool {
        let distance = float(place.middle() - self.middle()).abs();
        float(&place.blur * SHARPNESS) <= self.length().max(&distance)
    }

    /// 0 at the lower end, and 1 at the upper.
    pub fn position(&self, coordinate: &Float) -> f64 {
        let part = |a, b| Float::with_val(64, a - b);
        let position = part(coordinate, &self.lo) / part(&self.hi, &self.lo);
        position.to_f64().clamp(-FAR, FAR)
    }
}
