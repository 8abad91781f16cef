//! `kjump critical`

use super::certificate::CertificateFile;
use super::job::{Findings, Job};
use super::options::{Games, Inputs};
use super::output::Output;
use super::plan::{Freedom, Game, Plan};
use crate::Result;
use crate::prove::{Critical as Found, Scope, Transition, TransitionQuestion};
use crate::report::{Row, Status};
use crate::verify::format::Proof;

/// The values of the law's parameter at which draws begin or end, with a proof that there are no others
#[derive(clap::Args)]
#[command(after_help = "Example: kjump critical -k 2 --digits 50")]
pub struct Critical {
    #[command(flatten)]
    inputs: Inputs,
    #[command(flatten)]
    games: Games,
    /// Certify solutions of the transition's equations, and claim nothing else
    #[arg(long, conflicts_with = "certificate")]
    local: bool,
    #[command(flatten)]
    file: CertificateFile,
    #[command(flatten)]
    output: Output,
}

impl Critical {
    pub fn run(self) -> Result<Status> {
        let plan = Plan::for_games(&self.inputs, self.games, Freedom::Open)?;
        let (local, all_digits) = (self.local, self.file.certificate.is_some());
        plan.report_with_proofs(&self.output, &self.file, move |job| {
            let (Game { k, play }, options) = (*job.subject(), job.options());
            let (law, variables) = (&job.question().law, &job.point.declarations);
            let question = TransitionQuestion::new(law, k, play, variables, &job.setting())?;
            let mut answer = if local {
                question.local(options)?
            } else {
                question.global(options, all_digits)?
            };
            let notes = Vec::from_iter(note(job, &answer.value));
            let proof = answer.value.proof.take().map(Proof::Draws);
            let rows = |found: Found| {
                let row = |transition| row(job, &question, transition, found.scope);
                found.transitions.into_iter().map(row).collect()
            };
            Ok((
                Findings {
                    notes,
                    ..Findings::new(answer, rows)
                },
                proof,
            ))
        })
    }
}

fn row(
    job: &Job<Game>,
    question: &TransitionQuestion,
    transition: Transition,
    scope: Scope,
) -> Row {
    let scope = match scope {
        Scope::Global => "global",
        Scope::Range => "range",
        Scope::Partial => "partial",
        Scope::Local => "local",
    };
    job.row()
        .with(
            "at",
            Row::new().with(question.family.parameter.to_string(), transition.at),
        )
        .with("x", transition.x)
        .with("kind", transition.kind.to_string())
        .with("draws", transition.draws.to_string())
        .with("scope", scope.to_string())
}

/// What to say where there is no row.
fn note(job: &Job<Game>, found: &Found) -> Option<String> {
    let text = match found.starts_with_draws {
        _ if !found.transitions.is_empty() => return None,
        Some(true) => "no transition: there are draws on the whole range",
        Some(false) => "no transition: there are no draws on the whole range",
        None if found.scope == Scope::Local => {
            "no solution was found, which does not prove that there is none"
        }
        None => "no transition outside the regions that are left",
    };
    Some(format!("{}: {text}", job.place()))
}
