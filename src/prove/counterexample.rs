//! Finds short, exact points at which a claim is proved false, and reports points where it has no meaning.

use std::collections::BTreeMap;
use std::sync::Arc;

use rug::Rational;

use super::search::Search;
use crate::arith::Enclosure;
use crate::arith::decimal::simplest_between;
use crate::expr::{Binding, Claim, Declaration, Expr, Relation};
use crate::quantity::Setting;
use crate::verify::{Cell, Enclose, Statement, Trial};
use crate::{Error, ErrorKind, Options, Result};

type Point = Vec<Binding>;

pub struct Prober<'a> {
    /// Its ranges are bounded.
    statement: Arc<Statement>,
    search: &'a Search,
}

impl<'a> Prober<'a> {
    pub fn new(statement: &Statement, search: &'a Search) -> Self {
        Self {
            statement: Arc::new(statement.clone()),
            search,
        }
    }

    /// Tries the corners, which no box has in its middle. With the middle of them all, they also
    /// show most faults of the ranges.
    pub fn at_corners(&self) -> Result<Option<Point>> {
        let cube = Cell::unit(self.statement.ranges().count());
        let middle = self.exactly(&cube.middle());
        self.check_order(&middle)?;
        for corner in 0..1_u32 << cube.sides.len() {
            let unit: Vec<Rational> = (0..cube.sides.len())
                .map(|i| (corner >> i & 1).into())
                .collect();
            match self.refutes(&self.exactly(&unit)) {
                Ok(true) => return Ok(self.near(&cube, &unit)),
                Ok(false) => {}
                // The law may fail at the very end of a range, as at λ = 0, but not inside it.
                Err(error) if error.kind() == ErrorKind::InvalidLaw => {
                    let inward =
                        |u: &Rational| u.clone() + ((Rational::from(1) - u.clone() * 2) >> 64_u32);
                    let inside = self.exactly(&unit.iter().map(inward).collect::<Vec<_>>());
                    // The corner is the shorter point to show.
                    self.refutes(&inside).map_err(|inner| match inner.kind() {
                        ErrorKind::InvalidLaw => error,
                        _ => inner,
                    })?;
                }
                Err(error) => return Err(error),
            }
        }
        if !cube.sides.is_empty()
            && let Err(error) = self.refutes(&middle)
            && error.kind() == ErrorKind::Domain
        {
            return Err(error);
        }
        Ok(None)
    }

    /// A counterexample in a cell whose middle seems to be one.
    pub fn within(&self, cell: &Cell) -> Option<Point> {
        self.near(cell, &cell.middle())
    }

    /// Tries the shortest decimals in a cell that the search has left.
    pub fn at_simplest(&self, cell: &Cell) -> Result<Option<Point>> {
        let Some(point) = self
            .decimals(cell)
            .filter(|_| !crate::interrupt::requested())
        else {
            return Ok(None);
        };
        match self.refutes(&point) {
            Err(error) if error.kind() == ErrorKind::InvalidLaw && cell.touches_the_edge() => {
                Ok(None)
            }
            refutes => Ok(refutes?.then_some(point)),
        }
    }

    /// Short decimals in `cell`, ever closer to `unit`, and at last that point itself.
    fn near(&self, cell: &Cell, unit: &[Rational]) -> Option<Point> {
        let shrunk = |halvings: u32| {
            let toward = |end: &Rational, u: &Rational| u + ((end.clone() - u) >> halvings);
            Cell::new(
                cell.sides
                    .iter()
                    .zip(unit)
                    .map(|(side, u)| side.each_ref().map(|end| toward(end, u))),
            )
        };
        let decimals = [0, 1, 2, 4, 6, 8, 12, 16, 24, 32, 48, 64]
            .into_iter()
            .filter_map(|n| self.decimals(&shrunk(n)));
        decimals
            .chain([self.exactly(unit)])
            .find(|point| self.refutes(point) == Ok(true))
    }

    /// The point with these coordinates in the unit cube.
    fn exactly(&self, unit: &[Rational]) -> Point {
        let point = self.point(|axis, from, to, known| {
            let (from, to, u) = (from.clone(), to.clone(), &unit[axis]);
            let value = match () {
                _ if *u == 0 => from,
                _ if *u == 1 => to,
                _ => from.clone() + Expr::from(u.clone()) * (to - from),
            };
            Some(known.exact(&value).map_or(value, Expr::from))
        });
        point.unwrap_or_default()
    }

    /// The shortest decimals in about `cell`.
    fn decimals(&self, cell: &Cell) -> Option<Point> {
        let options = Options::default()
            .digits(u64::from(20 + cell.resolution() / 3))
            .ok()?;
        self.point(|axis, from, to, known| {
            let value = |end: &Expr| {
                let enclosure = || {
                    known
                        .values(std::slice::from_ref(end), &options)
                        .ok()?
                        .value
                        .pop()
                };
                known
                    .exact(end)
                    .or_else(|| Some(enclosure()?.enclosure().mid().rational_ends()?.0))
            };
            let (from, to) = (value(from)?, value(to)?);
            let mut ends = cell.sides[axis]
                .clone()
                .map(|u| u * (to.clone() - &from) + &from);
            ends.sort();
            Some(simplest_between(&ends[0], &ends[1]).into())
        })
    }

    /// Gives each range the value that `choose` picks from its axis, its ends and the values so far.
    fn point(
        &self,
        choose: impl Fn(usize, &Expr, &Expr, &Setting) -> Option<Expr>,
    ) -> Option<Point> {
        let (mut point, mut axis) = (Point::new(), 0);
        for variable in &self.statement.variables {
            let value = match variable {
                Declaration::Value(binding) => binding.value.clone(),
                Declaration::Range { from, to, .. } => {
                    axis += 1;
                    choose(axis - 1, from, to.as_ref()?, &self.setting(&point))?
                }
            };
            point.push(Binding {
                name: variable.name().clone(),
                value,
            });
        }
        Some(point)
    }

    fn setting(&self, point: &Point) -> Setting {
        Setting::new(&self.statement.law, point.clone())
            .with_thresholds(Some(self.statement.clone()))
    }

    /// Whether `point` is proved to lie in the ranges, and the claim to be false there. An error
    /// means that the claim is not decided there because a term has no value.
    fn refutes(&self, point: &Point) -> Result<bool> {
        let Statement {
            law,
            claim,
            thresholds,
            ..
        } = &*self.statement;
        let ends = self.statement.ranges().flat_map(|(name, from, to)| {
            let variable = Expr::Variable(name.clone());
            let below = to.map(|to| Claim::Compare(variable.clone(), Relation::AtMost, to.clone()));
            [Claim::Compare(from.clone(), Relation::AtMost, variable)]
                .into_iter()
                .chain(below)
        });
        let guarded = Claim::Implies(
            Box::new(Claim::And(ends.collect())),
            Box::new(claim.clone()),
        );
        let variables: Vec<_> = point.iter().cloned().map(Declaration::Value).collect();
        let thresholds: Vec<_> = thresholds
            .iter()
            .map(|(threshold, _)| threshold.clone())
            .collect();
        let statement = &Statement::new(law, &guarded, &variables, &thresholds)?;
        match self.search.trial(
            &Enclose {
                statement,
                brackets: BTreeMap::new(),
            },
            &Cell::unit(0),
        ) {
            Trial::Fails => Ok(true),
            Trial::Holds(_) => Ok(false),
            _ => {
                let sides: Vec<Expr> = guarded.sides().into_iter().cloned().collect();
                let values = self
                    .setting(point)
                    .values(&sides, &Options::default().max_bits(256)?);
                values
                    .map(|_| false)
                    .map_err(|error| self.located(error, point))
            }
        }
    }

    /// Refuses a range that runs backwards at `point`.
    fn check_order(&self, point: &Point) -> Result<()> {
        for (name, from, to) in self.statement.ranges() {
            let length = Vec::from_iter(to.map(|to| to.clone() - from.clone()));
            let length = self
                .setting(point)
                .values(&length, &Options::default().max_bits(256)?);
            if length
                .map_err(|error| self.located(error, point))?
                .value
                .iter()
                .any(|n| n.enclosure().is_negative())
            {
                return Err(Error::input(format!(
                    "the range of {name} is empty: put its lower end first"
                )));
            }
        }
        Ok(())
    }

    /// Says where in the ranges an error happened.
    fn located(&self, error: Error, point: &Point) -> Error {
        let moves = |b: &&Binding| self.statement.ranges().any(|range| *range.0 == b.name);
        let text = |b: &Binding| format!("{} = {}", b.name, b.value.brief());
        let values: Vec<String> = point.iter().filter(moves).map(text).collect();
        match values.is_empty() {
            true => error,
            false => error.within(format!("at {}", values.join(", "))),
        }
    }
}

impl Cell {
    fn touches_the_edge(&self) -> bool {
        self.sides.iter().any(|[lo, hi]| *lo == 0 || *hi == 1)
    }
}
