//! Labelled lines at certified places of the horizontal axis.

use std::sync::Arc;

use super::design::Design;
use super::figure::{Figure, Mark, equations, particular};
use crate::api::Sheet;
use crate::kernel::Result;
use crate::kernel::expr::brief;
use crate::language::Parser;
use crate::language::latex::Labels;
use crate::search::curves::Window;
use crate::search::{Answer, Left};

impl Figure {
    /// With the titles and the marks of `design`. The notes are on marks that are not shown.
    pub(super) fn designed(
        mut self,
        design: &Design,
        sheets: &[Arc<Sheet>],
    ) -> Result<Answer<Self>> {
        for (title, own) in self
            .titles
            .iter_mut()
            .zip([&design.x_label, &design.y_label])
        {
            own.iter().for_each(|own| *title = own.to_string());
        }
        Ok(self.marks(design, sheets)?.map(|marks| Self {
            marks,
            design: design.clone(),
            ..self
        }))
    }

    /// The marks of `design` for each of its cases, from left to right.
    fn marks(&self, design: &Design, sheets: &[Arc<Sheet>]) -> Result<Answer<Vec<Mark>>> {
        let labels = Labels::new("mark_label", &design.mark_labels, &design.marks)?;
        let (mut all, across) = (
            Answer::new(Vec::<Mark>::new(), Vec::new()),
            Window::around(&self.across).padded(1e-9),
        );
        for text in &design.marks {
            let mut own: Vec<(Mark, String)> = Vec::new();
            for (k, values) in &self.cases {
                let Some(sheet) = sheets.iter().find(|sheet| k.is_none() || sheet.k == *k) else {
                    continue;
                };
                let pairs = Vec::from_iter(values.iter().map(|[name, value]| (&**name, &**value)));
                let found = sheet.call.install(|| sheet.numbers(*k, &pairs, &[text]));
                let found =
                    found.map_err(|error| error.within(format!("the mark `{}`", brief(text))))?;
                let number = &found.value[0];
                let place = self.scales[0]
                    .place(&number.enclosure())
                    .map(|place| place.middle());
                match place.filter(|place| (0.0..=1.0).contains(&across.position(place))) {
                    _ if !found.is_complete() => {
                        let reason = &found.left[0].reason;
                        all.left.push(Left::all(format!(
                            "the mark {} is left out: {reason}",
                            brief(text)
                        )));
                    }
                    None => all.notes.push(format!(
                        "the mark {} = {number} is off the axis",
                        brief(text)
                    )),
                    Some(place) => {
                        let label = labels
                            .of(text)
                            .map_or_else(|| particular(text, *k), |own| own.for_some_k(*k));
                        let uses_k = Parser::for_display(None).expression(text).is_err();
                        let k = k.filter(|_| {
                            uses_k && labels.of(text).is_some_and(|own| !own.names_k())
                        });
                        let case = k
                            .map(|k| format!("$k = {k}$"))
                            .into_iter()
                            .chain(equations(values, &self.shared));
                        if own
                            .iter()
                            .all(|(old, _)| (&old.place, &old.label) != (&place, &label))
                        {
                            own.push((Mark { place, label }, Vec::from_iter(case).join(", ")));
                        }
                    }
                }
            }
            all.value.extend(told_apart(&own));
        }
        all.value.sort_by(|a, b| a.place.total_cmp(&b.place));
        Ok(all)
    }
}

/// Marks that have the same label also name their cases.
fn told_apart(marks: &[(Mark, String)]) -> impl Iterator<Item = Mark> {
    marks.iter().map(|(mark, case)| {
        let mut mark = mark.clone();
        if marks
            .iter()
            .filter(|other| other.0.label == mark.label)
            .count()
            > 1
        {
            mark.label += &format!(" ({case})");
        }
        mark
    })
}
