//! The commands that give a table. Those of `plot` and `formula` have files of their own.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::plan::Plan;
use super::request::{Freedom, Request};
use crate::kernel::expr::{Claim, Relation};
use crate::kernel::game::Side;
use crate::kernel::proof::{Certificate, Verification};
use crate::kernel::{Error, Result};
use crate::language::symbolic::Checks;
use crate::language::{Number, Parser};
use crate::limits;
use crate::search::claims::Verdict;
use crate::search::draws::Tile;
use crate::search::ends::Series;
use crate::search::explore::{Extremum, Solution};
use crate::search::point::{Check, Duration, FixedPoint, Outcomes, Tracks};
use crate::search::simulate::{Sampling, Simulation};
use crate::search::{Answer, Left, Transitions};

const CONJECTURE: &str = "for every law and both games, H' <= F'^2 at the centre, so without draws \
                          |F'| < 1 there gives a finite mean duration; this is our reading of the \
                          paper's Theorem 1.10, and docs/conjecture.md proves it for every k";
const SLOPES: &str = "slope is H'(ℓ) at the least fixed point, and centre_slope is F'(c); \
                      without draws, H'(ℓ) ≤ F'(c)²";
const FINITE: &str = "the mean and the variance are finite because H'(ℓ) < 1";
const INFINITE: &str = "the mean and the variance are infinite because H'(ℓ) = 1 at a transition";
const PERHAPS_INFINITE: &str =
    "where H'(ℓ) < 1 is not proved, the mean may be infinite, as it is at H'(ℓ) = 1";
const HORIZON: &str = "a game of `rounds` moves or more is unfinished, and `mean` is that of the others; \
                       the certified values are for the same horizon, which the setting `rounds` sets";

/// About how many tiles a phase diagram has, for each line of its grid.
const TILES_TO_A_LINE: u64 = 30;

/// How far `critical` goes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Reach {
    /// Certified solutions of the equations of a transition, and nothing else.
    Local,
    /// Every transition. The brackets of its certificate have about 30 digits.
    Global,
    /// The same, with brackets as narrow as the result.
    AllDigits,
}

impl Reach {
    /// A certificate that is asked for gets all the digits, and a local search has none.
    #[doc(hidden)]
    pub fn chosen(is_local: bool, has_certificate: bool) -> Self {
        match (is_local, has_certificate) {
            (true, _) => Self::Local,
            (_, false) => Self::Global,
            (_, true) => Self::AllDigits,
        }
    }
}

impl Request {
    /// The probabilities that the first player loses, wins and draws.
    pub fn outcomes(&self) -> Result<Plan<Outcomes>> {
        let (outline, tracks) = (self.for_games(Freedom::Points)?, Tracks::default());
        Ok(outline.plan(move |case| {
            let (question, game) = (case.question(), case.game());
            let shared = (case.sheet.step).and_then(|step| tracks.outcomes(question, game, step));
            shared.map_or_else(
                || question.outcomes(game),
                |all| Ok(Answer::new(all, Vec::new())),
            )
        }))
    }

    /// Every fixed point of H_k or J_k, and perhaps the laws of the tree automaton.
    pub fn fixed_points(&self, automaton: bool) -> Result<Plan<Vec<FixedPoint>>> {
        let mut outline = self.for_games(Freedom::Points)?;
        let longest = self.jumps()?.into_iter().max().unwrap_or(0);
        outline.keep_numbers(FixedPoint::numbers_in_all(longest, automaton) as u64)?;
        Ok(outline.plan(move |case| case.question().fixed_points(case.game(), automaton)))
    }

    /// The mean and the variance of the number of moves T, and P(T = n) for each n below `rounds`.
    pub fn duration(&self, rounds: u64) -> Result<Plan<Duration>> {
        let mut outline = self.for_games(Freedom::Points)?;
        outline.keep_numbers(rounds.min(limits::ROUNDS))?;
        Ok(outline.plan(move |case| {
            let mut answer = case.question().duration(case.game(), rounds)?;
            let why = match &answer.value {
                found if found.finite => FINITE,
                found if found.mean.is_decided() => INFINITE,
                _ => PERHAPS_INFINITE,
            };
            answer.notes.extend([SLOPES.into(), why.into()]);
            Ok(answer)
        }))
    }

    /// The values of the law's free variable at which draws begin or end.
    pub fn critical(&self, reach: Reach) -> Result<Plan<Transitions>> {
        Ok(self.for_games(Freedom::Open)?.plan(move |case| {
            let mut answer = match reach {
                Reach::Local => case.question().local_transitions(case.game())?,
                _ => (case.question()).transitions(case.game(), reach == Reach::AllDigits)?,
            };
            let note = match answer.value.starts_with_draws {
                _ if !answer.value.list.is_empty() => return Ok(answer),
                Some(true) => "no transition: there are draws on the whole range",
                Some(false) => "no transition: there are no draws on the whole range",
                None if reach == Reach::Local => {
                    "no solution was found, which does not prove that there is none"
                }
                None => "no transition outside the regions that are left",
            };
            answer.notes.push(format!("{}: {note}", case.place()));
            Ok(answer)
        }))
    }

    /// Tiles the rectangle of the law's two ranges with boxes that are proved to have draws or none.
    /// The smallest have `resolution` to a side. The note is the theorem.
    pub fn phases(&self, resolution: u64) -> Result<Plan<Vec<Tile>>> {
        limits::within(
            "the setting `resolution`",
            resolution,
            1,
            limits::RESOLUTION,
        )?;
        let (mut outline, done) = (
            self.for_games(Freedom::Ranges)?,
            Arc::new(AtomicU64::new(0)),
        );
        // A case is long, so the progress is counted in smallest tiles.
        if let Some(show) = outline.progress.take() {
            let (done, tiles) = (done.clone(), resolution * resolution);
            outline.progress = Some(Arc::new(move |_, cases| {
                show(done.load(Relaxed), cases * tiles)
            }));
        }
        outline.keep_numbers(TILES_TO_A_LINE * resolution)?;
        Ok(outline.plan(move |case| {
            case.question()
                .diagram(case.game(), resolution as usize, &done)
        }))
    }

    /// Estimates from play on random trees, beside the certified values.
    pub fn simulate(&self, sampling: Sampling) -> Result<Plan<Simulation>> {
        limits::within("the setting `trees`", sampling.trees, 2, limits::TREES)?;
        limits::within(
            "the setting `max_nodes`",
            sampling.max_nodes,
            1,
            limits::NODES,
        )?;
        let most = limits::SIMULATED_ROUNDS.into();
        limits::within(
            "the setting `rounds`",
            sampling.rounds.unwrap_or(1),
            1,
            most,
        )?;
        Ok(self.for_games(Freedom::Points)?.plan(move |case| {
            let mut answer = case.question().simulate(case.game(), sampling)?;
            let (Simulation { trees, abandoned, .. }, all) = (answer.value.clone(), sampling.trees);
            answer.notes.push(HORIZON.into());
            if abandoned > 0 {
                answer.notes.push(format!(
                    "at {}: {abandoned} of {trees} trees were abandoned and count as unfinished, so \
                     `lose` and `win` may be low by that share, and `mean` is biased; \
                     raise the setting `max_nodes`, or lower the setting `rounds`",
                    case.place()
                ));
            }
            let stop = (case.sheet.call.cancel.reason()).filter(|_| trees < all || abandoned > 0);
            answer.left.extend(stop.map(|why| Left::all(format!("{trees} of {all} trees were played: {why}"))));
            Ok(answer)
        }))
    }

    /// Exact checks of the slope identity, and of H' ≤ F'² at the centre, for every law at once.
    pub fn conjecture(&self) -> Result<Plan<Checks>> {
        let mut outline = self.outline()?;
        for k in self.jumps()? {
            Checks::check_size(k)?;
            outline.add(
                (&self.chosen_law(), &Default::default()),
                Some(k),
                None,
                Vec::new(),
            )?;
        }
        Ok(outline.plan(|case| {
            let mut answer = Answer::new(Checks::run(case.game().1)?, Vec::new());
            // A failed check refutes nothing: a polynomial with a negative term may still be positive.
            match answer.value.is_proved() {
                true => answer.notes.push(CONJECTURE.into()),
                false => answer.left.push(Left::all(
                    "an exact check failed: please report this command",
                )),
            }
            Ok(answer)
        }))
    }

    /// The values of expressions such as `"H_k'(c_k)"`, one number for each.
    pub fn eval(&self, expressions: &[impl AsRef<str>]) -> Result<Plan<Vec<Number>>> {
        let (outline, all) = self.for_distinct(Freedom::Points, expressions)?;
        Ok(outline.plan(move |case| {
            (case.question()).values(&all[case.sheet.index], &case.sheet.options)
        }))
    }

    /// Tests a claim such as `"H_k(c_k) = c_k"` at points.
    pub fn check(&self, claim: &str) -> Result<Plan<Check>> {
        let (outline, all) =
            self.for_expressions(Freedom::Points, |parser| parser.claim(claim), Claim::sides)?;
        Ok(outline.plan(move |case| case.question().check(&all[case.sheet.index])))
    }

    /// Proves a claim on whole ranges, or refutes it. The note on a proof is its theorem.
    pub fn prove(&self, claim: &str) -> Result<Plan<Verdict>> {
        let (outline, all) =
            self.for_expressions(Freedom::Ranges, |parser| parser.claim(claim), Claim::sides)?;
        Ok(outline.plan(move |case| case.question().prove(&all[case.sheet.index])))
    }

    /// Every solution of an equation such as `"nl_3 = nl_2"` in the one range, or of a system such as
    /// `"x^2 = y and x + y = 1"` in as many ranges.
    pub fn solve(&self, equations: &str) -> Result<Plan<Vec<Solution>>> {
        let read = |parser: &Parser| system(&parser.claim(equations)?);
        let (outline, all) = self.for_expressions(Freedom::Ranges, read, Claim::sides)?;
        Ok(outline.plan(move |case| {
            let mut answer = match &all[case.sheet.index] {
                Claim::Compare(left, _, right) => case.question().solve(left, right)?,
                equations => case.question().solve_system(equations)?,
            };
            if answer.value.is_empty() && answer.is_complete() {
                answer.notes.push(match case.place().to_string() {
                    place if place.is_empty() => "there is no solution in the range".into(),
                    place => format!("there is no solution in the range for {place}"),
                });
            }
            Ok(answer)
        }))
    }

    /// The global maximum of an expression on the ranges.
    pub fn maximize(&self, expression: &str) -> Result<Plan<Extremum>> {
        self.extremum(expression, false)
    }

    /// The global minimum of an expression on the ranges.
    pub fn minimize(&self, expression: &str) -> Result<Plan<Extremum>> {
        self.extremum(expression, true)
    }

    fn extremum(&self, expression: &str, lowest: bool) -> Result<Plan<Extremum>> {
        let (outline, all) = self.for_distinct(Freedom::Ranges, &[expression])?;
        Ok(outline.plan(move |case| case.question().extremum(&all[case.sheet.index][0], lowest)))
    }

    /// The limit of an expression as `variable` tends to `place`, which is `"inf"`, `"-inf"` or an
    /// expression. A `side` is needed only where the limits from the two sides differ.
    pub fn limit(
        &self,
        expression: &str,
        (variable, place): (&str, &str),
        side: Option<Side>,
    ) -> Result<Plan<Number>> {
        let (outline, all) = self
            .tending(variable, place)
            .for_distinct(Freedom::Points, &[expression])?;
        Ok(outline.plan(move |case| case.question().limit(&all[case.sheet.index][0], side)))
    }

    /// The first `terms` terms of an expression there, with bounds that are proved on a range. At a
    /// finite place the default `side` is above, if the expression has values there.
    pub fn expand(
        &self,
        expression: &str,
        (variable, place): (&str, &str),
        side: Option<Side>,
        terms: u64,
    ) -> Result<Plan<Option<Series>>> {
        let terms = limits::within("the setting `terms`", terms, 1, limits::SERIES_TERMS)? as usize;
        let (outline, all) = self
            .tending(variable, place)
            .for_distinct(Freedom::Points, &[expression])?;
        Ok(outline.plan(move |case| {
            case.question()
                .expand(&all[case.sheet.index][0], side, terms)
        }))
    }

    /// [`Certificate::verify_within`], on the request's threads and until it is cancelled.
    pub fn verify(&self, certificate: &Certificate, max_work: u64) -> Result<Verification> {
        self.call()?.install(|| certificate.verify_within(max_work))
    }
}

/// `claim` as one equation, or as a few that are joined by one `and`.
fn system(claim: &Claim) -> Result<Claim> {
    fn equations(claim: &Claim) -> Option<Vec<Claim>> {
        match claim {
            Claim::Compare(_, Relation::Equal, _) => Some(vec![claim.clone()]),
            Claim::And(parts) => Some(
                parts
                    .iter()
                    .map(equations)
                    .collect::<Option<Vec<_>>>()?
                    .concat(),
            ),
            _ => None,
        }
    }
    let equations = equations(claim).ok_or_else(|| {
        Error::input(
            "solve takes one equation, as in \"nl_3 = nl_2\", or several that are joined by `and`",
        )
        .hint("`kjump prove` takes inequalities")
    })?;
    limits::within(
        "the number of equations",
        equations.len() as u64,
        1,
        limits::EQUATIONS as u64,
    )?;
    Ok(Claim::joined(equations, Claim::And))
}
