//! Theorems in words. They are derived from what was checked, never copied from a certificate.

use std::cmp::Ordering;

use rug::Rational;

use crate::kernel::ends::Approach;
use crate::kernel::expr::{Claim, Declaration, Expr};
use crate::kernel::game::{GameFamily, Games, Kind, ProvedTransition, Side, Span, Threshold};
use crate::kernel::proof::claim::{Census, Owner, Requirement, Statement, Test};
use crate::kernel::proof::draws::Phases;
use crate::kernel::proof::format::{ClaimLeaf, Cover, leaves};
use crate::kernel::{Allowance, Cell, Play, Precision};

/// Boxes on which to try to prove a condition, which a theorem otherwise names.
pub const CLAUSE_BOXES: u64 = 200;

/// What a proof establishes.
#[derive(Clone, Debug)]
#[allow(clippy::manual_non_exhaustive)] // that attribute would not keep out the rest of kjump
pub struct Theorem {
    /// The statement, in words.
    pub statement: String,
    /// What it takes on trust about the law.
    pub assumptions: Vec<String>,
    /// Only this file can word a theorem.
    _sealed: (),
}

/// What the leaves of a proof show of the terms that they use.
#[derive(Clone, Copy, PartialEq)]
enum Proves {
    /// Finite enclosures: the domains of the elementary functions, and that the derivatives exist.
    Domains,
    Derivatives,
    Nothing,
}

type Bracket = [Rational; 2];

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
    let start = match from.to_string() {
        from if from == Expr::minus_infinity().to_string() => "(-∞".into(),
        from => format!("[{from}"),
    };
    to.map_or(format!("{start}, ∞)"), |to| format!("{start}, {to}]"))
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

fn within(bracket @ [lo, hi]: &Bracket) -> String {
    match lo == hi {
        true => format!("at {}", exact_text(lo)),
        false => format!("in {}", bracket_text(bracket)),
    }
}

fn span_between(at: &Bracket, to: &Bracket, is_alone: bool) -> String {
    let more = if is_alone {
        ""
    } else {
        ", and perhaps more within those bounds"
    };
    format!(
        "an interval that starts {} and ends {}{more}",
        within(at),
        within(to)
    )
}

impl Phases {
    /// Says where the law is valid, unless that is proved for the whole span.
    fn conditions(&self) -> String {
        let Span { from, to } = self.span.clone();
        let Some(to) = to.or_else(|| self.valid_from()) else {
            return format!(" with {}", Test::Law);
        };
        let range = Declaration::Range {
            name: self.family.parameter.clone(),
            from: from.into(),
            to: Some(to.into()),
        };
        let Ok(statement) =
            Statement::new(&self.family.law, &Claim::about_law(), &[range], Vec::new())
        else {
            return format!(" with {}", Test::Law);
        };
        statement.conditions(None, statement.brief_census().as_ref(), Proves::Domains)
    }

    /// The span must have no gap.
    pub(super) fn theorem(&self) -> Theorem {
        let (family, t) = (&self.family, &self.family.parameter);
        let name = |i: usize| match self.transitions.len() {
            1 => format!("{t}*"),
            _ => format!("{t}*{}", i + 1),
        };
        // Each stretch with draws, as a chain of inequalities.
        let mut stretches: Vec<String> =
            Vec::from_iter(self.starts_with_draws.then(|| t.to_string()));
        for (i, transition) in self.transitions.iter().enumerate() {
            let ProvedTransition { kind, draws, .. } = &**transition;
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
        for (i, transition) in self.transitions.iter().enumerate() {
            let kind = match transition.kind {
                Kind::Jump => "a jump",
                Kind::Continuous => "continuous",
            };
            statement += &format!(
                " The transition {} is {kind}, and lies in {}.",
                name(i),
                bracket_text(&transition.bracket)
            );
        }
        Theorem {
            statement,
            assumptions: family.law.assumptions(),
            _sealed: (),
        }
    }
}

impl Games<'_> {
    /// The number of tiles and their share of the `rectangle`, for those with draws and those without.
    pub(super) fn tiled(
        self,
        rectangle: &Cell,
        [with, without]: [(usize, Rational); 2],
    ) -> Theorem {
        let sides = self.parameters.iter().zip(&rectangle.sides);
        let sides = sides.map(|(name, side)| format!("{name} in {}", bracket_text(side)));
        let tiles = |(count, share): (usize, Rational)| {
            let percent = exact_text(&((share * 10_000_u32).floor() / 100_u32));
            format!(
                "{count} {}, with at least {percent}% of the area",
                if count == 1 { "tile" } else { "tiles" }
            )
        };
        let statement = format!(
            "For the offspring law {}, {}, wherever the law is valid: {} has draws on {}, and none on {}.",
            self.law,
            Vec::from_iter(sides).join(", "),
            game_name(self.k, self.play),
            tiles(with),
            tiles(without),
        );
        Theorem {
            statement,
            assumptions: self.law.assumptions(),
            _sealed: (),
        }
    }
}

impl Statement {
    /// The census that `verify` takes. Without one, a theorem only names more conditions.
    pub(super) fn brief_census(&self) -> Option<Census> {
        let census = Allowance::current().step(|| self.census(Precision::STRICT, CLAUSE_BOXES));
        census.ok()?.ok()
    }

    /// The clause that leaves out the points that do not count. It is empty if all are proved to.
    /// The `census` is that of the ranges up to their cut. Beyond it, germs leave no doubt that they do not
    /// raise at the cut too, but a `tail` by Lemma 8 may.
    fn conditions(
        &self,
        tail: Option<&Rational>,
        census: Option<&Census>,
        proves: Proves,
    ) -> String {
        let mut unproved = census.map_or_else(|| self.requirements(), |c| c.unproved.clone());
        let is_elementary =
            |test: &Test| matches!(test, Test::Sign(..) | Test::Base(..) | Test::Exponent(..));
        if proves == Proves::Domains {
            unproved
                .retain(|r| !(matches!(r.owner, Owner::Comparison(_)) && is_elementary(&r.test)));
        }
        let defined = |owner| {
            move |x| Requirement {
                test: Test::Defined(x),
                owner,
            }
        };
        if let Some(start) = tail {
            let all = self.requirements().into_iter();
            unproved.extend(all.filter(|r| !self.is_met_from(&r.test, start)));
        }
        // A tail has no enclosures.
        if tail.is_some() || proves == Proves::Nothing {
            let derivatives = self.claim.sides().into_iter().flat_map(Expr::derivatives);
            unproved.extend(derivatives.map(defined(Owner::Comparison(0))));
        }
        // A leaf may be decided without the value of a variable.
        let values = self
            .scene
            .variables
            .iter()
            .flat_map(Declaration::expressions);
        unproved.extend(
            values
                .flat_map(Expr::derivatives)
                .map(defined(Owner::Variable)),
        );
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

    /// "For the law and the variables: `conclusion`". `each` stands before a variable with a range.
    fn scoped(&self, each: &str, conditions: &str, conclusion: &str) -> String {
        self.scoped_by(self.scene.variables.iter(), each, conditions, conclusion)
    }

    fn scoped_by<'a>(
        &self,
        variables: impl Iterator<Item = &'a Declaration>,
        each: &str,
        conditions: &str,
        conclusion: &str,
    ) -> String {
        let law = (self.uses_law()).then(|| format!("the offspring law {}", self.scene.law));
        let variables = variables.map(|variable| match variable {
            Declaration::Value(binding) => format!("{} = {}", binding.name, binding.value),
            Declaration::Range { name, from, to } => {
                format!("{each}{name} in {}", interval(from, to.as_ref()))
            }
        });
        match &Vec::from_iter(law.into_iter().chain(variables))[..] {
            [] if conditions.is_empty() => format!("{conclusion}."),
            [] => format!("For constants{conditions}: {conclusion}."),
            scope => format!("For {}{conditions}: {conclusion}.", scope.join(", ")),
        }
    }

    pub(super) fn theorem(
        &self,
        tail: Option<&Rational>,
        census: Option<&Census>,
        (bounded, cover): (&Self, &Cover<ClaimLeaf>),
    ) -> Theorem {
        let proves = match () {
            _ if leaves(cover).all(ClaimLeaf::is_enclose) => Proves::Domains,
            _ if leaves(cover).any(|leaf| bounded.may_hide_kink(leaf)) => Proves::Nothing,
            _ => Proves::Derivatives,
        };
        self.worded(self.scoped(
            "every ",
            &self.conditions(tail, census, proves),
            &self.claim.to_string(),
        ))
    }

    /// `point` has a value for each range.
    pub(super) fn refutation(&self, point: &[Expr]) -> Theorem {
        let values = self
            .scene
            .ranges()
            .zip(point)
            .map(|((name, ..), x)| format!("{name} = {x}"));
        let mut conclusion = format!("it is false that {}", self.claim);
        if !point.is_empty() {
            conclusion += &format!(", as it is at {}", Vec::from_iter(values).join(", "));
        }
        self.worded(self.scoped("some ", "", &conclusion))
    }

    /// Each of the `solutions` has its brackets, and tells whether it is a single one.
    pub(super) fn solved(
        &self,
        census: &Census,
        solutions: &[(Bracket, Option<Bracket>, bool)],
    ) -> Theorem {
        let one = |(at, to, is_single): &(Bracket, Option<Bracket>, bool)| match to {
            Some(to) => span_between(at, to, *is_single),
            None if *is_single => format!("one {}", within(at)),
            None => format!("one or more {}", within(at)),
        };
        self.with_solutions(census, &Vec::from_iter(solutions.iter().map(one)))
    }

    /// Each of the `solutions` has a bracket for each range.
    pub(super) fn solved_together(&self, census: &Census, solutions: &[&[Bracket]]) -> Theorem {
        let all = Vec::from_iter(
            solutions
                .iter()
                .map(|at| format!("one with {}", self.place(at))),
        );
        self.with_solutions(census, &all)
    }

    fn with_solutions(&self, census: &Census, all: &[String]) -> Theorem {
        let conclusion = match all {
            [] => format!("{} has no solution", self.claim),
            all => format!(
                "{} has these different solutions, and no others: {}",
                self.claim,
                all.join("; ")
            ),
        };
        self.worded(self.scoped(
            "",
            &self.conditions(None, Some(census), Proves::Nothing),
            &conclusion,
        ))
    }

    /// Where each variable with a range lies.
    fn place(&self, at: &[Bracket]) -> String {
        let sides = self.scene.ranges().zip(at);
        Vec::from_iter(sides.map(|((name, ..), at)| format!("{name} {}", within(at)))).join(", ")
    }

    pub(super) fn extremum(
        &self,
        lowest: bool,
        census: &Census,
        value: &Bracket,
        places: &[(Vec<Bracket>, Option<Bracket>)],
    ) -> Theorem {
        let place = |(at, to): &(Vec<Bracket>, Option<Bracket>)| match to {
            Some(to) => span_between(&at[0], to, at[0][0] == at[0][1] && to[0] == to[1]),
            None => self.place(at),
        };
        let conclusion = format!(
            "the {} of {} is {}. It is attained or approached at each of these places, and attained nowhere else: {}",
            if lowest { "infimum" } else { "supremum" },
            self.claim.sides()[0],
            if value[0] == value[1] {
                exact_text(&value[0])
            } else {
                within(value)
            },
            Vec::from_iter(places.iter().map(place)).join("; "),
        );
        self.worded(self.scoped(
            "",
            &self.conditions(None, Some(census), Proves::Nothing),
            &conclusion,
        ))
    }

    /// The limit of the claim's first side. It is infinite if it has no bracket.
    pub(super) fn limited(
        &self,
        approach: &Approach,
        value: Result<&Bracket, Ordering>,
    ) -> Theorem {
        let infinity = |is_positive: bool| if is_positive { "∞" } else { "-∞" };
        let end = match &approach.point {
            Some(point) => format!("{point} from {}", approach.side),
            None => infinity(approach.direction() > 0).into(),
        };
        let value = match value {
            Ok([lo, hi]) if lo == hi => exact_text(lo),
            Ok(bracket) => format!("a limit {}", within(bracket)),
            Err(sign) => infinity(sign.is_gt()).into(),
        };
        let (expression, t) = (self.claim.sides()[0], &approach.variable);
        let bindings = self
            .scene
            .variables
            .iter()
            .filter(|v| v.binding().is_some());
        let conclusion = format!("{expression} tends to {value} as {t} tends to {end}");
        self.worded(self.scoped_by(bindings, "", "", &conclusion))
    }

    /// Adds what the definitions and the thresholds stand for.
    fn worded(&self, mut statement: String) -> Theorem {
        let definitions = Expr::definitions(self.expressions());
        if !definitions.is_empty() {
            let all = Vec::from_iter(definitions.iter().map(ToString::to_string));
            statement += &format!(" Here {}.", all.join(", and "));
        }
        for Threshold {
            name,
            span,
            transition,
        } in &self.scene.thresholds
        {
            let GameFamily {
                parameter, k, play, ..
            } = &transition.family;
            statement += &format!(
                " Here {name} is the only transition of {} for {parameter} in {}, and lies in {}.",
                game_name(*k, *play),
                span_text(span),
                bracket_text(&transition.bracket),
            );
        }
        Theorem {
            statement,
            assumptions: self.scene.law.assumptions(),
            _sealed: (),
        }
    }
}
