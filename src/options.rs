//! How many digits to reach, and how much work to allow.

use crate::{Error, Result, limits};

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

pub(crate) fn within(name: &str, value: u64, least: u64, limit: u64) -> Result<u64> {
    match value {
        _ if value < least => Err(Error::input(format!("{name} must be at least {least}"))),
        _ if value > limit => Err(Error::limit(format!("{name} is past the limit of {limit}"))),
        _ => Ok(value),
    }
}

/// Checks the length of the longest jump.
pub(crate) fn jump_length(k: u64) -> Result<usize> {
    Ok(within("k", k, 1, limits::K)? as usize)
}

impl Options {
    /// Sets the number of significant digits.
    pub fn digits(self, digits: u64) -> Result<Self> {
        let digits = within("--digits", digits, 1, limits::DIGITS)? as usize;
        Ok(Self { digits, ..self })
    }

    /// Sets the highest working precision.
    pub fn max_bits(self, bits: u64) -> Result<Self> {
        let max_bits = Some(within("--max-bits", bits, 2, limits::BITS)? as u32);
        Ok(Self { max_bits, ..self })
    }

    /// Sets the number of boxes that the searches for one answer may examine.
    pub fn max_boxes(self, boxes: u64) -> Result<Self> {
        let max_boxes = Some(within("--max-boxes", boxes, 1, u64::MAX)?);
        Ok(Self { max_boxes, ..self })
    }
}
