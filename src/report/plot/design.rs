//! What an author chooses about a figure.

use super::image::Image;
use super::typeset;
use crate::kernel::arith::decimal;
use crate::kernel::expr::brief;
use crate::kernel::{Error, Result};
use crate::language::latex::{Labels, Tex};

/// Points to a unit. A figure's point is 1/72 of an inch.
const UNITS: [(&str, f64); 4] = [
    ("cm", 72.0 / 2.54),
    ("mm", 72.0 / 25.4),
    ("in", 72.0),
    ("pt", 72.0 / 72.27),
];
const LONGEST_CM: f64 = 50.0;

/// The width and the height of a figure, with its labels.
#[derive(Clone, Copy, Debug)]
pub struct Size(pub(super) (f32, f32));

impl Size {
    /// Reads a text such as `8x6cm`. The other units are `mm`, `in` and TeX's `pt`.
    pub fn parse(text: &str) -> Result<Self> {
        let read = |(name, points): (&str, f64)| {
            let (width, height) = text.trim().strip_suffix(name)?.split_once(['x', '×'])?;
            let length = |side: &str| decimal::parse(side.trim().trim_end_matches(name)).ok();
            Some([length(width)?, length(height)?].map(|side| side.to_f64() * points))
        };
        let bad = |cause: &str| format!("the size `{}` {cause}", brief(text));
        match UNITS
            .into_iter()
            .find_map(read)
            .filter(|sides| sides.iter().all(|&side| side > 0.0))
        {
            None => Err(Error::input(bad("is no width and height"))
                .hint("write it like 8x6cm or 3.4x2.5in")),
            Some(sides) if sides.iter().any(|&side| side > LONGEST_CM * UNITS[0].1) => Err(
                Error::limit(bad(&format!("is past the limit of {LONGEST_CM} cm"))),
            ),
            Some([width, height]) => Ok(Self((width as f32, height as f32))),
        }
    }
}

/// Labels, marks and the size. By default kjump chooses the labels and the size, and there are no marks.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Design {
    /// The legend's entry for each expression, in which `{k}` stands for k.
    pub labels: Vec<Tex>,
    /// The title of the horizontal axis.
    pub x_label: Option<Tex>,
    /// The title of the vertical axis.
    pub y_label: Option<Tex>,
    /// Expressions such as `ncrit_k`. Each gets a labelled line at its place on the horizontal axis.
    pub marks: Vec<String>,
    /// A label for each mark, in place of its expression.
    pub mark_labels: Vec<Tex>,
    /// That of the whole figure.
    pub size: Option<Size>,
    /// Only [`Image::Tex`] shows it, in a float.
    pub caption: Option<Tex>,
}

impl Design {
    /// Refuses what a file in this format could not show, or what needs a figure if there is none.
    pub(crate) fn check(&self, image: Option<Image>) -> Result<()> {
        Labels::new("mark_label", &self.mark_labels, &self.marks)?;
        let titles = self.x_label.iter().chain(&self.y_label);
        let given = [
            ("x_label", self.x_label.is_some()),
            ("y_label", self.y_label.is_some()),
            ("mark", !self.marks.is_empty()),
            ("size", self.size.is_some()),
        ];
        match (image, given.into_iter().find(|setting| setting.1)) {
            (None, Some((setting, _))) => Err(Error::input(format!(
                "the setting `{setting}` is for a figure"
            ))
            .hint("write one to a file such as figure.pdf")),
            (None | Some(Image::Tex), _) => Ok(()),
            _ => (titles.chain(&self.labels).chain(&self.mark_labels)).try_for_each(typeset::check),
        }
    }
}
