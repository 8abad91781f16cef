//! The end of a run of `paper`: its directory, its rows and its remarks.

use super::directory::Directory;
use crate::kernel::Result;
use crate::paper::Paper;
use crate::report::table::{Audience, Heading, Remarks, Row};

const BASIS: &str = "a claim whose basis is a definition or a lemma restates what kjump takes as \
                     given, and its verdict is no independent test of it";

impl Paper {
    /// Fills the directory that was `asked` for, or one beside it, and gives the rows of the claims.
    pub(crate) fn publish(
        self,
        asked: Directory,
        is_cut_short: bool,
        heading: &Heading,
        remarks: &mut Remarks,
    ) -> Result<Vec<Row>> {
        let objection = match is_cut_short {
            true => Some("the run was cut short".into()),
            false => asked.objection(self.left.is_empty()),
        };
        let directory = match objection {
            None => asked,
            Some(objection) => {
                let (name, aside) = (asked.path().display().to_string(), asked.aside()?);
                remarks.set_aside(format!(
                    "{objection}, so it wrote `{}` and left `{name}` alone",
                    aside.path().display(),
                ));
                aside
            }
        };
        directory.fill(&self.files(directory.path(), heading)?)?;
        remarks.note(BASIS);
        let mut rows = Vec::new();
        for finding in &self.findings {
            rows.push(finding.row().only_for(Audience::Programs));
            rows.push(finding.summary().only_for(Audience::Readers));
            remarks.conclude(finding.status());
            finding
                .note()
                .into_iter()
                .for_each(|note| remarks.note(note));
        }
        self.left.into_iter().for_each(|left| remarks.leave(left));
        Ok(rows)
    }
}
