//! Turns the items of a search for zeros into the steps of a proof, and into what is left.

use super::terrain::Terrain;
use super::zeros::{Item, Outcome};
use crate::kernel::arith::{Big, Enclosure};
use crate::kernel::proof::format::{Exact, RootRule, Step, StepRule};
use crate::kernel::{Error, Result};
use crate::search::Obstacle;

pub struct Steps {
    /// Those of each piece.
    pub covers: Vec<Vec<Step>>,
    /// Each run of open items with its obstacle, and whether it is left or is part of a finding.
    pub open: Vec<(Big, Obstacle, bool)>,
}

impl Terrain<'_> {
    pub fn steps(&self, items: &[Item]) -> Result<Steps> {
        let mut steps = Steps {
            covers: vec![Vec::new(); self.division.pieces().len()],
            open: Vec::new(),
        };
        let is_limit = |item: &Item| self.piece(item.piece).is_limit(&item.patch);
        let may_vanish =
            |item: &Item| item.is_open() || matches!(item.outcome, Outcome::Zero) || is_limit(item);
        for run in items.chunk_by(|a, b| may_vanish(a) && may_vanish(b)) {
            let points = Vec::from_iter(run.iter().filter(|item| !is_limit(item)));
            let blocks = Vec::from_iter(points.chunk_by(|a, b| a.is_open() == b.is_open()));
            let mut rules = Vec::new();
            for (block, rule) in blocks
                .iter()
                .zip(self.rules(&blocks, points.len() == run.len())?)
            {
                if block[0].is_open() || rule == Some(StepRule::Left) {
                    let is_left = rule == Some(StepRule::Left);
                    steps
                        .open
                        .push((self.hull(block)?, obstacle(block, &points), is_left));
                }
                rules.extend(block.iter().map(|_| rule));
            }
            let mut rules = rules.into_iter();
            for item in run {
                let rule = if is_limit(item) {
                    None
                } else {
                    rules.next().flatten()
                };
                steps.covers[item.piece].push(item.step(rule));
            }
        }
        Ok(steps)
    }

    /// The rule for each block of a run, if that is not its own. The blocks are open and not in turn.
    fn rules(&self, blocks: &[&[&Item]], has_no_limit: bool) -> Result<Vec<Option<StepRule>>> {
        match blocks {
            [] => return Ok(Vec::new()),
            [block] if !block[0].is_open() => return Ok(vec![None]),
            [block] => {
                let is_continuous = |item: &&Item| {
                    matches!(
                        item.outcome,
                        Outcome::Open {
                            is_continuous: true,
                            ..
                        }
                    )
                };
                let is_crossing = has_no_limit && crosses(block) && block.iter().all(is_continuous);
                return Ok(vec![Some(if is_crossing {
                    StepRule::Crossing
                } else {
                    StepRule::Left
                })]);
            }
            _ => {}
        }
        let is_wide = |block: &&[&Item]| Ok(!self.question.number(&self.hull(block)?).is_decided());
        let wide: Vec<bool> = blocks.iter().map(is_wide).collect::<Result<_>>()?;
        let (is_open, is_inner) = (
            |i: usize| blocks[i][0].is_open(),
            |i: usize| 0 < i && i + 1 < blocks.len(),
        );
        let is_parted = (0..blocks.len()).any(|i| is_open(i) && (wide[i] || is_inner(i)));
        let has_interval = (0..blocks.len()).any(|i| !is_open(i) && wide[i]);
        let rule = |i: usize| match is_open(i) {
            true => Some(if is_parted {
                StepRule::Left
            } else {
                StepRule::Open
            }),
            // Next to an interval of zeros, a speck between open stretches only shows where they were cut.
            false => (has_interval && is_inner(i) && !wide[i]).then_some(StepRule::Left),
        };
        Ok((0..blocks.len()).map(rule).collect())
    }

    fn hull(&self, block: &[&Item]) -> Result<Big> {
        let place = |item: &Item, end| {
            Ok::<_, Error>(self.place(item.piece, &item.patch.face(0, end))?.remove(0))
        };
        Ok(place(block[0], 0)?.hull(&place(block[block.len() - 1], 1)?))
    }
}

fn crosses(block: &[&Item]) -> bool {
    block[0].signs[0].is_opposite(block[block.len() - 1].signs[1])
}

/// That of the block, or else of its `run`. A doubt about an end of the range is the last resort.
fn obstacle(block: &[&Item], run: &[&Item]) -> Obstacle {
    let of = |item: &&'_ Item| match &item.outcome {
        Outcome::Open { obstacle, .. } => Some(obstacle.clone()),
        _ => None,
    };
    let own = block
        .iter()
        .filter_map(of)
        .min_by_key(|obstacle| *obstacle == Obstacle::RootAtEnd);
    match own
        .or_else(|| run.iter().find_map(of))
        .unwrap_or(Obstacle::Touch)
    {
        Obstacle::Transition | Obstacle::RootAtEnd if crosses(block) => Obstacle::Jump,
        obstacle => obstacle,
    }
}

impl Item {
    /// With its own rule, unless it is given another.
    fn step(&self, rule: Option<StepRule>) -> Step {
        let rule = rule.unwrap_or(match &self.outcome {
            Outcome::Root(bracket) => {
                return Step::Root {
                    rule: RootRule::Root,
                    bracket: Exact::bracket(bracket),
                };
            }
            Outcome::Void | Outcome::Apart => StepRule::Apart,
            Outcome::Steady => StepRule::Steady,
            Outcome::Zero => StepRule::Zero,
            Outcome::Open { .. } => StepRule::Left,
        });
        match self.patch.is_point() {
            true => Step::Point {
                at: (&self.patch.side(0)[0]).into(),
                rule,
            },
            false => Step::Stretch(rule),
        }
    }
}
