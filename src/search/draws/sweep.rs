//! Divides a range of the parameter into segments, each with a rule that settles its draws.

use std::collections::BTreeMap;

use rug::{Complete, Rational};

use super::scan::HORIZON;
use super::witness::{deepest_witness, halfway_witness};
use crate::kernel::arith::{Big, Enclosure, Fast, Real, Signed, exact_text, simplest_between};
use crate::kernel::game::{GameFamily, LocalTransition, Phase, Span};
use crate::kernel::proof::draws::{Frame, Ledger, Phases, Region, Simple};
use crate::kernel::proof::format::RangeEnd;
use crate::kernel::proof::{Checker, Exact, Segment, SegmentRule, Trial};
use crate::kernel::{Budget, Cell, Effort, Error, Part, Parts, Play, Result, Step, branch};
use crate::language::Number;
use crate::search::{Answer, Footprint, Left, Options};

/// Ends a hopeless sweep within a few seconds.
const DEFAULT_BOXES: u64 = 100_000;
/// Brackets have at least this relative accuracy, in bits.
const BRACKET_BITS: u32 = 100;
/// Halvings of the range after which a piece is left.
const MAX_DEPTH: usize = 80;
/// After so many, germs are tried on a piece at an end. A plain proof needs no more than version 1.
const END_DEPTH: usize = 10;
/// A piece is cut by orders of magnitude if it spans so many powers of 2.
const ORDERS: f64 = 16.0;
/// Trials for the cover of one piece without draws. Beyond it, halving the piece is cheaper.
const CLEAR_LIMIT: usize = 400;
/// Up to this k, a cover is cheap.
pub const PLAIN_K: usize = 4;
/// Up to this k, looking for a witness costs less than the splits that it saves.
const CHEAP_K: usize = 16;
/// Beyond it, a witness is tried only where log(c / H(0)) exceeds this.
pub const ROOM: f64 = 4.0;

const NO_RULE: &str = "no rule closes here: the law or a transition degenerates; \
                       the setting `over` can leave it out";
const NO_TAIL: &str =
    "germs do not decide this unbounded end; give a bounded range with the setting `over`";

pub type Piece = [Rational; 2];

pub struct Sweep<'a> {
    pub family: &'a GameFamily,
    pub checker: &'a Checker,
    pub ledger: Ledger<'a>,
    /// The relative accuracy that brackets need, in bits.
    pub bracket_bits: u32,
    /// A limit that the user has set.
    pub max_bits: Option<u32>,
    span: &'a Span,
    phases: BTreeMap<Rational, Phase>,
    /// Solutions for which no proof was found, once for each attempt.
    pub failures: Vec<LocalTransition>,
}

/// The point at `share` of the way from `from` to `to`, or a short decimal close to it.
pub fn part_way(from: &Rational, to: &Rational, share: f64) -> Rational {
    let at =
        |share: f64| from + (to - from).complete() * Rational::from_f64(share).unwrap_or_default();
    let mut ends = [at(0.9 * share), at((1.1 * share).min(1.0))];
    ends.sort();
    simplest_between(&ends[0], &ends[1])
}

/// Where `family` has draws on `span`. With `all_digits` the brackets are as narrow as the result.
pub fn find_phases(
    family: &GameFamily,
    span: &Span,
    options: &Options,
    all_digits: bool,
) -> Result<Answer<Phases>> {
    let options = Footprint::of_game(&family.law, family.k).fit(options)?;
    let checker = &Checker::new(options.precision(), options.budget(DEFAULT_BOXES));
    let wanted = u32::from(all_digits) * (Number::bits_for(options.digits) + 16);
    let mut sweep = Sweep {
        family,
        checker,
        ledger: Ledger::new(family, checker),
        bracket_bits: wanted.max(BRACKET_BITS),
        max_bits: options.max_bits,
        span,
        phases: BTreeMap::new(),
        failures: Vec::new(),
    };
    let horizon = || span.from.clone().max(0.into()).ceil() + HORIZON;
    let end = sweep
        .enter_tail()
        .or(span.to.clone())
        .unwrap_or_else(horizon);
    branch(
        &mut sweep,
        vec![Part::Open(([span.from.clone(), end.clone()], 0))],
    )?;
    let phases = sweep
        .ledger
        .close(span)
        .map_err(|refusal| Error::input(refusal.reason()))?;

    let why = checker
        .budget
        .exhausted()
        .map_or(NO_RULE.into(), |reason| reason.to_string());
    let mut left = Vec::new();
    for Span { from, to } in phases.gaps() {
        let stop = to.as_ref().unwrap_or(&end);
        left.extend((to.is_some() || from < stop).then(|| family.left(from, Some(stop), &why)));
        left.extend(to.is_none().then(|| family.left(stop, None, NO_TAIL)));
    }
    Ok(Answer::new(phases, left))
}

impl GameFamily {
    pub fn left(&self, from: &Rational, to: Option<&Rational>, reason: impl ToString) -> Left {
        let ends = [exact_text(from), to.map_or("inf".into(), exact_text)];
        Left::on([(&*self.parameter, ends)], reason)
    }
}

/// A piece, and how often the range was cut to get it. What is settled is in the ledger.
impl Step for Sweep<'_> {
    type Open = (Piece, usize);
    type Done = ();
    type Stop = Error;

    fn budget(&self) -> &Budget {
        &self.checker.budget
    }

    fn examine(
        &mut self,
        (piece, depth): Self::Open,
        _: &[Part<Self::Open, ()>],
    ) -> Result<Parts<Self>> {
        let [from, to] = piece.clone();
        if from >= to || depth > MAX_DEPTH || self.is_invalid(&piece) {
            return Ok(Vec::new());
        }
        let at_end = (depth == END_DEPTH)
            .then(|| self.enter_end(&piece))
            .flatten();
        let settled = at_end.map_or_else(|| self.settle(&piece), |segment| Ok(Some(segment)))?;
        let [start, end] = settled.unwrap_or_else(|| {
            // A cut must not fall on a transition, which may well be a simple number.
            let cut = match self
                .by_orders(&piece)
                .unwrap_or_else(|| part_way(&from, &to, 0.5))
            {
                cut if self.phase(&cut) == Phase::Unknown => part_way(&from, &cut, 0.6),
                cut => cut,
            };
            [cut.clone(), cut]
        });
        Ok([[from, start], [end, to]]
            .map(|piece| Part::Open((piece, depth + 1)))
            .into())
    }
}

impl Sweep<'_> {
    /// Whether the kernel accepts this segment.
    pub fn enter(
        &mut self,
        from: &Rational,
        to: Option<&Rational>,
        rule: SegmentRule,
        solution: Option<LocalTransition>,
    ) -> bool {
        let (from, to) = (from.into(), to.into());
        self.ledger
            .enter(Segment { from, to, rule }, solution)
            .is_ok()
    }

    /// Enters the last segment, if a lemma or germs give one, and tells where it starts.
    fn enter_tail(&mut self) -> Option<Rational> {
        let (Span { from, to }, family) = (self.span, self.family);
        let (rule, start) = match family.tail_start() {
            _ if family.is_geometric() => (SegmentRule::Geometric {}, from.clone()),
            Some(start) => (SegmentRule::Tail {}, from.clone().max(start.into())),
            None if to.is_none() => family
                .end_segment(self.span, RangeEnd::To)
                .map(|(span, rule)| (rule, span.from))?,
            None => return None,
        };
        self.enter(&start, to.as_ref(), rule, None).then_some(start)
    }

    /// The part of `piece` that germs settle, if it reaches an end of the span.
    fn enter_end(&mut self, [from, to]: &Piece) -> Option<Piece> {
        let end = match () {
            _ if *from == self.span.from => RangeEnd::From,
            _ if Some(to) == self.span.to.as_ref() => RangeEnd::To,
            _ => return None,
        };
        // The rule `finite` will reach that end at less cost.
        let at_end = Fast::from_rational(if end == RangeEnd::From { from } else { to }, 53);
        if self.family.at(&at_end).is_subcritical() {
            return None;
        }
        let (from, to) = (from.clone(), Some(to.clone()));
        let (Span { from, to }, rule) = self.family.end_segment(&Span { from, to }, end)?;
        self.enter(&from, to.as_ref(), rule, None)
            .then_some([from, to?])
    }

    /// A cut for a piece whose distances from an end of the span differ by many orders of magnitude.
    fn by_orders(&self, [from, to]: &Piece) -> Option<Rational> {
        let between = |near: Rational, far: Rational| {
            let near = if near.is_zero() { 1.into() } else { near };
            let orders = Big::around(&(far / &near), 64).log_magnitude();
            (orders > ORDERS)
                .then(|| [0, 1].map(|more| near.clone() << ((orders / 2.0) as u32 + more)))
        };
        let start = &self.span.from;
        let above =
            between(from.clone() - start, to.clone() - start).map(|ends| ends.map(|d| d + start));
        let below = || {
            let end = self.span.to.as_ref()?;
            between(end.clone() - to, end.clone() - from).map(|[near, far]| [end - far, end - near])
        };
        above
            .or_else(below)
            .map(|[lo, hi]| simplest_between(&lo, &hi))
    }

    fn is_invalid(&self, piece: &Piece) -> bool {
        let cell = Cell::new([piece.clone()]);
        let t = cell.enclose::<Big>(cell.resolution() + 64).remove(0);
        self.family.is_invalid(t)
    }

    /// Proves a segment within `piece`: all of it, unless it is that of a transition.
    fn settle(&mut self, piece: &Piece) -> Result<Option<Piece>> {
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
            (false, true) => self.with_draws(&cell),
            _ => None,
        };
        let is_proved = rule.is_some_and(|rule| self.enter(&piece[0], Some(&piece[1]), rule, None));
        Ok(is_proved.then(|| piece.clone()))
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
            let q = |effort: Effort| Frame::at(self.family.games(), &precise, effort).q();
            if phase == Phase::Unknown && self.checker.precision.with_effort(q).base().is_positive()
            {
                phase = Phase::NoDraws;
            }
        }
        self.phases.insert(t.clone(), phase);
        phase
    }

    pub fn phase_on<T: Enclosure>(&self, t: &T) -> Phase {
        self.checker
            .charged(t.bits(), |effort| self.family.at(t).phase(effort))
    }

    fn holds(&self, rule: Simple, cell: &Cell) -> bool {
        matches!(self.ledger.trial(rule, cell), Trial::Holds(()))
    }

    /// Elsewhere `contraction` and cheap covers do as well, and need no more than version 1.
    fn needs_damping(&self) -> bool {
        self.family.play == Play::Misere && self.family.k > PLAIN_K
    }

    /// Whether a rule that needs no cover applies at `t` with some room.
    pub fn is_calm(&self, t: f64, room: f64) -> bool {
        let game = self.family.at(&Fast::point(t));
        let slack = match self.needs_damping() {
            true => game.damped_slack(),
            false => game.contraction_slack(),
        };
        game.mean().estimate() < 1.0 - room || slack.estimate() > room
    }

    fn without_draws(&self, piece: &Piece, cell: &Cell) -> Option<SegmentRule> {
        if self.holds(Simple::Finite, cell) {
            return Some(SegmentRule::Finite {});
        }
        if self.holds(Simple::Contraction, cell) {
            return Some(SegmentRule::Contraction {});
        }
        if self.needs_damping() && self.holds(Simple::Damped, cell) {
            return Some(SegmentRule::Damped {});
        }
        // Those cost O(k), and a cover O(k²) a box. Nor can a cover reach down to H(0) = 0.
        let calm = [&piece[0], &cell.middle()[0], &piece[1]]
            .iter()
            .all(|t| self.is_calm(t.to_f64(), 0.05));
        let floor = self.family.at(&cell.enclose::<Fast>(53)[0]).floor();
        if calm || !floor.is_positive() {
            return None;
        }
        let region = Region::no_draws([0.into(), 1.into()], piece.clone());
        let cover = self.ledger.cover(region, CLEAR_LIMIT)?;
        Some(SegmentRule::Clear { cover })
    }

    fn with_draws(&self, cell: &Cell) -> Option<SegmentRule> {
        let steep = self.ledger.trial(Simple::Steep, cell);
        if matches!(steep, Trial::Holds(_)) {
            return Some(SegmentRule::Steep {});
        }
        // Where H'(c) > 1, halving will do in the end, and only a witness with much room is better.
        let needs_room = matches!(steep, Trial::Split(_)) && self.family.k > CHEAP_K;
        let middle = &cell.middle()[0];
        let x = match cell.resolution() < 30 {
            true => self.witness(&Fast::from_rational(middle, 53), needs_room),
            false => self.witness(&Big::around(middle, 256), needs_room),
        }?;
        self.holds(Simple::Witness(x.clone()), cell)
            .then(|| SegmentRule::Witness { x: Exact::from(&x) })
    }

    fn witness<T: Enclosure>(&self, t: &T, needs_room: bool) -> Option<Rational> {
        match needs_room {
            true => halfway_witness(&self.family.at(t), self.checker, ROOM),
            false => deepest_witness(&self.family.at(t), self.checker),
        }
    }
}
