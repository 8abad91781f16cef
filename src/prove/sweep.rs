//! Divides a range of the parameter into segments, each with a rule that settles its draws.

use std::collections::{BTreeMap, VecDeque};

use rug::{Complete, Rational};

use super::search::Search;
use crate::Result;
use crate::arith::decimal::simplest_between;
use crate::arith::{Big, Enclosure, Fast, Real};
use crate::game::{GameFamily, LocalTransition, Phase};
use crate::solve::Effort;
use crate::verify::format::{Exact, SegmentRule};
use crate::verify::{Cell, Frame, Region, Simple, Trial};

/// Halvings of the range after which a piece is left.
const MAX_DEPTH: usize = 80;
/// Trials for the cover of one piece without draws. Beyond it, halving the piece is cheaper.
const CLEAR_LIMIT: usize = 400;
/// Up to this k, looking for a witness costs less than the splits that it saves.
const CHEAP_K: usize = 16;
/// Beyond it, a witness is tried only where log(c / H(0)) exceeds this.
const ROOM: f64 = 4.0;

pub type Piece = [Rational; 2];

pub struct Sweep<'a> {
    pub(super) family: &'a GameFamily,
    pub(super) search: &'a Search,
    /// The relative accuracy that brackets need, in bits.
    pub(super) bracket_bits: u32,
    /// A limit that the user has set.
    pub(super) max_bits: Option<u32>,
    phases: BTreeMap<Rational, Phase>,
    /// Solutions for which no proof was found, once for each attempt.
    pub(super) failures: Vec<LocalTransition>,
    pub segments: Vec<(Piece, SegmentRule)>,
    pub transitions: Vec<LocalTransition>,
    pub left: Vec<Piece>,
}

/// The point at `share` of the way from `from` to `to`, or a short decimal close to it.
pub fn part_way(from: &Rational, to: &Rational, share: f64) -> Rational {
    let at =
        |share: f64| from + (to - from).complete() * Rational::from_f64(share).unwrap_or_default();
    let mut ends = [at(0.9 * share), at((1.1 * share).min(1.0))];
    ends.sort();
    simplest_between(&ends[0], &ends[1])
}

impl<'a> Sweep<'a> {
    pub fn new(
        family: &'a GameFamily,
        search: &'a Search,
        bracket_bits: u32,
        max_bits: Option<u32>,
    ) -> Self {
        let (phases, failures, segments, transitions, left) = Default::default();
        Self {
            family,
            search,
            bracket_bits,
            max_bits,
            phases,
            failures,
            segments,
            transitions,
            left,
        }
    }

    /// Works breadth first, so that a hopeless end cannot use up the budget before the rest is done.
    pub fn run(&mut self, range: Piece) -> Result<()> {
        let mut queue = VecDeque::from([(range, 0)]);
        while let Some((piece, depth)) = queue.pop_front() {
            let [from, to] = piece.clone();
            if from >= to {
                continue;
            }
            if depth > MAX_DEPTH
                || self.is_invalid(&piece)
                || self.search.budget.exhausted().is_some()
            {
                self.left.push(piece);
                continue;
            }
            let rest = match self.settle(&piece)? {
                Some(([start, end], rule)) => {
                    self.segments.push(([start.clone(), end.clone()], rule));
                    [[from, start], [end, to]]
                }
                None => {
                    // A cut must not fall on a transition, which may well be a simple number.
                    let cut = part_way(&from, &to, 0.5);
                    let cut = if self.phase(&cut) == Phase::Unknown {
                        part_way(&from, &to, 0.3)
                    } else {
                        cut
                    };
                    [[from, cut.clone()], [cut, to]]
                }
            };
            queue.extend(rest.map(|piece| (piece, depth + 1)));
        }
        self.segments.sort_by(|a, b| a.0.cmp(&b.0));
        self.transitions
            .sort_by(|a, b| a.t().estimate().total_cmp(&b.t().estimate()));
        self.left.sort();
        Ok(())
    }

    fn is_invalid(&self, piece: &Piece) -> bool {
        let cell = Cell::new([piece.clone()]);
        let t = cell.enclose::<Big>(cell.resolution() + 64).remove(0);
        self.family.is_invalid(t)
    }

    /// A segment within `piece`: all of it, unless it is that of a transition.
    fn settle(&mut self, piece: &Piece) -> Result<Option<(Piece, SegmentRule)>> {
        let cell = Cell::new([piece.clone()]);
        let middle = &cell.middle()[0];
        let values = [(
            self.family.parameter.clone(),
            Big::around(middle, cell.resolution() + 128),
        )];
        match self.family.law.check(&values, values[0].1.bits()) {
            Ok(true) => {}
            Err(error) if !error.is_without_value() => return Err(error),
            _ => return Ok(None),
        }
        let phases = [&piece[0], middle, &piece[1]].map(|t| self.phase(t));
        let rule = match (
            phases.contains(&Phase::NoDraws),
            phases.contains(&Phase::Draws),
        ) {
            (true, true) if phases[0] != phases[2] => return Ok(self.transition(piece, phases[0])),
            (true, false) => self.without_draws(piece, &cell),
            (false, true) => self.with_draws(piece, &cell),
            _ => None,
        };
        Ok(rule.map(|rule| (piece.clone(), rule)))
    }

    /// Whether there are draws at `t`. It only steers the search.
    fn phase(&mut self, t: &Rational) -> Phase {
        if let Some(phase) = self.phases.get(t) {
            return *phase;
        }
        let mut phase = self.phase_on(&Fast::from_rational(t, 53));
        let precise = Big::around(t, 256);
        if phase == Phase::Unknown && self.family.is_valid(&precise) {
            phase = self.phase_on(&precise);
            // A hair's breadth before a continuous transition, the slope at the centre is the best guide.
            let q = |effort: Effort| Frame::at(self.family, &precise, effort).q();
            if phase == Phase::Unknown && self.search.checker.with_effort(q).base().is_positive() {
                phase = Phase::NoDraws;
            }
        }
        self.phases.insert(t.clone(), phase);
        phase
    }

    pub(super) fn phase_on<T: Enclosure>(&self, t: &T) -> Phase {
        let Search { checker, budget } = self.search;
        checker.charged(budget, t.bits(), |effort| self.family.at(t).phase(effort))
    }

    fn holds(&self, rule: Simple, cell: &Cell) -> bool {
        matches!(
            self.search.trial(&(self.family, rule), cell),
            Trial::Holds(())
        )
    }

    /// Whether `finite` or `contraction` applies at `t` with some room.
    pub(super) fn is_calm(&self, t: f64, room: f64) -> bool {
        let game = self.family.at(&Fast::point(t));
        game.mean().estimate() < 1.0 - room || game.contraction_slack().estimate() > room
    }

    fn without_draws(&self, piece: &Piece, cell: &Cell) -> Option<SegmentRule> {
        if self.holds(Simple::Finite, cell) {
            return Some(SegmentRule::Finite {});
        }
        if self.holds(Simple::Contraction, cell) {
            return Some(SegmentRule::Contraction {});
        }
        // Those two cost O(k), and a cover O(k²) a box. Nor can a cover reach down to H(0) = 0.
        let calm = [&piece[0], &cell.middle()[0], &piece[1]]
            .iter()
            .all(|t| self.is_calm(t.to_f64(), 0.05));
        let floor = self.family.at(&cell.enclose::<Fast>(53)[0]).floor();
        if calm || !floor.is_positive() {
            return None;
        }
        let region = Region::quiet(self.family, [0.into(), 1.into()], piece.clone());
        self.search
            .region(&region, CLEAR_LIMIT)
            .map(|cover| SegmentRule::Clear { cover })
    }

    fn with_draws(&self, piece: &Piece, cell: &Cell) -> Option<SegmentRule> {
        let steep = self
            .search
            .trial(&Region::steep(self.family, piece.clone()), cell);
        if matches!(steep, Trial::Holds(_)) {
            return Some(SegmentRule::Steep {});
        }
        // Where H'(c) > 1, halving will do in the end, and only a witness with much room is better.
        let room = if matches!(steep, Trial::Split(_)) && self.family.k > CHEAP_K {
            ROOM
        } else {
            0.0
        };
        let middle = &cell.middle()[0];
        let x = match cell.resolution() < 30 {
            true => self.witness(&Fast::from_rational(middle, 53), room),
            false => self.witness(&Big::around(middle, 256), room),
        }?;
        self.holds(Simple::Witness(x.clone()), cell)
            .then(|| SegmentRule::Witness { x: Exact::from(&x) })
    }

    /// A short decimal left of the centre at which H dips well below the diagonal. With `room`, it
    /// is the point halfway between log H(0) and log c, if those are that far apart.
    fn witness<T: Enclosure>(&self, t: &T, room: f64) -> Option<Rational> {
        let (game, Search { checker, budget }) = (self.family.at(t), self.search);
        let (low, centre) = checker.charged(budget, t.bits(), |effort| {
            (
                if room > 0.0 {
                    game.floor()
                } else {
                    game.least(effort).loss
                },
                game.centre(effort),
            )
        });
        let length = centre.div(&low).ln().mid();
        let at = |share: f64| low.mul(&length.mul(&t.float(share)).exp()).mid();
        let dip = |share: f64| game.h(&at(share)).div(&at(share)).ln().estimate();
        let mut best = (
            0.5,
            if room > 0.0 {
                room - length.estimate()
            } else {
                0.0
            },
        );
        for share in (1..48).map(|i| 0.5_f64.powi(i)).filter(|_| room == 0.0) {
            match dip(share) {
                dip if dip < best.1 => best = (share, dip),
                _ if best.1 < 0.0 => break,
                _ => {}
            }
        }
        let end = |share: f64| at(share).to_big().rational_ends().map(|ends| ends.0);
        let usable = best.1 < 0.0 && low.log_magnitude() > -1e6;
        usable.then(|| Some(simplest_between(&end(0.95 * best.0)?, &end(1.05 * best.0)?)))?
    }
}
