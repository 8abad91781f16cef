//! `kjump simulate`

use super::arguments::count;
use super::job::{Findings, Job};
use super::options::{Games, Inputs};
use super::output::Output;
use super::plan::{Freedom, Game, Plan};
use super::stop;
use crate::expr::{Expr, Symbol, applied, plain};
use crate::options::within;
use crate::report::{Cell, Estimate, Format, Row, Status};
use crate::simulate::{Experiment, Offspring, Tally};
use crate::{Error, Left, Number, Options, Play, Result, interrupt, limits};

const QUANTITIES: [&str; 4] = ["lose", "win", "unfinished", "mean"];
/// Enough to round a parameter to a double.
const PARAMETER_DIGITS: u64 = 20;

/// Estimates from play on random trees, beside the certified values
#[derive(clap::Args)]
#[command(after_help = "Example: kjump simulate -k 2 --lambda 2 --trees 1000000 --seed 1")]
pub struct Simulate {
    #[command(flatten)]
    inputs: Inputs,
    #[command(flatten)]
    games: Games,
    #[command(flatten)]
    sampling: Sampling,
    #[command(flatten)]
    output: Output,
}

#[derive(clap::Args, Clone, Copy)]
struct Sampling {
    /// The number of trees for each row
    #[arg(long, value_name = "N", value_parser = count, default_value_t = 100_000, help_heading = "Sampling")]
    trees: u64,
    /// The same seed gives the same trees
    #[arg(long, value_name = "N", default_value_t = 0, help_heading = "Sampling")]
    seed: u64,
    /// Games of N moves or more are unfinished [default: as long as is cheap, up to 100]
    #[arg(long, value_name = "N", value_parser = count, help_heading = "Sampling")]
    rounds: Option<u64>,
    /// The nodes that one tree may grow before it is abandoned
    #[arg(long, value_name = "N", value_parser = count, default_value_t = 1_000_000, help_heading = "Sampling")]
    max_nodes: u64,
}

impl Simulate {
    pub fn run(self) -> Result<Status> {
        let sampling = self.sampling;
        within("--trees", sampling.trees, 2, limits::TREES)?;
        within("--max-nodes", sampling.max_nodes, 1, limits::NODES)?;
        if let Some(rounds) = sampling.rounds {
            within("--rounds", rounds, 1, limits::SIMULATED_ROUNDS.into())?;
        }
        let mut plan = Plan::for_games(&self.inputs, self.games, Freedom::Points)?;
        let is_one_row = matches!(self.output.style()?.format, Format::Json | Format::Csv);
        if is_one_row {
            let (estimate, stderr) = (0.0, 0.0);
            for key in QUANTITIES {
                plan.heading
                    .reserve(key, move || Estimate { estimate, stderr });
            }
        }
        plan.report(&self.output, move |job| sampling.answer(job, is_one_row))
    }
}

impl Sampling {
    fn answer(self, job: &Job<Game>, is_one_row: bool) -> Result<Findings> {
        let Game { k, play } = *job.subject();
        let experiment = Experiment {
            offspring: &offspring(job)?,
            k,
            play,
            max_nodes: self.max_nodes as usize,
        };
        let rounds = (self.rounds).map_or_else(|| experiment.affordable_rounds(), |n| n as u16);
        let certified = (job.setting()).values(&at_horizon(k, play, rounds), job.options())?;
        let tally = experiment.run(self.seed, self.trees, rounds);

        let start = (job.row().with("rounds", u64::from(rounds)))
            .with("trees", tally.trees)
            .with("abandoned", tally.abandoned);
        let mut findings = Findings::new(certified, |certified| match is_one_row {
            true => vec![one_row(start, &tally, certified)],
            false => row_each(&start, &tally, certified),
        });
        findings.status = Status::Estimate;
        self.account(job, &tally, &mut findings);
        Ok(findings)
    }

    /// Says what the estimates leave out.
    fn account(self, job: &Job<Game>, tally: &Tally, findings: &mut Findings) {
        let (trees, abandoned) = (tally.trees, tally.abandoned);
        findings.notes.push(
            "a game of `rounds` moves or more is unfinished, and `mean` is that of the others; \
             the certified values are for the same horizon, which --rounds sets"
                .into(),
        );
        if abandoned > 0 {
            findings.notes.push(format!(
                "at {}: {abandoned} of {trees} trees were abandoned and count as unfinished, so \
                 `lose` and `win` may be low by that share, and `mean` is biased; \
                 raise --max-nodes, or lower --rounds",
                job.place()
            ));
        }
        if interrupt::requested() && (trees < self.trees || abandoned > 0) {
            findings.left.push(Left {
                region: Vec::new(),
                reason: format!(
                    "{trees} of {} trees were played: {}",
                    self.trees,
                    stop::reason()
                ),
            });
        }
    }
}

fn one_row(start: Row, tally: &Tally, certified: Vec<Number>) -> Row {
    let estimates = QUANTITIES.into_iter().zip(tally.estimates());
    let row = estimates.fold(start, |row, (key, estimate)| row.with(key, estimate));
    row.with(
        "certified",
        Row::from_iter(QUANTITIES.into_iter().zip(certified)),
    )
}

/// For a reader: each estimate next to its certified value, in lines that fit a screen.
fn row_each(start: &Row, tally: &Tally, certified: Vec<Number>) -> Vec<Row> {
    let values = tally.estimates().into_iter().zip(certified);
    let row = |(quantity, (estimate, certified)): (&str, (Option<_>, Number))| {
        let row = start.clone().with("quantity", quantity);
        let row = match estimate {
            // Without a key, its two columns have no prefix.
            Some(estimate) => row.with("", Cell::Estimate(estimate)),
            None => row.with("estimate", Cell::Null).with("stderr", Cell::Null),
        };
        row.with("certified", certified)
    };
    QUANTITIES.into_iter().zip(values).map(row).collect()
}

/// The job's law, checked, and with its parameters rounded.
fn offspring(job: &Job<Game>) -> Result<Offspring> {
    let (setting, options) = (job.setting(), Options::default().digits(PARAMETER_DIGITS)?);
    setting.values(&[plain(Symbol::Chi, 0)], &options)?;
    let round = |parameters: &[Expr]| {
        let numbers = setting.values(parameters, &options)?.value;
        let double = |(parameter, number): (&Expr, &Number)| {
            double(number).ok_or_else(|| {
                let parameter = parameter.brief();
                Error::input(format!(
                    "this law cannot be sampled, as `{parameter}` is only known as {number}: \
                     give it a plainer value"
                ))
            })
        };
        parameters.iter().zip(&numbers).map(double).collect()
    };
    Offspring::new(job.question().law.family(), &round)
}

/// A parameter, which cannot be negative, if its bounds are close enough for sampling.
fn double(number: &Number) -> Option<f64> {
    let (lo, hi): (f64, f64) = (number.lo().parse().ok()?, number.hi().parse().ok()?);
    (number.is_decided() || (hi - lo).abs() < f64::EPSILON).then_some(lo.max(0.0))
}

/// What the estimates estimate: P(lose, T < N), P(win, T < N), P(T ≥ N) and E[T | T < N].
fn at_horizon(k: usize, play: Play, rounds: u16) -> [Expr; 4] {
    let within = |symbol, n: u16| applied(symbol, k, vec![i32::from(n).into()]);
    let ended = |n| within(Symbol::Lose(play), n) + within(Symbol::Win(play), n);
    // A game that ends has T = N - 1, less one for each n < N with T < n.
    let early = Expr::sum((1..rounds).map(ended));
    let mean = match rounds {
        1 => 0.into(),
        _ => Expr::from(i32::from(rounds) - 1) - early / ended(rounds),
    };
    let [lose, win, draw] =
        [Symbol::Lose, Symbol::Win, Symbol::Draw].map(|s| within(s(play), rounds));
    [lose, win, draw, mean]
}
