//! H against the diagonal, with its fixed points marked.

use super::figure::{Curve, Figure, Label, Series};
use super::line::Line;
use super::pen::Pen;
use super::sample::Source;
use super::trace::Trace;
use super::window::{Scale, Window};
use crate::expr::{Binding, Declaration, Expr, Parser};
use crate::quantity::Setting;
use crate::{Answer, FixedPoint, Law, Options, Play, Result};

/// The name of H's argument while it is sampled. No user's variable can have it.
const ARGUMENT: &str = "x ";

/// The graph of H_k or J_k on [0, c_{k-1}], and its fixed points.
pub struct Map {
    curve: Curve,
    points: Vec<FixedPoint>,
}

impl Map {
    /// `points` are the fixed points at `bindings`, whose names and texts are `values`.
    pub fn trace(
        (k, play): (usize, Play),
        (bindings, values): (Vec<Binding>, Vec<[String; 2]>),
        setting: &(dyn Fn(Vec<Binding>) -> Setting + Sync),
        options: &Options,
        points: Vec<FixedPoint>,
    ) -> Result<Answer<Self>> {
        let text = match play {
            Play::Normal => "H_k(x)",
            Play::Misere => "J_k(x)",
        };
        let parser = Parser::new(Some(k));
        let expression = parser.expression(text)?;
        let source = Source {
            expressions: &[expression.substitute(&|_| Some(Expr::variable(ARGUMENT)))],
            setting,
            options,
            scale: Scale::Linear,
        };
        let range = Declaration::Range {
            name: ARGUMENT.into(),
            from: 0.into(),
            to: Some(parser.expression("c_{k-1}")?),
        };
        let fixed = bindings.into_iter().map(Declaration::Value);
        let mut trace = Trace::along(source, &fixed.chain([range]).collect::<Vec<_>>())?;
        let sides = trace.left.iter_mut().flat_map(|left| &mut left.region);
        sides.for_each(|side| side.0 = ARGUMENT.trim().into());
        let label = Label {
            text: text.into(),
            k: Some(k),
            values,
        };
        let line = trace.lines.pop().unwrap_or_default();
        let curve = Curve { label, line };
        Ok(Answer {
            value: Self { curve, points },
            left: trace.left,
        })
    }

    /// A cluster that may hold no fixed point gets no mark.
    pub fn figure(maps: &[Self], law: Option<&Law>) -> Result<Figure> {
        let curves = maps.iter().map(|map| map.curve.clone()).collect();
        let mut figure = Figure::new(curves, "x", Scale::Linear, law)?;
        if figure.is_empty() {
            return Ok(figure);
        }
        if let [only] = figure.series.as_mut_slice() {
            only.label.clone_from(&figure.titles[1]);
        }
        let on_diagonal = |x: rug::Float| [x.clone(), x];
        let marks = |only_centres: bool| {
            let points = maps.iter().flat_map(|map| &map.points);
            let points = points.filter(|p| p.centre || (p.simple && !only_centres));
            let places = points.filter_map(|p| Scale::Linear.place(&p.x.enclosure()));
            places.map(|x| vec![on_diagonal(x.middle())]).collect()
        };
        let ends = Window::around(&figure.across)
            .ends()
            .map(|x| on_diagonal(x.clone()));
        let series = |label: &str, pen, pieces| Series {
            label: label.into(),
            pen,
            line: Line::through(pieces),
        };
        let more = [
            series("x", Pen::GUIDE, vec![ends.into()]),
            series(r"\mathrm{fixed point}", Pen::black(true), marks(false)),
            series(r"\mathrm{centre}", Pen::black(false), marks(true)),
        ];
        (figure.series).extend(more.into_iter().filter(|s| !s.line.pieces.is_empty()));
        figure.description.insert_str(0, "The fixed points of ");
        Ok(figure)
    }
}
