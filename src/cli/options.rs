//! The groups of options that commands share.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Once;
use std::time::Duration;

use super::arguments::{count, typed};
use super::variables::Assignments;
use super::{STACK_BYTES, cannot_start_threads, stop};
use crate::arith::decimal;
use crate::expr::brief;
use crate::law::{Hints, Layout, read_file};
use crate::options::{jump_length, within};
use crate::{Error, ErrorKind, Law, Options, Play, Result, limits};

const DEFAULT_LAW: &str = "poisson(lambda)";
const DEFAULT_K: usize = 2;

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
    law_layout: Option<Layout>,
    /// The law file's column of children, and that of weights, by name or by number
    #[arg(long, value_name = "NAME[,NAME]", value_parser = typed, value_delimiter = ',')]
    law_columns: Vec<String>,
    /// Take on trust a pgf, or a sum of weights, that kjump can neither prove nor refute
    #[arg(long, requires = "law")]
    assume_valid: bool,
}

impl LawOptions {
    pub fn is_given(&self) -> bool {
        self.law.is_some() || self.law_file.is_some()
    }

    /// The law, with notes on how its file was read.
    pub fn read(&self) -> Result<(Law, Vec<String>)> {
        let hints = Hints {
            layout: self.law_layout,
            columns: &self.law_columns,
        };
        if let Some(path) = &self.law_file {
            return read_file(path, hints).map_err(|error| law_for_file(path, error));
        }
        let text = self.law.as_deref().unwrap_or(DEFAULT_LAW);
        let law = Law::parse(text).map_err(|error| file_for_law(text, error))?;
        if hints.layout.is_some() || !hints.columns.is_empty() {
            return Err(Error::input(
                "--law-layout and --law-columns describe a file: give one with --law-file",
            ));
        }
        Ok((
            if self.assume_valid {
                law.assume_valid()
            } else {
                law
            },
            Vec::new(),
        ))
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
    pub fn read(&self) -> Result<Vec<usize>> {
        let Some(text) = &self.k else {
            return Ok(vec![DEFAULT_K]);
        };
        let bad = |cause: &str| Error::input(format!("-k {text}: {cause}"));
        let malformed = |_| bad("k is a whole number, at least 1, as in 2, 1..5 or 1,2,10");
        let read = |text| jump_length(count(text).map_err(malformed)?);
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
        Ok(all)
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

impl Resources {
    /// Starts the worker threads and the clock, and listens for Ctrl-C. Only the first call counts.
    pub fn start(self) -> Result<()> {
        static STARTED: Once = Once::new();
        let mut result = Ok(());
        STARTED.call_once(|| result = self.start_threads());
        result
    }

    fn start_threads(self) -> Result<()> {
        let mut pool = rayon::ThreadPoolBuilder::new().stack_size(STACK_BYTES);
        if let Some(threads) = self.threads {
            pool = pool.num_threads(within("--threads", threads, 1, limits::THREADS)? as usize);
        }
        // The runner learns of a panic from the missing result, and ends without leaving a draft.
        let pool = pool.panic_handler(drop);
        pool.build_global().map_err(cannot_start_threads)?;
        stop::watch(self.timeout).map_err(cannot_start_threads)
    }
}
