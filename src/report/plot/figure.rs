//! Curves with their names, and the figure that they make.

use rug::Float;

use super::design::Design;
use super::pen::Pen;
use super::text::Text;
use crate::api::{Curve, Label, check_curves};
use crate::kernel::Result;
use crate::kernel::expr::{Expr, brief};
use crate::kernel::law::Law;
use crate::language::latex::Labels;
use crate::language::{Parser, escape, latex};
use crate::search::curves::{Polyline, Scale, Window};

/// The usual size of the frame in points, like all lengths of a figure.
pub const FRAME: (f32, f32) = (290.0, 195.0);

#[derive(Clone, Debug)]
pub(super) struct Series {
    /// A series without one is not in the legend.
    pub label: String,
    pub pen: Pen,
    pub line: Polyline,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Mark {
    /// On the horizontal axis.
    pub place: Float,
    pub label: String,
}

/// The name and the exact text of each variable that has a value.
type Values = Vec<[String; 2]>;
/// What tells the curves of one expression apart: k, and those values.
pub(super) type Case = (Option<usize>, Values);

/// A figure that is ready to be drawn. All its labels are TeX.
#[derive(Clone, Debug)]
pub struct Figure {
    pub(super) series: Vec<Series>,
    pub(super) marks: Vec<Mark>,
    /// Of the horizontal axis and of the vertical one.
    pub(super) titles: [String; 2],
    pub(super) scales: [Scale; 2],
    pub(super) is_against_k: bool,
    /// What the horizontal axis has to show.
    pub(super) across: Vec<Window>,
    /// What the vertical axis shows, if the user has chosen that.
    pub(super) up: Option<Window>,
    /// Those of its curves, and the values that they all share.
    pub(super) cases: Vec<Case>,
    pub(super) shared: Values,
    pub(super) heading: String,
    /// Plain text, for the file's metadata and for those who cannot see the figure.
    pub(super) description: String,
    pub(super) design: Design,
}

fn for_k(text: &str, k: Option<usize>) -> Option<String> {
    Some(format!(
        "${}$",
        Parser::for_display(k).expression(text).ok()?.latex()
    ))
}

/// An expression with the letter k in it.
fn general(text: &str) -> String {
    latex::in_k(|k| for_k(text, Some(k))).unwrap_or_else(|| escape(text))
}

pub(super) fn particular(text: &str, k: Option<usize>) -> String {
    for_k(text, k).unwrap_or_else(|| general(text))
}

pub(super) fn variable_title(name: &str) -> String {
    format!("${}$", Expr::variable(name).latex())
}

/// Those of the `values` that are not `shared`.
pub(super) fn equations(values: &[[String; 2]], shared: &[[String; 2]]) -> Vec<String> {
    let own = values.iter().filter(|value| !shared.contains(value));
    let equation =
        |[name, value]: &[String; 2]| format!("{}$ = ${}", variable_title(name), general(value));
    own.map(|value| equation(value).replace("$$", "")).collect()
}

fn distinct<T: PartialEq>(all: impl IntoIterator<Item = T>) -> Vec<T> {
    let mut seen = Vec::new();
    for one in all {
        seen.extend((!seen.contains(&one)).then_some(one));
    }
    seen
}

impl Label {
    /// Whether the expression depends on nothing but `variable`, like the diagonal `x`.
    fn is_plain(&self, variable: &str) -> bool {
        Parser::new(None).expression(&self.text).is_ok_and(|expr| {
            expr.is_elementary() && expr.variables().iter().all(|name| **name == *variable)
        })
    }

    fn particular(&self) -> String {
        particular(&self.text, self.k)
    }

    /// The user's label or else the expression, with the values that are not `shared`.
    fn beside(&self, labels: &Labels, shared: &[[String; 2]]) -> String {
        let name = labels
            .of(&self.text)
            .map_or_else(|| self.particular(), |own| own.for_some_k(self.k));
        [vec![name], equations(&self.values, shared)]
            .concat()
            .join(", ")
    }

    fn case(&self) -> Case {
        (self.k, self.values.clone())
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
            (part.label.particular(), &part.label.values)
                == (whole.label.particular(), &whole.label.values)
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
fn legend(curves: &[Curve], labels: &Labels, shared: &[[String; 2]]) -> Vec<String> {
    let texts: Vec<_> = curves
        .iter()
        .map(|c| c.label.beside(labels, shared))
        .collect();
    let told_apart = |(text, curve): (&String, &Curve)| match curve.label.k {
        _ if curves.len() == 1 && labels.of(&curve.label.text).is_none() => String::new(),
        Some(k) if texts.iter().filter(|t| *t == text).count() > 1 => format!("{text}, $k = {k}$"),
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
        names if names.len() > 1 && Text::new(&names.join(", ")).width > FRAME.1 => "value".into(),
        names => names.join(", "),
    }
}

/// Each curve's pen. The first expression and the first case come first.
fn pens(curves: &[Curve], is_points: bool) -> Vec<Pen> {
    fn numbered<T: PartialEq>(all: Vec<T>) -> Vec<usize> {
        let kinds = distinct(&all);
        all.iter()
            .map(|one| kinds.iter().take_while(|kind| **kind != one).count())
            .collect()
    }
    let expressions = numbered(curves.iter().map(|curve| &curve.label.text).collect());
    let has_cases = |curve: &Curve| {
        curves
            .iter()
            .filter(|c| c.label.text == curve.label.text)
            .count()
            > 1
    };
    let first = curves.iter().find(|curve| has_cases(curve));
    let case = |curve| first.map(|first| if has_cases(curve) { curve } else { first }.label.case());
    let cases = numbered(curves.iter().map(case).collect());
    Pen::for_curves(
        &Vec::from_iter(expressions.into_iter().zip(cases).map(Into::into)),
        is_points,
    )
}

impl Figure {
    /// One without series and without a heading.
    pub(super) fn blank(titles: [String; 2], description: String) -> Self {
        let (series, marks, across, up, cases, shared, heading, design) = Default::default();
        let (scales, is_against_k) = ([Scale::Linear; 2], false);
        Self {
            series,
            marks,
            titles,
            scales,
            is_against_k,
            across,
            up,
            cases,
            shared,
            heading,
            description,
            design,
        }
    }

    /// Curves against `variable`, as lines or as separate points.
    pub(super) fn of_curves(
        all: Vec<Curve>,
        (variable, is_points): (&str, bool),
        labels: &Labels,
        law: Option<&Law>,
    ) -> Result<Self> {
        check_curves(all.len() as u64)?;
        let across = all.iter().filter_map(|c| c.line.across.clone()).collect();
        let cases = distinct(all.iter().map(|curve| curve.label.case()));
        let curves = worth_drawing(all, variable);
        let mut others = curves.iter().filter(|c| !c.label.is_plain(variable));
        let mut shared = (others.next()).map_or_else(Vec::new, |c| c.label.values.clone());
        others.for_each(|other| shared.retain(|value| other.label.values.contains(value)));
        let texts = distinct(curves.iter().map(|curve| brief(&curve.label.text)));
        let law = law.map_or(String::new(), |law| format!(", for the law {law}"));
        let titles = [variable_title(variable), vertical_title(&curves)];
        let looks = legend(&curves, labels, &shared)
            .into_iter()
            .zip(pens(&curves, is_points));
        let series = |((label, pen), Curve { line, .. })| Series { label, pen, line };
        Ok(Self {
            series: looks.zip(curves).map(series).collect(),
            heading: equations(&shared, &[]).join(", "),
            across,
            cases,
            shared,
            ..Self::blank(
                titles,
                format!("{} against {variable}{law}", texts.join(", ")),
            )
        })
    }

    /// Whether there is no point to draw.
    pub fn is_empty(&self) -> bool {
        self.series.is_empty()
    }

    /// Its description, on one line.
    pub(super) fn title(&self) -> String {
        self.description
            .replace(|c: char| c.is_control() || c >= '\u{fffe}', " ")
    }
}
