//! Text as outlines from the embedded font, and the ways to put it together.

use tiny_skia::{Path, PathBuilder, Rect, Transform};
use ttf_parser::{Face, OutlineBuilder};

const FONT: &[u8] = include_bytes!("../../../assets/labels.otf");
/// The size of all text, in points.
pub const SIZE: f32 = 10.0;
/// The factor by which a text may shrink to fit.
pub const SMALLEST: f32 = 0.8;
const X_HEIGHT: f32 = 0.46 * SIZE;
/// The height of a minus sign above the baseline.
const MATH_AXIS: f32 = 0.25 * SIZE;
pub const RULE: f32 = 0.05 * SIZE;

/// Outlines that start at the origin, on their baseline. Lengths are points, and y runs downwards.
#[derive(Clone, Default)]
pub struct Text {
    outlines: Vec<Path>,
    pub width: f32,
}

struct Outline(PathBuilder);

impl OutlineBuilder for Outline {
    fn move_to(&mut self, x: f32, y: f32) {
        self.0.move_to(x, y);
    }

    fn line_to(&mut self, x: f32, y: f32) {
        self.0.line_to(x, y);
    }

    fn quad_to(&mut self, x1: f32, y1: f32, x: f32, y: f32) {
        self.0.quad_to(x1, y1, x, y);
    }

    fn curve_to(&mut self, x1: f32, y1: f32, x2: f32, y2: f32, x: f32, y: f32) {
        self.0.cubic_to(x1, y1, x2, y2, x, y);
    }

    fn close(&mut self) {
        self.0.close();
    }
}

impl Text {
    /// `None` if the font lacks it.
    pub fn glyph(character: char) -> Option<Self> {
        let face = Face::parse(FONT, 0).ok()?;
        let (id, mut outline) = (face.glyph_index(character)?, Outline(PathBuilder::new()));
        let right = face.outline_glyph(id, &mut outline).map_or(0, |b| b.x_max);
        let glyph = Self {
            outlines: outline.0.finish().into_iter().collect(),
            width: f32::from(face.glyph_hor_advance(id)?).max(right.into()),
        };
        let unit = SIZE / f32::from(face.units_per_em());
        Some(glyph.scaled(unit, -unit))
    }

    pub fn space(ems: f32) -> Self {
        Self {
            outlines: Vec::new(),
            width: ems * SIZE,
        }
    }

    fn rule(width: f32) -> Self {
        let rect = Rect::from_xywh(0.0, -RULE / 2.0, width, RULE);
        let outlines = rect.map(PathBuilder::from_rect).into_iter().collect();
        Self { outlines, width }
    }

    pub fn outlines(self, transform: Transform) -> impl Iterator<Item = Path> {
        (self.outlines.into_iter()).filter_map(move |path| path.transform(transform))
    }

    pub fn scaled(self, x: f32, y: f32) -> Self {
        Self {
            width: self.width * x,
            outlines: self.outlines(Transform::from_scale(x, y)).collect(),
        }
    }

    /// How far it reaches above and below the baseline: at least as far as a line of letters.
    pub fn extent(&self) -> (f32, f32) {
        self.ink((0.7 * SIZE, 0.2 * SIZE))
    }

    fn ink(&self, least: (f32, f32)) -> (f32, f32) {
        let bounds = self.outlines.iter().map(Path::bounds);
        bounds.fold(least, |(up, down), b| {
            (up.max(-b.top()), down.max(b.bottom()))
        })
    }

    pub fn height(&self) -> f32 {
        let (up, down) = self.extent();
        up + down
    }

    pub fn put(&mut self, other: Self, x: f32, y: f32) {
        self.width = self.width.max(x + other.width);
        (self.outlines).extend(other.outlines(Transform::from_translate(x, y)));
    }

    pub fn then(mut self, other: Self) -> Self {
        self.put(other, self.width, 0.0);
        self
    }

    /// No wider than `width`: a little smaller if that will do, and otherwise cut short.
    pub fn fitted(self, width: f32) -> Self {
        let factor = (width / self.width.max(1.0)).clamp(SMALLEST, 1.0);
        let mut text = self.scaled(factor, factor);
        if text.width <= width + RULE {
            return text;
        }
        let dots = Self::glyph('…').unwrap_or_default();
        text.width = width - dots.width;
        (text.outlines).retain(|path| path.bounds().right() <= text.width);
        text.then(dots)
    }

    pub fn fraction(top: Self, bottom: Self) -> Self {
        let [top, bottom] = [top, bottom].map(|part| part.scaled(0.9, 0.9));
        let (width, gap) = (top.width.max(bottom.width) + 2.0 * RULE, 3.0 * RULE);
        let heights = [-gap - top.ink((0.0, 0.0)).1, gap + bottom.ink((0.0, 0.0)).0];
        let mut text = Self::space(0.0);
        text.put(Self::rule(width), RULE, -MATH_AXIS);
        for (part, y) in [top, bottom].into_iter().zip(heights) {
            let x = RULE + (width - part.width) / 2.0;
            text.put(part, x, y - MATH_AXIS);
        }
        text.then(Self::space(0.05))
    }

    /// This sign, stretched from `up` above the baseline to `down` below it.
    pub fn stretched(self, (up, down): (f32, f32)) -> Self {
        let (own_up, own_down) = self.ink((0.0, 0.0));
        let factor = (up + down) / (own_up + own_down).max(RULE);
        let mut text = Self::default();
        text.put(self.scaled(1.0, factor), 0.0, down - own_down * factor);
        text
    }

    pub fn accented(mut self, accent: Self) -> Self {
        let (x, rise) = (
            (self.width - accent.width) / 2.0,
            self.ink((X_HEIGHT, 0.0)).0 - X_HEIGHT,
        );
        self.put(accent, x, -rise);
        self
    }

    pub fn root(inside: Self) -> Self {
        let (up, down) = inside.extent();
        let top = up + 3.0 * RULE;
        let mut text = Self::glyph('√')
            .unwrap_or_default()
            .stretched((top, down))
            .scaled(0.75, 1.0);
        let (bar, start) = (Self::rule(inside.width + RULE), text.width - RULE);
        text.put(inside, text.width, 0.0);
        text.put(bar, start, RULE / 2.0 - top);
        text
    }
}
