//! Where a curve needs another sample, and where it must not be joined.
//!
//! A stretch lies between two neighbouring samples. It is split while its slope differs
//! visibly from that of its neighbours. A bend, a kink or a cusp stops showing as its stretch shrinks.
//! A jump or a pole does not, so a stretch that still shows at the finest width is a gap.
//!
//! Lengths are in units of the frame. All this steers the sampling only, and proves nothing.

use rug::Float;

use super::window::FAR;

/// About a fifth of the width of a line.
const TOLERANCE: f64 = 1e-3;
/// The tolerance far outside the frame, which is still enough to follow a pole.
const LOOSEST: f64 = 0.2;
/// A narrower stretch is drawn upright whatever its shape, so only a break in it matters.
const UPRIGHT: f64 = 1e-4;
const FINEST: f64 = 1e-12;
/// The finest width beside an undecided point, each of which uses up a whole budget.
const FINEST_UNDECIDED: f64 = 1e-5;

/// A sample of one curve.
#[derive(Clone, Copy, Debug)]
pub struct Node {
    pub x: f64,
    /// `None` if it is not drawn.
    pub y: Option<f64>,
    pub is_undecided: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stretch {
    /// A straight line is good enough.
    Joined,
    /// An end is not drawn, and there is no more to find.
    Empty,
    /// A jump or a pole.
    Gap,
    /// It needs another sample.
    Rough,
}

#[derive(Clone, Copy)]
struct Chord {
    width: f64,
    rise: f64,
    tolerance: f64,
}

impl Chord {
    /// Heights are compressed outside the frame, where only their ratios matter.
    fn of(from: &Node, to: &Node) -> Option<Self> {
        let [start, end] = [from.y? - 0.5, to.y? - 0.5];
        let distance = start.abs().min(end.abs());
        Some(Self {
            width: (to.x - from.x).max(f64::EPSILON),
            rise: compressed(end) - compressed(start),
            tolerance: (TOLERANCE * distance).clamp(TOLERANCE, LOOSEST),
        })
    }

    /// The rise of this chord's line over `width`.
    fn rise_over(&self, width: f64) -> f64 {
        self.rise / self.width * width
    }

    fn is_rough(&self, neighbours: &[Self]) -> bool {
        let tolerance = match self.width < UPRIGHT {
            true => self.tolerance.max(self.rise.abs() / 2.0),
            false => self.tolerance,
        };
        let differs = |other: &Self| (other.rise_over(self.width) - self.rise).abs() > tolerance;
        let is_visible = self.width.max(self.rise.abs()) > self.tolerance;
        match neighbours.iter().filter(|other| differs(other)).count() {
            0 => is_visible && neighbours.is_empty(),
            1 => is_visible,
            _ => true,
        }
    }
}

/// MPFR's asinh, since the platform's may differ in its last bit, and the samples with it.
fn compressed(y: f64) -> f64 {
    Float::with_val(53, y).asinh().to_f64()
}

/// What to do with each stretch.
pub fn stretches(nodes: &[Node]) -> Vec<Stretch> {
    let pairs = nodes.iter().zip(nodes.iter().skip(1));
    let chords: Vec<_> = pairs
        .clone()
        .map(|(from, to)| Chord::of(from, to))
        .collect();
    let judge = |(stretch, (from, to)): (usize, (&Node, &Node))| {
        let width = to.x - from.x;
        let beside = stretch.checked_sub(1).into_iter().chain([stretch + 1]);
        let neighbours: Vec<_> = beside.filter_map(|stretch| *chords.get(stretch)?).collect();
        match chords[stretch] {
            Some(chord) if !chord.is_rough(&neighbours) => Stretch::Joined,
            Some(_) if width < FINEST => Stretch::Gap,
            Some(_) => Stretch::Rough,
            None if hides_an_end(from, to, &neighbours) => Stretch::Rough,
            None => Stretch::Empty,
        }
    };
    pairs.enumerate().map(judge).collect()
}

/// Whether the curve may go on visibly into a stretch of which one end is not drawn.
fn hides_an_end(from: &Node, to: &Node, neighbours: &[Chord]) -> bool {
    let width = to.x - from.x;
    let finest = match from.is_undecided || to.is_undecided {
        true => FINEST_UNDECIDED,
        false => FINEST,
    };
    let moves = |chord: &Chord| chord.rise_over(width).abs() > TOLERANCE / 4.0;
    from.y.or(to.y).is_some()
        && width >= finest
        && (width > TOLERANCE || neighbours.iter().any(moves))
}

/// The share of the range beside a pole whose heights do not count towards the frame. A logarithm needs less
/// room than a power.
const OF_POWER: f64 = 0.03;
const OF_LOGARITHM: f64 = 1e-3;
/// The same for a logarithm that is followed only as far as its values are decided.
const OF_DURATION: f64 = 6e-3;

/// That share, if an unbroken piece seems to run off to infinity at its start. `before` are the samples
/// on the other side of that, from the nearest on.
pub fn pole_radius<'a>(
    before: impl Iterator<Item = &'a Node>,
    piece: impl Iterator<Item = &'a Node> + Clone,
) -> Option<f64> {
    let start = piece.clone().next()?;
    if start.y?.abs() >= FAR {
        return Some(OF_POWER);
    }
    let distance = |node: &Node| (node.x - start.x).abs();
    let probe = |least: f64| piece.clone().find(|node| distance(node) >= least);
    let rise = |a: &Node, b: &Node| Some((a.y? - b.y?).abs());
    if distance(piece.clone().nth(1)?) < 1e3 * FINEST {
        let [near, far] = [probe(1e-7)?, probe(1e-4)?];
        let last = rise(start, near).filter(|&last| last >= TOLERANCE)?;
        return match last / rise(near, far)? {
            growth if growth > 10.0 => Some(OF_POWER),
            growth => (growth > 0.8).then_some(OF_LOGARITHM),
        };
    }
    // A mean duration is undecided around its pole. A logarithm rises as much in each decade, and a cusp less.
    let mut undecided = before.take_while(|node| node.is_undecided);
    let first = undecided
        .next()
        .filter(|node| distance(node) < FINEST_UNDECIDED)?;
    let pole = (first.x + undecided.last().unwrap_or(first).x) / 2.0;
    let unit = 3.0 * FINEST_UNDECIDED.max((pole - start.x).abs());
    let [near, middle, far] = [probe(unit)?, probe(10.0 * unit)?, probe(100.0 * unit)?];
    let slope = |a: &Node, b: &Node| {
        let decades = Float::with_val(53, (b.x - pole) / (a.x - pole)).log10();
        Some(rise(a, b)? / decades.to_f64())
    };
    match slope(near, middle).filter(|&last| last >= TOLERANCE)? / slope(middle, far)? {
        growth if growth > 2.0 => Some(OF_POWER.max(unit)),
        growth => (growth > 0.8).then_some(OF_DURATION.max(unit)),
    }
}
