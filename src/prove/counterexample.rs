//! Finds short, exact points at which a claim is proved false, or has no meaning.

use std::collections::BTreeMap;
use std::sync::Arc;

use rug::Rational;

use super::search::Search;
use crate::arith::decimal::simplest_between;
use crate::arith::{Enclosure, Number};
use crate::expr::{Binding, Claim, Declaration, Expr, Relation, brief};
use crate::quantity::Setting;
use crate::verify::{Cell, Enclose, Statement, Trial, Void};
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

    /// Tries the corners, which no box has in its middle.
    pub fn at_corners(&self) -> Result<Option<Point>> {
        let cube = Cell::unit(self.statement.ranges().count());
        for corner in 0..1_u32 << cube.sides.len() {
            let unit: Vec<Rational> = (0..cube.sides.len())
                .map(|i| (corner >> i & 1).into())
                .collect();
            if self.refutes(&self.exactly(&unit))? {
                return Ok(self.near(&cube, &unit));
            }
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
        Ok(self.refutes(&point)?.then_some(point))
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

    /// Whether `point` is proved to lie in the ranges and to count, and the claim to be false there.
    fn refutes(&self, point: &Point) -> Result<bool> {
        let ends = self.statement.ranges().flat_map(|(name, from, to)| {
            let variable = Expr::Variable(name.clone());
            let below = to.map(|to| Claim::Compare(variable.clone(), Relation::AtMost, to.clone()));
            [Claim::Compare(from.clone(), Relation::AtMost, variable)]
                .into_iter()
                .chain(below)
        });
        let guarded = Claim::Implies(
            Box::new(Claim::And(ends.collect())),
            Box::new(self.statement.claim.clone()),
        );
        let variables: Vec<_> = point.iter().cloned().map(Declaration::Value).collect();
        let statement = &self.statement.with(&guarded, &variables)?;
        match self.search.trial(
            &Enclose {
                statement,
                brackets: BTreeMap::new(),
            },
            &Cell::unit(0),
        ) {
            Trial::Fails => Ok(statement.census(self.search.checker, 1)?.has_point),
            Trial::Holds(_) => Ok(false),
            // The rule takes an error for a lack of knowledge, but a limit must be reported.
            _ => match self.evaluate(&guarded, point) {
                Err(error) if !error.is_without_value() => Err(error),
                _ => Ok(false),
            },
        }
    }

    fn evaluate(&self, claim: &Claim, point: &Point) -> Result<Vec<Number>> {
        let sides: Vec<Expr> = claim.sides().into_iter().cloned().collect();
        let answer = (self.setting(point)).values(&sides, &Options::default().max_bits(1024)?);
        (answer.map(|answer| answer.value)).map_err(|error| self.located(error, point))
    }

    /// Says what is wrong in a box that has no value, or no valid law.
    pub fn fault(&self, Void { cell, test }: &Void, kind: ErrorKind) -> Error {
        let is_face = cell.sides.iter().any(|[lo, hi]| lo == hi);
        let point = self.decimals(cell).filter(|_| !is_face);
        let point = point.unwrap_or_else(|| self.exactly(&cell.middle()));
        let (claim, fault) = match kind {
            ErrorKind::InvalidLaw => (&Claim::about_law(), "the law is not valid"),
            _ => (&self.statement.claim, "a term is not defined"),
        };
        let error = self.evaluate(claim, &point).err();
        error
            .filter(|error| error.kind() == kind)
            .unwrap_or_else(|| {
                let cause = test
                    .iter()
                    .map(|test| format!(", as it needs {}", brief(&test.to_string())));
                let message = format!("{fault}{}", String::from_iter(cause));
                self.located(Error::new(kind, message), &point)
            })
    }

    /// A fault of this kind at two exact points inside `cell`, where halving does not land. That
    /// shows a stretch which no enclosure can, such as that of `t + abs(t) = 0`.
    pub fn fault_inside(&self, cell: &Cell, kind: ErrorKind) -> Option<Error> {
        let Statement {
            claim, comparisons, ..
        } = &*self.statement;
        let at = |thirds: u32| {
            // Each axis has its own shift, or both points would lie on a diagonal such as x = y.
            let inside = |(axis, [lo, hi]): (u32, &[Rational; 2])| {
                let share = Rational::from((thirds, 3)) + Rational::from((axis * axis, 101));
                (hi.clone() - lo) * share + lo
            };
            let point = self.exactly(&Vec::from_iter((0..).zip(&cell.sides).map(inside)));
            self.evaluate(claim, &point)
                .err()
                .filter(|error| error.kind() == kind)
        };
        // Other comparisons may guard a term.
        let may_fail = *comparisons == 1 || kind == ErrorKind::InvalidLaw;
        may_fail.then(|| at(1).filter(|_| at(2).is_some()))?
    }

    /// The error for ranges that have no point.
    pub fn empty(&self) -> Error {
        let middle = self.exactly(&Cell::unit(self.statement.ranges().count()).middle());
        let is_empty = |(_, from, to): &(_, &Expr, Option<&Expr>)| {
            let length = to.map(|to| Claim::about(to.clone() - (*from).clone()));
            let length = length.and_then(|length| self.evaluate(&length, &middle).ok());
            length.is_some_and(|length| !length[0].enclosure().is_nonnegative())
        };
        match self.statement.ranges().find(is_empty) {
            Some((name, ..)) => empty_range(name),
            None => Error::input("the ranges have no point in common: put each lower end first"),
        }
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

pub fn empty_range(name: &str) -> Error {
    Error::input(format!(
        "the range of `{name}` is empty: put its lower end first"
    ))
}
