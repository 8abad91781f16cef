//! Sets the LaTeX mathematics that `Expr::latex` writes, as outlines from the embedded font.

use std::iter::Peekable;
use std::str::Chars;

use tiny_skia::{Path, PathBuilder, Rect, Transform};
use ttf_parser::{Face, OutlineBuilder};

const FONT: &[u8] = include_bytes!("../../../assets/labels.otf");
/// The size of all text, in points.
pub const SIZE: f32 = 10.0;
const SCRIPT: f32 = 0.72;
/// The height of a minus sign above the baseline.
const MATH_AXIS: f32 = 0.25 * SIZE;
const RULE: f32 = 0.05 * SIZE;
/// Unicode's mathematical italic Greek letters, from U+1D6FC on.
const GREEK: &str = "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi \
    omicron pi rho varsigma sigma tau upsilon phi chi psi omega";

/// Outlines that start at the origin, on their baseline. Lengths are points, and y runs downwards.
#[derive(Clone, Default)]
pub struct Text {
    outlines: Vec<Path>,
    pub width: f32,
}

/// Any text as mathematics that shows it, upright, and does nothing else.
pub fn verbatim(text: &str) -> String {
    let quoted = |c: char| match c.is_ascii_alphanumeric() {
        true => c.to_string(),
        false => format!(r"\{c}"),
    };
    format!(
        r"\mathrm{{{}}}",
        text.chars().map(quoted).collect::<String>()
    )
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

fn italic(letter: char) -> char {
    let from = |first: u32, a: char| char::from_u32(first + u32::from(letter) - u32::from(a));
    let italic = match letter {
        'h' => Some('ℎ'),
        'a'..='z' => from(0x1D44E, 'a'),
        'A'..='Z' => from(0x1D434, 'A'),
        _ => None,
    };
    italic.unwrap_or(letter)
}

impl Text {
    pub fn new(latex: &str) -> Self {
        let mut reader = Reader {
            rest: latex.chars().peekable(),
            is_upright: false,
            is_script: false,
        };
        reader.list()
    }

    /// A character that the font lacks shows as `?`.
    fn glyph(character: char) -> Self {
        let set = || {
            let face = Face::parse(FONT, 0).ok()?;
            let id = face.glyph_index(character).or(face.glyph_index('?'))?;
            let mut outline = Outline(PathBuilder::new());
            let right = face.outline_glyph(id, &mut outline).map_or(0, |b| b.x_max);
            let glyph = Self {
                outlines: outline.0.finish().into_iter().collect(),
                width: f32::from(face.glyph_hor_advance(id)?).max(right.into()),
            };
            let unit = SIZE / f32::from(face.units_per_em());
            Some(glyph.scaled(unit, -unit))
        };
        set().unwrap_or_default()
    }

    fn space(ems: f32) -> Self {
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

    fn scaled(self, x: f32, y: f32) -> Self {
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

    fn put(&mut self, other: Self, x: f32, y: f32) {
        self.width = self.width.max(x + other.width);
        (self.outlines).extend(other.outlines(Transform::from_translate(x, y)));
    }

    fn then(mut self, other: Self) -> Self {
        self.put(other, self.width, 0.0);
        self
    }

    /// No wider than `width`: a little smaller if that will do, and otherwise cut short.
    pub fn fitted(self, width: f32) -> Self {
        let factor = (width / self.width.max(1.0)).clamp(0.8, 1.0);
        let mut text = self.scaled(factor, factor);
        if text.width <= width + RULE {
            return text;
        }
        let dots = Self::glyph('…');
        text.width = width - dots.width;
        (text.outlines).retain(|path| path.bounds().right() <= text.width);
        text.then(dots)
    }

    fn fraction(top: Self, bottom: Self) -> Self {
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
    fn stretched(self, (up, down): (f32, f32)) -> Self {
        let (own_up, own_down) = self.ink((0.0, 0.0));
        let factor = (up + down) / (own_up + own_down).max(RULE);
        let mut text = Self::default();
        text.put(self.scaled(1.0, factor), 0.0, down - own_down * factor);
        text
    }

    fn root(inside: Self) -> Self {
        let (up, down) = inside.extent();
        let top = up + 3.0 * RULE;
        let mut text = Self::glyph('√').stretched((top, down)).scaled(0.75, 1.0);
        let (bar, start) = (Self::rule(inside.width + RULE), text.width - RULE);
        text.put(inside, text.width, 0.0);
        text.put(bar, start, RULE / 2.0 - top);
        text
    }
}

/// It recurses as deep as the braces go, which the nesting of expressions bounds.
struct Reader<'a> {
    rest: Peekable<Chars<'a>>,
    is_upright: bool,
    is_script: bool,
}

impl Reader<'_> {
    fn is_at(&self, command: &str) -> bool {
        self.rest.clone().take(command.len()).eq(command.chars())
    }

    /// Everything up to a closing brace or a `\right`, with subscripts and superscripts.
    fn list(&mut self) -> Text {
        let (mut text, mut nucleus_end) = (Text::default(), 0.0);
        while !self.is_at(r"\right")
            && let Some(next) = self.rest.next().filter(|&c| c != '}')
        {
            match next {
                '_' => text.put(self.script(), nucleus_end, 0.2 * SIZE),
                '^' | '\'' => {
                    let (raised, y) = match next {
                        '^' => (self.script(), -0.42 * SIZE),
                        _ => (Text::glyph('′'), 0.0),
                    };
                    let x = nucleus_end + RULE / 2.0;
                    nucleus_end += raised.width;
                    text.put(raised, x, y);
                }
                _ => {
                    text = text.then(self.atom(next));
                    nucleus_end = text.width;
                }
            }
        }
        text
    }

    fn argument(&mut self) -> Text {
        (self.rest.next()).map_or_else(Text::default, |first| self.atom(first))
    }

    fn script(&mut self) -> Text {
        let outer = std::mem::replace(&mut self.is_script, true);
        let text = self.argument().scaled(SCRIPT, SCRIPT);
        self.is_script = outer;
        text
    }

    fn atom(&mut self, first: char) -> Text {
        match first {
            '{' => self.list(),
            '\\' => self.command(),
            ' ' if self.is_script => Text::default(),
            '-' => Text::glyph('−'),
            _ if self.is_upright => Text::glyph(first),
            _ => Text::glyph(italic(first)),
        }
    }

    fn command(&mut self) -> Text {
        let letters = std::iter::from_fn(|| self.rest.next_if(char::is_ascii_alphabetic));
        let name: String = letters.collect();
        match name.as_str() {
            "" => match self.rest.next() {
                Some(',') if !self.is_upright => Text::space(0.12),
                other => other.map_or_else(Text::default, Text::glyph),
            },
            "mathrm" => {
                let outer = std::mem::replace(&mut self.is_upright, true);
                let text = self.argument();
                self.is_upright = outer;
                text
            }
            "frac" => Text::fraction(self.argument(), self.argument()),
            "sqrt" => Text::root(self.argument()),
            "left" => {
                let (open, inside) = (self.argument(), self.list());
                self.rest.nth(r"\right".len() - 1);
                let (close, extent) = (self.argument(), inside.extent());
                (open.stretched(extent).then(inside)).then(close.stretched(extent))
            }
            "cdot" => Text::glyph('⋅'),
            "times" => Text::glyph('×'),
            name => match GREEK.split(' ').zip('𝛼'..).find(|greek| greek.0 == name) {
                Some((_, letter)) => Text::glyph(letter),
                None => (name.chars().map(Text::glyph)).fold(Text::default(), Text::then),
            },
        }
    }
}

#[cfg(test)]
mod tests {
    use super::Text;

    #[test]
    fn the_font_spells_misere() {
        let outlines = |word: &str| Text::new(&format!(r"\mathrm{{{word}}}")).outlines;
        assert_ne!(outlines("mis\u{e8}re"), outlines("mis?re"));
    }
}
