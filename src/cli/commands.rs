//! The commands, with their flags and their help.

use super::arguments::typed;
use super::ends::{ExpandFlags, LimitFlags};
use super::figure::{AxesFlags, FigureFlags};
use super::formula::FormulaFlags;
use super::options::{Games, Inputs, Jumps, Resources};
use super::output::{LabelFlags, Output, ProofFiles};
use super::paper::PaperFlags;
use super::run::Run;
use super::verify::VerifyFlags;
use crate::api::{Reach, Request, Status};
use crate::kernel::Result;
use crate::language::settings::count;
use crate::report::table::{Files, tabulate};
use crate::search::draws::Tile;
use crate::search::simulate::Sampling;

/// A certified workbench for k-jump games on Galton-Watson trees.
///
/// Every number that kjump prints is proved, or is labelled as an estimate.
#[derive(clap::Parser)]
#[command(name = "kjump", version, defer = true, after_help = EXIT_CODES)]
pub enum Command {
    /// The values of the law's parameter at which draws begin or end, with a proof that there are no others
    #[command(after_help = "Example: kjump critical -k 2 --digits 50")]
    Critical {
        #[command(flatten)]
        common: Common,
        #[command(flatten)]
        games: Games,
        /// Certify solutions of the transition's equations, and claim nothing else
        #[arg(long, conflicts_with_all = ["certificate", "theorem"])]
        local: bool,
        #[command(flatten)]
        files: ProofFiles,
    },
    /// Where a law with two parameters has draws: boxes that are proved to have them, or none
    ///
    /// -o FILE.svg, FILE.pdf, FILE.png or FILE.tex gets the diagram. Otherwise the boxes are a table.
    #[command(
        after_help = "Example: kjump phases --law \"negbinomial(r, r/(r+m))\" --over r=1..8 --over m=1..12 -o phases.pdf"
    )]
    Phases {
        #[command(flatten)]
        common: Common,
        #[command(flatten)]
        games: Games,
        /// The number of smallest boxes to a side
        #[arg(long, value_name = "N", value_parser = count, default_value_t = Tile::RESOLUTION)]
        resolution: u64,
        #[command(flatten)]
        files: ProofFiles,
        #[command(flatten)]
        design: FigureFlags,
    },
    /// The probabilities that the first player loses, wins and draws
    #[command(after_help = "Example: kjump outcomes -k 1..3 --lambda 0.5..5:0.5")]
    Outcomes {
        #[command(flatten)]
        common: Common,
        #[command(flatten)]
        games: Games,
    },
    /// Every fixed point of H_k (of J_k in misère play) on [0, c_{k-1}], with its slope
    ///
    /// -o FILE.svg, FILE.pdf or FILE.png gets a figure of H_k against the diagonal.
    #[command(after_help = "Example: kjump fixed-points -k 2 --lambda 3 --automaton")]
    FixedPoints {
        #[command(flatten)]
        common: Common,
        #[command(flatten)]
        games: Games,
        /// Add the law of the tree automaton at each fixed point, its pivot rate, and whether it is interpretable
        #[arg(long)]
        automaton: bool,
        /// Write the figure to FILE.tex, in place of the table
        #[arg(
            long,
            requires = "output",
            conflicts_with = "format",
            help_heading = "Figure"
        )]
        figure: bool,
        #[command(flatten)]
        design: FigureFlags,
    },
    /// The values of expressions, at a point or on a grid
    #[command(after_help = "Example: kjump eval \"c_2\" \"H_2'(c_2)\" --lambda 2.41 --digits 100")]
    #[command(visible_alias = "table")]
    Eval {
        /// Such as "nl_k", "H_2''(x)" or "diff(nd_2, lambda)"
        #[arg(required = true, value_name = "EXPRESSION", value_parser = typed)]
        expressions: Vec<String>,
        #[command(flatten)]
        common: Common,
        #[command(flatten)]
        labels: LabelFlags,
    },
    /// Draws expressions along a range, on a grid or against k
    ///
    /// -o FILE.svg, FILE.pdf, FILE.png or FILE.tex gets the figure. Otherwise the certified points are a table.
    #[command(after_help = "Example: kjump plot \"nd_k\" -k 1..3 --lambda 0..10 -o draws.pdf")]
    Plot {
        /// Such as "nd_k" or "H_2(x)"; each has a curve for each k
        #[arg(required = true, value_name = "EXPRESSION", value_parser = typed)]
        expressions: Vec<String>,
        #[command(flatten)]
        common: Common,
        #[command(flatten)]
        labels: LabelFlags,
        #[command(flatten)]
        axes: AxesFlags,
        #[command(flatten)]
        design: FigureFlags,
    },
    /// Every solution of an equation in a range, or of up to four equations in as many ranges
    #[command(after_help = "Example: kjump solve \"nl_3 = nl_2\" --lambda 1..10")]
    Solve {
        /// Such as "nl_3 = nl_2", or "H_2(x) = x and H_2'(x) = 1"
        #[arg(value_parser = typed)]
        equation: String,
        #[command(flatten)]
        common: Common,
        #[command(flatten)]
        files: ProofFiles,
    },
    /// The global maximum of an expression on a range or a box
    #[command(after_help = "Example: kjump maximize \"nd_2 - nd_1\" --lambda 2..10")]
    Maximize(ExtremumFlags),
    /// The global minimum of an expression on a range or a box
    #[command(after_help = "Example: kjump minimize \"H_2(x) - x\" --lambda 3 --over x=0..c_2")]
    Minimize(ExtremumFlags),
    /// Tests a claim at points, to any number of digits
    #[command(
        after_help = "Example: kjump check \"H_k(c_k) = c_k\" -k 1..10 --lambda 1..9:2 --digits 500"
    )]
    Check {
        /// Such as "H_k(c_k) = c_k" or "chi(0) < nl_k <= c_k"
        #[arg(value_parser = typed)]
        claim: String,
        #[command(flatten)]
        common: Common,
    },
    /// Prove a claim on whole ranges, or refute it with a counterexample
    #[command(after_help = "Example: kjump prove \"H_2''(x) > 0\" --lambda 2..100 --over x=0..c_2")]
    Prove {
        /// Such as "nd_2 > 0" or "chi(0) < nl_k <= c_k"
        #[arg(value_parser = typed)]
        claim: String,
        #[command(flatten)]
        common: Common,
        #[command(flatten)]
        files: ProofFiles,
    },
    /// The limit of an expression, at infinity or at a point
    #[command(
        after_help = "Example: kjump limit \"lambda^k*c_k/log(lambda)\" -k 1..3 --to lambda=inf"
    )]
    Limit(LimitFlags),
    /// The first terms of an expression at infinity or at a point, with proved bounds
    #[command(after_help = "Example: kjump expand \"nl_2\" --to lambda=inf --terms 3")]
    Expand(ExpandFlags),
    /// Check certificates, and print the theorems that they prove
    #[command(after_help = "Example: kjump verify convex.json")]
    Verify(VerifyFlags),
    /// How long the game lasts: the mean, the variance and the law of the number of moves T
    ///
    /// The winner hurries and the loser stalls. `ends` is P(T < ∞), and the mean and the variance are
    /// given that the game ends.
    #[command(after_help = "Example: kjump duration -k 2 --lambda 2 --rounds 20")]
    Duration {
        #[command(flatten)]
        common: Common,
        #[command(flatten)]
        games: Games,
        /// Add P(T = 0), ..., P(T = N - 1), not conditioned
        #[arg(long, value_name = "N", value_parser = count)]
        rounds: Option<u64>,
    },
    /// The exact formula of F_i, g_i, gamma_i, H_k, J_k or a derivative
    #[command(after_help = "Examples: kjump formula \"H_2(x)\" --format latex
          kjump formula \"J_k'(x)\" -k 1..2 --general
          kjump formula \"H_3'(c_3)\" --format sympy")]
    Formula(FormulaFlags),
    /// Exact checks of the slope identity, and of H' ≤ F'² at the centre, for every law at once
    #[command(after_help = "Example: kjump conjecture -k 1..12")]
    Conjecture {
        #[command(flatten)]
        jumps: Jumps,
        #[command(flatten)]
        resources: Resources,
        #[command(flatten)]
        output: Output,
    },
    /// Estimates from play on random trees, beside the certified values
    #[command(after_help = "Example: kjump simulate -k 2 --lambda 2 --trees 1000000 --seed 1")]
    Simulate {
        #[command(flatten)]
        common: Common,
        #[command(flatten)]
        games: Games,
        #[command(flatten)]
        sampling: SamplingFlags,
    },
    /// Every claim, table and figure of the paper, with certificates and a LaTeX report
    #[command(after_help = "Example: kjump paper -o results")]
    Paper(PaperFlags),
    /// A script that completes kjump's commands and options in a shell
    #[command(after_help = "Example: source <(kjump completions bash)")]
    Completions { shell: clap_complete::Shell },
}

const EXIT_CODES: &str = "Exit codes: 0 done, 1 refuted, 2 bad input, 3 undecided.";

#[derive(clap::Args)]
pub struct Common {
    #[command(flatten)]
    inputs: Inputs,
    #[command(flatten)]
    output: Output,
}

#[derive(clap::Args)]
pub struct ExtremumFlags {
    /// Such as "nd_2 - nd_1" or "H_2(x) - x"
    #[arg(value_parser = typed)]
    expression: String,
    #[command(flatten)]
    common: Common,
    #[command(flatten)]
    files: ProofFiles,
}

#[derive(clap::Args, Clone, Copy)]
pub struct SamplingFlags {
    /// The number of trees for each row
    #[arg(long, value_name = "N", value_parser = count, default_value_t = Sampling::default().trees, help_heading = "Sampling")]
    trees: u64,
    /// The same seed gives the same trees
    #[arg(long, value_name = "N", default_value_t = 0, help_heading = "Sampling")]
    seed: u64,
    /// Games of N moves or more are unfinished [default: as long as is cheap, up to 100]
    #[arg(long, value_name = "N", value_parser = count, help_heading = "Sampling")]
    rounds: Option<u64>,
    /// The nodes that one tree may grow before it is abandoned
    #[arg(long, value_name = "N", value_parser = count, default_value_t = Sampling::default().max_nodes, help_heading = "Sampling")]
    max_nodes: u64,
}

impl Common {
    fn start(self, games: Option<Games>) -> Result<(Request, Run)> {
        let (request, run) = self.inputs.start(self.output)?;
        Ok((
            request.games(games.iter().flat_map(|games| games.plays()).copied()),
            run,
        ))
    }
}

impl Command {
    pub fn run(self) -> Result<Status> {
        match self {
            Self::Critical {
                common,
                games,
                local,
                files,
            } => {
                let (request, run) = common.start(Some(games))?;
                let plan = request.critical(Reach::chosen(
                    local,
                    files.certificate.is_some() || files.theorem.path().is_some(),
                ))?;
                run.report_with_proofs(tabulate::critical(&plan), &files)
            }
            Self::Phases {
                common,
                games,
                resolution,
                files,
                design,
            } => {
                let (request, run) = common.start(Some(games))?;
                run.phases(&request.phases(resolution)?, &files, design.into())
            }
            Self::Outcomes { common, games } => {
                let (request, run) = common.start(Some(games))?;
                run.report(tabulate::outcomes(&request.outcomes()?))
            }
            Self::FixedPoints {
                common,
                games,
                automaton,
                figure,
                design,
            } => {
                let (request, run) = common.start(Some(games))?;
                run.fixed_points(
                    &request.fixed_points(automaton)?,
                    automaton,
                    (figure, design.into()),
                )
            }
            Self::Eval {
                expressions,
                common,
                labels,
            } => {
                let (request, mut run) = common.start(None)?;
                run.output.labels = labels.label;
                run.report(tabulate::eval(&request.eval(&expressions)?, expressions))
            }
            Self::Plot {
                expressions,
                common,
                labels,
                axes,
                design,
            } => {
                let (request, mut run) = common.start(None)?;
                run.output.labels = labels.label;
                run.plot(&request.plot(&expressions, &axes.into())?, design.into())
            }
            Self::Solve {
                equation,
                common,
                files,
            } => {
                let (request, run) = common.start(None)?;
                run.report_with_proofs(tabulate::solve(&request.solve(&equation)?), &files)
            }
            Self::Maximize(ExtremumFlags {
                expression,
                common,
                files,
            }) => {
                let (request, run) = common.start(None)?;
                run.report_with_proofs(tabulate::extremum(&request.maximize(&expression)?), &files)
            }
            Self::Minimize(ExtremumFlags {
                expression,
                common,
                files,
            }) => {
                let (request, run) = common.start(None)?;
                run.report_with_proofs(tabulate::extremum(&request.minimize(&expression)?), &files)
            }
            Self::Check { claim, common } => {
                let (request, run) = common.start(None)?;
                run.report(tabulate::check(&request.check(&claim)?))
            }
            Self::Prove {
                claim,
                common,
                files,
            } => {
                let (request, run) = common.start(None)?;
                run.report_with_proofs(tabulate::proofs(&request.prove(&claim)?), &files)
            }
            Self::Duration {
                common,
                games,
                rounds,
            } => {
                let (request, run) = common.start(Some(games))?;
                let plan = request.duration(rounds.unwrap_or(0))?;
                run.report(tabulate::duration(&plan, rounds.is_some()))
            }
            Self::Conjecture {
                jumps,
                resources,
                output,
            } => {
                let (request, run) = Inputs {
                    jumps,
                    resources,
                    ..Inputs::default()
                }
                .start(output)?;
                run.report(tabulate::conjecture(&request.conjecture()?))
            }
            Self::Simulate {
                common,
                games,
                sampling,
            } => {
                let SamplingFlags {
                    trees,
                    seed,
                    rounds,
                    max_nodes,
                } = sampling;
                let (request, run) = common.start(Some(games))?;
                let plan = request.simulate(Sampling {
                    trees,
                    seed,
                    rounds,
                    max_nodes,
                })?;
                run.report(tabulate::simulate(&plan))
            }
            Self::Limit(flags) => flags.run(),
            Self::Expand(flags) => flags.run(),
            Self::Verify(flags) => flags.run(),
            Self::Formula(flags) => flags.run(),
            Self::Paper(flags) => flags.run(),
            Self::Completions { shell } => {
                let (mut command, mut script) =
                    (<Self as clap::CommandFactory>::command(), Vec::new());
                clap_complete::generate(shell, &mut command, "kjump", &mut script);
                Files::default()
                    .stdout()?
                    .fill(&script)
                    .map(|()| Status::Certified)
            }
        }
    }
}
