//! A phase diagram as a figure.

use plotters::style::RGBColor;

use super::design::Design;
use super::figure::{Figure, Series, equations, variable_title};
use super::pen::{Pen, Style};
use crate::api::Case;
use crate::kernel::{Play, Result};
use crate::search::Answer;
use crate::search::curves::{Polyline, float};
use crate::search::draws::Tile;

/// Each kind of tile: whether it has draws, whether it is void, its label and its colour. No two are alike in grey.
const KINDS: [(Option<bool>, bool, &str, RGBColor); 4] = [
    (Some(true), false, "draws", RGBColor(64, 144, 200)),
    (Some(false), false, "no draws", RGBColor(248, 214, 150)),
    (None, false, "undecided", RGBColor(0, 0, 0)),
    (None, true, "no valid law", RGBColor(255, 255, 255)),
];

impl Figure {
    /// The `tiles` that `phases` gave for one case. Its first range is the horizontal one.
    pub fn of_tiles(case: &Case, tiles: &[Tile], design: &Design) -> Result<Answer<Self>> {
        let series = |(draws, is_void, label, colour): (_, _, &str, _)| {
            let own = tiles
                .iter()
                .filter(|tile| (tile.draws, tile.is_void) == (draws, is_void));
            let corner =
                |tile: &Tile, end: usize| [0, 1].map(|axis| float(&tile.cell.sides[axis][end]));
            let corners = own.map(|tile| vec![corner(tile, 0), corner(tile, 1)]);
            Series {
                label: label.into(),
                pen: Pen {
                    colour,
                    style: Style::Boxes,
                },
                line: Polyline::through(corners.collect()),
            }
        };
        let mut series = Vec::from(KINDS.map(series));
        series.retain(|series| !series.line.pieces.is_empty());
        let (names, (play, k)) = (Vec::from_iter(case.ranges()), case.game());
        let game = if play == Play::Misere {
            "mis\u{e8}re"
        } else {
            "normal"
        };
        let values = Vec::from_iter(
            case.values()
                .map(|(name, value)| [name.into(), value.into()]),
        );
        let heading = [
            vec![format!("$k = {k}$, {game} play")],
            equations(&values, &[]),
        ]
        .concat();
        let titles = [0, 1].map(|axis| variable_title(names.get(axis).unwrap_or(&"")));
        let description = format!(
            "Where the {k}-jump {game} game has draws, for the law {}",
            case.sheet.law
        );
        let figure = Self {
            across: series
                .iter()
                .filter_map(|series| series.line.across.clone())
                .collect(),
            heading: heading.join(", "),
            cases: vec![(Some(k), values)],
            series,
            ..Self::blank(titles, description)
        };
        figure.designed(design, std::slice::from_ref(&case.sheet))
    }
}
