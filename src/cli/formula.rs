//! `kjump formula`

use std::path::Path;

use super::arguments::typed;
use super::job::{Findings, Job};
use super::options::{Inputs, Jumps, LawOptions, Resources};
use super::output::Output;
use super::plan::{Freedom, Plan};
use super::runner::Flow;
use super::stop;
use super::variables::{Assignments, Needs, Variable, check_against};
use crate::arith::Big;
use crate::expr::{Binding, Expr, Parser};
use crate::law::ARGUMENT;
use crate::report::{self, Cell, Destination, Row, Status, tell};
use crate::symbolic::{self, Listing};
use crate::{Law, Result, interrupt};

/// With `--names auto`, the symbols that a person, or a program, is given in one piece.
const READABLE: usize = 80;
const PARSABLE: usize = 20_000;
const VALIDITY_BITS: u32 = 256;

/// The exact formula of F_i, g_i, gamma_i, H_k, J_k or a derivative
#[derive(clap::Args)]
#[command(after_help = "Examples: kjump formula \"H_2(x)\" --format latex
          kjump formula \"J_k'(x)\" -k 1..2 --general
          kjump formula \"H_3'(c_3)\" --format sympy")]
pub struct Formula {
    /// Such as "H_2''(x)", "diff(F_3(x), lambda)" or "H_k'(c_k)"; a variable needs no value
    #[arg(value_parser = typed)]
    expression: String,
    #[command(flatten)]
    law: LawOptions,
    #[command(flatten)]
    jumps: Jumps,
    #[command(flatten)]
    variables: Assignments,
    #[command(flatten)]
    manner: Manner,
    /// [default: text, or what the extension of FILE implies]
    #[arg(long, value_enum, ignore_case = true, help_heading = "Output")]
    format: Option<Format>,
    /// Write to FILE, whole or not at all
    #[arg(short, long, value_name = "FILE", value_parser = typed, help_heading = "Output")]
    output: Option<String>,
    #[command(flatten)]
    resources: Resources,
}

#[derive(clap::Args, Clone, Copy)]
struct Manner {
    /// Keep G as a symbol, in place of a law
    #[arg(long, conflicts_with_all = ["law", "law_file"])]
    general: bool,
    /// When to name shared parts; with auto, SymPy gets one piece or a refusal
    #[arg(long, value_enum, default_value = "auto", help_heading = "Output")]
    names: Names,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Names {
    Auto,
    Always,
    Never,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Format {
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

impl Format {
    fn of_file(path: &Path) -> Option<Self> {
        match path.extension()?.to_str()?.to_lowercase().as_str() {
            "py" => Some(Self::Sympy),
            "m" | "wl" => Some(Self::Mathematica),
            other => clap::ValueEnum::from_str(other, true).ok(),
        }
    }

    /// The format of the report, if the formula goes into one.
    fn table(self) -> Option<report::Format> {
        match self {
            Self::Json => Some(report::Format::Json),
            Self::Csv => Some(report::Format::Csv),
            Self::Markdown => Some(report::Format::Markdown),
            _ => None,
        }
    }
}

impl Formula {
    pub fn run(self) -> Result<Status> {
        let inputs = Inputs {
            law: self.law,
            jumps: self.jumps,
            variables: self.variables,
            resources: self.resources,
            ..Inputs::default()
        };
        let read = |parser: &Parser| parser.expression(&self.expression);
        let mut plan = Plan::for_expressions(&inputs, Freedom::Symbols, read)?;
        let manner = self.manner;
        if manner.general {
            forget_law(&mut plan)?;
        }
        let path = self.output.as_ref().map(Path::new);
        let format = (self.format.or(path.and_then(Format::of_file))).unwrap_or(Format::Text);
        if format.table().is_none() {
            let destination = match path {
                Some(path) => plan.files().create(path)?,
                None => plan.files().stdout()?,
            };
            return manner.write(&plan, format, destination);
        }
        let output = Output {
            format: format.table(),
            output: self.output,
            ..Output::default()
        };
        plan.heading.reserve("where", || Cell::Null);
        plan.report(&output, move |job| {
            let (listing, notes) = manner.listing(job, format)?;
            Ok(Findings {
                rows: vec![row(job, &listing, format)],
                notes,
                ..Findings::default()
            })
        })
    }
}

/// Takes the default law out of a plan, whose variables must then have another use.
fn forget_law(plan: &mut Plan<Expr>) -> Result<()> {
    plan.heading.law = None;
    plan.sheets.iter().try_for_each(|sheet| {
        let variables = &sheet.question.variables;
        let expressions = variables.iter().flat_map(Variable::expressions);
        let needs = Needs {
            optional: (expressions
                .chain([&sheet.subject])
                .flat_map(Expr::variables))
            .collect(),
            ..Needs::default()
        };
        check_against(variables, &needs)
    })
}

/// Refuses a law that is valid for no values of the variables that stay symbols.
fn check_law(law: &Law, bindings: &[Binding]) -> Result<()> {
    let is_plain =
        |b: &&Binding| b.value.is_elementary() && !b.value.variables().contains(ARGUMENT);
    let law = (bindings.iter().rev().filter(is_plain)).fold(law.clone(), |law, binding| {
        law.substitute(&|name| (name == &*binding.name).then(|| binding.value.clone()))
    });
    let unknown = |name| (name, Big::unknown_at(VALIDITY_BITS));
    let values: Vec<_> = law.variables().into_iter().map(unknown).collect();
    law.check(&values, VALIDITY_BITS).map(drop)
}

impl Manner {
    /// The job's formula, and what its symbols mean.
    fn listing(self, job: &Job<Expr>, format: Format) -> Result<(Listing, Vec<String>)> {
        let (law, bindings) = (&job.question().law, job.point.bindings());
        let mut parts = bindings.iter().map(|b| &b.value).chain([job.subject()]);
        let law = (!self.general && parts.any(|part| !part.terms().is_empty())).then_some(law);
        law.map_or(Ok(()), |law| check_law(law, &bindings))?;
        let formula = symbolic::Formula::new(job.subject(), law, &bindings)?;
        let is_named = match (self.names, format) {
            (Names::Always, _) => true,
            (Names::Never, _) | (_, Format::Sympy) => false,
            (_, Format::Text | Format::Latex | Format::Markdown) => !formula.fits(READABLE),
            _ => !formula.fits(PARSABLE),
        };
        let listing = if is_named {
            formula.named()
        } else {
            formula.whole()?
        };
        Ok((listing, formula.legend()))
    }

    /// Writes formulas that are not in a table. Whatever else there is to say goes to standard error.
    fn write(
        self,
        plan: &Plan<Expr>,
        format: Format,
        mut destination: Destination,
    ) -> Result<Status> {
        let (mut pieces, mut notes) = (Vec::new(), plan.notes.clone());
        if format == Format::Text && plan.heading.law.is_some() {
            let facts = plan.heading.facts().into_iter();
            pieces.push(
                facts
                    .map(|(name, fact)| format!("{name}: {fact}\n"))
                    .collect(),
            );
        }
        let work = move |job: &Job<Expr>| {
            let (listing, legend) = self.listing(job, format)?;
            Ok((piece(job, &listing, format) + "\n", legend))
        };
        let ending = plan.run(work, |(piece, legend)| {
            pieces.push(piece);
            let new: Vec<_> = legend.into_iter().filter(|n| !notes.contains(n)).collect();
            notes.extend(new);
            Ok(Flow::Continue)
        })?;
        let gap = if format == Format::Text { "\n" } else { "" };
        let aside = interrupt::requested()
            .then(|| destination.set_aside())
            .flatten();
        stop::patiently(|| destination.fill(pieces.join(gap).as_bytes()))?;
        let assumptions = plan.heading.law.iter().flat_map(Law::assumptions);
        assumptions.for_each(|text| tell(format_args!("assumed: {text}")));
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
}

/// One formula in a format that is no table.
fn piece(job: &Job<Expr>, listing: &Listing, format: Format) -> String {
    let values = job.point.bindings().into_iter();
    let values: Vec<_> = values.map(|b| (Expr::Variable(b.name), b.value)).collect();
    let result = (job.subject().clone(), listing.result.clone());
    let equations = values.iter().chain(&listing.definitions).chain([&result]);
    match format {
        Format::Sympy => listing.sympy(),
        Format::Mathematica => listing.mathematica(),
        Format::Latex => symbolic::aligned(equations),
        _ => joined(equations, "\n"),
    }
}

fn row(job: &Job<Expr>, listing: &Listing, format: Format) -> Row {
    let exact = |expr: &Expr| Cell::Exact(expr.to_string());
    let mut row = job.row().with("expression", exact(job.subject()));
    let definitions = listing.definitions.iter();
    if format == Format::Json {
        let named = definitions.map(|(name, value)| (name.to_string(), exact(value)));
        return (row.with("where", named.collect::<Row>()))
            .with("formula", exact(&listing.result))
            .with("latex", piece(job, listing, Format::Latex))
            .with("sympy", listing.sympy())
            .with("mathematica", listing.mathematica());
    }
    // They share one column, since no header can know how many names a later row has.
    if !listing.definitions.is_empty() {
        row.push("where", joined(definitions, "; "));
    }
    row.with("formula", exact(&listing.result))
}

fn joined<'a>(equations: impl Iterator<Item = &'a (Expr, Expr)>, gap: &str) -> String {
    let texts: Vec<_> = equations.map(|(x, y)| format!("{x} = {y}")).collect();
    texts.join(gap)
}
