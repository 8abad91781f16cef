//! Theorems in words. They are derived from what was checked, never copied from a certificate.

use rug::Rational;

use super::Statement;
use super::draws::{Change, Phases};
use crate::Play;
use crate::expr::{Declaration, Expr, Symbol, plain};
use crate::game::{Kind, Side, Span};

/// What a proof establishes.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Theorem {
    /// The statement, in words.
    pub statement: String,
    /// What it takes on trust about the law.
    pub assumptions: Vec<String>,
}

fn game_name(k: usize, play: Play) -> String {
    format!(
        "the {k}-jump {} game",
        if play == Play::Misere {
            "misère"
        } else {
            "normal"
        }
    )
}

fn interval(from: impl std::fmt::Display, to: Option<impl std::fmt::Display>) -> String {
    to.map_or(format!("[{from}, ∞)"), |to| format!("[{from}, {to}]"))
}

fn exact_text(value: &Rational) -> String {
    Expr::from(value.clone()).to_string()
}

fn span_text(span: &Span) -> String {
    interval(exact_text(&span.from), span.to.as_ref().map(exact_text))
}

fn bracket_text([a, b]: &[Rational; 2]) -> String {
    interval(exact_text(a), Some(exact_text(b)))
}

impl Phases {
    pub fn theorem(&self) -> Theorem {
        let (family, t) = (&self.family, &self.family.parameter);
        let name = |i: usize| match self.transitions.len() {
            1 => format!("{t}*"),
            _ => format!("{t}*{}", i + 1),
        };
        // Each stretch with draws, as a chain of inequalities.
        let mut stretches: Vec<String> =
            Vec::from_iter(self.starts_with_draws.then(|| t.to_string()));
        for (i, Change { kind, draws, .. }) in self.transitions.iter().enumerate() {
            let relation = if *kind == Kind::Jump { "≤" } else { "<" };
            match (draws, stretches.last_mut()) {
                (Side::Below, Some(open)) => *open += &format!(" {relation} {}", name(i)),
                _ => stretches.push(format!("{} {relation} {t}", name(i))),
            }
        }
        let conclusion = match (self.transitions.is_empty(), self.starts_with_draws) {
            (true, true) => "has draws".into(),
            (true, false) => "has no draws".into(),
            _ => format!("has draws if and only if {}", stretches.join(" or ")),
        };
        let mut statement = format!(
            "For every {t} in {} at which {} is a valid offspring law, {} {conclusion}.",
            span_text(&self.span),
            family.law,
            game_name(family.k, family.play),
        );
        for (i, Change { kind, bracket, .. }) in self.transitions.iter().enumerate() {
            let kind = if *kind == Kind::Jump {
                "a jump"
            } else {
                "continuous"
            };
            statement += &format!(
                " The transition {} is {kind}, and lies in {}.",
                name(i),
                bracket_text(bracket)
            );
        }
        Theorem {
            statement,
            assumptions: family.law.assumptions(),
        }
    }
}

impl Statement {
    pub fn theorem(&self) -> Theorem {
        let uses_law = !Self::terms(&self.claim, &self.variables).is_empty();
        let law =
            uses_law.then(|| format!("the offspring law {} (wherever it is valid)", self.law));
        let variables = self.variables.iter().map(|variable| match variable {
            Declaration::Value(binding) => format!("{} = {}", binding.name, binding.value),
            Declaration::Range { name, from, to } => {
                format!("every {name} in {}", interval(from, to.as_ref()))
            }
        });
        let scope: Vec<String> = law.into_iter().chain(variables).collect();
        let mut statement = match scope.is_empty() {
            true => format!("{}.", self.claim),
            false => format!(
                "For {}: {}, wherever its terms are defined.",
                scope.join(", "),
                self.claim
            ),
        };
        for (threshold, _) in &self.thresholds {
            statement += &format!(
                " Here {} is the only transition of {} for {} in {}, and lies in {}.",
                plain(Symbol::Threshold(threshold.play), threshold.k),
                game_name(threshold.k, threshold.play),
                threshold.parameter,
                span_text(&threshold.span),
                bracket_text(&threshold.bracket),
            );
        }
        Theorem {
            statement,
            assumptions: self.law.assumptions(),
        }
    }
}
