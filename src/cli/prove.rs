//! `kjump prove`

use super::arguments::typed;
use super::certificate::CertificateFile;
use super::job::Findings;
use super::options::Inputs;
use super::output::Output;
use super::plan::{Freedom, Plan};
use crate::Result;
use crate::expr::{Binding, Claim};
use crate::prove::{Verdict, prove};
use crate::report::{Cell, Row, Status};
use crate::verify::format::Proof;

/// Prove a claim on whole ranges, or refute it with a counterexample
#[derive(clap::Args)]
#[command(after_help = "Example: kjump prove \"H_2''(x) > 0\" --lambda 2..100 --over x=0..c_2")]
pub struct Prove {
    /// Such as "nd_2 > 0" or "chi(0) < nl_k <= c_k"
    #[arg(value_parser = typed)]
    claim: String,
    #[command(flatten)]
    inputs: Inputs,
    #[command(flatten)]
    file: CertificateFile,
    #[command(flatten)]
    output: Output,
}

impl Prove {
    pub fn run(self) -> Result<Status> {
        let mut plan = Plan::<Claim>::for_expressions(&self.inputs, Freedom::Ranges, |parser| {
            parser.claim(&self.claim)
        })?;
        plan.reserve_counterexample();
        plan.report_with_proofs(&self.output, &self.file, |job| {
            let verdict = prove(
                &job.question().law,
                job.subject(),
                &job.point.declarations,
                job.options(),
            )?;
            // The theorem says what is taken for granted: a valid law, and terms with values.
            let notes = match &verdict {
                Verdict::Proved(_, theorem) => vec![theorem.clone()],
                _ => Vec::new(),
            };
            let exact =
                |Binding { name, value }| (name.to_string(), Cell::Exact(value.to_string()));
            let (status, counterexample, left, proof) = match verdict {
                Verdict::Proved(proof, _) => {
                    (Status::Proved, None, Vec::new(), Some(Proof::Claim(*proof)))
                }
                Verdict::Refuted(point) => (
                    Status::Refuted,
                    Some(point.into_iter().map(exact).collect::<Row>()),
                    Vec::new(),
                    None,
                ),
                Verdict::Undecided(left) => (Status::Undecided, None, left, None),
            };
            let row = job
                .row()
                .with("verdict", status.name().to_string())
                .with("counterexample", counterexample);
            Ok((
                Findings {
                    rows: vec![row],
                    left,
                    notes,
                    status,
                    ..Findings::default()
                },
                proof,
            ))
        })
    }
}
