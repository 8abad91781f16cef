//! The groups of options that commands share.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::arguments::{count, typed};
use super::assignments::Assignments;
use super::output::Output;
use super::progress::{progress_bar, show};
use super::run::Run;
use super::stop::Watch;
use crate::api::Request;
use crate::kernel::arith::decimal;
use crate::kernel::expr::brief;
use crate::kernel::law::Law;
use crate::kernel::{Error, ErrorKind, Play, Result};
use crate::language::law_file::LawLayout;
use crate::limits;
use crate::search::{Options, cannot_start_threads};

/// What every command that computes takes.
#[derive(clap::Args, Clone, Default)]
pub struct Inputs {
    #[command(flatten)]
    pub law: LawOptions,
    #[command(flatten)]
    pub jumps: Jumps,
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
        let mut request = request.started()?.options(self.accuracy.read()?);
        let (law, notes) = self.law.read()?.unzip();
        request = law.into_iter().fold(request, Request::law);
        request = self.jumps.read()?.into_iter().fold(request, Request::k);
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
    /// The law, if one is given, with notes on how its file was read.
    fn read(&self) -> Result<Option<(Law, Vec<String>)>> {
        if let Some(path) = &self.law_file {
            let law = Law::read_file(path, self.law_layout, &self.law_columns);
            return law.map(Some).map_err(|error| law_for_file(path, error));
        }
        let parse = |text: &String| Law::parse(text).map_err(|error| file_for_law(text, error));
        let law = self.law.as_ref().map(parse).transpose()?;
        if self.law_layout.is_some() || !self.law_columns.is_empty() {
            return Err(Error::input(
                "--law-layout and --law-columns describe a file: give one with --law-file",
            ));
        }
        Ok(law.map(|law| {
            (
                if self.assume_valid {
                    law.assume_valid()
                } else {
                    law
                },
                Vec::new(),
            )
        }))
    }
}

/// The error for `--law data.csv`, if that is the slip.
fn file_for_law(text: &str, error: Error) -> Error {
    let path = Path::new(text);
    let extension = path.extension().and_then(|extension| extension.to_str());
    let is_word = |text: &str| !text.is_empty() && text.chars().all(|c| c.is_ascii_alphabetic());
    let has_extension = extension.is_some_and(is_word);
    let is_path = text.contains(['/', '\\']) && !text.contains(['(', '[', '{', ' ']);
    if !(path.is_file() || has_extension || is_path) {
        return error;
    }
    let text = brief(text);
    Error::input(format!(
        "--law takes a formula such as `poisson(2)`, and `{text}` looks like a file: \
         write `--law-file {text}`"
    ))
}

/// The error for `--law-file "poisson(2)"`, if that is the slip.
fn law_for_file(path: &Path, error: Error) -> Error {
    match Law::parse(&path.to_string_lossy()) {
        Ok(law) if error.kind() == ErrorKind::Io => Error::input(format!(
            "--law-file takes a file, and this is a formula: write `--law \"{law}\"`"
        )),
        _ => error,
    }
}

#[derive(clap::Args, Clone, Default)]
pub struct Jumps {
    /// The longest jump: 2, 1..5 or 1,2,10 [default: 2]
    #[arg(short, value_parser = typed)]
    pub k: Option<String>,
}

impl Jumps {
    fn read(&self) -> Result<Option<Vec<u64>>> {
        let Some(text) = &self.k else {
            return Ok(None);
        };
        let bad = |cause: &str| Error::input(format!("-k {text}: {cause}"));
        let malformed = |_| bad("k is a whole number, at least 1, as in 2, 1..5 or 1,2,10");
        let read = |text| limits::jump_length(count(text).map_err(malformed)?).map(|k| k as u64);
        let (mut all, mut seen) = (Vec::new(), HashSet::new());
        for part in text.split(',') {
            let (from, to) = part.split_once("..").unwrap_or((part, part));
            let (from, to) = (read(from)?, read(to)?);
            if from > to {
                return Err(bad(&format!("the range is empty; write {to}..{from}")));
            }
            if let Some(k) = (from..=to).find(|&k| !seen.insert(k)) {
                return Err(bad(&format!("{k} is given twice")));
            }
            all.extend(from..=to);
        }
        Ok(Some(all))
    }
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

impl Accuracy {
    pub fn read(self) -> Result<Options> {
        let options = Options::default();
        let options = self.digits.map_or(Ok(options), |n| options.digits(n))?;
        let options = self.max_bits.map_or(Ok(options), |n| options.max_bits(n))?;
        self.max_boxes.map_or(Ok(options), |n| options.max_boxes(n))
    }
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

fn seconds(word: &str) -> Result<Duration> {
    match decimal::parse(word.trim())? {
        value if !value.is_positive() => Err(Error::input("a timeout must be positive")),
        value => Ok(Duration::try_from_secs_f64(value.to_f64()).unwrap_or(Duration::MAX)),
    }
}
