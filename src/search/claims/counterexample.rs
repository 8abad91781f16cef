//! Proposes short, exact points at which a claim may be false.

use rug::Rational;

use super::probe::{Point, Probe};
use crate::kernel::ends::Approach;
use crate::kernel::proof::claim::Fate;
use crate::kernel::proof::{AtPoint, Checker, Goal, Refuted};
use crate::kernel::{Cell, Result, cancel};

pub struct Hunt<'a> {
    pub goal: &'a Goal,
    pub checker: &'a Checker,
    pub probe: Probe<'a>,
}

impl Hunt<'_> {
    /// Tries the corners, which no box has in its middle.
    pub fn at_corners(&self) -> Result<Option<Refuted>> {
        let cube = self.probe.statement.cube();
        for corner in 0..1_u32 << cube.sides.len() {
            let unit = Vec::from_iter((0..cube.sides.len()).map(|i| (corner >> i & 1).into()));
            if let Some(refuted) = self.at(&self.probe.exactly(&unit))? {
                return Ok(self.near(&cube, &unit).or(Some(refuted)));
            }
        }
        Ok(None)
    }

    /// Tries a point next to an end of a single range, where germs show that the claim fails. It may be
    /// nearer than halving gets.
    pub fn beside_ends(&self) -> Result<Option<Refuted>> {
        let statement = self.probe.statement;
        let ends = statement
            .scene
            .variables
            .iter()
            .filter_map(Approach::ends_of);
        for end in ends.flatten().filter(|_| statement.cube().sides.len() == 1) {
            if let Some((Fate::Fails, scale)) = statement.settling(&end, &10.into())
                && let Some(refuted) = self.at(&vec![end.at(&scale)])?
            {
                return Ok(Some(refuted));
            }
        }
        Ok(None)
    }

    /// Tries the shortest decimals in a cell that the search has left.
    pub fn at_simplest(&self, cell: &Cell) -> Result<Option<Refuted>> {
        let point = self.probe.decimals(cell).filter(|_| !cancel::requested());
        point.map_or(Ok(None), |point| self.at(&point))
    }

    /// Short decimals in `cell`, ever closer to `unit`, and at last that point itself.
    pub fn near(&self, cell: &Cell, unit: &[Rational]) -> Option<Refuted> {
        let shrunk = |halvings: u32| {
            let toward = |end: &Rational, u: &Rational| u + ((end.clone() - u) >> halvings);
            let sides = cell.sides.iter().zip(unit);
            Cell::new(sides.map(|(side, u)| side.each_ref().map(|end| toward(end, u))))
        };
        let halvings = [0, 1, 2, 4, 6, 8, 12, 16, 24, 32, 48, 64].into_iter();
        let decimals = halvings.filter_map(|n| self.probe.decimals(&shrunk(n)));
        (decimals.chain([self.probe.exactly(unit)])).find_map(|point| self.at(&point).ok()?)
    }

    fn at(&self, point: &Point) -> Result<Option<Refuted>> {
        match self.goal.try_at(point, self.checker)? {
            AtPoint::Refuted(refuted) => Ok(Some(*refuted)),
            AtPoint::Harmless => Ok(None),
            // The rule takes an error for a lack of knowledge, but a limit must be reported.
            AtPoint::Unknown => match self.probe.evaluate(&self.probe.statement.claim, point) {
                Err(error) if !error.is_without_value() => Err(error),
                _ => Ok(None),
            },
        }
    }
}
