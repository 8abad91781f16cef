//! Lengths, colours and pens, as TikZ takes them.

use plotters::style::RGBColor;

use super::coordinates::rounded;
use crate::report::plot::pen::{Pen, RULE, Shape, Style};

/// A length in the points of a figure, which TeX calls big.
pub fn bp(length: f32) -> String {
    rounded(length.into(), 2) + "bp"
}

pub fn hex(RGBColor(red, green, blue): RGBColor) -> String {
    format!("{red:02X}{green:02X}{blue:02X}")
}

impl Pen {
    pub fn options(&self) -> String {
        let colour = format!("kjump{}", hex(self.colour));
        match self.style {
            Style::Line { width, dashes } => {
                let steps = ["on", "off"].iter().cycle().zip(dashes);
                let pattern =
                    Vec::from_iter(steps.map(|(ink, &length)| format!("{ink} {}", bp(length))));
                format!(
                    "{colour}, line width={}, dash pattern={{{}}}",
                    bp(width),
                    pattern.join(" ")
                )
            }
            Style::Points { shape, is_filled } => {
                let (name, size) = match shape {
                    Shape::Circle => (if is_filled { "" } else { "o" }, 1.0),
                    Shape::Square => ("square", 0.9),
                    Shape::Triangle => ("triangle", 1.3),
                    Shape::Diamond => ("diamond", 1.3),
                };
                let (star, size) = (
                    if is_filled { "*" } else { "" },
                    bp(size * Shape::radius(is_filled)),
                );
                format!(
                    "{colour}, only marks, mark={name}{star}, mark size={size}, line width={}",
                    bp(RULE)
                )
            }
            Style::Boxes => format!("area legend, fill={colour}"),
        }
    }
}
