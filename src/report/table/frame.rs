//! The columns of CSV as a data frame holds them, with a double for each number.

use rayon::prelude::*;
use rug::float::Round;
use rug::{Float, Rational};

use super::csv::Csv;
use super::layout::Table;
use super::line::{Line, Name, is_decimal};
use super::points::POINTS;
use super::row::Cell;
use super::stored::{PackedRows, StoredReport};
use super::style::Format;
use crate::kernel::{Cancel, Result};
use crate::search::Call;
use crate::search::simulate::Estimate;

const ALL_CORES: usize = 0;

/// A cell of a data frame.
#[derive(Clone, Debug, PartialEq)]
pub enum Datum {
    Null,
    Bool(bool),
    Integer(u64),
    /// NaN stands for a value that was not reached.
    Float(f64),
    Text(String),
}

/// The double next to a decimal such as `-2.5e-9`, or `inf`.
fn double(text: &str, round: Round) -> f64 {
    match round {
        Round::Nearest => text.parse().unwrap_or(f64::NAN),
        _ => Float::parse(text).map_or(f64::NAN, |exact| {
            Float::with_val_round(f64::MANTISSA_DIGITS, exact, round)
                .0
                .to_f64_round(round)
        }),
    }
}

/// The nearest double, if `text` is a decimal or a fraction.
fn rational(text: &str) -> Option<f64> {
    if is_decimal(text) {
        return Some(double(text, Round::Nearest));
    }
    let fraction: Rational = text.parse().ok()?;
    Some(Float::with_val(f64::MANTISSA_DIGITS, fraction).to_f64())
}

/// Adds the data of `cell`, and with `bounds` those of a number, rounded outwards.
fn flatten(name: Name, cell: &Cell, bounds: bool, add: &mut dyn FnMut(Name, Datum)) {
    let float = |text: &str, round| Datum::Float(double(text, round));
    let datum = match cell {
        Cell::Estimate(Estimate { estimate, stderr }) => {
            for (key, x) in Estimate::KEYS.into_iter().zip([estimate, stderr]) {
                add(Name::new(name.key, key), Datum::Float(*x));
            }
            return;
        }
        Cell::Null | Cell::Group(_) | Cell::List(_) => Datum::Null,
        Cell::Bool(value) => Datum::Bool(*value),
        Cell::Integer(value) => Datum::Integer(*value),
        Cell::Play(play) => Datum::Text(play.to_string()),
        Cell::Exact(text) | Cell::Valued(text, _)
            if POINTS.contains(&name.group)
                && let Some(x) = rational(text) =>
        {
            Datum::Float(x)
        }
        Cell::Text(text) | Cell::Exact(text) | Cell::Formula(text, _) => Datum::Text(text.clone()),
        Cell::Number(number) | Cell::Valued(_, number) => {
            float(&number.value().unwrap_or_default(), Round::Nearest)
        }
    };
    add(name, datum);
    if let (true, Cell::Number(number)) = (bounds, cell) {
        for (end, bound, round) in [
            ("_lo", number.lo(), Round::Down),
            ("_hi", number.hi(), Round::Up),
        ] {
            let key = &[name.key, end].concat();
            add(Name { key, ..name }, float(&bound, round));
        }
    }
}

/// Consecutive rows with the same columns.
struct Run {
    rows: usize,
    /// Row by row.
    data: Vec<Datum>,
}

/// The runs of a block, each with a line that holds its names.
fn runs(block: &PackedRows, bounds: bool) -> Vec<(Line, Run)> {
    let mut runs = Vec::<(Line, Run)>::new();
    for row in block.rows(Format::Csv) {
        let (mut line, mut data) = (Line::with_room(), Vec::with_capacity(16));
        row.leaves(&mut |name, cell| {
            flatten(name, cell, bounds, &mut |name, datum| {
                line.push(name, false, "");
                data.push(datum);
            });
        });
        match runs.last_mut() {
            Some((last, run)) if last.names == line.names => {
                run.rows += 1;
                run.data.append(&mut data);
            }
            _ => runs.push((line, Run { rows: 1, data })),
        }
    }
    runs
}

impl StoredReport {
    /// The title and the data of each column.
    pub fn frame(&self, bounds: bool) -> Result<Vec<(String, Vec<Datum>)>> {
        let threads = if self.blocks.len() > 1 { ALL_CORES } else { 1 };
        let call = Call::new(threads, &Cancel::default())?;
        let all = self
            .blocks
            .par_iter()
            .flat_map_iter(|block| runs(block, bounds));
        let (lines, runs): (Vec<_>, Vec<_>) = call.install(|| all.unzip());
        let mut table = Table::new(&lines, &Line::default(), &self.heading, &Csv);
        let (mut columns, mut rows) = (vec![Vec::new(); table.columns.len()], 0);
        for (line, run) in lines.iter().zip(runs) {
            for (place, datum) in table.places(line).iter().cycle().zip(run.data) {
                if let Some(place) = *place {
                    columns[place].push(datum);
                }
            }
            rows += run.rows;
            columns
                .iter_mut()
                .for_each(|column| column.resize(rows, Datum::Null));
        }
        let titles = table.columns.into_iter().map(|column| column.title);
        Ok(titles.zip(columns).collect())
    }
}
