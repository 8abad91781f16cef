//! How many digits to reach, and how much work to allow.

use crate::kernel::{Budget, Precision, Result};
use crate::language::Number;
use crate::limits;

/// The accuracy to reach, and the limits on the work.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Options {
    pub(crate) digits: usize,
    pub(crate) max_bits: Option<u32>,
    pub(crate) max_boxes: Option<u64>,
}

/// 15 digits, with limits scaled to the job.
impl Default for Options {
    fn default() -> Self {
        Self {
            digits: 15,
            max_bits: None,
            max_boxes: None,
        }
    }
}

impl Options {
    /// The defaults, but for those of these settings that are given.
    pub(crate) fn chosen([digits, max_bits, max_boxes]: [Option<u64>; 3]) -> Result<Self> {
        let options = Self::default();
        let options = digits.map_or(Ok(options), |n| options.digits(n))?;
        let options = max_bits.map_or(Ok(options), |n| options.max_bits(n))?;
        max_boxes.map_or(Ok(options), |n| options.max_boxes(n))
    }

    /// Sets the number of significant digits.
    pub fn digits(self, digits: u64) -> Result<Self> {
        let digits = limits::within("the setting `digits`", digits, 1, limits::DIGITS)? as usize;
        Ok(Self { digits, ..self })
    }

    /// Sets the highest working precision.
    pub fn max_bits(self, bits: u64) -> Result<Self> {
        let max_bits =
            Some(limits::within("the setting `max_bits`", bits, 2, limits::BITS)? as u32);
        Ok(Self { max_bits, ..self })
    }

    /// Sets the number of boxes that the searches for one answer may examine.
    pub fn max_boxes(self, boxes: u64) -> Result<Self> {
        let max_boxes = Some(limits::within(
            "the setting `max_boxes`",
            boxes,
            1,
            u64::MAX,
        )?);
        Ok(Self { max_boxes, ..self })
    }

    pub(crate) fn precision(&self) -> Precision {
        let default = 2 * Number::bits_for(self.digits) + 4096;
        Precision::up_to(self.max_bits.unwrap_or(default))
    }

    /// The user's limit, or else the work of `default` boxes at low precision.
    pub(crate) fn budget(&self, default: u64) -> Budget {
        self.max_boxes
            .map_or(Budget::weighted(default), Budget::new)
    }
}
