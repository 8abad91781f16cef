//! All the work of `paper`.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use rayon::prelude::*;

use super::claim::Finding;
use super::contents::{Contents, Ks, Panel};
use super::crossing::Crossing;
use super::pivot::PivotThreshold;
use crate::api::{Axes, Leftover, Place, Request};
use crate::kernel::expr::{Symbol, plain};
use crate::kernel::game::GameKey;
use crate::kernel::proof::Certificate;
use crate::kernel::{Play, Result};
use crate::language::Number;
use crate::report::plot::{Design, Figure};
use crate::search::{Answer, Left, Options};

/// Everything that was computed, in the order of the paper.
#[non_exhaustive]
pub struct Paper {
    /// What became of each claim.
    pub findings: Vec<Finding>,
    /// λ_c for the first k, in normal play and then in misère play.
    pub thresholds: Vec<CriticalValue>,
    /// Where the centre's law stops being interpretable, for the same games.
    pub pivot_thresholds: Vec<PivotThreshold>,
    /// Each figure's number, and the figure.
    pub figures: Vec<(String, Figure)>,
    /// What stays open, each with the name of the claim, figure or number that it belongs to.
    pub left: Vec<Leftover>,
    pub(super) crossings: Vec<Crossing>,
}

/// Where draws begin for Poisson laws.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct CriticalValue {
    /// The longest jump.
    pub k: usize,
    /// The game.
    pub play: Play,
    /// `ncrit_k` or `mcrit_k`.
    pub value: Number,
    /// The proof that there are draws on exactly one side of it.
    pub certificate: Option<Certificate>,
}

/// The work in hand.
struct Bench<'a> {
    request: &'a Request,
    contents: &'static Contents,
    done: AtomicU64,
    left: Vec<Leftover>,
}

impl Request {
    /// Every claim, table and figure of the paper. Only the digits and the means of the request count.
    pub fn paper(&self) -> Result<Paper> {
        let request = &self.means().started()?;
        let (contents, done, left) = (Contents::read()?, AtomicU64::new(0), Vec::new());
        request.call()?.install(|| {
            Bench {
                request,
                contents,
                done,
                left,
            }
            .reproduce()
        })
    }

    fn critical_value(&self, (play, k): GameKey) -> Result<Answer<CriticalValue>> {
        let (law, name) = (self.chosen_law(), plain(Symbol::Threshold(play), k));
        let certificate = self
            .call()?
            .threshold((&law, &[]), &name, &self.options)?
            .value
            .phases
            .certificate();
        let answer = self.eval(&[name.to_string()])?.only_answer()?;
        Ok(answer.map(|mut values| CriticalValue {
            k,
            play,
            value: values.swap_remove(0),
            certificate,
        }))
    }

    fn panel(&self, panel: &Panel) -> Result<Answer<(String, Figure)>> {
        // More digits would not move a curve.
        let options = self.options.digits(Options::default().digits as u64)?;
        let request = Ks::on(panel.k, self.on(&panel.at, &panel.over)).options(options);
        let (plot, mut all, mut left) = (
            request.plot(&panel.curves, &Axes::default())?,
            Vec::new(),
            Vec::new(),
        );
        for answer in plot.plan.answers() {
            let answer = answer?;
            all.push(answer.value);
            left.extend(answer.left);
        }
        Ok(Answer::new(
            (
                panel.number.clone(),
                plot.figure(all, &Design::default())?.value,
            ),
            left,
        ))
    }
}

impl Bench<'_> {
    fn reproduce(mut self) -> Result<Paper> {
        let (request, contents) = (self.request, self.contents);
        // Thresholds come first, so that the claims and figures find them proved.
        let both = |k| [Play::Normal, Play::Misere].map(|play| (play, k));
        let games = Vec::from_iter((1..=contents.last_threshold).flat_map(both));
        let name = |&(play, k): &GameKey| plain(Symbol::Threshold(play), k).to_string();
        let thresholds = self.each(&games, name, |&game| request.critical_value(game))?;
        let name = |&(play, k): &GameKey| format!("{} = 1", plain(Symbol::Pivot(play), k));
        let pivot_thresholds = self.each(&games, name, |&game| {
            request.pivot_threshold(game, contents.pivot_digits)
        })?;
        let crossings = self.each(&contents.crossings, ToString::to_string, |one| {
            request.crossings(one)
        })?;
        let crossings = Vec::from_iter(crossings.into_iter().flatten());
        let findings = self.each(&contents.claims, ToString::to_string, |one| {
            request.decide(one, &crossings)
        })?;
        let figures = self.each(&contents.figures, ToString::to_string, |one| {
            request.panel(one)
        })?;
        let left = self.left;
        Ok(Paper {
            findings,
            thresholds,
            pivot_thresholds,
            figures,
            left,
            crossings,
        })
    }

    /// Does `work` on all `items` in parallel, and keeps what is left under their names.
    fn each<'a, T: Sync, U: Send>(
        &mut self,
        items: &'a [T],
        name: impl Fn(&T) -> String,
        work: impl Fn(&'a T) -> Result<Answer<U>> + Sync,
    ) -> Result<Vec<U>> {
        let answer = |item| {
            let (answer, done) = (work(item), self.done.fetch_add(1, Relaxed) + 1);
            (self.request.progress.iter())
                .for_each(|show| show(done, self.contents.steps() as u64));
            answer
        };
        let answers: Vec<_> = items.par_iter().map(answer).collect();
        let mut values = Vec::new();
        for (name, answer) in items.iter().map(name).zip(answers) {
            let answer = answer.map_err(|error| error.within(&name))?;
            self.left.extend(
                answer
                    .left
                    .into_iter()
                    .map(|Left { region, reason }| Leftover {
                        place: Place {
                            region,
                            ..Place::default()
                        },
                        reason: format!("{name}: {reason}"),
                    }),
            );
            values.push(answer.value);
        }
        Ok(values)
    }
}
