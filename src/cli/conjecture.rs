//! `kjump conjecture`

use super::job::{Findings, Question, Sheet};
use super::options::{Jumps, LawOptions, Resources};
use super::output::Output;
use super::plan::Plan;
use crate::report::{Row, Status};
use crate::symbolic::Checks;
use crate::{Left, Options, Result};

const MEANING: &str = "for every law and both games, H' <= F'^2 at the centre, so without draws \
                       |F'| < 1 there gives a finite mean duration; this is our reading of the \
                       paper's Theorem 1.10, and docs/conjecture.md proves it for every k";

/// Exact checks of the slope identity, and of H' ≤ F'² at the centre, for every law at once
#[derive(clap::Args)]
#[command(after_help = "Example: kjump conjecture -k 1..12")]
pub struct Conjecture {
    #[command(flatten)]
    jumps: Jumps,
    #[command(flatten)]
    resources: Resources,
    #[command(flatten)]
    output: Output,
}

impl Conjecture {
    pub fn run(self) -> Result<Status> {
        self.resources.start()?;
        // A question has a law, but these do not look at it.
        let (law, _) = LawOptions::default().read()?;
        let sheet = |k| {
            Checks::check_size(k)?;
            let question = Question {
                law: law.clone(),
                options: Options::default(),
                k: Some(k),
                play: None,
                variables: Vec::new(),
            };
            Ok(Sheet {
                question,
                subject: k,
            })
        };
        let sheets = self.jumps.read()?.into_iter().map(sheet);
        let plan = Plan::new(sheets.collect::<Result<_>>()?, None, None, Vec::new())?;
        plan.report(&self.output, |job| {
            Ok(findings(job.row(), Checks::run(*job.subject())?))
        })
    }
}

/// A failed check refutes nothing: a polynomial with a negative term may still be positive.
fn findings(row: Row, checks: Checks) -> Findings {
    let mut findings = Findings::default();
    if checks.is_proved() {
        findings.status = Status::Proved;
        findings.notes.push(MEANING.into());
    } else {
        findings.status = Status::Undecided;
        findings.left.push(Left {
            region: Vec::new(),
            reason: "an exact check failed: please report this command".into(),
        });
    }
    let row = (row.with("identity", checks.identity))
        .with("slope_terms", checks.slope_terms)
        .with("margin_terms", checks.margin_terms)
        .with("negative_terms", checks.negative_terms);
    findings.rows.push(row.with("verdict", findings.status));
    findings
}
