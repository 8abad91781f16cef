//! Samples expressions along a range, at exact decimals, until their curves are smooth to the eye.

use rayon::prelude::*;
use rug::{Float, Rational};

use super::adaptive;
use super::adaptive::Stretch;
use super::line::{Column, Frame, Polyline};
use super::range::{inner_ends, only_range, with_value};
use super::sample::{Sample, Source};
use super::window::{Scale, Window, float};
use crate::kernel::arith::{exact_text, simplest_between};
use crate::kernel::expr::{Expr, Name};
use crate::kernel::{Reason, Result, cancel};
use crate::limits;
use crate::search::Left;

/// The stretches to start from.
const STRETCHES: u32 = 100;
/// How often the window may be fitted to the samples again.
const PASSES: usize = 4;

/// Samples in increasing order, and what they give.
#[derive(Debug, Default)]
pub struct Trace {
    pub samples: Vec<Sample>,
    /// One for each expression.
    pub lines: Vec<Polyline>,
    /// What is missing from the lines since it was not decided.
    pub left: Vec<Left>,
    /// Undecided values that the lines do not need: they are drawn at 0, or lie at a pole.
    pub negligible: Vec<Left>,
    pub notes: Vec<String>,
}

impl Trace {
    /// Samples along the one range of the question. The samples do not depend on the threads.
    pub fn along(source: Source) -> Result<Self> {
        let (before, variable, ends) = only_range(source.question.variables)?;
        let Some(inner) = inner_ends(source, before, &ends)? else {
            let region = vec![(variable.to_string(), ends.map(|end| end.to_string()))];
            let reason = stopped_or("its ends were not told apart; widen it, or give numbers");
            return Ok(Self {
                left: vec![Left { region, reason }],
                ..Self::default()
            });
        };
        let mut sampler = Sampler {
            across: Window::between(float(&inner[0]), float(&inner[1])),
            up: Vec::new(),
            samples: Vec::new(),
            source,
            variable,
        };
        sampler.start(inner, ends)?;
        for _ in (0..PASSES).filter(|_| source.window.is_none()) {
            sampler.refine()?;
            sampler.fit_windows();
        }
        sampler.refine()?;
        sampler.finish()
    }

    /// Separate points, with a name for each expression.
    pub fn of_points(
        samples: Vec<Sample>,
        variable: &str,
        names: &[String],
        scale: Scale,
    ) -> Result<Self> {
        let mut trace = Self::default();
        for (index, name) in names.iter().enumerate() {
            let column = Column::new(&samples, index, scale);
            trace.add(&column, (name, variable), &[], Frame::default())?;
        }
        Ok(Self { samples, ..trace })
    }

    fn add(
        &mut self,
        column: &Column,
        (name, x): (&str, &str),
        stretches: &[Stretch],
        frame: Frame,
    ) -> Result<()> {
        if let Some(error) = column.error() {
            return Err(error.clone());
        }
        add_new(&mut self.left, column.undecided(x, &frame, true));
        add_new(&mut self.negligible, column.undecided(x, &frame, false));
        self.lines.push(column.line(stretches, frame.window));
        self.notes.extend(column.notes(name, x, stretches));
        Ok(())
    }
}

/// `reason`, unless a timeout or Ctrl-C is the true one.
fn stopped_or(reason: &str) -> String {
    match cancel::requested() {
        true => Reason::Interrupted.to_string(),
        false => reason.into(),
    }
}

fn add_new(list: &mut Vec<Left>, mut more: Vec<Left>) {
    more.retain(|new| list.iter().all(|old| old.region != new.region));
    list.extend(more);
}

struct Sampler<'a> {
    source: Source<'a>,
    variable: &'a Name,
    across: Window,
    /// The window of each expression.
    up: Vec<Window>,
    samples: Vec<Sample>,
}

impl Sampler<'_> {
    /// A short decimal with its coordinate, which is between `shares` of the way from `from` to `to`, in 10 000ths.
    fn decimal_between(&self, from: &Rational, to: &Rational, shares: [u32; 2]) -> (Float, Expr) {
        let ends = shares.map(|share| Rational::from(to - from) * share / 10_000_u32 + from);
        let is_log = self.source.scales[0] == Scale::Log;
        let value = |end: Rational| {
            if is_log {
                float(end).exp10().to_rational().unwrap_or_default()
            } else {
                end
            }
        };
        let [lo, hi] = ends.map(value);
        let x = simplest_between(&lo, &hi);
        (if is_log { float(&x).log10() } else { float(&x) }, x.into())
    }

    /// Samples at the exact `ends`, and evenly between them.
    fn start(&mut self, [from, to]: [Rational; 2], ends: [Expr; 2]) -> Result<()> {
        let step = 10_000 / STRETCHES;
        let inner =
            |n| self.decimal_between(&from, &to, [n * step - step / 4, n * step + step / 4]);
        let points = (1..STRETCHES)
            .map(inner)
            .chain([float(&from), float(&to)].into_iter().zip(ends));
        self.add(points.collect())?;
        let window = |column: Column| {
            self.source
                .window
                .cloned()
                .unwrap_or_else(|| column.window())
        };
        self.up = self.columns().map(window).collect();
        Ok(())
    }

    fn columns(&self) -> impl Iterator<Item = Column<'_>> {
        let indices = 0..self.source.expressions.len();
        indices.map(|index| Column::new(&self.samples, index, self.source.scales[1]))
    }

    /// Samples at each exact point, which is given with its place.
    fn insert(&mut self, points: Vec<(Float, Expr)>) -> Result<()> {
        let sample = |(x, exact): (Float, Expr)| {
            let text = (exact.rational()).map_or_else(|| exact.to_string(), |x| exact_text(&x));
            (self.source).sample(x, text, &with_value(self.source.question.variables, &exact))
        };
        let samples: Vec<_> = points.into_par_iter().map(sample).collect();
        for sample in samples {
            self.samples.push(sample?);
        }
        self.samples.sort_by(|a, b| a.x.total_cmp(&b.x));
        Ok(())
    }

    /// Like `insert`. A short decimal is apt to be a tie or a transition, so a point that is
    /// undecided between two that are not makes way for one close by.
    fn add(&mut self, points: Vec<(Float, Expr)>) -> Result<()> {
        let new: Vec<_> = points.iter().map(|(x, _)| x.clone()).collect();
        self.insert(points)?;
        let is_unlucky = |n: &usize| {
            let [before, at, after] = [n - 1, *n, n + 1].map(|n| &self.samples[n]);
            let is_alone = |i: usize| {
                [before, at, after].map(|s| s.values[i].is_undecided()) == [false, true, false]
            };
            (0..at.values.len()).any(is_alone) && new.contains(&at.x)
        };
        let unlucky: Vec<_> = (1..self.samples.len() - 1).filter(is_unlucky).collect();
        let nearby = self.points_in(&unlucky, [700, 900]);
        for &n in unlucky.iter().rev() {
            self.samples.remove(n);
        }
        self.insert(nearby)
    }

    /// A point in each of `stretches`.
    fn points_in(&self, stretches: &[usize], shares: [u32; 2]) -> Vec<(Float, Expr)> {
        let point = |&stretch: &usize| {
            let [from, to] = [stretch, stretch + 1].map(|n| self.samples[n].x.to_rational());
            Some(self.decimal_between(&from?, &to?, shares))
        };
        stretches.iter().filter_map(point).collect()
    }

    fn refine(&mut self) -> Result<()> {
        while !cancel::requested() {
            let mut rough = Vec::new();
            for (column, up) in self.columns().zip(&self.up) {
                let stretches = adaptive::stretches(&column.nodes(&self.across, up));
                rough.extend((0..stretches.len()).filter(|&n| stretches[n] == Stretch::Rough));
            }
            rough.sort_unstable();
            rough.dedup();
            if rough.is_empty() || self.samples.len() + rough.len() > self.allowance() {
                break;
            }
            self.add(self.points_in(&rough, [3800, 6200]))?;
        }
        Ok(())
    }

    fn allowance(&self) -> usize {
        limits::CURVE_SAMPLES * self.source.expressions.len()
    }

    fn fit_windows(&mut self) {
        let fitted = |(column, up): (Column, &Window)| {
            let nodes = column.nodes(&self.across, up);
            Window::around(&column.frame(&nodes, &adaptive::stretches(&nodes)).window)
        };
        self.up = self.columns().zip(&self.up).map(fitted).collect();
    }

    fn finish(self) -> Result<Trace> {
        let reason = stopped_or("the curve needs too many samples; plot a shorter range");
        let (mut trace, x) = (Trace::default(), &**self.variable);
        for ((column, up), expression) in
            (self.columns().zip(&self.up)).zip(self.source.expressions)
        {
            let (name, nodes) = (expression.brief(), column.nodes(&self.across, up));
            let stretches = adaptive::stretches(&nodes);
            let frame = column.frame(&nodes, &stretches);
            let has_pole = frame.has_pole;
            trace.add(&column, (&name, x), &stretches, frame)?;
            add_new(&mut trace.left, column.unfinished(x, &stretches, &reason));
            (trace.notes).extend(has_pole.then(|| format!("{name} runs out of the frame")));
        }
        trace.samples = self.samples;
        Ok(trace)
    }
}
