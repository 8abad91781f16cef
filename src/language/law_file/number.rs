//! Numbers as they are spelled in tables.

use rug::Rational;

use crate::kernel::arith::decimal;

/// A byte that is not UTF-8. Where a space may stand, it is the no-break space of Windows-1252.
pub const UNREAD: char = char::REPLACEMENT_CHARACTER;
/// Marks that only ever separate thousands.
const GROUP_MARKS: [char; 8] = [
    ' ', '\u{a0}', '\u{2009}', '\u{202f}', '\'', '’', '_', UNREAD,
];
/// Characters in an exponent, with its sign. This bounds the work that a short cell can cause.
const EXPONENT_LENGTH: usize = 4;

/// The decimal mark. The other of the two may separate thousands.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Mark {
    Point,
    Comma,
}

impl Mark {
    pub const BOTH: [Self; 2] = [Self::Point, Self::Comma];

    pub fn thousands(self) -> char {
        match self {
            Self::Point => ',',
            Self::Comma => '.',
        }
    }

    fn decimal(self) -> char {
        match self {
            Self::Point => '.',
            Self::Comma => ',',
        }
    }

    /// The exact value of a decimal, a fraction or a percentage.
    pub fn read(self, cell: &str) -> Option<Rational> {
        if let Some(percent) = cell.strip_suffix('%') {
            let percent = percent.strip_suffix(UNREAD).unwrap_or(percent);
            return Some(self.read_decimal(percent)? / 100_u32);
        }
        let Some((above, below)) = cell.split_once(['/', '⁄']) else {
            return self.read_decimal(cell);
        };
        let below = self.read_decimal(below).filter(|x| !x.is_zero())?;
        Some(self.read_decimal(above)? / below)
    }

    fn read_decimal(self, text: &str) -> Option<Rational> {
        let text = text.trim().replace('−', "-");
        let (mantissa, exponent) = text.split_once(['e', 'E']).unwrap_or((&text, "0"));
        let (whole, fraction) = mantissa
            .split_once(self.decimal())
            .unwrap_or((mantissa, ""));
        // No program groups the digits before an exponent, or ends a number with a comma.
        let has_exponent = mantissa.len() < text.len();
        if (has_exponent && whole.contains(self.thousands())) || text.ends_with(',') {
            return None;
        }
        let whole = self.ungrouped(whole)?;
        let plain = format!("{whole}.{fraction}e{exponent}");
        (exponent.len() <= EXPONENT_LENGTH).then(|| decimal::parse(&plain).ok())?
    }

    /// The digits of `1,234,567`, or of the Indian `12,34,567`. `0,123` and `1,23` are not grouped.
    fn ungrouped(self, whole: &str) -> Option<String> {
        let is_mark = |c: char| c == self.thousands() || GROUP_MARKS.contains(&c);
        let Some(mark) = whole.chars().find(|c| is_mark(*c)) else {
            return Some(whole.to_owned());
        };
        let groups: Vec<&str> = whole.split(mark).collect();
        let [first, middle @ .., last] = groups.as_slice() else {
            return None;
        };
        let first = first.trim_start_matches(['+', '-']);
        let regular = |size| first.len() <= size && middle.iter().all(|g| g.len() == size);
        let leads = first.starts_with(|c| ('1'..='9').contains(&c));
        (leads && last.len() == 3 && (regular(3) || regular(2))).then(|| groups.concat())
    }
}

pub fn is_number(cell: &str) -> bool {
    let reads = || Mark::BOTH.iter().any(|mark| mark.read(cell).is_some());
    // The first two tests settle most cells of a long file quickly.
    cell.parse::<u64>().is_ok() || (cell.contains(|c: char| c.is_ascii_digit()) && reads())
}

/// The value of a cell that is a whole number with either decimal mark.
pub fn whole(cell: &str) -> Option<u64> {
    let read = |mark: Mark| {
        mark.read(cell)
            .filter(Rational::is_integer)?
            .numer()
            .to_u64()
    };
    (cell.parse().ok()).or_else(|| Mark::BOTH.into_iter().find_map(read))
}
