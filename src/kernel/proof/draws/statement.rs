//! The question of where a game has draws, as it was typed, and the verdict on it.

use std::cmp::Ordering;

use super::ends::{IrrationalEnd, enclose_end};
use super::phases::Phases;
use crate::kernel::arith::{Big, Signed};
use crate::kernel::expr::{Binding, Declaration, Expr, Name};
use crate::kernel::game::{GameFamily, GameKey, LocalTransition, Span, Threshold};
use crate::kernel::law::Law;
use crate::kernel::proof::certificate::Certificate;
use crate::kernel::quantity::Scene;
use crate::kernel::{Error, Result, limits};

/// A family of games, and the range of its parameter. Nothing can change it.
pub struct DrawsStatement {
    scene: Scene,
    family: GameFamily,
    /// It holds every valid law of the range.
    span: Span,
    /// Where the law is valid, if that is known, and whether the range lies within that.
    natural: Option<(Span, bool)>,
    /// The ends of the range that the span only covers.
    ends: Vec<IrrationalEnd>,
}

/// How much is proved about the transitions.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Coverage {
    /// There is no other wherever the law is valid.
    Global,
    /// There is no other in the range asked for.
    Range,
    /// They are transitions, but part of the range is left.
    Partial,
    /// They solve the equations of a transition.
    Local,
}

/// The verdict on a [`DrawsStatement`].
pub struct Critical(Findings);

pub struct Findings {
    pub coverage: Coverage,
    /// The transitions in the range, in increasing order.
    pub inside: Vec<LocalTransition>,
    /// Those that cannot be told from one of its ends.
    pub at_an_end: Vec<LocalTransition>,
    /// If nothing is left: whether there are draws at the start of the range, and the proof.
    pub proof: Option<(bool, Certificate)>,
}

impl Critical {
    pub fn into_findings(self) -> Findings {
        self.0
    }
}

impl DrawsStatement {
    /// Puts the variables with values into the law. One must be left, with a range or without.
    pub fn new(
        typed: &Law,
        variables: &[Declaration],
        mut thresholds: Vec<Threshold>,
        (play, k): GameKey,
    ) -> Result<Self> {
        thresholds.retain(|one| one.transition.family.law == typed.of_thresholds(variables));
        let (scene, k) = (
            Scene::new(typed, variables, thresholds, []),
            limits::jump_length(k as u64)?,
        );
        let law = with_plain_values(typed, variables)?;
        let range = scene.ranges().last();
        let parameter = only_variable(&law, range.map(|range| range.0), scene.ranges().count())?;
        let natural = law
            .natural_range(&parameter)
            .map(|(from, to)| Span { from, to });
        let family = GameFamily {
            law,
            parameter,
            k,
            play,
        };
        let mut ends = Vec::new();
        let mut cover = |expr: &Expr, outward| {
            let end = IrrationalEnd {
                expr: expr.clone(),
                outward,
            };
            scene
                .exact(expr)
                .map_or_else(|| end.cover(&scene).inspect(|_| ends.push(end)), Ok)
        };
        let span = match range {
            Some((name, from, _)) if from.is_minus_infinity() => {
                let error = Error::input(format!("here the range of `{name}` needs a lower end"));
                return Err(error.hint(format!("or write the law with -{name} for {name}")));
            }
            Some((name, from, to)) => {
                to.map_or(Ok(()), |to| {
                    check_order(&scene, name, &(to.clone() - from.clone()))
                })?;
                Span {
                    from: cover(from, Ordering::Less)?,
                    to: to.map(|to| cover(to, Ordering::Greater)).transpose()?,
                }
            }
            None => natural.clone().ok_or_else(|| no_range(&family))?,
        };
        check_law(&family.law)?;
        let valid = natural.iter().fold(span.clone(), Span::within);
        Ok(Self {
            natural: natural.map(|natural| (natural, valid == span)),
            span: valid,
            scene,
            family,
            ends,
        })
    }

    /// Whether `phases` are those of its own family and span.
    pub fn is_about(&self, phases: &Phases) -> bool {
        (&phases.family, &phases.span) == (&self.family, &self.span)
    }

    pub fn family(&self) -> &GameFamily {
        &self.family
    }

    pub fn span(&self) -> &Span {
        &self.span
    }

    pub fn natural(&self) -> Option<&(Span, bool)> {
        self.natural.as_ref()
    }

    /// The verdict from the phases of its own family and span. Any others prove nothing.
    pub fn decide(&self, phases: &Phases) -> Critical {
        let is_own = self.is_about(phases);
        let transitions = phases.transitions.iter().filter(|_| is_own);
        let solutions = transitions.map(|transition| transition.solution.as_ref());
        let solutions: Option<Vec<_>> = solutions.collect();
        let is_whole = is_own && solutions.is_some();
        let (mut findings, below) = self.sort(Coverage::Partial, solutions.unwrap_or_default());
        if let Some(certificate) = phases
            .certificate()
            .filter(|_| is_whole && findings.at_an_end.is_empty())
        {
            findings.proof = Some((phases.starts_with_draws != (below % 2 == 1), certificate));
            findings.coverage = match &self.natural {
                Some((natural, _)) if *natural == self.span => Coverage::Global,
                _ => Coverage::Range,
            };
        }
        Critical(findings)
    }

    /// Which of these solutions lie in the range. It claims nothing else.
    pub fn locate(&self, solutions: &[LocalTransition]) -> Critical {
        let may_be_inside = |t: &Big| {
            let (Span { from, to }, end) = (&self.span, |value| Big::around(value, t.bits()));
            !t.is_below(&end(from)) && !to.as_ref().is_some_and(|to| end(to).is_below(t))
        };
        let own =
            (solutions.iter()).filter(|one| one.family == self.family && may_be_inside(one.t()));
        Critical(self.sort(Coverage::Local, own.collect()).0)
    }

    /// Sorts solutions in the span by the typed ends, and counts those that lie below the range.
    fn sort(&self, coverage: Coverage, solutions: Vec<&LocalTransition>) -> (Findings, usize) {
        let (mut inside, mut at_an_end, mut below) = (Vec::new(), Vec::new(), 0);
        for solution in solutions {
            let beyond = |end: &IrrationalEnd| {
                Some(end.excludes(&self.scene, solution)?.then_some(end.outward))
            };
            let beyond: Option<Vec<_>> = self.ends.iter().map(beyond).collect();
            match beyond.map(|sides| sides.into_iter().flatten().next()) {
                Some(None) => inside.push(solution.clone()),
                Some(Some(side)) => below += usize::from(side.is_lt()),
                None => at_an_end.push(solution.clone()),
            }
        }
        let findings = Findings {
            coverage,
            inside,
            at_an_end,
            proof: None,
        };
        (findings, below)
    }
}

fn no_range(GameFamily { law, parameter, .. }: &GameFamily) -> Error {
    Error::input(format!("the range on which {law} is valid is not evident"))
        .hint(format!("give one, as in `{parameter} = 0.1..0.9`"))
}

pub fn empty_range(name: &str) -> Error {
    Error::input(format!("the range of `{name}` is empty")).hint("put its lower end first")
}

pub(super) fn check_order(scene: &Scene, name: &str, length: &Expr) -> Result<()> {
    let exact = scene
        .exact(length)
        .map(|length| Ok(Big::around(&length, 64)));
    match exact.unwrap_or_else(|| enclose_end(scene, length))? {
        length if length.is_positive() => Ok(()),
        length if length.is_nonpositive() => Err(empty_range(name)),
        _ => Err(Error::input(format!(
            "the range of `{name}` may be empty, as its ends cannot be told apart"
        ))
        .hint("widen it")),
    }
}

fn only_variable(law: &Law, ranged: Option<&Name>, ranges: usize) -> Result<Name> {
    let names: Vec<Name> = law.variables().into_iter().collect();
    match &names[..] {
        [name] if ranges <= 1 && ranged.is_none_or(|ranged| ranged == name) => Ok(name.clone()),
        [] => Err(Error::input(format!(
            "a transition needs a free parameter, and {law} has none"
        ))
        .hint("leave one variable without a value, or give it a range without a step")),
        _ => Err(Error::input(format!(
            "a transition needs exactly one free parameter, and {law} has {}",
            names.join(", ")
        ))
        .hint("fix the others with the setting `at`")),
    }
}

/// The law with the values of the `variables` put in, which must be elementary.
pub(super) fn with_plain_values(typed: &Law, variables: &[Declaration]) -> Result<Law> {
    let (law, mut bindings) = (
        typed.with_values(variables),
        variables.iter().filter_map(Declaration::binding),
    );
    match bindings.rfind(|b| law.variables().contains(&b.name)) {
        Some(Binding { name, value }) => Err(Error::input(format!(
            "here {name} needs a plain value, not {value}"
        ))),
        None => Ok(law),
    }
}

/// Refuses what does not depend on the parameters.
pub(super) fn check_law(law: &Law) -> Result<()> {
    let parameters = Vec::from_iter(law.variables());
    let values = Vec::from_iter(
        parameters
            .iter()
            .map(|name| (name.clone(), Big::unknown_at(256))),
    );
    Law::from_canonical(&law.to_string())
        .map_err(|error| error.within("with its values put in, the law fits no certificate"))?;
    law.check(&values, 256)?;
    law.pgf(&values, 256)?;
    match law.is_normalised()? {
        true => Ok(()),
        false => Err(Error::input(format!(
            "the weights of {law} must add up to 1 for every {}",
            parameters.join(" and ")
        ))),
    }
}
