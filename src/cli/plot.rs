//! `kjump plot`

use std::collections::HashMap;
use std::path::Path;

use rug::Rational;

use super::arguments::typed;
use super::eval::check_distinct;
use super::job::{Findings, Job};
use super::options::Inputs;
use super::output::{Output, finish};
use super::picture::{Outputs, fixed_values};
use super::plan::{Freedom, Plan};
use super::variables::Variable;
use crate::expr::{Expr, Name, Parser, Values, brief};
use crate::report::plot::{Curve, Figure, Image, Label, Sample, Scale, Source, Trace, Value};
use crate::report::{Cell, Format, Report, Row, Status};
use crate::{Error, ErrorKind, Left, Result, limits};

/// Draws expressions along a range, on a grid or against k
///
/// -o FILE.svg, FILE.pdf or FILE.png gets the figure. Otherwise the certified points are a table.
#[derive(clap::Args)]
#[command(after_help = "Example: kjump plot \"nd_k\" -k 1..3 --lambda 0..10 -o draws.pdf")]
pub struct Plot {
    /// Such as "nd_k" or "H_2(x)"; each has a curve for each k
    #[arg(required = true, value_name = "EXPRESSION", value_parser = typed)]
    expressions: Vec<String>,
    #[command(flatten)]
    inputs: Inputs,
    /// A logarithmic vertical axis
    #[arg(long)]
    log_y: bool,
    #[command(flatten)]
    output: Output,
}

/// The points of a curve with a few kinks, for the estimate of memory.
const USUAL_SAMPLES: u64 = 1000;

type Expressions = Vec<Expr>;

/// What runs along the horizontal axis.
#[derive(Clone)]
enum Across {
    Range(Name),
    /// A grid or a list.
    Points(Name, Scale),
    K,
}

/// What every job needs to know.
#[derive(Clone)]
struct Task {
    texts: Vec<String>,
    across: Across,
    scale: Scale,
    has_rows: bool,
}

impl Across {
    /// A range, or else the last grid, or else k, or else the last list.
    fn of(plan: &Plan<Expressions>) -> Result<Self> {
        let sheets = plan.sheets.iter().take(1);
        let variables: Vec<_> = sheets.flat_map(|s| &s.question.variables).collect();
        let ranked = |Variable { name, values }: &Variable| match values {
            Values::Range { .. } => Some((3, Self::Range(name.clone()))),
            Values::Grid {
                from, geometric, ..
            } => {
                let is_positive = from.rational().is_some_and(|from| from.is_positive());
                let scale = Scale::logarithmic_if(*geometric && is_positive);
                Some((2, Self::Points(name.clone(), scale)))
            }
            Values::List(list) => {
                (list.len() > 1).then(|| (0, Self::Points(name.clone(), Scale::Linear)))
            }
        };
        let k = (plan.sheets.len() > 1).then_some((1, Self::K));
        let all = variables.into_iter().filter_map(ranked).chain(k);
        let best = all.max_by_key(|(rank, _)| *rank).map(|(_, across)| across);
        best.ok_or_else(|| {
            Error::input(
                "there is nothing to plot against: give a range, as in `--lambda 0..10`, \
                 or several k, as in `-k 1..10`",
            )
        })
    }

    fn name(&self) -> &str {
        match self {
            Self::Range(name) | Self::Points(name, _) => name,
            Self::K => "k",
        }
    }

    fn scale(&self) -> Scale {
        match self {
            Self::Points(_, scale) => *scale,
            _ => Scale::Linear,
        }
    }
}

impl Task {
    fn with_source<T>(&self, job: &Job<Expressions>, f: impl FnOnce(Source) -> T) -> T {
        f(Source {
            expressions: job.subject(),
            setting: &|bindings| job.question().setting(bindings),
            options: job.options(),
            scale: self.scale,
        })
    }

    /// The label of each expression's curve through this job.
    fn labels(&self, job: &Job<Expressions>) -> Vec<Label> {
        let mut values = fixed_values(job);
        values.retain(|[name, _]| name != self.across.name());
        let k = job.question().k;
        let k = k.filter(|_| !matches!(self.across, Across::K));
        let label = |text: &String| Label {
            text: text.clone(),
            values: values.clone(),
            k,
        };
        self.texts.iter().map(label).collect()
    }

    fn row(&self, job: &Job<Expressions>, sample: &Sample) -> Option<Row> {
        let numbers = sample.values.iter().map(|value| value.number().cloned());
        let values: Row = self.texts.iter().cloned().zip(numbers).collect();
        let mut vars = fixed_values(job);
        if let Across::Range(name) = &self.across {
            vars.push([name.to_string(), sample.text.clone()]);
        }
        let vars = vars.into_iter().map(|[name, x]| (name, Cell::Exact(x)));
        let row: Row = job.question().k.map(|k| ("k", k)).into_iter().collect();
        let row = row.with("vars", vars.collect::<Row>());
        let has_value = sample.values.iter().any(|value| value.number().is_some());
        (self.has_rows && has_value).then(|| row.with("values", values))
    }

    /// A job's curves along its range.
    fn trace(&self, job: &Job<Expressions>) -> Result<(Findings, Vec<Curve>)> {
        let declarations = &job.point.declarations;
        let mut trace = self.with_source(job, |source| Trace::along(source, declarations))?;
        if self.has_rows {
            trace.left.append(&mut trace.negligible);
        }
        let labels = self.labels(job);
        let rows = trace.samples.iter().filter_map(|s| self.row(job, s));
        let findings = Findings {
            rows: rows.collect(),
            notes: located(trace.notes, &labels),
            left: trace.left,
            ..Findings::default()
        };
        Ok((findings, Curve::all(labels, trace.lines)))
    }

    /// A job's one point on each curve.
    fn point(&self, job: &Job<Expressions>) -> Result<(Findings, (Vec<Label>, Sample))> {
        let (x, text) = match (&self.across, job.question().k) {
            (Across::K, Some(k)) => (Rational::from(k).into(), k.to_string()),
            (across, _) => {
                let own = fixed_values(job)
                    .into_iter()
                    .find(|v| v[0] == across.name());
                (
                    Expr::variable(across.name()),
                    own.unwrap_or_default()[1].clone(),
                )
            }
        };
        let (scale, bindings) = (self.across.scale(), job.point.bindings());
        let sample = self.with_source(job, |source| source.point(&x, scale, text, bindings))?;
        let mut findings = Findings::default();
        for value in &sample.values {
            match value {
                Value::Undefined(error) if error.kind() == ErrorKind::InvalidLaw => {
                    return Err(error.clone());
                }
                Value::Undecided(_, reason) if findings.left.is_empty() => {
                    let (region, reason) = (Vec::new(), reason.clone());
                    findings.left.push(Left { region, reason });
                }
                _ => {}
            }
        }
        findings.rows.extend(self.row(job, &sample));
        Ok((findings, (self.labels(job), sample)))
    }

    /// Fills the report, and returns the curves.
    fn run(&self, plan: &Plan<Expressions>, report: &mut Report) -> Result<Vec<Curve>> {
        let (task, mut curves) = (self.clone(), Vec::new());
        if let Across::Range(_) = self.across {
            let gather = |new| {
                curves.extend(new);
                Ok(())
            };
            plan.fill(report, move |job| task.trace(job), gather)?;
            return Ok(curves);
        }
        let (mut groups, mut places) = (Vec::new(), HashMap::new());
        let gather = |(labels, sample): (Vec<Label>, Sample)| {
            let place = *places.entry(labels.clone()).or_insert(groups.len());
            match groups.get_mut(place) {
                None => groups.push((labels, vec![sample])),
                Some((_, samples)) => samples.push(sample),
            }
            Ok(())
        };
        plan.fill(report, move |job| task.point(job), gather)?;
        let names: Vec<_> = self.texts.iter().map(|text| brief(text)).collect();
        for (labels, samples) in groups {
            let trace = Trace::of_points(samples, self.across.name(), &names, self.scale)?;
            (located(trace.notes, &labels).into_iter()).for_each(|note| report.note(note));
            curves.extend(Curve::all(labels, trace.lines));
        }
        Ok(curves)
    }
}

/// Puts the curves' fixed values in front of their notes.
fn located(notes: Vec<String>, labels: &[Label]) -> Vec<String> {
    let values = labels.iter().take(1).flat_map(|label| &label.values);
    let place: Vec<_> = values.map(|[name, x]| format!("{name} = {x}")).collect();
    let locate = |note| match place.is_empty() {
        true => note,
        false => format!("at {}: {note}", place.join(", ")),
    };
    notes.into_iter().map(locate).collect()
}

/// Refuses a file such as `draws.jpg`, which would get a table of text.
fn check_extension(output: &Output) -> Result<()> {
    let is_known = |path: &&Path| Image::of_file(path).is_some() || Format::of_file(path).is_some();
    let path = output.output.as_deref().map(Path::new);
    match path.filter(|path| path.extension().is_some() && !is_known(path)) {
        Some(path) if output.format.is_none() => Err(Error::input(format!(
            "cannot tell the format of `{}`: end it in .svg, .pdf or .png for a figure, \
             or give --format for a table",
            path.display()
        ))),
        _ => Ok(()),
    }
}

impl Plot {
    pub fn run(self) -> Result<Status> {
        let texts = self.expressions;
        check_distinct(&texts)?;
        check_extension(&self.output)?;
        let read = |parser: &Parser| texts.iter().map(|text| parser.expression(text)).collect();
        let mut plan = Plan::<Expressions>::for_expressions(&self.inputs, Freedom::Ranges, read)?;
        plan.reserve_variables("vars", Variable::is_range, Cell::Null);
        let values = texts.iter().map(|text| (text.clone(), Cell::any_number()));
        let values: Row = values.collect();
        plan.heading.reserve("values", move || values.clone());
        let (across, values) = (Across::of(&plan)?, plan.size * texts.len() as u64);
        match across {
            Across::Range(_) => Figure::check_count(values)?,
            _ if values <= limits::PLOT_POINTS => {}
            _ => {
                return Err(Error::limit(format!(
                    "the plot is past the limit of {} points: leave out the step, and kjump picks them",
                    limits::PLOT_POINTS
                )));
            }
        }
        let plan = match across {
            Across::Range(_) => plan.with_numbers(USUAL_SAMPLES * texts.len() as u64)?,
            _ => plan.with_numbers(values)?,
        };
        let mut files = plan.files();
        let outputs = Outputs::open(&self.output, &mut files)?;
        let task = Task {
            scale: Scale::logarithmic_if(self.log_y),
            has_rows: outputs.has_rows,
            texts,
            across,
        };
        let mut report = plan.open(&outputs.table, files)?;
        let curves = task.run(&plan, &mut report)?;
        let Some(picture) = outputs.picture else {
            return finish(report);
        };
        let law = plan.heading.law.as_ref();
        let figure = Figure::new(curves, task.across.name(), task.scale, law)?;
        match task.across {
            Across::Range(_) => picture.finish(&figure, report),
            across => picture.finish(&figure.marked(across.scale()), report),
        }
    }
}
