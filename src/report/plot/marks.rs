//! Labelled lines at certified places of the horizontal axis.

use std::sync::Arc;

use rug::Float;

use super::design::Design;
use super::figure::{Case, Figure, Mark, equations, particular};
use crate::api::{Sheet, bug};
use crate::kernel::Result;
use crate::kernel::expr::brief;
use crate::language::Number;
use crate::language::latex::Labels;
use crate::search::curves::Window;
use crate::search::{Answer, Left};

const BLURRED: &str =
    "its place is too blurred for so short an axis; the setting `digits` may help";

enum Located {
    At(Float),
    Outside(Number),
    Undecided(String),
}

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
        let mut all = Answer::new(Vec::new(), Vec::new());
        for text in &design.marks {
            let (name, mut own) = (
                format!("the mark `{}`", brief(text)),
                Vec::<(Mark, &Case)>::new(),
            );
            for case @ (k, _) in &self.cases {
                match self
                    .locate(text, case, sheets)
                    .map_err(|error| error.within(&name))?
                {
                    Located::Undecided(why) => all
                        .left
                        .push(Left::all(format!("{name} is left out: {why}"))),
                    Located::Outside(at) => {
                        all.notes.push(format!("{name} is off the axis, at {at}"))
                    }
                    Located::At(place) => {
                        let label = labels
                            .of(text)
                            .map_or_else(|| particular(text, *k), |own| own.for_some_k(*k));
                        let mark = Mark { place, label };
                        own.extend(own.iter().all(|old| old.0 != mark).then_some((mark, case)));
                    }
                }
            }
            all.value
                .extend(own.iter().map(|one| self.told_apart(one, &own)));
        }
        all.value.sort_by(|a, b| a.place.total_cmp(&b.place));
        Ok(all)
    }

    fn locate(&self, text: &str, (k, values): &Case, sheets: &[Arc<Sheet>]) -> Result<Located> {
        let sheet = sheets
            .iter()
            .find(|sheet| k.is_none() || sheet.k == *k)
            .ok_or_else(bug)?;
        let values = Vec::from_iter(values.iter().map(|[name, value]| (&**name, &**value)));
        let mut found = sheet.call.install(|| sheet.number(*k, &values, text))?;
        let (number, across) = (found.value, Window::around(&self.across).padded(1e-9));
        Ok(
            match (found.left.pop(), self.scales[0].place(&number.enclosure())) {
                (Some(left), _) => Located::Undecided(left.reason),
                (_, Some(place)) if !across.resolves(&place) => Located::Undecided(BLURRED.into()),
                (_, Some(place)) if (0.0..=1.0).contains(&across.position(&place.middle())) => {
                    Located::At(place.middle())
                }
                _ => Located::Outside(number),
            },
        )
    }

    /// A mark whose label others have too also names its case.
    fn told_apart(&self, (mark, (k, values)): &(Mark, &Case), all: &[(Mark, &Case)]) -> Mark {
        let alike = Vec::from_iter(all.iter().filter(|other| other.0.label == mark.label));
        let k = k.filter(|_| alike.iter().any(|other| other.1.0 != *k));
        let case = Vec::from_iter(
            k.map(|k| format!("$k = {k}$"))
                .into_iter()
                .chain(equations(values, &self.shared)),
        );
        let mut mark = mark.clone();
        if alike.len() > 1 {
            mark.label += &format!(" ({})", case.join(", "));
        }
        mark
    }
}
