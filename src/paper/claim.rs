//! Decides one claim on its whole scope.

use super::contents::{Assertion, Expectation};
use super::crossing::Crossing;
use super::scope::Scope;
use crate::api::{Request, Status};
use crate::kernel::Result;
use crate::kernel::proof::Certificate;
use crate::language::{Number, Parser};
use crate::search::claims::Verdict;
use crate::search::{Answer, Left};

/// What became of a claim of the paper.
#[non_exhaustive]
pub struct Finding {
    /// Its verdict.
    pub verdict: Status,
    /// The proofs of all its cases, if it is proved.
    pub certificates: Vec<Certificate>,
    /// Exact values at which it is false, if it is refuted on a range.
    pub counterexample: Option<Vec<(String, String)>>,
    /// The proof of that counterexample.
    pub refutation: Option<Certificate>,
    /// The last limit that was found, if the claim states none.
    pub value: Option<Number>,
    pub(super) claim: &'static Assertion,
    pub(super) scope: Scope,
    /// The digits to which its equations are checked, if they are not to be proved.
    pub(super) digits: Option<usize>,
}

impl Request {
    pub(super) fn decide(
        &self,
        claim: &'static Assertion,
        crossings: &[Crossing],
    ) -> Result<Answer<Finding>> {
        let mut finding = Finding {
            verdict: Status::Proved,
            certificates: Vec::new(),
            counterexample: None,
            refutation: None,
            value: None,
            claim,
            scope: Scope::new(claim, crossings),
            digits: (claim.expect == Expectation::Agrees).then_some(self.options.digits),
        };
        let (request, mut left) = (finding.scope.on(self), Vec::new());
        let mut goes_on = |verdict: Status, more| {
            (finding.verdict, left) = (finding.verdict.max(verdict), more);
            verdict < Status::Undecided
        };
        if let Some(end) = &finding.scope.unknown {
            goes_on(
                Status::Undecided,
                vec![Left::all(format!(
                    "the end {end} of its range was not found"
                ))],
            );
        } else if let Some(limit) = &claim.limit {
            let plan = request.limit(&claim.claim, ("lambda", &limit.place), limit.side)?;
            for (answer, sheet) in plan.answers().zip(&plan.outline.sheets) {
                let Answer {
                    value,
                    left,
                    certificate,
                    ..
                } = answer?;
                let verdict = match &limit.is {
                    _ if !left.is_empty() => Status::Undecided,
                    Some(stated) => compare(&value, stated, sheet.k)?,
                    None => Status::Proved,
                };
                if !goes_on(verdict, left) {
                    finding.certificates.clear();
                    break;
                }
                finding.certificates.extend(certificate);
                finding.value = limit.is.is_none().then_some(value);
            }
        } else if finding.digits.is_some() {
            for answer in request.check(&claim.claim)?.answers() {
                // A check leaves no certificate, so it never counts as a proof.
                let Answer { value, left, .. } = answer?;
                if !goes_on(Status::Agrees.max(value.into()), left) {
                    break;
                }
            }
        } else {
            for answer in request.prove(&claim.claim)?.answers() {
                let Answer {
                    value,
                    left,
                    certificate,
                    ..
                } = answer?;
                goes_on((&value).into(), left);
                match value {
                    Verdict::Proved(certificate) => {
                        finding.certificates.push(certificate);
                        continue;
                    }
                    Verdict::Refuted(point) => {
                        (finding.counterexample, finding.refutation) = (Some(point), certificate)
                    }
                    Verdict::Undecided(_) => {}
                }
                finding.certificates.clear();
                break;
            }
        }
        Ok(Answer::new(finding, left))
    }
}

/// Whether a limit is the `stated` one.
fn compare(value: &Number, stated: &str, k: Option<usize>) -> Result<Status> {
    let is_same = match stated {
        "inf" => value.lo() == stated,
        _ => {
            value.as_exact().is_some()
                && value.as_exact() == Parser::new(k).expression(stated)?.rational().as_ref()
        }
    };
    Ok(if is_same {
        Status::Proved
    } else {
        Status::Refuted
    })
}

impl Finding {
    /// The claim's short name, such as `convex`.
    pub fn id(&self) -> &str {
        &self.claim.id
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
}
