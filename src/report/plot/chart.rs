//! Has `plotters` draw a figure.

use plotters::coord::Shift;
use plotters::prelude::{
    BLACK, ChartBuilder, Circle, Color, DrawingArea, DrawingAreaErrorKind, IntoDrawingArea,
    PathElement, Polygon, Rectangle,
};
use tiny_skia::Transform;

use super::drawing::{Drawing, pixels};
use super::figure::Figure;
use super::layout::{Layout, SPACE, TICK};
use super::legend::{Point, SAMPLE};
use super::pen::{Pen, RULE, Shape, Style};
use super::text::{SIZE, Text};

type Area<'a> = DrawingArea<&'a Drawing, Shift>;
type Drawn = Result<(), DrawingAreaErrorKind<std::convert::Infallible>>;

fn pixel((x, y): Point) -> (i32, i32) {
    (pixels(x), pixels(y))
}

pub fn draw(figure: &Figure, layout: &Layout) -> Option<Drawing> {
    let drawing = Drawing::new(layout.size);
    let page = (&drawing).into_drawing_area();
    let all = figure.series.iter().zip(&layout.lines);
    let (boxes, curves): (Vec<_>, Vec<_>) =
        all.partition(|(series, _)| series.pen.style == Style::Boxes);
    for (series, lines) in boxes {
        let boxes = lines
            .iter()
            .filter_map(|line| layout.placed(line).try_into().ok());
        drawing.fill_boxes(boxes, &series.pen.colour);
    }
    draw_frame(&page, &drawing, layout).ok()?;
    write_titles(&drawing, &figure.heading, layout);
    draw_marks(&page, &drawing, figure, layout).ok()?;
    for (series, lines) in curves {
        for line in lines {
            draw_line(&page, &drawing, series.pen, &layout.placed(line)).ok()?;
        }
    }
    for (pen, (x, y), text, start) in layout.legend.entries(layout.legend_corner) {
        let sample = match pen.style {
            Style::Line { .. } => vec![(x, y), (x + SAMPLE, y)],
            Style::Points { .. } => vec![(x + SAMPLE / 2.0, y)],
            Style::Boxes => vec![(x + SAMPLE / 2.0, y - SPACE), (x + SAMPLE, y + SPACE)],
        };
        draw_line(&page, &drawing, pen, &sample).ok()?;
        drawing.write(text, Transform::from_translate(start.0, start.1));
    }
    drop(page);
    Some(drawing)
}

fn write_titles(drawing: &Drawing, heading: &str, layout: &Layout) {
    let ((left, top), (width, height)) = (layout.corner, layout.frame);
    let title = Text::new(&layout.axes[0].title).fitted(width);
    let y = top + height + 2.0 * TICK + SIZE + SPACE + title.extent().0;
    let place = Transform::from_translate(left + (width - title.width) / 2.0, y);
    drawing.write(title, place);

    let title = Text::new(&layout.axes[1].title).fitted(height);
    let (x, y) = (SPACE + title.extent().0, top + (height + title.width) / 2.0);
    drawing.write(title, Transform::from_row(0.0, -1.0, 1.0, 0.0, x, y));

    let heading = Text::new(heading).fitted(width);
    let y = top - layout.marks_height - SPACE - heading.extent().1;
    drawing.write(heading, Transform::from_translate(left, y));
}

fn draw_marks(page: &Area, drawing: &Drawing, figure: &Figure, layout: &Layout) -> Drawn {
    let (left, top) = layout.corner;
    for (mark, &(place, middle)) in figure.marks.iter().zip(&layout.marks) {
        let (x, middle, label) = (left + place, left + middle, Text::new(&mark.label));
        draw_line(
            page,
            drawing,
            Pen::MARK,
            &[(x, top + layout.frame.1), (x, top)],
        )?;
        let leader = Pen {
            colour: Pen::MARK.colour,
            ..Pen::GUIDE
        };
        draw_line(
            page,
            drawing,
            leader,
            &[(x, top), (middle, top - layout.leader)],
        )?;
        let start =
            Transform::from_translate(middle - label.width / 2.0, top - layout.leader - 3.0);
        drawing.write(label, start);
    }
    Ok(())
}

/// The frame, its ticks and their labels.
fn draw_frame(page: &Area, drawing: &Drawing, layout: &Layout) -> Drawn {
    let ((left, top), frame, [x, y]) = (layout.corner, layout.frame, layout.axes.clone());
    let rule = BLACK.stroke_width(pixels(RULE) as u32);
    let (right, bottom) = (left + frame.0, top + frame.1);
    let below =
        (x.minor_ticks.iter()).map(|&at| ((left + at as f32 * frame.0, bottom), (0.0, 1.0)));
    let beside =
        (y.minor_ticks.iter()).map(|&at| ((left, bottom - at as f32 * frame.1), (-1.0, 0.0)));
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

/// A line, or its points. A line of one point is a dot.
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
        (Style::Points { shape, is_filled }, _) => {
            (line.iter()).try_for_each(|&point| draw_point(page, pen, shape, is_filled, point))
        }
    }
}

fn draw_point(page: &Area, pen: Pen, shape: Shape, is_filled: bool, (x, y): Point) -> Drawn {
    let size = Shape::radius(is_filled);
    let style = match is_filled {
        true => pen.colour.filled(),
        false => pen.colour.stroke_width(pixels(1.5 * RULE) as u32),
    };
    let corners = shape.corners().iter().chain(shape.corners().first());
    let corners: Vec<_> = (corners.map(|(dx, dy)| pixel((x + dx * size, y + dy * size)))).collect();
    match shape {
        Shape::Circle => page.draw(&Circle::new(pixel((x, y)), pixels(size), style)),
        _ if is_filled => page.draw(&Polygon::new(corners, style)),
        _ => page.draw(&PathElement::new(corners, style)),
    }
}
