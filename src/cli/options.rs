//! The groups of options that commands share.

use std::path::PathBuf;
use std::time::Duration;

use super::arguments::typed;
use super::assignments::Assignments;
use super::output::Output;
use super::progress::{progress_bar, show};
use super::run::Run;
use super::stop::Watch;
use crate::api::Request;
use crate::kernel::expr::brief;
use crate::kernel::law::Law;
use crate::kernel::{Error, Play, Result};
use crate::language::Parser;
use crate::language::law_file::{Hints, LawLayout};
use crate::language::settings::{self, LawSource, count, seconds};
use crate::search::{Options, cannot_start_threads};

// What every command that computes takes. As a doc comment, this would head the help of each.
#[derive(clap::Args, Clone, Default)]
pub struct Inputs {
    #[command(flatten)]
    pub law: LawOptions,
    #[command(flatten)]
    pub jumps: Jumps,
    #[command(flatten)]
    pub definitions: Definitions,
    #[command(flatten)]
    pub variables: Assignments,
    #[command(flatten)]
    pub accuracy: Accuracy,
    #[command(flatten)]
    pub resources: Resources,
}

impl Inputs {
    /// The request, and the run that will write its answers to `output`. It starts the clock.
    pub fn start(self, output: Output) -> Result<(Request, Run)> {
        let watch = Watch::start(self.resources.timeout).map_err(cannot_start_threads)?;
        let bar = progress_bar();
        let shown = bar.clone();
        let request = Request::new()
            .cancel(&watch.cancel)
            .progress(move |done, total| show(&shown, done, total));
        let request = self
            .resources
            .threads
            .into_iter()
            .fold(request, Request::threads);
        let Accuracy {
            digits,
            max_bits,
            max_boxes,
        } = self.accuracy;
        let mut request = request
            .started()?
            .options(Options::chosen([digits, max_bits, max_boxes])?);
        let jumps = self.jumps.k.as_deref().map(settings::jumps).transpose()?;
        request = jumps.into_iter().fold(request, Request::k);
        request =
            (self.definitions.texts.iter().map(String::as_str)).fold(request, Request::define);
        let (law, notes) = self.law.read(&request.law_parser()?)?.unzip();
        request = law.into_iter().fold(request, Request::law);
        for text in &self.variables.0 {
            let Some((name, values)) = text.split_once('=') else {
                return Err(Error::input(format!(
                    "`{}` gives no variable a value: write it as in `--at x=0.5` or `--over x=0..1:0.1`",
                    brief(text)
                )));
            };
            request = request.over(name, values);
        }
        let (inputs, notes) = (Vec::from_iter(self.law.law_file), notes.unwrap_or_default());
        Ok((
            request,
            Run {
                output,
                inputs,
                notes,
                watch,
                bar,
            },
        ))
    }
}

#[derive(clap::Args, Clone, Default)]
pub struct LawOptions {
    /// The offspring law, such as "binomial(3, p)" or "pmf(0: 1-t, 2: t)" [default: poisson(lambda)]
    #[arg(long, value_parser = typed)]
    pub law: Option<String>,
    /// A table of numbers of children, with their counts or one for each individual
    #[arg(long, value_name = "FILE", conflicts_with = "law")]
    pub law_file: Option<PathBuf>,
    /// How the law file is laid out [default: the one plausible reading]
    #[arg(long, value_enum, value_name = "LAYOUT", ignore_case = true)]
    law_layout: Option<LawLayout>,
    /// The law file's column of children, and that of weights, by name or by number
    #[arg(long, value_name = "NAME[,NAME]", value_parser = typed, value_delimiter = ',')]
    law_columns: Vec<String>,
    /// Take on trust a pgf, or a sum of weights, that kjump can neither prove nor refute
    #[arg(long, requires = "law")]
    assume_valid: bool,
}

impl LawOptions {
    fn read(&self, parser: &Parser) -> Result<Option<(Law, Vec<String>)>> {
        let file = self.law_file.as_deref().map(LawSource::File);
        let source = file.or(self.law.as_deref().map(LawSource::Formula));
        let hints = Hints {
            layout: self.law_layout,
            columns: &self.law_columns,
        };
        settings::law(source, hints, self.assume_valid, parser)
    }
}

#[derive(clap::Args, Clone, Default)]
pub struct Jumps {
    /// The longest jump: 2, 1..5 or 1,2,10 [default: 2]
    #[arg(short, value_parser = typed)]
    pub k: Option<String>,
}

#[derive(clap::Args, Clone, Default)]
pub struct Definitions {
    /// Defines a function or a constant, as in "E(x) = 1 - G(1 - x)"; it may use earlier ones
    #[arg(long = "let", id = "let", value_name = "NAME(x)=EXPR", value_parser = typed)]
    texts: Vec<String>,
}

#[derive(clap::Args, Clone, Copy, Default)]
pub struct Games {
    /// Who cannot move loses the normal game, and wins the misère game
    #[arg(long, value_enum, default_value_t, ignore_case = true)]
    game: Choice,
}

#[derive(clap::ValueEnum, Clone, Copy, Default)]
enum Choice {
    #[default]
    Normal,
    #[value(alias = "misère")]
    Misere,
    Both,
}

impl Games {
    pub fn plays(self) -> &'static [Play] {
        match self.game {
            Choice::Normal => &[Play::Normal],
            Choice::Misere => &[Play::Misere],
            Choice::Both => &[Play::Normal, Play::Misere],
        }
    }
}

#[derive(clap::Args, Clone, Copy, Default)]
pub struct Accuracy {
    /// Significant digits [default: 15]
    #[arg(long, value_name = "N", value_parser = count)]
    pub digits: Option<u64>,
    /// The highest working precision [default: scaled to the job]
    #[arg(long, value_name = "N", value_parser = count, help_heading = "Limits")]
    pub max_bits: Option<u64>,
    /// The boxes that the searches for one answer may examine [default: scaled to the job]
    #[arg(long, value_name = "N", value_parser = count, help_heading = "Limits")]
    pub max_boxes: Option<u64>,
}

#[derive(clap::Args, Clone, Copy, Default)]
pub struct Resources {
    /// After this long, print what is certified and exit with 3
    #[arg(long, value_name = "SECONDS", value_parser = seconds, help_heading = "Limits")]
    timeout: Option<Duration>,
    /// Worker threads [default: all cores]
    #[arg(long, value_name = "N", value_parser = count, help_heading = "Limits")]
    threads: Option<u64>,
}
