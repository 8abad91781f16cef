//! The command `plot`, up to its curves.

use std::collections::HashMap;

use rug::Rational;

use super::case::Case;
use super::plan::{Outline, Plan};
use super::request::{Freedom, Request};
use super::variables::Variable;
use crate::kernel::arith::Big;
use crate::kernel::expr::{Declaration, Expr, Name, Symbol, applied, brief, plain};
use crate::kernel::{Error, ErrorKind, Play, Result};
use crate::language::Parser;
use crate::language::parser::Values;
use crate::limits;
use crate::search::curves::{BITS, Polyline, Sample, Scale, Source, Trace, Value, Window};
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

/// What runs along the horizontal axis.
#[derive(Clone)]
pub enum Across {
    Range(Name),
    /// A grid or a list.
    Points(Name, Scale),
    K,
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

/// The axes of a plot, for which its curves are sampled. By default both are linear, and show all of the curves.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Axes {
    /// Whether the horizontal axis is logarithmic. That of a positive grid with a ratio always is.
    pub log_x: bool,
    /// Whether the vertical axis is.
    pub log_y: bool,
    /// What the vertical axis shows, such as `"0..1/2"`.
    pub y_range: Option<String>,
}

impl Axes {
    fn window(&self) -> Result<Option<Window>> {
        let Some(text) = &self.y_range else {
            return Ok(None);
        };
        let scale = Scale::logarithmic_if(self.log_y);
        let place = |end: &Expr| Some(scale.place(&Big::around(&end.rational()?, BITS))?.middle());
        let ends = match Parser::new(None).values(text) {
            Ok(Values::Range { from, to: Some(to) }) => place(&from).zip(place(&to)),
            _ => None,
        };
        let (lo, hi) = ends.filter(|(lo, hi)| lo < hi).ok_or_else(|| {
            let positive = if self.log_y { "positive " } else { "" };
            Error::input(format!("the setting `y_range` takes two {positive}numbers in increasing order, and not `{}`", brief(text)))
                .hint("write it like 0.1..1/2")
        })?;
        Ok(Some(Window::between(lo, hi)))
    }
}

impl Across {
    /// A range, or else the last grid, or else k, or else the last list.
    fn of(outline: &Outline) -> Result<Self> {
        let variables = outline
            .sheets
            .iter()
            .take(1)
            .flat_map(|sheet| &sheet.variables);
        let ranked = |Variable { name, values }: &Variable| match values {
            Values::Range { .. } => Some((3, Self::Range(name.clone()))),
            Values::Grid {
                from, geometric, ..
            } => {
                let is_positive = from.rational().is_some_and(|from| from.is_positive());
                let scale = Scale::logarithmic_if(*geometric && is_positive);
                Some((2, Self::Points(name.clone(), scale)))
            }
            Values::List(list) => {
                (list.len() > 1).then(|| (0, Self::Points(name.clone(), Scale::Linear)))
            }
        };
        let k = (outline.sheets.len() > 1).then_some((1, Self::K));
        let all = variables.filter_map(ranked).chain(k);
        let best = all.max_by_key(|(rank, _)| *rank).map(|(_, across)| across);
        best.ok_or_else(|| {
            Error::input("there is nothing to plot against")
                .hint("give a range, as in `lambda = 0..10`, or several k, as in `k = 1..10`")
        })
    }

    pub fn name(&self) -> &str {
        match self {
            Self::Range(name) | Self::Points(name, _) => name,
            Self::K => "k",
        }
    }

    fn is_geometric(&self) -> bool {
        matches!(self, Self::Points(_, Scale::Log))
    }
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
