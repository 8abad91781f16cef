//! Decides one claim on its whole scope.

use super::contents::{Claim, Expectation};
use super::crossing::Crossings;
use super::scope::Scope;
use super::{Bench, open};
use crate::explore::Check;
use crate::expr::{self, Binding, Declaration, Parser};
use crate::prove::{Verdict, prove};
use crate::report::{Cell, Row, Status};
use crate::verify::format::Proof;
use crate::{Answer, Left, Result};

/// What became of a claim.
pub struct Finding<'a> {
    pub(super) claim: &'a Claim,
    pub(super) scope: Scope,
    /// The digits to which its equations are checked, if they are not to be proved.
    pub(super) digits: Option<usize>,
    pub(super) verdict: Status,
    pub(super) counterexample: Option<Vec<Binding>>,
    proofs: Vec<Proof>,
    left: Vec<Left>,
}

impl Bench<'_> {
    pub(super) fn decide<'a>(
        &self,
        claim: &'a Claim,
        crossings: &Crossings,
    ) -> Result<Answer<Finding<'a>>> {
        let mut finding = Finding {
            claim,
            scope: Scope::new(claim, crossings)?,
            digits: (claim.expect == Expectation::Agrees).then_some(self.options.digits),
            verdict: Status::Proved,
            counterexample: None,
            proofs: Vec::new(),
            left: Vec::new(),
        };
        if let Some(end) = &finding.scope.unknown {
            let reason = format!("the end {end} of its range was not found");
            finding.verdict = Status::Undecided;
            return Ok(open(finding, reason));
        }
        'search: for parser in finding.scope.ks().into_iter().map(Parser::new) {
            let statement = parser.claim(&claim.claim)?;
            for variables in finding.scope.cases(&parser)? {
                let verdict = match finding.digits {
                    Some(_) => finding.check(self, &statement, variables)?,
                    None => finding.prove(self, &statement, &variables)?,
                };
                finding.verdict = finding.verdict.max(verdict);
                if verdict >= Status::Undecided {
                    break 'search;
                }
            }
        }
        let left = std::mem::take(&mut finding.left);
        Ok(Answer {
            value: finding,
            left,
        })
    }
}

impl Finding<'_> {
    fn prove(
        &mut self,
        bench: &Bench,
        statement: &expr::Claim,
        variables: &[Declaration],
    ) -> Result<Status> {
        Ok(
            match prove(bench.law, statement, variables, bench.options)? {
                Verdict::Proved(proof, _) => {
                    self.proofs.push(Proof::Claim(*proof));
                    Status::Proved
                }
                Verdict::Refuted(point) => {
                    self.counterexample = Some(point);
                    Status::Refuted
                }
                Verdict::Undecided(left) => {
                    self.left = left;
                    Status::Undecided
                }
            },
        )
    }

    /// A check leaves no certificate, so it never counts as a proof.
    fn check(
        &mut self,
        bench: &Bench,
        statement: &expr::Claim,
        variables: Vec<Declaration>,
    ) -> Result<Status> {
        Ok(match bench.problem(variables).check(statement)? {
            Check::Proved | Check::Agrees => Status::Agrees,
            Check::Refuted => Status::Refuted,
            Check::Undecided(left) => {
                self.left = left;
                Status::Undecided
            }
        })
    }

    /// Its share in the status of the whole: a refutation that was expected is a success, and any
    /// verdict that was not refutes the expectation.
    pub fn status(&self) -> Status {
        match self.verdict {
            Status::Undecided => Status::Undecided,
            verdict if verdict != self.claim.expect.into() => Status::Refuted,
            Status::Refuted => Status::Proved,
            verdict => verdict,
        }
    }

    /// The proofs of all its cases, if it is proved.
    pub(super) fn proofs(&self) -> &[Proof] {
        match self.verdict {
            Status::Proved => &self.proofs,
            _ => &[],
        }
    }

    /// The row for a terminal: short enough for a line.
    pub fn summary(&self) -> Row {
        let digits = self.digits.map(|digits| format!("to {digits} digits"));
        let phrases: Vec<_> = self.scope.phrases().into_iter().chain(digits).collect();
        let scope = match phrases.is_empty() {
            true => "no variables".into(),
            false => phrases.join("; "),
        };
        Row::new()
            .with("id", self.claim.id.as_str())
            .with("place", self.claim.place.as_str())
            .with("source", self.claim.source.name())
            .with("verdict", self.verdict)
            .with("basis", self.claim.basis.name())
            .with("scope", scope)
            .with("claim", self.claim.claim.as_str())
    }

    /// The summary, with all else that is known.
    pub fn row(&self) -> Row {
        let exact =
            |Binding { name, value }: &Binding| (name.to_string(), Cell::Exact(value.to_string()));
        let point = self.counterexample.as_ref();
        let has_file = self.verdict == Status::Proved;
        self.summary()
            .with("says", self.claim.says.as_str())
            .with("expected", Status::from(self.claim.expect))
            .with(
                "certificate",
                has_file.then(|| super::files::certificate(&self.claim.id)),
            )
            .with(
                "counterexample",
                point.map(|point| point.iter().map(exact).collect::<Row>()),
            )
            .with("because", self.claim.because.clone())
    }

    /// What a reader of the verdict alone would get wrong.
    pub fn note(&self) -> Option<String> {
        let (claim, expected) = (self.claim, Status::from(self.claim.expect).name());
        match self.status() {
            Status::Refuted => Some(format!("{claim} should have the verdict `{expected}`")),
            _ if self.verdict == Status::Refuted => {
                Some(format!("{claim} is refuted, as expected"))
            }
            _ => None,
        }
    }
}
