//! What a report says after its rows.

use std::fmt::Display;
use std::io::Write;

use serde::{Deserialize, Serialize};

use super::heading::Heading;
use super::line::printable;
use crate::api::{Ending, Leftover, Place, Status};
use crate::kernel::{Error, Result};
use crate::report::plot::Figure;
use crate::search::{Answer, Left};

/// Only JSON lists more regions that are left than this.
pub(super) const LISTED_REGIONS: usize = 20;
/// Different remarks of one kind that a report keeps from its rows.
const REMARKS: usize = 10_000;

/// Writes a line to standard error, which may be closed.
pub fn tell(message: impl Display) {
    let _ = writeln!(std::io::stderr(), "{message}");
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Remarks {
    pub status: Status,
    pub has_rows: bool,
    /// A report that streams keeps only the first of these.
    pub left: Vec<Leftover>,
    left_count: usize,
    pub assumptions: Vec<String>,
    pub notes: Vec<String>,
    /// What the latest case left.
    before: Vec<Leftover>,
}

/// What one case adds to them.
pub struct CaseRemarks {
    pub status: Status,
    pub left: Vec<Leftover>,
    pub notes: Vec<String>,
}

/// Adds `text` to a list, unless it is there.
pub fn add_once(list: &mut Vec<String>, text: String) {
    if !list.contains(&text) {
        list.push(text);
    }
}

/// The same for a row's remark. There may be millions, so the last that is kept stands for the rest.
fn add_from_row(list: &mut Vec<String>, text: String) {
    match list.len() {
        ..REMARKS => add_once(list, text),
        REMARKS if !list.contains(&text) => {
            list.push(format!("more for later rows, past the first {REMARKS}"));
        }
        _ => {}
    }
}

impl Remarks {
    pub fn new(heading: &Heading) -> Self {
        Self {
            assumptions: heading.assumptions.clone(),
            ..Self::default()
        }
    }

    /// Counts `status` towards that of the whole report.
    pub fn conclude(&mut self, status: Status) {
        self.status = self.status.max(status);
    }

    pub fn note(&mut self, note: impl Into<String>) {
        add_once(&mut self.notes, note.into());
    }

    /// Notes that a file is not where it was asked for. The status must then not promise it, even if
    /// the last row just made it.
    pub fn set_aside(&mut self, note: String) {
        self.note(note);
        self.conclude(Status::Undecided);
    }

    pub fn assume(&mut self, assumption: String) {
        add_from_row(&mut self.assumptions, assumption);
    }

    /// Records what is left, which makes the report undecided unless something is refuted.
    pub fn leave(&mut self, leftover: Leftover) {
        self.conclude(Status::Undecided);
        self.left_count += 1;
        self.left.push(leftover);
    }

    pub fn add(
        &mut self,
        CaseRemarks {
            status,
            left,
            notes,
        }: CaseRemarks,
    ) {
        // What a threshold leaves comes back with each use of it, and in each row.
        for (i, one) in left.iter().enumerate() {
            if !self.before.contains(one) && !left[..i].contains(one) {
                self.leave(one.clone());
            }
        }
        self.before = left;
        notes
            .into_iter()
            .for_each(|note| add_from_row(&mut self.notes, note));
        self.conclude(status);
    }

    /// Adds what a run has to say besides its cases.
    pub fn end(&mut self, ending: Ending) {
        // A claim does not hold because its reader went away.
        if ending.is_cut_short && matches!(self.status, Status::Proved | Status::Agrees) {
            self.conclude(Status::Undecided);
        }
        ending.note.into_iter().for_each(|note| self.note(note));
        ending.left.into_iter().for_each(|left| self.leave(left));
    }

    /// What is left and what is assumed: the limits of the result.
    pub fn caveats(&self) -> Vec<String> {
        let left = self
            .left
            .iter()
            .take(LISTED_REGIONS)
            .map(|Leftover { place, reason }| match place.to_string() {
                place if place.is_empty() => format!("left: {reason}"),
                place => format!("left: {place}: {reason}"),
            });
        let more = (self
            .left_count
            .checked_sub(LISTED_REGIONS)
            .filter(|&n| n > 0))
        .map(|n| format!("left: {n} more, which JSON lists"));
        let assumed = self
            .assumptions
            .iter()
            .map(|text| format!("assumed: {text}"));
        let lines = left.chain(more).chain(assumed);
        lines.map(|line| printable(&line).into()).collect()
    }

    pub fn note_lines(&self) -> impl Iterator<Item = String> {
        (self.notes.iter()).map(|note| format!("note: {}", printable(note)))
    }

    /// Everything, one remark a line. That all is certified goes without saying.
    pub fn lines(&self) -> Vec<String> {
        let status = match self.status {
            Status::Certified => None,
            Status::Agrees | Status::Estimate => Some(", which is not a proof"),
            _ => Some(""),
        };
        let status = status.map(|gloss| format!("status: {}{gloss}", self.status.name()));
        let lines = status.into_iter().chain(self.caveats());
        lines.chain(self.note_lines()).collect()
    }

    /// Takes what there is to say of a figure, which it gives back if it has a point. If not, that is an error
    /// unless some points are undecided.
    pub(crate) fn of_figure(&mut self, figure: Answer<Figure>) -> Result<Option<Figure>> {
        figure.notes.into_iter().for_each(|note| self.note(note));
        for Left { reason, .. } in figure.left {
            self.leave(Leftover {
                place: Place::default(),
                reason,
            });
        }
        match (figure.value.is_empty(), self.status) {
            (false, _) => return Ok(Some(figure.value)),
            (true, Status::Undecided) => self.note("no point was decided, so no figure is written"),
            (true, _) => {
                return Err(Error::input(
                    "there is no point to draw, as no value is positive: leave out the setting `log_y`",
                ));
            }
        }
        Ok(None)
    }
}
