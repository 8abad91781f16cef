//! Lays a figure out, and has `plotters` draw it.

use plotters::coord::Shift;
use plotters::prelude::{
    BLACK, ChartBuilder, Circle, Color, DrawingArea, DrawingAreaErrorKind, IntoDrawingArea,
    PathElement, Polygon, Rectangle,
};
use tiny_skia::Transform;

use super::axis::Axis;
use super::drawing::{Drawing, pixels};
use super::figure::{FRAME, Figure, Series};
use super::image::Image;
use super::legend::{Legend, Point, SAMPLE};
use super::pen::{Pen, Shape, Style};
use super::typeset::{SIZE, Text};
use crate::kernel::{Error, Result};
use crate::search::curves::Window;

const RULE: f32 = 0.6;
const TICK: f32 = 3.0;
const MARK: f32 = 2.2;
const SPACE: f32 = 4.0;
/// The share of a window that is added at each end, to keep curves and marks off the frame.
const PADDING: f64 = 0.04;

type Area<'a> = DrawingArea<&'a Drawing, Shift>;
type Drawn = Result<(), DrawingAreaErrorKind<std::convert::Infallible>>;

impl Figure {
    /// The file. The same figure always gives the same bytes.
    pub fn to_bytes(&self, image: Image) -> Result<Vec<u8>> {
        let bytes = draw(self).and_then(|drawing| image.write(&drawing, &self.description));
        bytes.ok_or_else(|| {
            Error::limit("the figure is too large to draw").hint("shorten its expressions")
        })
    }
}

fn pixel((x, y): Point) -> (i32, i32) {
    (pixels(x), pixels(y))
}

fn is_boxes(series: &Series) -> bool {
    series.pen.style == Style::Boxes
}

fn axes(figure: &Figure) -> [Axis; 2] {
    let is_marks = |series: &Series| matches!(series.pen.style, Style::Marks { .. });
    let across = Window::around(&figure.across);
    let across = match figure.series.iter().all(is_marks) {
        true => across.padded(PADDING),
        false => across,
    };
    let up = Window::around(figure.series.iter().flat_map(|series| &series.line.window));
    let up = if figure.series.iter().any(is_boxes) {
        up
    } else {
        up.padded(PADDING)
    };
    let [x_title, y_title] = &figure.titles;
    [
        Axis::new(
            across,
            figure.scales[0],
            x_title,
            x_title == "k",
            Some(FRAME.0),
        ),
        Axis::new(up, figure.scales[1], y_title, false, None),
    ]
}

/// The parts of a line whose heights are between 0 and 1.
fn clipped(line: &[(f64, f64)]) -> Vec<Vec<(f64, f64)>> {
    let is_inside = |point: &(f64, f64)| (0.0..=1.0).contains(&point.1);
    let mut parts = vec![Vec::from_iter(line.first().copied().filter(is_inside))];
    for (&from, &to) in line.iter().zip(line.iter().skip(1)) {
        if from.1.max(to.1) < 0.0 || from.1.min(to.1) > 1.0 {
            continue;
        }
        let cut = |end: (f64, f64)| match end.1.clamp(0.0, 1.0) {
            y if y == end.1 => end,
            y => (from.0 + (to.0 - from.0) * (y - from.1) / (to.1 - from.1), y),
        };
        match parts.last_mut() {
            Some(part) if is_inside(&from) => part.push(cut(to)),
            _ => parts.push(vec![cut(from), cut(to)]),
        }
    }
    parts.retain(|part| !part.is_empty());
    parts
}

/// What shows of a series, from the frame's upper left corner.
fn visible(series: &Series, [x, y]: &[Axis; 2]) -> Vec<Vec<Point>> {
    let in_frame = |(x, y): (f64, f64)| (x as f32 * FRAME.0, (1.0 - y) as f32 * FRAME.1);
    let parts = series.line.pieces.iter().flat_map(|piece| {
        let positions = piece
            .iter()
            .map(|[a, b]| (x.window.position(a), y.window.position(b)));
        clipped(&positions.collect::<Vec<_>>())
    });
    (parts.map(|part| part.into_iter().map(in_frame).collect())).collect()
}

/// Draws `figure`.
fn draw(figure: &Figure) -> Option<Drawing> {
    let axes = axes(figure);
    let lines: Vec<_> = (figure.series.iter().map(|series| visible(series, &axes))).collect();
    let [x_title, y_title] = [(0, FRAME.0), (1, FRAME.1)]
        .map(|(axis, length)| Text::new(&axes[axis].title).fitted(length));
    let heading = Text::new(&figure.heading).fitted(FRAME.0);
    let overhang = axes[0].widest_label() / 2.0 + SPACE;
    let left = y_title.height() + axes[1].widest_label() + 2.0 * TICK + 2.5 * SPACE;
    let left = left.max(overhang).ceil();
    let top = (2.0 * SPACE
        + if heading.width > 0.0 {
            heading.height()
        } else {
            0.0
        })
    .ceil();
    let x_title_top = top + FRAME.1 + 2.0 * TICK + SIZE + SPACE;
    let bottom = x_title_top + x_title.height() + SPACE;

    let named = figure
        .series
        .iter()
        .filter(|series| !series.label.is_empty());
    let mut legend = Legend::new(named.map(|s| (s.pen, s.label.as_str())), FRAME.0);
    let (corner, height) = match legend.place_inside(FRAME, &lines.concat()) {
        Some((x, y)) => ((left + x, top + y), bottom),
        None => {
            legend.spread(FRAME.0);
            let (width, height) = legend.size();
            (
                (left + (FRAME.0 - width) / 2.0, bottom),
                bottom + height + SPACE,
            )
        }
    };

    let drawing = Drawing::new(left + FRAME.0 + overhang, height);
    let page = (&drawing).into_drawing_area();
    let placed = |line: &[Point]| Vec::from_iter(line.iter().map(|(x, y)| (left + x, top + y)));
    let (boxes, curves): (Vec<_>, Vec<_>) =
        (figure.series.iter().zip(lines)).partition(|(series, _)| is_boxes(series));
    for (series, lines) in boxes {
        let boxes = lines.iter().filter_map(|line| placed(line).try_into().ok());
        drawing.fill_boxes(boxes, &series.pen.colour);
    }
    draw_frame(&page, &drawing, (left, top), axes).ok()?;
    let at = Transform::from_translate;
    let place = at(
        left + (FRAME.0 - x_title.width) / 2.0,
        x_title_top + x_title.extent().0,
    );
    drawing.write(x_title, place);
    let (x, y) = (
        SPACE + y_title.extent().0,
        top + (FRAME.1 + y_title.width) / 2.0,
    );
    drawing.write(y_title, Transform::from_row(0.0, -1.0, 1.0, 0.0, x, y));
    let place = at(left, top - SPACE - heading.extent().1);
    drawing.write(heading, place);

    for (series, lines) in curves {
        for line in lines {
            draw_line(&page, &drawing, series.pen, &placed(&line)).ok()?;
        }
    }
    for (pen, (x, y), text, start) in legend.entries(corner) {
        let sample = match pen.style {
            Style::Line { .. } => vec![(x, y), (x + SAMPLE, y)],
            Style::Marks { .. } => vec![(x + SAMPLE / 2.0, y)],
            Style::Boxes => vec![(x + SAMPLE / 2.0, y - SPACE), (x + SAMPLE, y + SPACE)],
        };
        draw_line(&page, &drawing, pen, &sample).ok()?;
        drawing.write(text, at(start.0, start.1));
    }
    drop(page);
    Some(drawing)
}

/// The frame with its upper left corner at (`left`, `top`), its ticks and their labels.
fn draw_frame(page: &Area, drawing: &Drawing, (left, top): Point, [x, y]: [Axis; 2]) -> Drawn {
    let rule = BLACK.stroke_width(pixels(RULE) as u32);
    let (right, bottom) = (left + FRAME.0, top + FRAME.1);
    let below =
        (x.minor_ticks.iter()).map(|&at| ((left + at as f32 * FRAME.0, bottom), (0.0, 1.0)));
    let beside =
        (y.minor_ticks.iter()).map(|&at| ((left, bottom - at as f32 * FRAME.1), (-1.0, 0.0)));
    for ((x, y), (dx, dy)) in below.chain(beside) {
        let end = (x + dx * 0.6 * TICK, y + dy * 0.6 * TICK);
        page.draw(&PathElement::new([(x, y), end].map(pixel), rule))?;
    }
    let mut chart = ChartBuilder::on(page)
        .margin_top(pixels(top))
        .margin_right(pixels(drawing.width - right))
        .y_label_area_size(pixels(left))
        .x_label_area_size(pixels(drawing.height - bottom))
        .build_cartesian_2d(x, y)?;
    (chart.configure_mesh().disable_mesh())
        .axis_style(rule)
        .set_all_tick_mark_size(pixels(TICK))
        .draw()?;
    page.draw(&Rectangle::new(
        [(left, top), (right, bottom)].map(pixel),
        rule,
    ))
}

/// A line, or marks at its points. A line of one point is a dot.
fn draw_line(page: &Area, drawing: &Drawing, pen: Pen, line: &[Point]) -> Drawn {
    match (pen.style, line) {
        (Style::Line { width, .. }, &[point]) => page.draw(&Circle::new(
            pixel(point),
            pixels(width),
            pen.colour.filled(),
        )),
        (Style::Line { width, dashes }, _) => {
            let corners: Vec<_> = line.iter().copied().map(pixel).collect();
            let style = pen.colour.stroke_width(pixels(width) as u32);
            drawing.dashes.set(dashes);
            let drawn = page.draw(&PathElement::new(corners, style));
            drawing.dashes.take();
            drawn
        }
        (Style::Boxes, _) => line.chunks_exact(2).try_for_each(|corners| {
            let corners = [corners[0], corners[1]].map(pixel);
            page.draw(&Rectangle::new(corners, pen.colour.filled()))?;
            page.draw(&Rectangle::new(
                corners,
                BLACK.stroke_width(pixels(RULE / 2.0) as u32),
            ))
        }),
        (Style::Marks { shape, is_filled }, _) => {
            (line.iter()).try_for_each(|&point| draw_mark(page, pen, shape, is_filled, point))
        }
    }
}

fn draw_mark(page: &Area, pen: Pen, shape: Shape, is_filled: bool, (x, y): Point) -> Drawn {
    // An open mark is larger, so that a filled one shows inside it.
    let (size, style) = match is_filled {
        true => (MARK, pen.colour.filled()),
        false => (
            1.6 * MARK,
            pen.colour.stroke_width(pixels(1.5 * RULE) as u32),
        ),
    };
    let corners = shape.corners().iter().chain(shape.corners().first());
    let corners: Vec<_> = (corners.map(|(dx, dy)| pixel((x + dx * size, y + dy * size)))).collect();
    match shape {
        Shape::Circle => page.draw(&Circle::new(pixel((x, y)), pixels(size), style)),
        _ if is_filled => page.draw(&Polygon::new(corners, style)),
        _ => page.draw(&PathElement::new(corners, style)),
    }
}
