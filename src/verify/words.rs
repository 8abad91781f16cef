//! Theorems in words. They are derived from what was checked, never copied from a certificate.

use rug::Rational;

use super::draws::{Change, Phases};
use super::requirement::{Owner, Requirement, Test};
use super::{Checker, Statement};
use crate::Play;
use crate::expr::{Claim, Declaration, Expr, Symbol, plain};
use crate::game::{Kind, Side, Span};
use crate::work::Allowance;

/// Boxes on which to try to prove a condition, which a theorem otherwise names.
const CLAUSE_BOXES: u64 = 200;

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
    /// Says where the law is valid, unless that is proved for the whole span.
    fn conditions(&self) -> String {
        let Span { from, to } = self.span.clone();
        // Only a Poisson law has an unbounded span, and from 1 on it is valid.
        let to = to.unwrap_or_else(|| from.clone().max(0.into()) + 1);
        let range = Declaration::Range {
            name: self.family.parameter.clone(),
            from: from.into(),
            to: Some(to.into()),
        };
        match Statement::new(&self.family.law, &Claim::about_law(), &[range], &[]) {
            Ok(statement) => statement.conditions(None, Checker::STRICT),
            Err(_) => format!(" with {}", Test::Law),
        }
    }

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
            "For the offspring law {} and every {t} in {}{}, {} {conclusion}.",
            family.law,
            span_text(&self.span),
            self.conditions(),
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
    /// The clause that leaves out the points that do not count. It is empty if all are proved to.
    /// `tail` is where an unbounded range is cut.
    fn conditions(&self, tail: Option<&Rational>, checker: Checker) -> String {
        let census = || self.up_to(tail)?.census(checker, CLAUSE_BOXES);
        let mut unproved = match Allowance::current().step(census) {
            Ok(Ok(census)) => census.unproved,
            _ => self.requirements(),
        };
        // A leaf is decided by finite enclosures, which prove the domains of the elementary
        // functions, and that the derivatives exist. A tail is not.
        let is_elementary = |test: &Test| matches!(test, Test::Sign(..) | Test::Base(..));
        unproved.retain(|r| !(matches!(r.owner, Owner::Comparison(_)) && is_elementary(&r.test)));
        if let Some(start) = tail {
            let all = self.requirements().into_iter();
            unproved.extend(all.filter(|r| !self.is_met_from(&r.test, start)));
            let derivatives = self.claim.sides().into_iter().flat_map(Expr::derivatives);
            unproved.extend(derivatives.map(|derivative| Requirement {
                test: Test::Defined(derivative),
                owner: Owner::Comparison(0),
            }));
        }
        let (mut needed, mut guarded) = (Vec::new(), Vec::new());
        for Requirement { test, owner } in unproved {
            let list = match owner {
                Owner::Range => continue,
                Owner::Comparison(_) if self.comparisons > 1 => &mut guarded,
                _ => &mut needed,
            };
            let text = test.to_string();
            list.extend((!list.contains(&text)).then_some(text));
        }
        let clause = |start: &str, list: Vec<String>| match list.is_empty() {
            true => String::new(),
            false => format!(" {start} {}", list.join(" and ")),
        };
        clause("with", needed)
            + &clause(
                "at which the claim has a value, for which a term may need",
                guarded,
            )
    }

    pub fn theorem(&self, tail: Option<&Rational>, checker: Checker) -> Theorem {
        let uses_law = !Self::terms(&self.claim, &self.variables).is_empty();
        let law = uses_law.then(|| format!("the offspring law {}", self.law));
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
                "For {}{}: {}.",
                scope.join(", "),
                self.conditions(tail, checker),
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
