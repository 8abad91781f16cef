//! How curves are told apart: by colour, and also by dashes or marks, which survive greyscale.

use plotters::style::RGBColor;

/// From Okabe and Ito's palette for colour blindness, without its yellow.
const COLOURS: [RGBColor; 7] = [
    RGBColor(0, 114, 178),
    RGBColor(213, 94, 0),
    RGBColor(0, 0, 0),
    RGBColor(0, 158, 115),
    RGBColor(204, 121, 167),
    RGBColor(230, 159, 0),
    RGBColor(86, 180, 233),
];

/// Lengths of ink and of space, in points. Their number is coprime to that of the colours.
const DASHES: [&[f32]; 8] = [
    &[],
    &[5.0, 2.2],
    &[1.3, 1.6],
    &[6.0, 1.8, 1.3, 1.8],
    &[11.0, 2.5],
    &[5.0, 1.6, 1.3, 1.6, 1.3, 1.6],
    &[2.8, 3.6],
    &[9.0, 1.8, 3.5, 1.8],
];

const SHAPES: [Shape; 4] = [
    Shape::Circle,
    Shape::Square,
    Shape::Triangle,
    Shape::Diamond,
];

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Shape {
    Circle,
    Square,
    Triangle,
    Diamond,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Style {
    Line {
        width: f32,
        dashes: &'static [f32],
    },
    Marks {
        shape: Shape,
        is_filled: bool,
    },
    /// Each piece of the line is a filled box, given by two opposite corners.
    Boxes,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Pen {
    pub colour: RGBColor,
    pub style: Style,
}

impl Pen {
    /// For a line of reference, such as the diagonal.
    pub const GUIDE: Self = Self {
        colour: RGBColor(120, 120, 120),
        style: Style::Line {
            width: 0.6,
            dashes: &[],
        },
    };

    /// The pen of the `n`th curve.
    pub fn line(n: usize) -> Self {
        Self {
            colour: COLOURS[n % COLOURS.len()],
            style: Style::Line {
                width: 1.3,
                dashes: DASHES[n % DASHES.len()],
            },
        }
    }

    /// The pen of the `n`th series of separate points. Open marks show what is under them.
    pub fn marks(n: usize) -> Self {
        let style = Style::Marks {
            shape: SHAPES[n % SHAPES.len()],
            is_filled: (n + n / SHAPES.len()).is_multiple_of(2),
        };
        Self {
            style,
            ..Self::line(n)
        }
    }

    /// A dot, or a ring that fits around one.
    pub fn black(is_filled: bool) -> Self {
        let shape = Shape::Circle;
        Self {
            colour: RGBColor(0, 0, 0),
            style: Style::Marks { shape, is_filled },
        }
    }
}

impl Shape {
    /// The corners, for a mark of about the area of the unit circle. A circle has none.
    pub fn corners(self) -> &'static [(f32, f32)] {
        match self {
            Self::Circle => &[],
            Self::Square => &[(-0.9, -0.9), (0.9, -0.9), (0.9, 0.9), (-0.9, 0.9)],
            Self::Triangle => &[(0.0, -1.4), (1.21, 0.7), (-1.21, 0.7)],
            Self::Diamond => &[(0.0, -1.3), (1.3, 0.0), (0.0, 1.3), (-1.3, 0.0)],
        }
    }
}
