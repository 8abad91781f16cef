//! One expression's part of the samples: what is drawn of it, and what is to be said about the rest.

use rug::Float;

use super::adaptive;
use super::adaptive::{Node, Stretch};
use super::sample::{Sample, Value};
use super::window::{Scale, Window, float};
use crate::kernel::arith::Signed;
use crate::kernel::{Error, ErrorKind};
use crate::search::Left;

/// A value that cannot be told from 0 is drawn there, if its bound is this many bits below the
/// curve's median size.
const NEGLIGIBLE_BITS: f64 = 30.0;
/// A gap this few stretches from a point that is not drawn is part of the gap there. Closing in on a
/// break of its own would have put far more stretches between the two.
const EDGE_CELLS: usize = 8;

/// What is drawn of one expression, in the coordinates of its axes.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Polyline {
    /// The points of a piece are joined.
    pub pieces: Vec<Vec<[Float; 2]>>,
    /// The heights that the frame has to show.
    pub window: Option<Window>,
    /// Where it was sampled, with or without success.
    pub across: Option<Window>,
}

impl Polyline {
    /// A line, or separate points, all of which the frame has to show.
    pub fn through(pieces: Vec<Vec<[Float; 2]>>) -> Self {
        let hull = |axis: usize| {
            let all = pieces.iter().flatten().map(|p| Window::at(p[axis].clone()));
            Window::hull(&all.collect::<Vec<_>>())
        };
        let [across, window] = [0, 1].map(hull);
        Self {
            pieces,
            window,
            across,
        }
    }

    /// Whether this line was sampled wherever `other` was.
    pub fn covers(&self, other: &Self) -> bool {
        // The place of an end is a little inside it, by an amount that depends on the range.
        let own = Window::around(&self.across).padded(1e-9);
        let mut ends = other.across.iter().flat_map(Window::ends);
        ends.all(|end| (0.0..=1.0).contains(&own.position(end)))
    }

    /// Whether two lines of one expression are the same curve. Their samples may differ, since
    /// other expressions have a say in them.
    pub fn is_like(&self, other: &Self) -> bool {
        let ends = |line: &Self| {
            let mut points = line.pieces.iter().flatten().cloned();
            [points.next(), points.next_back()]
        };
        self.across == other.across && ends(self) == ends(other)
    }
}

/// What the frame of a curve should show.
#[derive(Default)]
pub struct Frame {
    /// The heights that are not near a pole.
    pub window: Option<Window>,
    pub has_pole: bool,
    /// The undecided samples at which a piece ends in one.
    at_poles: Vec<usize>,
}

/// The values of the expression number `index`.
pub struct Column<'a> {
    samples: &'a [Sample],
    index: usize,
    heights: Vec<Option<Window>>,
}

/// The longest runs of neighbours for which `key` is the same and not `None`, as (key, first, last).
fn runs<K: PartialEq>(keys: impl Iterator<Item = Option<K>>) -> Vec<(K, usize, usize)> {
    let mut runs: Vec<(K, usize, usize)> = Vec::new();
    for (n, key) in keys.enumerate() {
        match (key, runs.last_mut()) {
            (Some(key), Some(run)) if run.0 == key && run.2 + 1 == n => run.2 = n,
            (key, _) => runs.extend(key.map(|key| (key, n, n))),
        }
    }
    runs
}

impl<'a> Column<'a> {
    pub fn new(samples: &'a [Sample], index: usize, scale: Scale) -> Self {
        let size = |value: &Value| Some(value.number()?.enclosure().log_magnitude());
        let is_sized = |value: &&Value| matches!(value, Value::Known(n) if !n.is_zero());
        let values = samples.iter().map(|sample| &sample.values[index]);
        let mut sizes: Vec<f64> = values.filter(is_sized).filter_map(size).collect();
        sizes.sort_by(f64::total_cmp);
        let median = sizes
            .get(sizes.len() / 2)
            .filter(|_| scale == Scale::Linear);
        let height = |sample: &Sample| match &sample.values[index] {
            value @ Value::Undecided(Some(number), _) if number.is_known() => {
                (size(value)? < median? - NEGLIGIBLE_BITS).then(|| Window::at(float(0)))
            }
            _ => sample.heights[index].clone(),
        };
        Self {
            heights: samples.iter().map(height).collect(),
            samples,
            index,
        }
    }

    fn values(&self) -> impl Iterator<Item = &'a Value> {
        (self.samples.iter()).map(|sample| &sample.values[self.index])
    }

    /// The samples in units of a frame.
    pub fn nodes(&self, across: &Window, up: &Window) -> Vec<Node> {
        let node = |(sample, height): (&Sample, &Option<Window>)| Node {
            x: across.position(&sample.x),
            y: height.as_ref().map(|y| up.position(&y.middle())),
            is_undecided: sample.values[self.index].is_undecided(),
        };
        self.samples.iter().zip(&self.heights).map(node).collect()
    }

    /// The window of all heights.
    pub fn window(&self) -> Window {
        Window::around(self.heights.iter().flatten())
    }

    pub fn frame(&self, nodes: &[Node], stretches: &[Stretch]) -> Frame {
        let (mut poles, mut at_poles) = (Vec::new(), Vec::new());
        let is_undecided = |&n: &usize| nodes[n].is_undecided;
        for (first, last) in self.pieces(stretches) {
            let piece = &nodes[first..=last];
            let (before, after) = (nodes[..first].iter().rev(), nodes[last + 1..].iter());
            if let Some(radius) = adaptive::pole_radius(before, piece.iter()) {
                poles.push((nodes[first].x, radius));
                at_poles.extend((0..first).rev().take_while(is_undecided));
            }
            if let Some(radius) = adaptive::pole_radius(after, piece.iter().rev()) {
                poles.push((nodes[last].x, radius));
                at_poles.extend((last + 1..nodes.len()).take_while(is_undecided));
            }
        }
        let is_tame = |node: &Node| poles.iter().all(|(x, radius)| (node.x - x).abs() > *radius);
        let heights = nodes.iter().zip(&self.heights);
        let tame = heights.filter_map(|(node, y)| y.as_ref().filter(|_| is_tame(node)));
        let window = Window::hull(tame).or_else(|| Window::hull(self.heights.iter().flatten()));
        at_poles.retain(|&n| !is_tame(&nodes[n]));
        Frame {
            window,
            has_pole: !poles.is_empty(),
            at_poles,
        }
    }

    /// The first and the last sample of each piece. Where there is no stretch, nothing is joined.
    fn pieces(&self, stretches: &[Stretch]) -> Vec<(usize, usize)> {
        let mut piece = 0;
        let keys = self.heights.iter().enumerate().map(|(n, height)| {
            let key = height.as_ref().map(|_| piece);
            piece += usize::from(stretches.get(n) != Some(&Stretch::Joined));
            key
        });
        (runs(keys).into_iter().map(|run| (run.1, run.2))).collect()
    }

    pub fn line(&self, stretches: &[Stretch], window: Option<Window>) -> Polyline {
        let point = |n: usize| {
            let y = self.heights[n].as_ref()?.middle();
            Some([self.samples[n].x.clone(), y])
        };
        let piece = |(first, last)| (first..=last).filter_map(point).collect();
        let placed = self.samples.iter().filter(|sample| !sample.x.is_nan());
        let places: Vec<_> = placed.map(|sample| Window::at(sample.x.clone())).collect();
        Polyline {
            across: Window::hull(&places),
            pieces: self.pieces(stretches).into_iter().map(piece).collect(),
            window: window.or_else(|| Window::hull(self.heights.iter().flatten())),
        }
    }

    /// The error, if there is a value nowhere.
    pub fn error(&self) -> Option<&'a Error> {
        let error = |value: &'a Value| match value {
            Value::Undefined(error) => Some(error),
            _ => None,
        };
        let errors: Vec<_> = self.values().map(error).collect::<Option<_>>()?;
        errors.get(errors.len() / 2).copied()
    }

    fn ends(&self, first: usize, last: usize) -> [String; 2] {
        [first, last].map(|n| self.samples[n].text.clone())
    }

    fn stretch(&self, variable: &str, first: usize, last: usize) -> String {
        match self.ends(first, last) {
            [from, _] if first == last => format!("{variable} = {from}"),
            [from, to] => format!("{variable} = {from}..{to}"),
        }
    }

    fn leave(&self, variable: &str, (reason, first, last): (&str, usize, usize)) -> Left {
        Left {
            region: vec![(variable.into(), self.ends(first, last))],
            reason: reason.into(),
        }
    }

    /// The undecided values that the figure lacks, or else the others.
    pub fn undecided(&self, variable: &str, frame: &Frame, are_needed: bool) -> Vec<Left> {
        let is_out_of_sight =
            |n: usize, value: &Value| frame.at_poles.contains(&n) && value.number().is_some();
        let is_needed = |n: usize, value| self.heights[n].is_none() && !is_out_of_sight(n, value);
        let reason = |(n, value): (usize, &'a Value)| match value {
            Value::Undecided(_, reason) if is_needed(n, value) == are_needed => {
                Some(reason.as_str())
            }
            _ => None,
        };
        let runs = runs(self.values().enumerate().map(reason));
        (runs.into_iter().map(|run| self.leave(variable, run))).collect()
    }

    /// The stretches that still need a sample.
    pub fn unfinished(&self, variable: &str, stretches: &[Stretch], reason: &str) -> Vec<Left> {
        let rough = runs(
            stretches
                .iter()
                .map(|&c| (c == Stretch::Rough).then_some(reason)),
        );
        let leave = |(reason, first, last)| self.leave(variable, (reason, first, last + 1));
        rough.into_iter().map(leave).collect()
    }

    /// Why the curve `name` has gaps, where that is not for lack of a decision.
    pub fn notes(&self, name: &str, variable: &str, stretches: &[Stretch]) -> Vec<String> {
        let kind = |(value, height): (&Value, &Option<Window>)| match (value, height) {
            (Value::Undefined(error), _) => Some(Some(error.kind())),
            (Value::Known(_), None) => Some(None),
            _ => None,
        };
        let skipped = runs(self.values().zip(&self.heights).map(kind));
        let skipped = skipped.into_iter().map(|(kind, first, last)| {
            let stretch = self.stretch(variable, first, last);
            match &self.samples[first].values[self.index] {
                Value::Undefined(error) if kind == Some(ErrorKind::InvalidLaw) => {
                    format!("skipped {stretch}, where the law is not valid: {error}")
                }
                Value::Undefined(error) => format!("skipped {name} at {stretch}: {error}"),
                _ => format!("{name} is off the logarithmic axis at {stretch}: it is not positive"),
            }
        });
        let gaps = runs(
            stretches
                .iter()
                .map(|&stretch| (stretch == Stretch::Gap).then_some(())),
        );
        let gaps = gaps.into_iter().filter(|&((), first, last)| {
            let around = first.saturating_sub(EDGE_CELLS)..=last + EDGE_CELLS;
            !around
                .into_iter()
                .any(|n| stretches.get(n) == Some(&Stretch::Empty))
        });
        let gaps = gaps.map(|((), first, last)| {
            let stretch = self.stretch(variable, first, last + 1);
            format!(
                "{name} is not joined across {stretch}, where it seems to have a jump or a pole"
            )
        });
        skipped.chain(gaps).collect()
    }
}
