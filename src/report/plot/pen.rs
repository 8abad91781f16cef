//! How curves are told apart: by colour, and also by dashes or the shapes of points, which survive greyscale.

use plotters::style::RGBColor;

/// The width of the frame and of other thin lines, in points.
pub const RULE: f32 = 0.6;
const GREY: RGBColor = RGBColor(120, 120, 120);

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
    Points {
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
        colour: GREY,
        style: Style::Line {
            width: RULE,
            dashes: &[],
        },
    };

    pub const MARK: Self = Self {
        colour: RGBColor(80, 80, 80),
        style: Style::Line {
            width: RULE,
            dashes: &[2.0, 2.0],
        },
    };

    /// A pen for each curve, which is given as the numbers of its expression and of its case.
    ///
    /// If several expressions have several cases, the colour follows one and the dash the other. An expression
    /// that is the same in all cases is then grey.
    pub fn for_curves(curves: &[[usize; 2]], is_points: bool) -> Vec<Self> {
        let has_cases =
            |expression| curves.iter().filter(|curve| curve[0] == expression).count() > 1;
        let [expressions, cases] =
            [0, 1].map(|n| curves.iter().map(|curve| curve[n] + 1).max().unwrap_or(0));
        let is_table = (0..expressions).filter(|&n| has_cases(n)).count() > 1;
        let fits = |colours, dashes| is_table && colours <= COLOURS.len() && dashes <= DASHES.len();
        let pen = |(n, &[expression, case]): (usize, &[usize; 2])| {
            let (colour, dash) = match () {
                _ if fits(cases, expressions) && !has_cases(expression) => (GREY, expression),
                _ if fits(cases, expressions) => (COLOURS[case], expression),
                _ if fits(expressions, cases) => (COLOURS[expression], case),
                _ => (COLOURS[n % COLOURS.len()], n % DASHES.len()),
            };
            let style = match is_points {
                true => Style::Points {
                    shape: SHAPES[dash % SHAPES.len()],
                    is_filled: (dash + dash / SHAPES.len()).is_multiple_of(2),
                },
                false => Style::Line {
                    width: 1.3,
                    dashes: DASHES[dash],
                },
            };
            Self { colour, style }
        };
        curves.iter().enumerate().map(pen).collect()
    }

    /// A dot, or a ring that fits around one.
    pub fn black(is_filled: bool) -> Self {
        let shape = Shape::Circle;
        Self {
            colour: RGBColor(0, 0, 0),
            style: Style::Points { shape, is_filled },
        }
    }
}

impl Shape {
    /// An open point is larger, so that a filled one shows inside it.
    pub fn radius(is_filled: bool) -> f32 {
        if is_filled { 2.2 } else { 3.5 }
    }

    /// The corners, for a point of about the area of the unit circle. A circle has none.
    pub fn corners(self) -> &'static [(f32, f32)] {
        match self {
            Self::Circle => &[],
            Self::Square => &[(-0.9, -0.9), (0.9, -0.9), (0.9, 0.9), (-0.9, 0.9)],
            Self::Triangle => &[(0.0, -1.4), (1.21, 0.7), (-1.21, 0.7)],
            Self::Diamond => &[(0.0, -1.3), (1.3, 0.0), (0.0, 1.3), (-1.3, 0.0)],
        }
    }
}
