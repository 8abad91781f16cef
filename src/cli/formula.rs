//! `kjump formula`

use std::ops::ControlFlow;
use std::path::Path;

use super::arguments::typed;
use super::assignments::Assignments;
use super::options::{Definitions, Inputs, Jumps, LawOptions, Resources};
use super::output::Output;
use super::run::Run;
use crate::api::{Formula, Naming, Plan, Status};
use crate::kernel::Result;
use crate::kernel::law::Law;
use crate::report::table::{Format, Heading, add_once, tabulate, tell};
use crate::search::Answer;

#[derive(clap::Args)]
pub struct FormulaFlags {
    /// Such as "H_2''(x)", "diff(F_3(x), lambda)" or "H_k'(c_k)"; a variable needs no value
    #[arg(value_parser = typed)]
    expression: String,
    #[command(flatten)]
    law: LawOptions,
    #[command(flatten)]
    jumps: Jumps,
    #[command(flatten)]
    definitions: Definitions,
    #[command(flatten)]
    variables: Assignments,
    /// Keep G as a symbol, in place of a law
    #[arg(long, conflicts_with_all = ["law", "law_file"])]
    general: bool,
    /// When to name shared parts; with auto, SymPy gets one piece or a refusal
    #[arg(long, value_enum, default_value = "auto", help_heading = "Output")]
    names: Names,
    /// [default: text, or what the extension of FILE implies]
    #[arg(long, value_enum, ignore_case = true, help_heading = "Output")]
    format: Option<Language>,
    /// Write to FILE, whole or not at all
    #[arg(short, long, value_name = "FILE", value_parser = typed, help_heading = "Output")]
    output: Option<String>,
    #[command(flatten)]
    resources: Resources,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Names {
    Auto,
    Always,
    Never,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Language {
    Text,
    #[value(alias = "tex")]
    Latex,
    Sympy,
    Mathematica,
    Json,
    Csv,
    #[value(alias = "md")]
    Markdown,
}

impl Language {
    fn of_file(path: &Path) -> Option<Self> {
        match path.extension()?.to_str()?.to_lowercase().as_str() {
            "py" => Some(Self::Sympy),
            "m" | "wl" => Some(Self::Mathematica),
            other => clap::ValueEnum::from_str(other, true).ok(),
        }
    }

    /// The format of the report, if the formula goes into one.
    fn table(self) -> Option<Format> {
        match self {
            Self::Json => Some(Format::Json),
            Self::Csv => Some(Format::Csv),
            Self::Markdown => Some(Format::Markdown),
            _ => None,
        }
    }
}

impl FormulaFlags {
    pub fn run(self) -> Result<Status> {
        let implied = self
            .output
            .as_ref()
            .map(Path::new)
            .and_then(Language::of_file);
        let language = self.format.or(implied).unwrap_or(Language::Text);
        let naming = match (self.names, language) {
            (Names::Always, _) => Naming::Always,
            (Names::Never, _) | (_, Language::Sympy) => Naming::Never,
            (_, Language::Text | Language::Latex | Language::Markdown) => Naming::READABLE,
            _ => Naming::PARSABLE,
        };
        let Self {
            law,
            jumps,
            definitions,
            variables,
            resources,
            output,
            ..
        } = self;
        let output = Output {
            format: language.table(),
            output,
            ..Output::default()
        };
        let (request, run) = Inputs {
            law,
            jumps,
            definitions,
            variables,
            resources,
            ..Inputs::default()
        }
        .start(output)?;
        let plan = request.formula(&self.expression, self.general, naming)?;
        match language.table() {
            Some(_) => run.report(tabulate::formula(&plan)),
            None => write(&run, &plan, language),
        }
    }
}

/// Writes formulas that are not in a table. Whatever else there is to say goes to standard error.
fn write(run: &Run, plan: &Plan<Formula>, language: Language) -> Result<Status> {
    let (mut destination, law) = (run.destination(run.files())?, &plan.outline.law);
    let (mut pieces, mut notes) = (Vec::new(), run.notes.clone());
    if language == Language::Text && law.is_some() {
        let facts = Heading::new(law.as_ref()).facts.into_iter();
        pieces.push(
            facts
                .map(|(name, fact)| format!("{name}: {fact}\n"))
                .collect(),
        );
    }
    let spell = move |formula: Formula| match language {
        Language::Sympy => formula.sympy(),
        Language::Mathematica => formula.mathematica(),
        Language::Latex => {
            Vec::from_iter([formula.latex()].into_iter().chain(formula.latex_legend())).join("\n")
        }
        _ => formula.to_string(),
    };
    let keep = |piece: Answer<String>| {
        pieces.push(piece.value + "\n");
        piece
            .notes
            .into_iter()
            .for_each(|note| add_once(&mut notes, note));
        Ok(ControlFlow::Continue(()))
    };
    let ending = plan.stream(move |_, answer| Ok(answer.map(spell)), keep);
    run.bar.finish_and_clear();
    let (ending, gap) = (ending?, if language == Language::Text { "\n" } else { "" });
    let aside = run
        .watch
        .is_cancelled()
        .then(|| destination.set_aside())
        .flatten();
    run.watch
        .patiently(|| destination.fill(pieces.join(gap).as_bytes()))?;
    (law.iter().flat_map(Law::assumptions)).for_each(|text| tell(format_args!("assumed: {text}")));
    (notes.iter().chain(&ending.note).chain(&aside))
        .for_each(|note| tell(format_args!("note: {note}")));
    for left in &ending.left {
        tell(format_args!("left: {}: {}", left.place, left.reason));
    }
    Ok(match ending.left.is_empty() && aside.is_none() {
        true => Status::Certified,
        false => Status::Undecided,
    })
}
