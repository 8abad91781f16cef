//! Writes a drawing as SVG, PDF or PNG. No file refers to a font, or holds a date.

use std::fmt::Write;

use pdf_writer::types::LineJoinStyle;
use pdf_writer::{Content, Finish, Pdf, Rect, Ref, TextStr};
use tiny_skia::{
    Color, FillRule, LineJoin, Paint, Path, PathSegment, Pixmap, Point, Stroke, StrokeDash,
    Transform,
};

use super::drawing::{Drawing, Item};

/// What journals ask of line art.
const DOTS_PER_INCH: f32 = 600.0;
const POINTS_PER_INCH: f32 = 72.0;
const METRES_PER_INCH: f32 = 0.0254;

/// The format of a figure's file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Image {
    /// For the web.
    Svg,
    /// For LaTeX.
    Pdf,
    /// At 600 dots per inch.
    Png,
    /// For LaTeX with the package `pgfplots`, in the manuscript's own fonts.
    Tex,
}

impl Image {
    /// The format that a file's extension implies.
    pub fn of_file(path: &std::path::Path) -> Option<Self> {
        match path.extension()?.to_str()?.to_lowercase().as_str() {
            "svg" => Some(Self::Svg),
            "pdf" => Some(Self::Pdf),
            "png" => Some(Self::Png),
            "tex" => Some(Self::Tex),
            _ => None,
        }
    }
}

enum Step {
    Move([f32; 2]),
    Line([f32; 2]),
    Curve([[f32; 2]; 3]),
    Close,
}

/// A path to a hundredth of a point, with cubic curves only, as PDF has no others.
fn steps(path: &Path) -> impl Iterator<Item = Step> {
    let round = |p: Point| [p.x, p.y].map(|c| (c * 100.0).round() / 100.0);
    let third = |end: Point, control: Point| {
        Point::from_xy(
            (end.x + 2.0 * control.x) / 3.0,
            (end.y + 2.0 * control.y) / 3.0,
        )
    };
    path.segments().scan(Point::zero(), move |last, segment| {
        let (step, end) = match segment {
            PathSegment::MoveTo(end) => (Step::Move(round(end)), end),
            PathSegment::LineTo(end) => (Step::Line(round(end)), end),
            PathSegment::QuadTo(control, end) => {
                let points = [third(*last, control), third(end, control), end];
                (Step::Curve(points.map(round)), end)
            }
            PathSegment::CubicTo(a, b, end) => (Step::Curve([a, b, end].map(round)), end),
            PathSegment::Close => (Step::Close, *last),
        };
        *last = end;
        Some(step)
    })
}

pub fn svg(drawing: &Drawing, title: &str) -> Result<String, std::fmt::Error> {
    let [width, height] =
        [drawing.width, drawing.height].map(|side| (side * 100.0).round() / 100.0);
    let title = (title.replace('&', "&amp;").replace('<', "&lt;")).replace('>', "&gt;");
    let mut out = format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" role=\"img\" width=\"{width}pt\" \
         height=\"{height}pt\" viewBox=\"0 0 {width} {height}\" stroke-linejoin=\"round\">\n\
         <title>{title}</title>\n<rect width=\"{width}\" height=\"{height}\" fill=\"#ffffff\"/>\n"
    );
    for item in drawing.items.borrow().iter() {
        svg_item(&mut out, item)?;
    }
    Ok(out + "</svg>\n")
}

fn svg_item(out: &mut String, item: &Item) -> std::fmt::Result {
    let (red, green, blue) = item.colour;
    let colour = format!("#{red:02x}{green:02x}{blue:02x}");
    match item.stroke {
        None => write!(out, r#"<path fill="{colour}""#)?,
        Some((width, _)) => write!(
            out,
            r#"<path fill="none" stroke="{colour}" stroke-width="{width}""#
        )?,
    }
    if let Some((_, dashes @ [_, ..])) = item.stroke {
        let dashes: Vec<_> = dashes.iter().map(f32::to_string).collect();
        write!(out, r#" stroke-dasharray="{}""#, dashes.join(" "))?;
    }
    write!(out, r#" d=""#)?;
    for step in steps(&item.path) {
        match step {
            Step::Move([x, y]) => write!(out, "M{x} {y}")?,
            Step::Line([x, y]) => write!(out, "L{x} {y}")?,
            Step::Curve([[a, b], [c, d], [x, y]]) => write!(out, "C{a} {b} {c} {d} {x} {y}")?,
            Step::Close => write!(out, "Z")?,
        }
    }
    writeln!(out, r#""/>"#)
}

pub fn pdf(drawing: &Drawing, title: &str) -> Vec<u8> {
    let mut content = Content::new();
    content.transform([1.0, 0.0, 0.0, -1.0, 0.0, drawing.height]);
    content.set_line_join(LineJoinStyle::RoundJoin);
    for item in drawing.items.borrow().iter() {
        pdf_item(&mut content, item);
    }
    let [catalog, tree, page, stream, info] = [1, 2, 3, 4, 5].map(Ref::new);
    let mut pdf = Pdf::new();
    pdf.set_version(1, 4); // pdflatex warns of a version later than its own
    pdf.catalog(catalog).pages(tree);
    pdf.pages(tree).kids([page]).count(1);
    let mut page = pdf.page(page);
    page.media_box(Rect::new(0.0, 0.0, drawing.width, drawing.height));
    page.parent(tree).contents(stream).resources();
    page.finish();
    pdf.stream(stream, &content.finish());
    (pdf.document_info(info).title(TextStr(title))).creator(TextStr("kjump"));
    pdf.finish()
}

fn pdf_item(content: &mut Content, item: &Item) {
    let [red, green, blue] = <[u8; 3]>::from(item.colour).map(|c| f32::from(c) / 255.0);
    match item.stroke {
        Some((width, dashes)) => (content.set_stroke_rgb(red, green, blue))
            .set_line_width(width)
            .set_dash_pattern(dashes.iter().copied(), 0.0),
        None => content.set_fill_rgb(red, green, blue),
    };
    for step in steps(&item.path) {
        match step {
            Step::Move([x, y]) => content.move_to(x, y),
            Step::Line([x, y]) => content.line_to(x, y),
            Step::Curve([[a, b], [c, d], [x, y]]) => content.cubic_to(a, b, c, d, x, y),
            Step::Close => content.close_path(),
        };
    }
    match item.stroke {
        Some(_) => content.stroke(),
        None => content.fill_nonzero(),
    };
}

pub fn png(drawing: &Drawing, title: String) -> Option<Vec<u8>> {
    let zoom = DOTS_PER_INCH / POINTS_PER_INCH;
    let [width, height] = [drawing.width, drawing.height].map(|side| (side * zoom).round() as u32);
    let mut pixmap = Pixmap::new(width, height)?;
    pixmap.fill(Color::WHITE);
    for item in drawing.items.borrow().iter() {
        paint(&mut pixmap, item, Transform::from_scale(zoom, zoom));
    }
    let opaque = pixmap.pixels().iter();
    let rgb: Vec<u8> = opaque
        .flat_map(|p| [p.red(), p.green(), p.blue()])
        .collect();
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, width, height);
    let per_metre = (DOTS_PER_INCH / METRES_PER_INCH).round() as u32;
    encoder.set_color(png::ColorType::Rgb);
    encoder.set_pixel_dims(Some(png::PixelDimensions {
        xppu: per_metre,
        yppu: per_metre,
        unit: png::Unit::Meter,
    }));
    encoder.add_itxt_chunk("Title".into(), title).ok()?;
    let mut writer = encoder.write_header().ok()?;
    writer.write_image_data(&rgb).ok()?;
    writer.finish().ok()?;
    Some(bytes)
}

fn paint(pixmap: &mut Pixmap, item: &Item, zoom: Transform) {
    let (mut paint, (red, green, blue)) = (Paint::default(), item.colour);
    paint.set_color_rgba8(red, green, blue, u8::MAX);
    let Some((width, dashes)) = item.stroke else {
        return pixmap.fill_path(&item.path, &paint, FillRule::Winding, zoom, None);
    };
    let stroke = Stroke {
        width,
        line_join: LineJoin::Round,
        dash: StrokeDash::new(dashes.to_vec(), 0.0),
        ..Stroke::default()
    };
    pixmap.stroke_path(&item.path, &paint, &stroke, zoom, None);
}
