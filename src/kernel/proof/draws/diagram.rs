//! Phase diagrams: the rules of segments without a transition, on the tiles of a rectangle.

use std::cmp::Ordering;

use rayon::prelude::*;
use rug::Rational;

use super::ends::IrrationalEnd;
use super::region::{Centres, Region};
use super::segment::Simple;
use super::statement::{check_law, check_order, with_plain_values};
use crate::kernel::arith::Big;
use crate::kernel::expr::{Declaration, Expr, Name};
use crate::kernel::game::{GameKey, Games, Threshold};
use crate::kernel::law::Law;
use crate::kernel::proof::certificate::Certificate;
use crate::kernel::proof::checker::{Checker, Trial};
use crate::kernel::proof::cover::holds;
use crate::kernel::proof::format::{DiagramProof, Exact, Parameter, Proof, Tile};
use crate::kernel::proof::goal::Proved;
use crate::kernel::proof::refusal::Refusal;
use crate::kernel::proof::setting::read_name;
use crate::kernel::quantity::Scene;
use crate::kernel::{Allowance, Cell, Error, Precision, Result, limits, work};

/// Tiles that are confirmed side by side.
const BATCH: usize = 256;

/// A game whose law has two parameters, and a rectangle of those. Nothing can change it.
pub struct Rectangle {
    law: Law,
    game: GameKey,
    parameters: Vec<Name>,
    /// It reaches a little beyond an end that is irrational.
    cell: Cell,
}

/// A node of the tree of tiles, whose rule is proved on its box.
pub struct Checked<'a> {
    of: &'a Rectangle,
    cell: Cell,
    tile: Tile,
}

impl Checked<'_> {
    pub fn cell(&self) -> &Cell {
        &self.cell
    }

    pub fn tile(&self) -> &Tile {
        &self.tile
    }
}

impl Tile {
    /// Whether there are draws on it, if its rule tells.
    pub fn has_draws(&self) -> Option<bool> {
        match self {
            Self::Finite {} | Self::Contraction {} | Self::Clear { .. } => Some(false),
            Self::Steep {} | Self::Witness { .. } => Some(true),
            Self::Cut { .. } | Self::Void {} | Self::Open {} => None,
        }
    }

    fn simple(&self) -> Result<Option<Simple>> {
        Ok(Some(match self {
            Self::Finite {} => Simple::Finite,
            Self::Contraction {} => Simple::Contraction,
            Self::Steep {} => Simple::Steep,
            Self::Witness { x } => Simple::Witness(x.value()?),
            _ => return Ok(None),
        }))
    }
}

impl Rectangle {
    /// Puts the variables with values into the law. Two must be left, each with a bounded range.
    pub fn new(
        typed: &Law,
        variables: &[Declaration],
        thresholds: Vec<Threshold>,
        game: GameKey,
    ) -> Result<Self> {
        let (scene, law) = (
            Scene::new(typed, variables, thresholds, []),
            with_plain_values(typed, variables)?,
        );
        let parameters = Vec::from_iter(scene.ranges().map(|range| range.0.clone()));
        if parameters.len() != 2 || law.variables() != parameters.iter().cloned().collect() {
            let error = Error::input(
                "a phase diagram needs a range without a step for exactly two variables of the law",
            );
            return Err(error.hint("fix any others with the setting `at`"));
        }
        let mut sides = Vec::new();
        for (name, from, to) in scene.ranges() {
            let moves = |end: &Expr| {
                end.needs_law() || end.variables().iter().any(|x| parameters.contains(x))
            };
            let Some(to) = to.filter(|to| !from.is_minus_infinity() && !moves(from) && !moves(to))
            else {
                return Err(Error::input(format!(
                    "a phase diagram is a rectangle, so `{name}` needs two fixed, finite ends"
                )));
            };
            check_order(&scene, name, &(to.clone() - from.clone()))?;
            let cover = |expr: &Expr, outward| {
                let end = IrrationalEnd {
                    expr: expr.clone(),
                    outward,
                };
                scene.exact(expr).map_or_else(|| end.cover(&scene), Ok)
            };
            sides.push([cover(from, Ordering::Less)?, cover(to, Ordering::Greater)?]);
        }
        check_law(&law)?;
        let cell = Cell::new(sides);
        Ok(Self {
            law,
            game,
            parameters,
            cell,
        })
    }

    pub fn games(&self) -> Games<'_> {
        let (law, parameters, (play, k)) = (&self.law, &self.parameters[..], self.game);
        Games {
            law,
            parameters,
            k,
            play,
        }
    }

    pub fn cell(&self) -> &Cell {
        &self.cell
    }

    fn checked(&self, cell: &Cell, tile: Tile) -> Checked<'_> {
        let (of, cell) = (self, cell.clone());
        Checked { of, cell, tile }
    }

    /// The two nodes that claim nothing.
    pub fn open(&self, cell: &Cell) -> Checked<'_> {
        self.checked(cell, Tile::Open {})
    }

    pub fn cut(&self, cell: &Cell, axis: usize, at: &Rational) -> Checked<'_> {
        self.checked(
            cell,
            Tile::Cut {
                axis,
                at: at.into(),
            },
        )
    }

    pub fn void(&self, cell: &Cell) -> Option<Checked<'_>> {
        let is_void = self
            .games()
            .is_invalid(&cell.enclose(cell.resolution() + 128));
        is_void.then(|| self.checked(cell, Tile::Void {}))
    }

    pub fn is_valid_in_middle(&self, cell: &Cell) -> bool {
        let around = |x: &Rational| Big::around(x, cell.resolution() + 128);
        self.games()
            .is_valid(&Vec::from_iter(cell.middle().iter().map(around)))
    }

    /// Whether one leaf of `clear` holds on all of `cell`, from w = `start` on. It only steers.
    pub fn is_clear_from(&self, start: Rational, cell: &Cell, checker: &Checker) -> bool {
        let (region, centres) = (Region::no_draws_on(start, cell), Centres::default());
        let trial = checker.trial(&region.rule(self.games(), &centres), &region.cell);
        matches!(trial, Trial::Holds(_))
    }

    /// `tile`, if about so many `trials` prove its rule on `cell`. A cover that it needs is found anew.
    pub fn attempt(
        &self,
        cell: &Cell,
        tile: Tile,
        (checker, trials): (&Checker, usize),
    ) -> Option<Checked<'_>> {
        let (games, centres) = (self.games(), Centres::default());
        let tile = match tile.simple().ok()? {
            Some(rule) => checker
                .cover(&(games, &rule), cell, trials, |_| true)
                .map(|_| tile),
            None => {
                let region = Region::no_draws_on(0.into(), cell);
                let cover =
                    checker.cover(&region.rule(games, &centres), &region.cell, trials, |_| {
                        true
                    });
                cover.map(|cover| Tile::Clear { cover })
            }
        };
        let tile = tile.ok().filter(|_| self.is_valid_in_middle(cell))?;
        Some(self.checked(cell, tile))
    }

    /// The same for a tile of a certificate, on MPFR alone (Lemmas 4 to 10).
    fn confirm(&self, cell: &Cell, tile: &Tile) -> Result<Checked<'_>, Refusal> {
        let is_vacuous = tile.has_draws().is_some() && !self.is_valid_in_middle(cell);
        Refusal::unless(!is_vacuous, "the law is not valid in its middle")?;
        let holds = match (tile, tile.simple()?) {
            (_, Some(rule)) => holds(Precision::STRICT, &(self.games(), &rule), cell),
            (Tile::Clear { cover }, _) => {
                let region = Region::no_draws_on(0.into(), cell);
                region.confirm(
                    self.games(),
                    &Centres::default(),
                    (Precision::STRICT, cover),
                )?;
                true
            }
            (Tile::Void {}, _) => self.void(cell).is_some(),
            _ => true,
        };
        Refusal::unless(holds, "its rule is not confirmed")?;
        Ok(self.checked(cell, tile.clone()))
    }

    /// The box of each node of a tree in preorder.
    fn boxes<'t>(&self, tiles: impl Iterator<Item = &'t Tile>) -> Result<Vec<Cell>, Refusal> {
        let (mut open, mut boxes) = (vec![self.cell.clone()], Vec::new());
        for tile in tiles {
            let cell = open.pop().ok_or_else(|| {
                Refusal::Invalid("the tiles go on after their tree is complete".into())
            })?;
            work::keep(cell.bytes());
            if let Tile::Cut { axis, at } = tile {
                let at = at.value()?;
                let is_inside = cell
                    .sides
                    .get(*axis)
                    .is_some_and(|[lo, hi]| *lo < at && at < *hi);
                Refusal::unless(is_inside, "a cut is not inside its side")?;
                open.extend(
                    cell.cut(*axis, &at)
                        .into_iter()
                        .rev()
                        .map(|part| Cell::new(part.sides)),
                );
            }
            boxes.push(cell);
        }
        Refusal::unless(
            open.is_empty(),
            "the tiles leave out a part of the rectangle",
        )?;
        Ok(boxes)
    }

    /// The theorem, if the `nodes` are a tree of this rectangle.
    pub fn conclude(&self, nodes: &[Checked]) -> Result<Proved, Refusal> {
        let boxes = self.boxes(nodes.iter().map(Checked::tile))?;
        let fits = |(node, cell): (&Checked, &Cell)| {
            std::ptr::eq(node.of, self) && node.cell.sides == cell.sides
        };
        Refusal::unless(
            nodes.iter().zip(&boxes).all(fits),
            "a tile is proved for another box",
        )?;
        let [with, without] = [true, false].map(|has_draws| {
            let own = nodes
                .iter()
                .filter(|node| node.tile.has_draws() == Some(has_draws));
            let area: Rational = own.clone().map(|node| node.cell.volume()).sum();
            (own.count(), area / self.cell.volume())
        });
        Refusal::unless(
            with.0 + without.0 > 0,
            "no tile is decided, so the theorem is empty",
        )?;
        let theorem = self.games().tiled(&self.cell, [with, without]);
        let parameter = |axis: usize| {
            let [from, to] = Exact::bracket(&self.cell.sides[axis]);
            Parameter {
                name: self.parameters[axis].to_string(),
                from,
                to,
            }
        };
        let proof = Proof::Phases(DiagramProof {
            law: self.law.to_string(),
            k: self.game.1 as u64,
            game: self.game.0,
            parameters: [0, 1].map(parameter),
            assumptions: theorem.assumptions.clone(),
            tiles: nodes.iter().map(|node| node.tile.clone()).collect(),
        });
        Ok(Proved::new(theorem, Certificate::of(proof)))
    }

    /// Checks the proof of a certificate. `law` is its own.
    pub(in crate::kernel) fn read(proof: &DiagramProof, law: &Law) -> Result<Proved, Refusal> {
        let (mut parameters, mut sides) = (Vec::new(), Vec::new());
        for Parameter { name, from, to } in &proof.parameters {
            let (from, to) = (from.value()?, to.end()?);
            let to = to
                .filter(|to| from < *to)
                .ok_or_else(|| Refusal::Invalid("a range is empty or unbounded".into()))?;
            parameters.push(read_name(name)?);
            sides.push([from, to]);
        }
        let names = law.variables();
        let is_own = names.len() == 2 && names == parameters.iter().cloned().collect();
        Refusal::unless(is_own, "the parameters are not the law's two variables")?;
        check_law(law).map_err(|error| Refusal::Invalid(error.to_string()))?;
        let rectangle = Self {
            law: law.clone(),
            game: (proof.game, limits::jump_length(proof.k)?),
            cell: Cell::new(sides),
            parameters,
        };
        // Each tile is a step, so the verdict does not depend on which thread takes it.
        let (boxes, allowance) = (rectangle.boxes(proof.tiles.iter())?, Allowance::current());
        let confirm = |(cell, tile): (&Cell, &Tile)| {
            let checked = Refusal::step(allowance, || rectangle.confirm(cell, tile));
            checked.map_err(|refusal| refusal.within(format_args!("the tile {cell}")))
        };
        let mut nodes = Vec::new();
        for batch in Vec::from_iter(boxes.iter().zip(&proof.tiles)).chunks(BATCH) {
            let checked: Vec<_> =
                work::unmetered(|| batch.par_iter().copied().map(confirm).collect());
            nodes.extend(checked.into_iter().collect::<Result<Vec<_>, _>>()?);
        }
        rectangle.conclude(&nodes)
    }
}
