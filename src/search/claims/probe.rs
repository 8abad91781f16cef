//! Short, exact points in the boxes of a statement, and what is wrong at them.

use rug::Rational;

use crate::kernel::arith::{Enclosure, Signed, simplest_between};
use crate::kernel::expr::{Claim, Declaration, Expr, brief};
use crate::kernel::proof::claim::{Statement, Void};
use crate::kernel::proof::draws::empty_range;
use crate::kernel::quantity::Scene;
use crate::kernel::{Cell, Error, ErrorKind, Result};
use crate::language::Number;
use crate::search::{Answer, Options, Question};

/// A value for each range.
pub type Point = Vec<Expr>;

#[derive(Clone, Copy)]
pub struct Probe<'a> {
    pub question: &'a Question<'a>,
    /// Its ranges are bounded.
    pub statement: &'a Statement,
}

impl Probe<'_> {
    /// The point with these coordinates in the unit cube.
    pub fn exactly(&self, unit: &[Rational]) -> Point {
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
    pub fn decimals(&self, cell: &Cell) -> Option<Point> {
        let options = Options::default()
            .digits(u64::from(20 + cell.resolution() / 3))
            .ok()?;
        self.point(|axis, from, to, known| {
            let enclosed = |end: &Expr| {
                let end = std::slice::from_ref(end);
                let number = self.values(known.variables, end, &options).ok()?.pop()?;
                Some(number.enclosure().mid().rational_ends()?.0)
            };
            let value = |end| known.exact(end).or_else(|| enclosed(end));
            let (from, to) = (value(from)?, value(to)?);
            let mut ends = (cell.sides[axis].clone()).map(|u| u * (to.clone() - &from) + &from);
            ends.sort();
            Some(simplest_between(&ends[0], &ends[1]).into())
        })
    }

    /// Gives each range the value that `choose` picks from its axis, its ends and the values so far.
    fn point(
        &self,
        choose: impl Fn(usize, &Expr, &Expr, Question) -> Option<Expr>,
    ) -> Option<Point> {
        let (scene, mut point) = (&self.statement.scene, Point::new());
        for (axis, (_, from, to)) in scene.ranges().enumerate() {
            let pinned = scene.pinned(&point);
            let variables = pinned.split(|variable| variable.range().is_some()).next()?;
            point.push(choose(
                axis,
                from,
                to?,
                Question {
                    variables,
                    ..*self.question
                },
            )?);
        }
        Some(point)
    }

    /// The values of the sides of `claim`. An error says where it happened.
    pub fn evaluate(&self, claim: &Claim, point: &Point) -> Result<Vec<Number>> {
        let sides = Vec::from_iter(claim.sides().into_iter().cloned());
        let (variables, options) = (
            self.statement.scene.pinned(point),
            Options::default().max_bits(1024)?,
        );
        (self.values(&variables, &sides, &options)).map_err(|error| self.located(error, point))
    }

    /// A threshold stays that of the statement, although its parameter has a value here.
    fn values(
        &self,
        variables: &[Declaration],
        expressions: &[Expr],
        options: &Options,
    ) -> Result<Vec<Number>> {
        let thresholds = self.statement.scene.thresholds.clone();
        let scene = Scene::new(self.question.law, variables, thresholds, expressions);
        let question = Question {
            variables,
            ..*self.question
        };
        Ok(question
            .values_in(|| Ok(Answer::new(scene, Vec::new())), expressions, options)?
            .value)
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
        } = self.statement;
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
        let middle = self.exactly(&self.statement.cube().middle());
        let is_empty = |(_, from, to): &(_, &Expr, Option<&Expr>)| {
            let length = to.map(|to| Claim::about(to.clone() - (*from).clone()));
            let length = length.and_then(|length| self.evaluate(&length, &middle).ok());
            length.is_some_and(|length| !length[0].enclosure().is_nonnegative())
        };
        match self.statement.scene.ranges().find(is_empty) {
            Some((name, ..)) => empty_range(name),
            None => {
                Error::input("the ranges have no point in common").hint("put each lower end first")
            }
        }
    }

    fn located(&self, error: Error, point: &Point) -> Error {
        let names = self.statement.scene.ranges().map(|range| range.0);
        let values = names
            .zip(point)
            .map(|(name, x)| format!("{name} = {}", x.brief()));
        match point.is_empty() {
            true => error,
            false => error.within(format!("at {}", Vec::from_iter(values).join(", "))),
        }
    }
}
