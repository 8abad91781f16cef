//! The transitions of a family of laws: local solutions, or all of them with a proof.

use super::answer::{Answer, Left};
use super::memory::Footprint;
use super::options::Options;
use super::question::Question;
use crate::kernel::arith::{Signed, exact_text};
use crate::kernel::expr::{Claim, Symbol, plain};
use crate::kernel::game::{GameFamily, GameKey, Kind, LocalTransition, Side, Span};
use crate::kernel::proof::Certificate;
use crate::kernel::proof::draws::{Coverage, Critical, DrawsStatement, Findings};
use crate::kernel::{ErrorKind, Reason, Result, cancel};
use crate::language::Number;
use crate::search::claims::Ranges;
use crate::search::draws::find_phases;

const AT_END: &str = "a transition cannot be told from this end of the range; move the end";

/// A value of the parameter at which draws begin or end.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Transition {
    /// The value of the parameter.
    pub at: Number,
    /// The fixed point at which it happens.
    pub x: Number,
    /// Whether the draw probability is continuous there.
    pub kind: Kind,
    /// The side that has draws.
    pub draws: Side,
}

/// Where the draws of a family of laws begin and end.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Transitions {
    /// In increasing order. If the answer is complete, there is no other in the range.
    pub list: Vec<Transition>,
    /// The proof of that, if the answer is complete.
    pub certificate: Option<Certificate>,
    /// The law's free variable.
    pub parameter: String,
    /// How much is proved.
    pub coverage: Coverage,
    /// Whether there are draws at the start of the range, if there is a proof.
    pub starts_with_draws: Option<bool>,
}

impl Question<'_> {
    /// Every transition, with a proof that there is no other. With `all_digits` the proof's brackets
    /// are as narrow as the result.
    pub fn transitions(&self, game: GameKey, all_digits: bool) -> Result<Answer<Transitions>> {
        let statement = self.draws_statement(game)?;
        let phases = find_phases(
            statement.family(),
            statement.span(),
            self.options,
            all_digits,
        )?;
        self.rounded(
            statement.family(),
            statement.decide(&phases.value),
            phases.left,
        )
    }

    /// The solutions of the equations of either kind that a scan finds.
    pub fn local_transitions(&self, game: GameKey) -> Result<Answer<Transitions>> {
        let statement = self.draws_statement(game)?;
        let (family, span) = (statement.family(), statement.span());
        let scan = |kind| family.scan(kind, span);
        let (mut solutions, jumps) = rayon::join(|| scan(Kind::Continuous), || scan(Kind::Jump));
        solutions.extend(jumps);
        solutions.sort_by(|a, b| a.t().estimate().total_cmp(&b.t().estimate()));
        let stopped = cancel::requested()
            .then(|| family.left(&span.from, span.to.as_ref(), Reason::Interrupted));
        self.rounded(
            family,
            statement.locate(&solutions),
            Vec::from_iter(stopped),
        )
    }

    /// It is an error if the law is not valid on a stretch of the range.
    fn draws_statement(&self, game: GameKey) -> Result<DrawsStatement> {
        let thresholds = self.scene(&[])?.value.thresholds;
        let statement = DrawsStatement::new(self.law, self.variables, thresholds, game)?;
        let natural = match statement.natural() {
            Some((_, true)) => return Ok(statement),
            natural => natural.map(|(natural, _)| natural),
        };
        // An unbounded range is examined to beyond the last valid law, if there is one.
        let Span { from, to } = statement.span();
        let is_unbounded = self.ranges().any(|range| range.2.is_none());
        let start = is_unbounded.then(|| to.as_ref().unwrap_or(from).max(from));
        let options = &Options::default();
        let ranges = Question { options, ..*self }.examine_ranges(&Claim::about_law(), start);
        match (
            ranges.and_then(|ranges| ranges.value.iter().try_for_each(Ranges::require_whole)),
            natural,
        ) {
            (Err(error), Some(Span { from, to })) if error.kind() == ErrorKind::InvalidLaw => {
                let GameFamily { law, parameter, .. } = statement.family();
                let (from, to) = (
                    exact_text(from),
                    to.as_ref().map_or("inf".into(), exact_text),
                );
                Err(error.within(format_args!(
                    "{law} is valid only for {parameter} between {from} and {to}"
                )))
            }
            (whole, _) => whole.map(|()| statement),
        }
    }

    /// The kernel's verdict, to the digits asked for.
    fn rounded(
        &self,
        family: &GameFamily,
        verdict: Critical,
        mut left: Vec<Left>,
    ) -> Result<Answer<Transitions>> {
        let options = &Footprint::of_game(&family.law, family.k).fit(self.options)?;
        let Findings {
            coverage,
            inside,
            at_an_end,
            proof,
        } = verdict.into_findings();
        let around = |at: &Number| [(&*family.parameter, at.bounds())];
        for solution in at_an_end {
            let name = plain(Symbol::Threshold(family.play), family.k);
            let at = Number::new(solution.t().clone(), options.digits);
            left.push(Left::on(
                around(&at),
                format!("{AT_END}, or write it as {name}"),
            ));
        }
        let list = Vec::from_iter(
            inside
                .into_iter()
                .map(|solution| to_digits(solution, options)),
        );
        let reason = if cancel::requested() {
            Reason::Interrupted
        } else {
            Reason::Precision
        };
        let vague = list
            .iter()
            .filter(|one| !one.at.is_decided() || !one.x.is_decided());
        left.extend(vague.map(|one| Left::on(around(&one.at), reason)));
        let (starts_with_draws, certificate) = proof.unzip();
        let parameter = family.parameter.to_string();
        let transitions = Transitions {
            list,
            certificate: certificate.clone(),
            parameter,
            coverage,
            starts_with_draws,
        };
        Ok(Answer {
            certificate,
            ..Answer::new(transitions, left)
        })
    }
}

/// Refines a solution until it has its digits.
fn to_digits(mut solution: LocalTransition, options: &Options) -> Transition {
    let (needed, precision) = (Number::bits_for(options.digits), options.precision());
    let mut bits = (needed + 48).min(precision.highest());
    loop {
        solution.refine(bits);
        let [at, x] = [solution.t(), solution.x()].map(|x| Number::new(x.clone(), options.digits));
        match precision.after(bits, needed) {
            Some(next) if !at.is_decided() || !x.is_decided() => bits = next,
            _ => {
                let (at, x, kind, draws) = (
                    at.past_tie(),
                    x.past_tie(),
                    solution.kind(),
                    solution.draws(),
                );
                return Transition { at, x, kind, draws };
            }
        }
    }
}
