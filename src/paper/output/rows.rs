//! The row of each claim.

use super::names::certificate_name;
use crate::api::Status;
use crate::paper::Finding;
use crate::report::table::{Cell, Row};

impl Finding {
    /// The row for a terminal: short enough for a line.
    pub(crate) fn summary(&self) -> Row {
        let digits = self.digits.map(|digits| format!("to {digits} digits"));
        let phrases: Vec<_> = self.scope.phrases().into_iter().chain(digits).collect();
        let scope = match phrases.is_empty() {
            true => "no variables".into(),
            false => phrases.join("; "),
        };
        let claim = match self.limit() {
            Some(limit) => format!("{} -> {limit}", self.claim.claim),
            None => self.claim.claim.clone(),
        };
        Row::new()
            .with("id", self.claim.id.as_str())
            .with("place", self.claim.place.as_str())
            .with("source", self.claim.source.name())
            .with("verdict", self.verdict)
            .with("basis", self.claim.basis.name())
            .with("scope", scope)
            .with("claim", claim)
    }

    /// The limit that the claim states, or else the one that was found.
    pub(super) fn limit(&self) -> Option<String> {
        let found = self.value.as_ref().map_or("?".into(), ToString::to_string);
        Some(self.claim.limit.as_ref()?.is.clone().unwrap_or(found))
    }

    /// The summary, with all else that is known.
    pub(crate) fn row(&self) -> Row {
        let exact = |(name, value): &(String, String)| (name.clone(), Cell::Exact(value.clone()));
        let point = self.counterexample.as_ref();
        let has_file = self.verdict == Status::Proved || self.refutation.is_some();
        self.summary()
            .with("says", self.claim.says.as_str())
            .with("expected", Status::from(self.claim.expect))
            .with(
                "certificate",
                has_file.then(|| certificate_name(&self.claim.id)),
            )
            .with(
                "counterexample",
                point.map(|point| point.iter().map(exact).collect::<Row>()),
            )
            .with("because", self.claim.because.clone())
    }

    /// What a reader of the verdict alone would get wrong.
    pub(crate) fn note(&self) -> Option<String> {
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
