//! Estimates a job's memory before it starts, since GMP ends the process when there is no more.

use super::options::Options;
use crate::kernel::expr::{Expr, Symbol, Use};
use crate::kernel::game::renewal_links;
use crate::kernel::law::Law;
use crate::kernel::proof::claim::Statement;
use crate::kernel::{Error, FLOAT_BYTES, FLOATS, Result};
use crate::language::Number;
use crate::limits;

/// The floats that products and exponentials need for themselves.
const SCRATCH: u64 = 300;
/// The coefficients that Newton's method carries through a chain, and a Taylor form on a box.
const ROOT: u64 = 3;
const BOX: u64 = 6;
/// A number of a result takes this many floats with its digits and bounds, and these bytes besides.
const NUMBER_FLOATS: u64 = 20;
const NUMBER_BYTES: u64 = 2000;
const GIGABYTE: u64 = 1_000_000_000;

/// What a job keeps at once.
#[derive(Clone, Copy, Debug, Default)]
pub struct Footprint {
    /// Taylor coefficients, over all the links of a chain and the terms of the law.
    coefficients: u64,
    numbers: u64,
}

impl Footprint {
    /// A search for the roots of one game.
    pub fn of_game(law: &Law, k: usize) -> Self {
        Self {
            coefficients: ROOT * (k + law.terms()) as u64,
            numbers: 0,
        }
    }

    /// Expressions that are evaluated one after another.
    pub fn of<'a>(law: &Law, expressions: impl IntoIterator<Item = &'a Expr>) -> Self {
        let each = expressions.into_iter().map(|x| coefficients(x, law));
        Self {
            coefficients: each.max().unwrap_or(0),
            numbers: 0,
        }
    }

    pub fn of_statement(statement: &Statement) -> Self {
        let mut footprint = Self::of(&statement.scene.law, statement.expressions());
        if statement.scene.ranges().next().is_some() {
            footprint.coefficients = footprint.coefficients.saturating_mul(BOX);
        }
        footprint
    }

    /// Enough for either of two jobs.
    pub fn or(self, other: Self) -> Self {
        Self {
            coefficients: self.coefficients.max(other.coefficients),
            numbers: self.numbers.max(other.numbers),
        }
    }

    /// With a result of this many numbers.
    pub fn with_numbers(self, numbers: usize) -> Self {
        let numbers = numbers as u64;
        Self { numbers, ..self }
    }

    fn floats(self) -> u64 {
        (self.coefficients.saturating_mul(FLOATS))
            .saturating_add(SCRATCH + NUMBER_FLOATS * self.numbers)
    }

    /// At the precision that the digits need.
    pub fn bytes(self, options: &Options) -> u64 {
        let bits = (Number::bits_for(options.digits) + 64).min(options.precision().highest());
        let floats = self
            .floats()
            .saturating_mul(FLOAT_BYTES + u64::from(bits) / 8);
        floats.saturating_add(NUMBER_BYTES * self.numbers)
    }

    /// The options, with no higher precision than fits. It is an error if the digits do not.
    pub fn fit(self, options: &Options) -> Result<Options> {
        check_memory(self.bytes(options))?;
        let room = (limits::CASE_BYTES - NUMBER_BYTES * self.numbers) / self.floats() - FLOAT_BYTES;
        match 8 * room < u64::from(options.precision().highest()) {
            true => options.max_bits(8 * room),
            false => Ok(*options),
        }
    }
}

pub fn check_memory(bytes: u64) -> Result<()> {
    match bytes <= limits::CASE_BYTES {
        true => Ok(()),
        false => Err(Error::limit(format!(
            "this would take about {} GB of memory, which is past the limit of {} GB",
            bytes.div_ceil(GIGABYTE),
            limits::CASE_BYTES / GIGABYTE
        ))
        .hint("ask for fewer digits, a smaller k or fewer values")),
    }
}

fn coefficients(expr: &Expr, law: &Law) -> u64 {
    let inner = expr.children().map(|x| coefficients(x, law)).max();
    let inner = inner.unwrap_or(1);
    let term = match expr {
        Expr::Term(term, _) => term,
        Expr::Diff(..) => return inner.saturating_mul(2),
        Expr::Use(how, definition, _) => {
            let own = coefficients(&definition.value, law);
            return inner.max(match how {
                Use::Call { primes } => own.saturating_mul(*primes as u64 + 1),
                Use::FixedPoint(_) => own.saturating_add(Footprint::of_game(law, 1).coefficients),
            });
        }
        _ => return inner,
    };
    let own = match term.symbol {
        Symbol::Chi => law.terms() as u64,
        Symbol::G | Symbol::F | Symbol::H(_) | Symbol::Gap(_) => {
            ((term.index + law.terms()) * (term.primes + 1)) as u64
        }
        Symbol::Pivot(_) => {
            Footprint::of_game(law, term.index).coefficients + renewal_links(term.index) as u64
        }
        _ => Footprint::of_game(law, term.index).coefficients,
    };
    own.max(inner)
}
