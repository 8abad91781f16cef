//! The figure of `plot`.

use super::design::Design;
use super::figure::Figure;
use crate::api::{Across, Plot, Sampled, Task};
use crate::kernel::Result;
use crate::language::latex::Labels;
use crate::search::Answer;

impl Plot {
    /// The figure of what all its cases gave. The notes are on points and marks that it leaves out.
    pub fn figure(&self, all: Vec<Sampled>, design: &Design) -> Result<Answer<Figure>> {
        let (
            Task {
                texts,
                across,
                scales,
                window,
            },
            outline,
        ) = (&self.task, &self.plan.outline);
        let (labels, curves) = (
            Labels::new("label", &design.labels, texts)?,
            self.curves(all)?,
        );
        let axis = (across.name(), !matches!(across, Across::Range(_)));
        let figure = Figure {
            scales: *scales,
            is_against_k: matches!(across, Across::K),
            up: window.clone(),
            ..Figure::of_curves(curves.value, axis, &labels, outline.law.as_ref())?
        };
        let mut figure = figure.designed(design, &outline.sheets)?;
        figure.notes.splice(..0, curves.notes);
        Ok(figure)
    }
}
