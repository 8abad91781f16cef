//! Theorems in words. They are derived from what was checked, never copied from a certificate.

use std::cmp::Ordering;

use rug::Rational;

use crate::kernel::ends::Approach;
use crate::kernel::expr::Piece::Signs;
use crate::kernel::expr::{Claim, Declaration, Definition, Expr, Name, Phrase, phrase};
use crate::kernel::game::{GameFamily, Games, Kind, ProvedTransition, Side, Span, Threshold};
use crate::kernel::law::Law;
use crate::kernel::proof::claim::{Census, Owner, Requirement, Statement, Test};
use crate::kernel::proof::draws::Phases;
use crate::kernel::proof::format::{ClaimLeaf, Cover, leaves};
use crate::kernel::{Allowance, Cell, Play, Precision};

/// Boxes on which to try to prove a condition, which a theorem otherwise names.
pub const CLAUSE_BOXES: u64 = 200;

/// What a proof establishes.
#[derive(Clone, Debug)]
pub struct Theorem {
    /// The statement, in words.
    pub statement: String,
    /// What it takes on trust about the law.
    pub assumptions: Vec<String>,
    /// The statement with its mathematics marked. Only this file can word a theorem.
    wording: Phrase,
    law: Option<Law>,
}

impl Theorem {
    fn new(wording: Phrase, law: Option<&Law>) -> Self {
        Self {
            statement: wording.to_string(),
            assumptions: law.map(Law::assumptions).unwrap_or_default(),
            law: law.cloned(),
            wording,
        }
    }

    pub(crate) fn wording(&self) -> &Phrase {
        &self.wording
    }

    /// `None` if it uses none.
    pub(crate) fn law(&self) -> Option<&Law> {
        self.law.as_ref()
    }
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

fn game_name(k: usize, play: Play) -> Phrase {
    let name = match play {
        Play::Normal => "normal",
        Play::Misere => "misère",
    };
    format!("the {k}-jump {name} game").as_str().into()
}

fn law_name(law: &Law) -> Phrase {
    phrase!["the offspring law ", law.family().phrase()]
}

fn equation(left: impl Into<Phrase>, right: &Expr) -> Phrase {
    phrase![left.into(), Signs(" = "), right]
}

fn interval(from: &Expr, to: Option<&Expr>) -> Phrase {
    let start = match from.is_minus_infinity() {
        true => Signs("(-∞").into(),
        false => phrase![Signs("["), from],
    };
    match to {
        Some(to) => phrase![start, Signs(", "), to, Signs("]")],
        None => phrase![start, Signs(", ∞)")],
    }
}

fn span_text(Span { from, to }: &Span) -> Phrase {
    interval(&from.clone().into(), to.clone().map(Expr::from).as_ref())
}

fn bracket_text([a, b]: &Bracket) -> Phrase {
    interval(&a.clone().into(), Some(&b.clone().into()))
}

fn member(variable: &Name, set: Phrase) -> Phrase {
    phrase![variable, Signs(" in "), set]
}

fn within(bracket @ [lo, hi]: &Bracket) -> Phrase {
    match lo == hi {
        true => phrase!["at ", lo],
        false => phrase!["in ", bracket_text(bracket)],
    }
}

fn span_between(at: &Bracket, to: &Bracket, is_alone: bool) -> Phrase {
    let more = match is_alone {
        true => "",
        false => ", and perhaps more within those bounds",
    };
    phrase![
        "an interval that starts ",
        within(at),
        " and ends ",
        within(to),
        more
    ]
}

impl Phases {
    /// Says where the law is valid, unless that is proved for the whole span.
    fn conditions(&self) -> Phrase {
        let (Span { from, to }, valid) = (self.span.clone(), phrase![" with ", Test::Law.phrase()]);
        let Some(to) = to.or_else(|| self.valid_from()) else {
            return valid;
        };
        let range = Declaration::Range {
            name: self.family.parameter.clone(),
            from: from.into(),
            to: Some(to.into()),
        };
        let Ok(statement) =
            Statement::new(&self.family.law, &Claim::about_law(), &[range], Vec::new())
        else {
            return valid;
        };
        statement.conditions(None, statement.brief_census().as_ref(), Proves::Domains)
    }

    /// The span must have no gap.
    pub(super) fn theorem(&self) -> Theorem {
        let (family, t) = (&self.family, &self.family.parameter);
        let name = |i: usize| match self.transitions.len() {
            1 => Expr::variable(&format!("{t}_c")),
            _ => Expr::variable(&format!("{t}_c{}", i + 1)),
        };
        // Each stretch with draws, as a chain of inequalities.
        let mut stretches = Vec::from_iter(self.starts_with_draws.then(|| Phrase::from(t)));
        let mut places = Vec::new();
        for (i, transition) in self.transitions.iter().enumerate() {
            let ProvedTransition {
                kind,
                draws,
                bracket,
                ..
            } = &**transition;
            let (relation, kind) = match kind {
                Kind::Jump => (Signs(" ≤ "), " is a jump"),
                Kind::Continuous => (Signs(" < "), " is continuous"),
            };
            match (draws, stretches.last_mut()) {
                (Side::Below, Some(open)) => *open = phrase![open.clone(), relation, &name(i)],
                _ => stretches.push(phrase![&name(i), relation, t]),
            }
            places.push(phrase![
                " The transition ",
                &name(i),
                kind,
                ", and lies in ",
                bracket_text(bracket),
                "."
            ]);
        }
        let conclusion = match (self.transitions.is_empty(), self.starts_with_draws) {
            (true, true) => " has draws.".into(),
            (true, false) => " has no draws.".into(),
            _ => phrase![
                " has draws if and only if ",
                Phrase::joined(stretches, " or "),
                "."
            ],
        };
        let range = phrase![member(t, span_text(&self.span)), self.conditions()];
        let scope = phrase!["For ", law_name(&family.law), " and every ", range, ", "];
        let (game, places) = (game_name(family.k, family.play), Phrase::joined(places, ""));
        Theorem::new(phrase![scope, game, conclusion, places], Some(&family.law))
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
        let sides = Phrase::joined(
            sides.map(|(name, side)| member(name, bracket_text(side))),
            ", ",
        );
        let tiles = |(count, share): (usize, Rational)| {
            let percent = Expr::from((share * 10_000_u32).floor() / 100_u32);
            let tiles = if count == 1 { "tile" } else { "tiles" };
            format!("{count} {tiles}, with at least {percent}% of the area")
        };
        let scope = phrase![
            "For ",
            law_name(self.law),
            ", ",
            sides,
            ", wherever the law is valid: "
        ];
        let conclusion = format!(
            " has draws on {}, and none on {}.",
            tiles(with),
            tiles(without)
        );
        Theorem::new(
            phrase![scope, game_name(self.k, self.play), &*conclusion],
            Some(self.law),
        )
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
    ) -> Phrase {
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
            let list: &mut Vec<(String, Phrase)> = match owner {
                Owner::Range => continue,
                Owner::Comparison(_) if self.comparisons > 1 => &mut guarded,
                _ => &mut needed,
            };
            let phrase = test.phrase();
            let text = phrase.to_string();
            if list.iter().all(|(old, _)| *old != text) {
                list.push((text, phrase));
            }
        }
        let clause = |start: &str, list: Vec<(String, Phrase)>, end: &str| match list.is_empty() {
            true => Phrase::default(),
            false => phrase![
                start,
                Phrase::joined(list.into_iter().map(|one| one.1), " and "),
                end
            ],
        };
        phrase![
            clause(" with ", needed, ""),
            clause(
                " at which the claim has a value (its terms may need ",
                guarded,
                ")"
            ),
        ]
    }

    /// "For the law and the variables: `conclusion`". `each` stands before a variable with a range.
    fn scoped(&self, each: &str, conditions: Phrase, conclusion: Phrase) -> Theorem {
        self.scoped_by(self.scene.variables.iter(), each, conditions, conclusion)
    }

    fn scoped_by<'a>(
        &self,
        variables: impl Iterator<Item = &'a Declaration>,
        each: &str,
        conditions: Phrase,
        conclusion: Phrase,
    ) -> Theorem {
        let law = self.uses_law().then_some(&self.scene.law);
        let variables = variables.map(|variable| match variable {
            Declaration::Value(binding) => equation(&binding.name, &binding.value),
            Declaration::Range { name, from, to } => {
                phrase![each, member(name, interval(from, to.as_ref()))]
            }
        });
        let scope = match Phrase::joined(law.map(law_name).into_iter().chain(variables), ", ") {
            scope if !scope.is_empty() => phrase!["For ", scope, conditions, ": "],
            scope if conditions.is_empty() => scope,
            _ => phrase!["For constants", conditions, ": "],
        };
        Theorem::new(phrase![scope, conclusion, ".", self.meanings()], law)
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
        self.scoped(
            "every ",
            self.conditions(tail, census, proves),
            (&self.claim).into(),
        )
    }

    /// `point` has a value for each range.
    pub(super) fn refutation(&self, point: &[Expr]) -> Theorem {
        let values = self.scene.ranges().zip(point);
        let values = Phrase::joined(values.map(|((name, ..), x)| equation(name, x)), ", ");
        let start = if point.is_empty() {
            ""
        } else {
            ", for example at "
        };
        let conclusion = phrase!["it is false that ", &self.claim, start, values];
        self.scoped("some ", Phrase::default(), conclusion)
    }

    /// Each of the `solutions` has its brackets, and tells whether it is a single one.
    pub(super) fn solved(
        &self,
        census: &Census,
        solutions: &[(Bracket, Option<Bracket>, bool)],
    ) -> Theorem {
        let one = |(at, to, is_single): &(Bracket, Option<Bracket>, bool)| match to {
            Some(to) => span_between(at, to, *is_single),
            None if *is_single => phrase!["one ", within(at)],
            None => phrase!["one or more ", within(at)],
        };
        self.with_solutions(census, Phrase::joined(solutions.iter().map(one), "; "))
    }

    /// Each of the `solutions` has a bracket for each range.
    pub(super) fn solved_together(&self, census: &Census, solutions: &[&[Bracket]]) -> Theorem {
        let all = solutions
            .iter()
            .map(|at| phrase!["one with ", self.place(at)]);
        self.with_solutions(census, Phrase::joined(all, "; "))
    }

    fn with_solutions(&self, census: &Census, all: Phrase) -> Theorem {
        let conclusion = match all.is_empty() {
            true => phrase![&self.claim, " has no solution"],
            false => phrase![
                &self.claim,
                " has these different solutions, and no others: ",
                all
            ],
        };
        self.scoped(
            "",
            self.conditions(None, Some(census), Proves::Nothing),
            conclusion,
        )
    }

    /// Where each variable with a range lies.
    fn place(&self, at: &[Bracket]) -> Phrase {
        let sides = self.scene.ranges().zip(at);
        Phrase::joined(
            sides.map(|((name, ..), at)| phrase![name, " ", within(at)]),
            ", ",
        )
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
        let value = match value {
            [lo, hi] if lo == hi => lo.into(),
            _ => within(value),
        };
        let conclusion = phrase![
            if lowest {
                "the infimum of "
            } else {
                "the supremum of "
            },
            self.claim.sides()[0],
            " is ",
            value,
            ". It is attained or approached at each of these places, and attained nowhere else: ",
            Phrase::joined(places.iter().map(place), "; "),
        ];
        self.scoped(
            "",
            self.conditions(None, Some(census), Proves::Nothing),
            conclusion,
        )
    }

    /// The limit of the claim's first side. It is infinite if it has no bracket.
    pub(super) fn limited(
        &self,
        approach: &Approach,
        value: Result<&Bracket, Ordering>,
    ) -> Theorem {
        let infinity = |is_positive: bool| Signs(if is_positive { "∞" } else { "-∞" }).into();
        let end = match &approach.point {
            Some(point) => phrase![point, " from ", &*approach.side.to_string()],
            None => infinity(approach.direction() > 0),
        };
        let value = match value {
            Ok([lo, hi]) if lo == hi => lo.into(),
            Ok(bracket) => phrase!["a limit ", within(bracket)],
            Err(sign) => infinity(sign.is_gt()),
        };
        let (expression, t) = (self.claim.sides()[0], &approach.variable);
        let bindings = self
            .scene
            .variables
            .iter()
            .filter(|v| v.binding().is_some());
        let conclusion = phrase![
            expression,
            " tends to ",
            value,
            " as ",
            t,
            " tends to ",
            end
        ];
        self.scoped_by(bindings, "", Phrase::default(), conclusion)
    }

    /// What the definitions and the thresholds stand for.
    fn meanings(&self) -> Phrase {
        let defined = |function: &Definition| {
            let parameters =
                Phrase::joined(function.parameters.iter().map(Phrase::from), Signs(", "));
            equation(
                phrase![&function.name, Signs("("), parameters, Signs(")")],
                &function.value,
            )
        };
        let definitions = Expr::definitions(self.expressions()).into_iter();
        let definitions = Some(Phrase::joined(definitions.map(defined), ", and "));
        let threshold = |Threshold {
                             name,
                             span,
                             transition,
                         }: &Threshold| {
            let GameFamily {
                parameter, k, play, ..
            } = &transition.family;
            phrase![
                name,
                " is the only transition of ",
                game_name(*k, *play),
                " for ",
                member(parameter, span_text(span)),
                ", and lies in ",
                bracket_text(&transition.bracket),
            ]
        };
        let definitions = definitions.into_iter().filter(|all| !all.is_empty());
        let all = definitions.chain(self.scene.thresholds.iter().map(threshold));
        Phrase::joined(all.map(|meaning| phrase![" Here ", meaning, "."]), "")
    }
}
