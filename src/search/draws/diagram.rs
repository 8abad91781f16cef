//! Tiles a rectangle of two parameters, halving each tile on which no rule settles the draws.

use std::collections::VecDeque;
use std::convert::Infallible;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use rayon::prelude::*;
use rug::Rational;

use super::witness::deepest_witness;
use crate::kernel::arith::{Fast, Signed, exact_text, simplest_between};
use crate::kernel::expr::Expr;
use crate::kernel::game::{GameKey, Phase};
use crate::kernel::proof::Checker;
use crate::kernel::proof::draws::{Checked, Rectangle};
use crate::kernel::proof::format::Tile as Rule;
use crate::kernel::{
    Budget, Cell, Error, FAST_BITS, MPFR_BITS, Part, Parts, Precision, Reason, Result, Step,
    branch, limits,
};
use crate::search::{Answer, Footprint, Left, Question};

/// Tiles that are tried side by side. The order of work does not depend on the number of threads.
const BATCH: usize = 64;
/// Trials for one tile, with a simple rule and with a cover. Beyond them, halving the tile is cheaper.
const TRIALS: [usize; 2] = [1, 32];
/// The same for a tile of the smallest size. A coarse grid has fewer of those, and gives each more.
const LAST_TRIALS: [usize; 2] = [3, 48];

/// `verify` splits a tile for a simple rule only so far.
const MOST_SIMPLE_TRIALS: usize = limits::CHECKER_SPLITS as usize / 4;
/// A cover is hardest next to the centre, so a tile is halved at once unless one leaf holds from this w on.
const LAST_STRETCH: (u32, u32) = (31, 32);

/// A box of a phase diagram.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Tile {
    /// For each of the two parameters, exact text for its lower and upper end.
    pub sides: [[String; 2]; 2],
    /// Whether there are draws wherever the law is valid on it. `None` if that is not decided.
    pub draws: Option<bool>,
    /// Whether the law is proved to be valid nowhere on it.
    pub is_void: bool,
    pub(crate) cell: Cell,
}

impl Tile {
    /// The smallest tiles to a side of a diagram, by default.
    pub const RESOLUTION: u64 = 256;
}

/// The lines of the grid between which a tile lies, along each axis.
type Block = [[usize; 2]; 2];

struct Tiling<'a> {
    rectangle: &'a Rectangle,
    lines: [Vec<Rational>; 2],
    precision: Precision,
    budget: Budget,
    /// What the next open tiles have given.
    ahead: VecDeque<Option<Checked<'a>>>,
    /// The smallest tiles that are done with.
    done: &'a AtomicU64,
}

impl Question<'_> {
    /// Tiles with at most `resolution` to a side. `done` counts the smallest ones that it is done with.
    pub fn diagram(
        &self,
        game: GameKey,
        resolution: usize,
        done: &AtomicU64,
    ) -> Result<Answer<Vec<Tile>>> {
        let rectangle = &Rectangle::new(
            self.law,
            self.variables,
            self.scene(&[])?.value.thresholds,
            game,
        )?;
        let options = Footprint::of_game(self.law, game.1).fit(self.options)?;
        let ends = self
            .ranges()
            .map(|(_, from, to)| [from, to.unwrap_or(from)]);
        let (ends, cell) = (Vec::from_iter(ends), rectangle.cell());
        let mut tiling = Tiling {
            lines: [0, 1].map(|axis| {
                lines(
                    &cell.sides[axis],
                    resolution,
                    ends[axis].iter().all(|end| self.exact(end).is_some()),
                )
            }),
            precision: options.precision().at_most(cell.resolution() + MPFR_BITS),
            budget: options.budget(u64::MAX),
            ahead: VecDeque::new(),
            rectangle,
            done,
        };
        let Ok(parts) = branch(&mut tiling, vec![Part::Open([[0, resolution]; 2])]);
        let open = parts
            .iter()
            .filter_map(Part::open)
            .map(|block| tiling.cell(block));
        let left = open.reduce(|hull, cell| hull.hull(&cell));
        let nodes = Vec::from_iter(parts.into_iter().map(|part| match part {
            Part::Done(node) => node,
            Part::Open(block) => rectangle.open(&tiling.cell(&block)),
        }));

        // An irrational end is shown as it was typed.
        let sides = |own: &Cell| {
            let text = |axis: usize, end: usize| match &own.sides[axis][end] {
                x if *x == cell.sides[axis][end] => typed(self, ends[axis][end]),
                x => exact_text(x),
            };
            [0, 1].map(|axis| [0, 1].map(|end| text(axis, end)))
        };
        let leaves = nodes
            .iter()
            .filter(|node| !matches!(node.tile(), Rule::Cut { .. }));
        let tiles = Vec::from_iter(leaves.map(|node| Tile {
            sides: sides(node.cell()),
            draws: node.tile().has_draws(),
            is_void: matches!(node.tile(), Rule::Void {}),
            cell: node.cell().clone(),
        }));
        if tiles.iter().all(|tile| tile.is_void) {
            return Err(Error::invalid_law(format!(
                "{} is valid nowhere on the rectangle",
                self.law
            )));
        }
        let mut answer = Answer::new(tiles, Vec::new());
        match (left, rectangle.conclude(&nodes)) {
            (Some(hull), _) => {
                let (names, why) = (
                    self.ranges().map(|range| &**range.0),
                    tiling.budget.exhausted(),
                );
                answer.left.push(Left::on(
                    names.zip(sides(&hull)),
                    why.unwrap_or(Reason::Boxes),
                ));
            }
            (None, Err(refusal)) => answer.left.push(self.all_left(refusal.reason())),
            (None, Ok(proved)) => {
                let (theorem, certificate) = proved.into_parts();
                (answer.notes, answer.certificate) = (vec![theorem.statement], Some(certificate));
            }
        }
        Ok(answer)
    }
}

fn typed(question: &Question, end: &Expr) -> String {
    (question.exact(end)).map_or_else(|| end.to_string(), |value| exact_text(&value))
}

/// The ends of a side, and the lines between them. A line that is no decimal makes way for one close by.
fn lines([from, to]: &[Rational; 2], count: usize, is_exact: bool) -> Vec<Rational> {
    let step = (to.clone() - from) / Rational::from(count);
    let line = |i: usize| {
        let (x, room) = (
            step.clone() * Rational::from(i) + from,
            step.clone() / 100_u32,
        );
        match i == 0 || i == count || is_exact && !exact_text(&x).contains('/') {
            true => x,
            false => simplest_between(&(x.clone() - &room), &(x + room)),
        }
    };
    (0..=count).map(line).collect()
}

fn size(block: &Block) -> [usize; 2] {
    block.map(|[lo, hi]| hi - lo)
}

impl<'a> Step for Tiling<'a> {
    type Open = Block;
    type Done = Checked<'a>;
    type Stop = Infallible;

    fn budget(&self) -> &Budget {
        &self.budget
    }

    fn is_over(&self) -> bool {
        self.ahead.is_empty() && self.budget.exhausted().is_some()
    }

    fn examine(
        &mut self,
        block: Block,
        later: &[Part<Block, Checked<'a>>],
    ) -> Result<Parts<Self>, Infallible> {
        if self.ahead.is_empty() {
            let blocks = [&block]
                .into_iter()
                .chain(later.iter().filter_map(Part::open));
            let blocks = Vec::from_iter(blocks.take(BATCH));
            self.budget.spend(blocks.len(), FAST_BITS);
            self.ahead = blocks.par_iter().map(|block| self.settle(block)).collect();
        }
        let (cell, [across, up]) = (self.cell(&block), size(&block));
        let node = match self.ahead.pop_front().flatten() {
            Some(node) => node,
            // A trial that was cut short says nothing about its tile.
            None if self.budget.exhausted() == Some(Reason::Interrupted) => {
                return Ok(vec![Part::Open(block)]);
            }
            None if across * up == 1 => self.rectangle.open(&cell),
            None => {
                let axis = usize::from(up > across);
                let (line, mut halves) = (block[axis][0] + size(&block)[axis] / 2, [block; 2]);
                (halves[0][axis][1], halves[1][axis][0]) = (line, line);
                let cut = self.rectangle.cut(&cell, axis, &self.lines[axis][line]);
                return Ok([Part::Done(cut)]
                    .into_iter()
                    .chain(halves.map(Part::Open))
                    .collect());
            }
        };
        self.done.fetch_add((across * up) as u64, Relaxed);
        Ok(vec![Part::Done(node)])
    }
}

impl<'a> Tiling<'a> {
    fn cell(&self, block: &Block) -> Cell {
        Cell::new([0, 1].map(|axis| block[axis].map(|line| self.lines[axis][line].clone())))
    }

    /// Tries the rules for the phase that the corners and the middle of a tile have, if they agree.
    fn settle(&self, block: &Block) -> Option<Checked<'a>> {
        let (rectangle, cell, games) = (self.rectangle, &self.cell(block), self.rectangle.games());
        if !rectangle.is_valid_in_middle(cell) {
            return rectangle.void(cell);
        }
        let checker = &Checker::new(self.precision, Budget::new(u64::MAX));
        let point = |x: [&Rational; 2]| x.map(|x| Fast::from_rational(x, FAST_BITS));
        let corners = (0..4).map(|n| point([&cell.sides[0][n & 1], &cell.sides[1][n >> 1]]));
        let middle = point([&cell.middle()[0], &cell.middle()[1]]);
        let phase = |at: &[Fast; 2]| {
            self.precision
                .with_effort(|effort| games.at(at).phase(effort))
        };
        let (own, valid) = (
            phase(&middle),
            corners.filter(|corner| games.is_valid(corner)),
        );
        if valid
            .map(|corner| phase(&corner))
            .any(|other| other != own && other != Phase::Unknown)
        {
            return None;
        }
        let is_last = size(block) == [1, 1];
        let coarseness = (Tile::RESOLUTION as usize / (self.lines[0].len() - 1)).max(1);
        let [simple, covered] = match is_last {
            true => LAST_TRIALS.map(|trials| trials * coarseness),
            false => TRIALS,
        };
        let simple = simple.min(MOST_SIMPLE_TRIALS);
        let attempt = |rule, trials| rectangle.attempt(cell, rule, (checker, trials));
        let by_cover = || {
            let may_hold = is_last || rectangle.is_clear_from(LAST_STRETCH.into(), cell, checker);
            may_hold.then(|| attempt(Rule::Clear { cover: Vec::new() }, covered))?
        };
        match own {
            Phase::NoDraws => attempt(Rule::Finite {}, 1)
                .or_else(|| attempt(Rule::Contraction {}, simple))
                .or_else(by_cover),
            Phase::Draws => attempt(Rule::Steep {}, simple).or_else(|| {
                let x = deepest_witness(&games.at(&middle), checker)?;
                attempt(Rule::Witness { x: (&x).into() }, simple)
            }),
            Phase::Unknown => None,
        }
    }
}
