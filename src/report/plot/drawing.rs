//! A backend for `plotters` that records outlines, from which every format is written.

use std::cell::{Cell, RefCell};
use std::convert::Infallible;

use plotters_backend::text_anchor::{HPos, VPos};
use plotters_backend::{
    BackendColor, BackendCoord, BackendStyle, BackendTextStyle, DrawingBackend, DrawingErrorKind,
};
use tiny_skia::{Path, PathBuilder, Rect, Transform};

use super::text::{SIZE, Text};

/// `plotters` counts whole pixels, so ours are small: this many to a point.
const PIXELS: f32 = 100.0;

pub fn pixels(points: f32) -> i32 {
    (points * PIXELS).round() as i32
}

fn points((x, y): BackendCoord) -> (f32, f32) {
    (x as f32 / PIXELS, y as f32 / PIXELS)
}

/// A path in points, with y downwards. Lines have round joins and flat ends.
pub struct Item {
    pub path: Path,
    pub colour: (u8, u8, u8),
    /// The width and the dashes of a line. Without them, the path is filled.
    pub stroke: Option<(f32, &'static [f32])>,
}

/// Items on white, the last on top.
pub struct Drawing {
    pub width: f32,
    pub height: f32,
    pub items: RefCell<Vec<Item>>,
    /// Those of the next lines. `plotters` has no such style, and would cut a curve into bits.
    pub dashes: Cell<&'static [f32]>,
}

type Drawn<T = ()> = Result<T, DrawingErrorKind<Infallible>>;

fn polyline(corners: impl IntoIterator<Item = BackendCoord>) -> PathBuilder {
    let mut corners: Vec<_> = corners.into_iter().collect();
    corners.dedup();
    let mut path = PathBuilder::new();
    for (x, y) in corners.iter().copied().map(points) {
        match path.is_empty() {
            true => path.move_to(x, y),
            false => path.line_to(x, y),
        }
    }
    if corners.len() > 2 && corners.first() == corners.last() {
        path.close();
    }
    path
}

impl Drawing {
    pub fn new((width, height): (f32, f32)) -> Self {
        let (items, dashes) = Default::default();
        Self {
            width,
            height,
            items,
            dashes,
        }
    }

    fn add(&self, path: Option<Path>, style: &impl BackendStyle, is_filled: bool) -> Drawn {
        let width = style.stroke_width() as f32 / PIXELS;
        self.items.borrow_mut().extend(path.map(|path| Item {
            path,
            colour: style.color().rgb,
            stroke: (!is_filled).then(|| (width, self.dashes.get())),
        }));
        Ok(())
    }

    /// Fills boxes, each given by two opposite corners. As one path, they show no seams.
    pub fn fill_boxes(
        &self,
        boxes: impl Iterator<Item = [(f32, f32); 2]>,
        colour: &impl BackendStyle,
    ) {
        let mut path = PathBuilder::new();
        for [(a, b), (c, d)] in boxes {
            let rect = Rect::from_ltrb(a.min(c), b.min(d), a.max(c), b.max(d));
            rect.into_iter().for_each(|rect| path.push_rect(rect));
        }
        let _ = self.add(path.finish(), colour, true);
    }

    /// Writes `text` in black.
    pub fn write(&self, text: Text, transform: Transform) {
        let mut path = PathBuilder::new();
        (text.outlines(transform)).for_each(|outline| path.push_path(&outline));
        self.items
            .borrow_mut()
            .extend(path.finish().map(|path| Item {
                path,
                colour: (0, 0, 0),
                stroke: None,
            }));
    }
}

/// Text is LaTeX mathematics, in one size.
impl DrawingBackend for &Drawing {
    type ErrorType = Infallible;

    fn get_size(&self) -> (u32, u32) {
        (pixels(self.width) as u32, pixels(self.height) as u32)
    }

    fn ensure_prepared(&mut self) -> Drawn {
        Ok(())
    }

    fn present(&mut self) -> Drawn {
        Ok(())
    }

    fn draw_pixel(&mut self, (x, y): BackendCoord, colour: BackendColor) -> Drawn {
        self.draw_rect((x, y), (x + 1, y + 1), &colour, true)
    }

    fn draw_line<S: BackendStyle>(&mut self, a: BackendCoord, b: BackendCoord, style: &S) -> Drawn {
        self.draw_path([a, b], style)
    }

    fn draw_rect<S: BackendStyle>(
        &mut self,
        from: BackendCoord,
        to: BackendCoord,
        style: &S,
        fill: bool,
    ) -> Drawn {
        let ((left, top), (right, bottom)) = (points(from), points(to));
        let rect = Rect::from_ltrb(left, top, right, bottom);
        self.add(rect.map(PathBuilder::from_rect), style, fill)
    }

    fn draw_path<S: BackendStyle, I: IntoIterator<Item = BackendCoord>>(
        &mut self,
        corners: I,
        style: &S,
    ) -> Drawn {
        self.add(polyline(corners).finish(), style, false)
    }

    fn fill_polygon<S: BackendStyle, I: IntoIterator<Item = BackendCoord>>(
        &mut self,
        corners: I,
        style: &S,
    ) -> Drawn {
        self.add(polyline(corners).finish(), style, true)
    }

    fn draw_circle<S: BackendStyle>(
        &mut self,
        centre: BackendCoord,
        radius: u32,
        style: &S,
        fill: bool,
    ) -> Drawn {
        let (x, y) = points(centre);
        let circle = PathBuilder::from_circle(x, y, radius as f32 / PIXELS);
        self.add(circle, style, fill)
    }

    fn draw_text<S: BackendTextStyle>(&mut self, text: &str, style: &S, at: BackendCoord) -> Drawn {
        let (text, (x, y)) = (Text::math(text), points(at));
        let left = match style.anchor().h_pos {
            HPos::Left => 0.0,
            HPos::Center => text.width / 2.0,
            HPos::Right => text.width,
        };
        // By the height of a digit, so that labels share their baseline.
        let baseline = match style.anchor().v_pos {
            VPos::Top => 0.85 * SIZE,
            VPos::Center => 0.34 * SIZE,
            VPos::Bottom => 0.0,
        };
        self.write(text, Transform::from_translate(x - left, y + baseline));
        Ok(())
    }

    fn estimate_text_size<S: BackendTextStyle>(&self, text: &str, _: &S) -> Drawn<(u32, u32)> {
        let text = Text::math(text);
        Ok((pixels(text.width) as u32, pixels(text.height()) as u32))
    }
}
