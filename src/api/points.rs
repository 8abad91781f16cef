//! Runs through all combinations of the variables' values, the last variable fastest.

use super::axis::Axis;
use super::case::{Point, Sheet};
use crate::kernel::Result;
use crate::language::parser::Values;

pub struct Points<'a> {
    sheet: &'a Sheet,
    /// For each variable so far, its axis and the next index on it.
    levels: Vec<(Axis<'a>, u64)>,
    point: Point,
    has_started: bool,
}

impl<'a> Points<'a> {
    pub fn new(sheet: &'a Sheet) -> Self {
        Self {
            sheet,
            levels: Vec::new(),
            point: Point::default(),
            has_started: false,
        }
    }

    /// Moves the last variable that has another value, and drops those after it.
    fn step(&mut self) -> Option<()> {
        loop {
            self.point.truncate(self.levels.len().checked_sub(1)?);
            let (axis, next) = self.levels.last_mut()?;
            if let Some(value) = axis.at(*next) {
                *next += 1;
                self.point.push(value);
                return Some(());
            }
            self.levels.pop();
        }
    }
}

/// An error stands for all the points of a grid that could not be counted.
impl Iterator for Points<'_> {
    type Item = Result<Point>;

    fn next(&mut self) -> Option<Self::Item> {
        loop {
            if std::mem::replace(&mut self.has_started, true) {
                self.step()?;
            }
            let Some(variable) = self.sheet.variables.get(self.levels.len()) else {
                // The next step drops the last value, so a long table need not copy it.
                let others = self.point.without_last();
                return Some(Ok(std::mem::replace(&mut self.point, others)));
            };
            match Axis::new(variable, self.sheet, &self.point) {
                Ok(axis) => self.levels.push((axis, 0)),
                Err(error) => return Some(Err(self.sheet.locate(error, &self.point))),
            }
        }
    }
}

/// The number of points that extend `point`. Where a grid may depend on an earlier variable, it is
/// an estimate from three values of that variable.
pub fn count_points(sheet: &Sheet, point: &mut Point) -> u64 {
    let depth = point.declarations.len();
    let Some((variable, later)) = sheet.variables.get(depth..).and_then(<[_]>::split_first) else {
        return 1;
    };
    let Ok(axis) = Axis::new(variable, sheet, point) else {
        return 1; // the error comes again when the points are run through
    };
    let is_ragged = later.iter().any(|later| {
        matches!(later.values, Values::Grid { .. }) && !later.needs(&sheet.law).variables.is_empty()
    });
    let mut samples = match is_ragged && axis.len > 3 {
        true => vec![0, axis.len / 2, axis.len - 1],
        false => vec![axis.len / 2],
    };
    samples.retain(|&index| index < axis.len);
    let mut sum = 0_u64;
    for value in samples.iter().filter_map(|&index| axis.at(index)) {
        point.push(value);
        sum = sum.saturating_add(count_points(sheet, point));
        point.truncate(depth);
    }
    sum.saturating_mul(axis.len)
        .div_ceil(samples.len().max(1) as u64)
}
