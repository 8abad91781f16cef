//! The command `plot`, up to its curves.

use std::collections::HashMap;

use rug::Rational;

use super::case::Case;
use super::plan::Plan;
use super::plot_axes::{Across, Axes};
use super::request::{Freedom, Request};
use crate::kernel::expr::{Declaration, Expr, Symbol, applied, brief, plain};
use crate::kernel::{Error, ErrorKind, Play, Result};
use crate::limits;
use crate::search::curves::{Polyline, Sample, Scale, Source, Trace, Value, Window};
use crate::search::point::FixedPoint;
use crate::search::{Answer, Left, Question};

/// The points of a curve with a few kinks, for the estimate of memory.
const USUAL_SAMPLES: u64 = 1000;
/// The name of H's argument while it is sampled. No user's variable can have it.
const ARGUMENT: &str = "x ";

/// What tells a curve from the others.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Label {
    /// The expression as it was typed.
    pub text: String,
    /// `None` if k is not used, or moves along the curve.
    pub k: Option<usize>,
    /// The name and the exact text of each variable but that of the axis.
    pub values: Vec<[String; 2]>,
}

#[derive(Clone, Debug)]
pub struct Curve {
    pub label: Label,
    pub line: Polyline,
}

/// Expressions along a range, on a grid or against k.
pub struct Plot {
    /// Each case is a range, or one point of each curve.
    pub plan: Plan<Sampled>,
    pub(crate) task: Task,
}

/// The certified points that one case of a plot gives.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Sampled {
    /// In increasing order.
    pub samples: Vec<Sample>,
    /// Undecided values that a figure does not need: they are drawn at 0, or lie at a pole.
    pub negligible: Vec<Left>,
    labels: Vec<Label>,
    lines: Vec<Polyline>,
}

/// What every case needs to know.
#[derive(Clone)]
pub struct Task {
    pub texts: Vec<String>,
    pub across: Across,
    pub scales: [Scale; 2],
    /// The heights to show, if the user has chosen them.
    pub window: Option<Window>,
}

impl Task {
    fn sample(&self, case: &Case, expressions: &[Expr]) -> Result<Answer<Sampled>> {
        let (question, axis) = (case.question(), self.across.name());
        let source = Source {
            expressions,
            question,
            scales: self.scales,
            window: self.window.as_ref(),
        };
        let k = case.k().filter(|_| !matches!(self.across, Across::K));
        let labels = Vec::from_iter(self.texts.iter().map(|text| Label::of(text, k, case, axis)));
        let trace = match (&self.across, case.k()) {
            (Across::Range(_), _) => Trace::along(source)?,
            (Across::K, Some(k)) => {
                one_point(source.point(&Rational::from(k).into(), k.to_string())?)?
            }
            _ => {
                let text = case
                    .values()
                    .find(|value| value.0 == axis)
                    .unwrap_or_default()
                    .1;
                one_point(source.point(&Expr::variable(axis), text.into())?)?
            }
        };
        let Trace {
            samples,
            lines,
            left,
            negligible,
            notes,
        } = trace;
        let notes = located(notes, &labels);
        let value = Sampled {
            samples,
            negligible,
            labels,
            lines,
        };
        Ok(Answer {
            notes,
            ..Answer::new(value, left)
        })
    }
}

fn one_point(sample: Sample) -> Result<Trace> {
    let mut trace = Trace::default();
    for value in &sample.values {
        match value {
            Value::Undefined(error) if error.kind() == ErrorKind::InvalidLaw => {
                return Err(error.clone());
            }
            Value::Undecided(_, reason) if trace.left.is_empty() => {
                trace.left.push(Left::all(reason))
            }
            _ => {}
        }
    }
    trace.samples.push(sample);
    Ok(trace)
}

impl Answer<Sampled> {
    /// A copy of what a figure needs, in which a line stands for its samples. If there are rows too,
    /// the undecided values that it does not need are left.
    pub(crate) fn for_figure(&mut self, has_rows: bool) -> Sampled {
        let Sampled {
            samples,
            negligible,
            labels,
            lines,
        } = &mut self.value;
        if has_rows {
            self.left.append(negligible);
        }
        Sampled {
            samples: samples
                .iter()
                .filter(|_| lines.is_empty())
                .cloned()
                .collect(),
            negligible: Vec::new(),
            labels: labels.clone(),
            lines: lines.clone(),
        }
    }
}

impl Label {
    fn of(text: &str, k: Option<usize>, case: &Case, axis: &str) -> Self {
        let values = case.values().filter(|value| value.0 != axis);
        let values = values
            .map(|(name, text)| [name.into(), text.into()])
            .collect();
        let text = text.into();
        Self { text, k, values }
    }
}

/// Puts the curves' fixed values in front of their notes.
fn located(notes: Vec<String>, labels: &[Label]) -> Vec<String> {
    let values = labels.iter().take(1).flat_map(|label| &label.values);
    let place: Vec<_> = values.map(|[name, x]| format!("{name} = {x}")).collect();
    let locate = |note| match place.is_empty() {
        true => note,
        false => format!("at {}: {note}", place.join(", ")),
    };
    notes.into_iter().map(locate).collect()
}

/// Fails if a figure cannot tell `count` curves apart.
pub fn check_curves(count: u64) -> Result<()> {
    match count <= limits::CURVES {
        true => Ok(()),
        false => Err(Error::limit(format!(
            "{count} curves are past the limit of {} for one plot",
            limits::CURVES
        ))
        .hint("give fewer values")),
    }
}

impl Request {
    /// Samples expressions along the one range, or else on the last grid, against k or on the last
    /// list.
    pub fn plot(&self, expressions: &[impl AsRef<str>], axes: &Axes) -> Result<Plot> {
        let (mut outline, all) = self.for_distinct(Freedom::Ranges, expressions)?;
        let (across, count) = (Across::of(&outline)?, expressions.len() as u64);
        let values = outline.size * count;
        match across {
            Across::Range(_) => {
                check_curves(values).and_then(|()| outline.keep_numbers(USUAL_SAMPLES * count))?
            }
            _ if values <= limits::PLOT_POINTS => outline.keep_numbers(values)?,
            _ => {
                return Err(Error::limit(format!(
                    "the plot is past the limit of {} points",
                    limits::PLOT_POINTS
                ))
                .hint("leave out the step, and kjump picks them"));
            }
        }
        let task = Task {
            texts: expressions
                .iter()
                .map(|text| text.as_ref().into())
                .collect(),
            scales: [axes.log_x || across.is_geometric(), axes.log_y].map(Scale::logarithmic_if),
            window: axes.window()?,
            across,
        };
        let own = task.clone();
        let plan = outline.plan(move |case| own.sample(case, &all[case.sheet.index]));
        Ok(Plot { plan, task })
    }
}

impl Plot {
    /// The curves through the points of all its cases.
    pub(crate) fn curves(&self, all: Vec<Sampled>) -> Result<Answer<Vec<Curve>>> {
        let Task {
            texts,
            across,
            scales,
            ..
        } = &self.task;
        let (mut groups, mut places): (Vec<Sampled>, _) = (Vec::new(), HashMap::new());
        for sampled in all {
            let place = *places.entry(sampled.labels.clone()).or_insert(groups.len());
            match groups.get_mut(place).filter(|_| sampled.lines.is_empty()) {
                Some(group) => group.samples.extend(sampled.samples),
                None => groups.push(sampled),
            }
        }
        let names = Vec::from_iter(texts.iter().map(|text| brief(text)));
        let mut curves = Answer::new(Vec::new(), Vec::new());
        for Sampled {
            samples,
            labels,
            mut lines,
            ..
        } in groups
        {
            if !matches!(across, Across::Range(_)) {
                let trace = Trace::of_points(samples, across.name(), &names, scales[1])?;
                curves.notes.extend(located(trace.notes, &labels));
                lines = trace.lines;
            }
            (curves.value).extend(
                labels
                    .into_iter()
                    .zip(lines)
                    .map(|(label, line)| Curve { label, line }),
            );
        }
        Ok(curves)
    }
}

impl Case {
    /// The graph of H_k or J_k on [0, c_{k-1}], with the fixed points of `answer`. That takes what is left.
    pub(crate) fn marked_graph(
        &self,
        answer: &mut Answer<Vec<FixedPoint>>,
    ) -> Result<(Curve, Vec<FixedPoint>)> {
        let (play, k) = self.game();
        let range = Declaration::Range {
            name: ARGUMENT.into(),
            from: 0.into(),
            to: Some(plain(Symbol::Centre(Play::Normal), k - 1)),
        };
        let variables = &[&self.point.declarations[..], &[range]].concat();
        let mut trace = Trace::along(Source {
            expressions: &[applied(Symbol::H(play), k, vec![Expr::variable(ARGUMENT)])],
            question: Question {
                variables,
                ..self.question()
            },
            scales: [Scale::Linear; 2],
            window: None,
        })?;
        let sides = trace.left.iter_mut().flat_map(|left| &mut left.region);
        sides.for_each(|side| side.0 = ARGUMENT.trim().into());
        let text = if play == Play::Normal {
            "H_k(x)"
        } else {
            "J_k(x)"
        };
        let (label, line) = (
            Label::of(text, Some(k), self, ARGUMENT),
            trace.lines.pop().unwrap_or_default(),
        );
        answer.left.extend(trace.left);
        Ok((Curve { label, line }, answer.value.clone()))
    }
}
