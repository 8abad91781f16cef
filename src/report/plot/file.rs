//! The file of a figure.

use super::figure::Figure;
use super::image::{Image, pdf, png, svg};
use super::{chart, pgfplots};
use crate::kernel::{Error, Result};
use crate::limits;

impl Figure {
    /// The file. The same figure always gives the same bytes.
    pub fn to_bytes(&self, image: Image) -> Result<Vec<u8>> {
        self.design.check(Some(image))?;
        let (layout, title) = (self.layout()?, self.title());
        let points: usize = layout.lines.iter().flatten().map(Vec::len).sum();
        let drawing = || chart::draw(self, &layout);
        let bytes = match image {
            Image::Svg => drawing().and_then(|drawing| svg(&drawing, &title).ok().map(Vec::from)),
            Image::Pdf => drawing().map(|drawing| pdf(&drawing, &title)),
            Image::Png => drawing().and_then(|drawing| png(&drawing, title)),
            Image::Tex if points > limits::TEX_POINTS => {
                let limit = limits::TEX_POINTS;
                let error = Error::limit(format!(
                    "{points} points are past the limit of {limit} for pgfplots"
                ));
                return Err(error.hint("write the figure as a PDF"));
            }
            Image::Tex => pgfplots::write(self, &layout).ok().map(Vec::from),
        };
        bytes.ok_or_else(|| {
            Error::limit("the figure is too large to draw").hint("shorten its expressions")
        })
    }
}
