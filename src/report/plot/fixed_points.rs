//! H against the diagonal, with a dot at each fixed point.

use super::design::Design;
use super::figure::{Figure, Series};
use super::pen::Pen;
use crate::api::{Curve, Outline};
use crate::kernel::Result;
use crate::language::latex::Labels;
use crate::search::Answer;
use crate::search::curves::{Polyline, Scale, Window};
use crate::search::point::FixedPoint;

impl Figure {
    /// Graphs of H, each with its fixed points. A cluster that may hold none gets no dot.
    pub(crate) fn of_fixed_points(
        maps: &[(Curve, Vec<FixedPoint>)],
        outline: &Outline,
        design: &Design,
    ) -> Result<Answer<Self>> {
        let curves = maps.iter().map(|map| map.0.clone()).collect();
        let mut figure = Figure::of_curves(
            curves,
            ("x", false),
            &Labels::default(),
            outline.law.as_ref(),
        )?;
        if figure.is_empty() {
            return Ok(Answer::new(figure, Vec::new()));
        }
        if let [only] = figure.series.as_mut_slice() {
            only.label.clone_from(&figure.titles[1]);
        }
        let on_diagonal = |x: rug::Float| [x.clone(), x];
        let dots = |only_centres: bool| {
            let points = maps.iter().flat_map(|map| &map.1);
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
            line: Polyline::through(pieces),
        };
        let more = [
            series("$x$", Pen::GUIDE, vec![ends.into()]),
            series("fixed point", Pen::black(true), dots(false)),
            series("centre", Pen::black(false), dots(true)),
        ];
        (figure.series).extend(more.into_iter().filter(|s| !s.line.pieces.is_empty()));
        figure.description.insert_str(0, "The fixed points of ");
        figure.designed(design, &outline.sheets)
    }
}
