//! Fixed decimal places for the rows of one case.

use super::row::Row;
use crate::language::Number;
use crate::search::Left;

/// A case whose numbers do not settle their places is answered again, with this many digits to spare.
pub const SPARE_DIGITS: [usize; 2] = [8, 60];

const NOT_REACHED: &str = "a value has fewer decimals than were asked for; the setting `max_bits` or the setting \
                           `max_boxes` may help";

#[derive(Default)]
pub struct Rounding {
    /// The digits that a number needs, if one has too few.
    pub needed: Option<usize>,
    /// Whether one of those shows its significant digits instead. At a tie, it has one more place.
    falls_short: bool,
    has_all_values: bool,
}

impl Rounding {
    pub fn of(rows: &mut [Row], places: usize) -> Self {
        let mut rounding = Self {
            has_all_values: true,
            ..Self::default()
        };
        for number in rows.iter_mut().flat_map(Row::numbers_mut) {
            let needed = Number::round_to(number, places);
            rounding.needed = rounding.needed.max(needed);
            rounding.falls_short |= needed.is_some() && !number.has_places();
            rounding.has_all_values &= number.has_value();
        }
        rounding
    }

    /// If a command `leaves_only_digits`, its places may be all that was asked for.
    pub fn correct(&self, left: &mut Vec<Left>, leaves_only_digits: bool) {
        if leaves_only_digits && self.has_all_values {
            left.clear();
        }
        left.extend(self.falls_short.then(|| Left::all(NOT_REACHED)));
    }
}
