//! Curves with their names, and the figure that they make.

use super::pen::Pen;
use super::typeset::{Text, verbatim};
use crate::api::{Across, Curve, Label, Plot, Sampled, Task, check_curves};
use crate::kernel::Result;
use crate::kernel::expr::{Expr, brief};
use crate::kernel::law::Law;
use crate::language::{Parser, latex};
use crate::search::Answer;
use crate::search::curves::{Polyline, Scale, Window};

/// The size of the frame in points, like all lengths of a figure. With its labels, it fits the text of an
/// `article` unscaled.
pub const FRAME: (f32, f32) = (290.0, 195.0);

#[derive(Clone, Debug)]
pub(super) struct Series {
    /// Mathematics. A series without it is not in the legend.
    pub label: String,
    pub pen: Pen,
    pub line: Polyline,
}

/// A figure that is ready to be drawn.
#[derive(Clone, Debug)]
pub struct Figure {
    pub(super) series: Vec<Series>,
    /// Of the horizontal axis and of the vertical one, as LaTeX mathematics.
    pub(super) titles: [String; 2],
    pub(super) scales: [Scale; 2],
    /// What the horizontal axis has to show.
    pub(super) across: Vec<Window>,
    /// The values that all curves share.
    pub(super) heading: String,
    /// Plain text, for the file's metadata and for those who cannot see the figure.
    pub(super) description: String,
}

/// An expression as mathematics, with the letter k in it.
fn general(text: &str) -> String {
    latex::in_k(|k| for_k(text, Some(k))).unwrap_or_else(|| verbatim(text))
}

fn for_k(text: &str, k: Option<usize>) -> Option<String> {
    Some(Parser::for_display(k).expression(text).ok()?.latex())
}

pub(super) fn equation([name, value]: &[String; 2]) -> String {
    format!("{} = {}", Expr::variable(name).latex(), general(value))
}

fn distinct(texts: impl IntoIterator<Item = String>) -> Vec<String> {
    let mut seen = std::collections::HashSet::new();
    let texts = texts.into_iter();
    texts.filter(|text| seen.insert(text.clone())).collect()
}

impl Label {
    /// Whether the expression depends on nothing but `variable`, like the diagonal `x`.
    fn is_plain(&self, variable: &str) -> bool {
        Parser::new(None).expression(&self.text).is_ok_and(|expr| {
            expr.is_elementary() && expr.variables().iter().all(|name| **name == *variable)
        })
    }

    fn particular(&self) -> String {
        for_k(&self.text, self.k).unwrap_or_else(|| general(&self.text))
    }

    /// The expression, with the values that are not `shared`.
    fn beside(&self, shared: &[[String; 2]]) -> String {
        let own = self.values.iter().filter(|value| !shared.contains(value));
        let parts = [self.particular()].into_iter().chain(own.map(equation));
        parts.collect::<Vec<_>>().join(", ")
    }
}

/// The curves that have points, each once, though it may have come for every k and every value.
fn worth_drawing(all: Vec<Curve>, variable: &str) -> Vec<Curve> {
    let mut curves: Vec<Curve> = Vec::new();
    for mut new in all.into_iter().filter(|c| !c.line.pieces.is_empty()) {
        let is_plain = new.label.is_plain(variable);
        if is_plain {
            new.label.values.clear();
        }
        let repeats = |part: &Curve, whole: &Curve| {
            part.label.beside(&[]) == whole.label.beside(&[])
                && whole.line.covers(&part.line)
                && (is_plain || whole.line.is_like(&part.line))
        };
        if !curves.iter().any(|old| repeats(&new, old)) {
            curves.retain(|old| !repeats(old, &new));
            curves.push(new);
        }
    }
    curves
}

/// The legend's text for each curve. Those that look alike are told apart by their k.
fn legend(curves: &[Curve], shared: &[[String; 2]]) -> Vec<String> {
    let texts: Vec<_> = curves.iter().map(|c| c.label.beside(shared)).collect();
    let told_apart = |(text, curve): (&String, &Curve)| match curve.label.k {
        _ if curves.len() == 1 => String::new(),
        Some(k) if texts.iter().filter(|t| *t == text).count() > 1 => format!("{text}, k = {k}"),
        _ => text.clone(),
    };
    texts.iter().zip(curves).map(told_apart).collect()
}

/// The names of the curves, with the letter k where one text stands for several.
fn vertical_title(curves: &[Curve]) -> String {
    let name = |Curve { label, .. }: &Curve| {
        let differs =
            |other: &Label| other.text == label.text && other.particular() != label.particular();
        match curves.iter().any(|curve| differs(&curve.label)) {
            true => general(&label.text),
            false => label.particular(),
        }
    };
    match distinct(curves.iter().map(name)) {
        // The legend has them in full.
        names if names.len() > 1 && Text::new(&names.join(", ")).width > FRAME.1 => {
            verbatim("value")
        }
        names => names.join(", "),
    }
}

impl Figure {
    /// Curves against `variable`.
    pub(super) fn new(
        all: Vec<Curve>,
        variable: &str,
        scale: Scale,
        law: Option<&Law>,
    ) -> Result<Self> {
        check_curves(all.len() as u64)?;
        let across = all.iter().filter_map(|c| c.line.across.clone()).collect();
        let curves = worth_drawing(all, variable);
        let mut others = curves.iter().filter(|c| !c.label.is_plain(variable));
        let mut shared = (others.next()).map_or_else(Vec::new, |c| c.label.values.clone());
        others.for_each(|other| shared.retain(|value| other.label.values.contains(value)));
        let texts = distinct(curves.iter().map(|curve| brief(&curve.label.text)));
        let law = law.map_or(String::new(), |law| format!(", for the law {law}"));
        let series = |(n, (label, curve)): (usize, (String, &Curve))| Series {
            label,
            pen: Pen::line(n),
            line: curve.line.clone(),
        };
        let labelled = legend(&curves, &shared).into_iter().zip(&curves);
        Ok(Self {
            series: labelled.enumerate().map(series).collect(),
            titles: [Expr::variable(variable).latex(), vertical_title(&curves)],
            scales: [Scale::Linear, scale],
            across,
            heading: shared.iter().map(equation).collect::<Vec<_>>().join(", "),
            description: format!("{} against {variable}{law}", texts.join(", ")),
        })
    }

    /// Whether there is no point to draw.
    pub fn is_empty(&self) -> bool {
        self.series.is_empty()
    }
}

impl Plot {
    /// The figure of what all its cases gave. The notes are on points that it leaves out.
    pub fn figure(&self, all: Vec<Sampled>) -> Result<Answer<Figure>> {
        let (Task { across, scale, .. }, law) = (&self.task, self.plan.outline.law.as_ref());
        let Answer {
            value, left, notes, ..
        } = self.curves(all)?;
        let mut value = Figure::new(value, across.name(), *scale, law)?;
        if !matches!(across, Across::Range(_)) {
            (value.series.iter_mut().enumerate())
                .for_each(|(n, series)| series.pen = Pen::marks(n));
            value.scales[0] = across.scale();
        }
        Ok(Answer {
            notes,
            ..Answer::new(value, left)
        })
    }
}
