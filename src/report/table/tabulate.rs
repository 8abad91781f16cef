//! The rows of each command, with the keys that `docs/commands.md` lists.

use std::sync::Arc;

use super::remarks::Heading;
use super::row::{Cell, Row};
use crate::api::{Across, Case, Formula, Plan, Plot, Sampled, Status, Task, Variable};
use crate::kernel::Play;
use crate::kernel::expr::Expr;
use crate::language::Number;
use crate::language::symbolic::Checks;
use crate::search::claims::Verdict;
use crate::search::curves::Sample;
use crate::search::ends::Series;
use crate::search::explore::{Extremum, Peak, Solution};
use crate::search::point::{Automaton, Check, Duration, FixedPoint, Outcomes};
use crate::search::simulate::{Estimate, Simulation};
use crate::search::{Transition, Transitions};

const QUANTITIES: [&str; 4] = ["lose", "win", "unfinished", "mean"];

/// Makes the rows of one case, and tells its status apart from what is left.
type Rows<T> = Arc<dyn Fn(&Case, T) -> (Vec<Row>, Status) + Send + Sync>;

/// How the answers of a plan become a table.
pub struct Tabulation<'a, T> {
    pub plan: &'a Plan<T>,
    pub heading: Heading,
    pub rows: Rows<T>,
}

impl<'a, T> Tabulation<'a, T> {
    fn with_status(
        plan: &'a Plan<T>,
        rows: impl Fn(&Case, T) -> (Vec<Row>, Status) + Send + Sync + 'static,
    ) -> Self {
        let (heading, rows) = (Heading::new(plan.outline.law.clone()), Arc::new(rows));
        Self {
            plan,
            heading,
            rows,
        }
        .reserving("vars", |variable| !variable.is_range(), Cell::Null)
    }

    fn new(plan: &'a Plan<T>, rows: impl Fn(&Case, T) -> Vec<Row> + Send + Sync + 'static) -> Self {
        Self::with_status(plan, move |case, value| {
            (rows(case, value), Status::Certified)
        })
    }

    /// Keeps columns for a group that has a cell like `specimen` for each variable that passes `test`.
    fn reserving(mut self, key: &'static str, test: fn(&Variable) -> bool, specimen: Cell) -> Self {
        let variables = self
            .plan
            .outline
            .variables()
            .filter(|variable| test(variable));
        let group: Row = variables
            .map(|v| (v.name.to_string(), specimen.clone()))
            .collect();
        self.heading.reserve(key, move || group.clone());
        self
    }

    /// Keeps the columns of [`row_at`]. An interval has one range.
    fn reserving_places(self) -> Self {
        let first = self
            .plan
            .outline
            .sheets
            .iter()
            .take(1)
            .flat_map(|sheet| &sheet.variables);
        let has_intervals = first.filter(|variable| variable.is_range()).count() == 1;
        let keys = ["at"].into_iter().chain(has_intervals.then_some("to"));
        keys.fold(self, |table, key| {
            table.reserving(key, Variable::is_range, Cell::any_number())
        })
    }

    /// Has LaTeX head the column `title` with `math`.
    fn typeset(mut self, title: &str, math: impl Into<String>) -> Self {
        self.heading.symbols.insert(title.into(), math.into());
        self
    }

    /// The game of all its rows, if they have the same.
    fn only_play(&self) -> Option<Play> {
        let mut plays = self.plan.outline.sheets.iter().map(|sheet| sheet.play);
        plays
            .next()?
            .filter(|&first| plays.all(|play| play == Some(first)))
    }
}

fn exact<'a>(values: impl Iterator<Item = (&'a str, &'a str)>) -> Row {
    values
        .map(|(name, text)| (name.to_owned(), Cell::Exact(text.into())))
        .collect()
}

/// The start of a row: `k` and `game` where they apply, and `vars`.
fn row(case: &Case) -> Row {
    row_with(case, exact(case.values()))
}

fn row_with(case: &Case, vars: Row) -> Row {
    let row = case
        .k()
        .into_iter()
        .fold(Row::new(), |row, k| row.with("k", k));
    (case
        .play()
        .into_iter()
        .fold(row, |row, play| row.with("game", play)))
    .with("vars", vars)
}

/// The start of a row about a point of the ranges, or with `to` about an interval.
fn row_at(case: &Case, at: Vec<Number>, to: Option<Number>) -> Row {
    let named = |cells: Vec<Number>| Row::from_iter(case.ranges().map(String::from).zip(cells));
    let row = row(case).with("at", named(at));
    to.into_iter()
        .fold(row, |row, to| row.with("to", named(vec![to])))
}

pub fn outcomes(plan: &Plan<Outcomes>) -> Tabulation<'_, Outcomes> {
    let mut table = Tabulation::new(plan, |case, Outcomes { lose, win, draw }| {
        vec![
            row(case)
                .with("lose", lose)
                .with("win", win)
                .with("draw", draw),
        ]
    });
    for (title, letter) in [("lose", 'l'), ("win", 'w'), ("draw", 'd')] {
        let symbol = match table.only_play() {
            Some(Play::Normal) => format!(r"\mathrm{{n{letter}}}_k"),
            Some(Play::Misere) => format!(r"\mathrm{{m{letter}}}_k"),
            None => format!(r"P(\mathrm{{{title}}})"),
        };
        table = table.typeset(title, symbol);
    }
    table
}

fn automaton_cells(draw: Cell, p: impl Iterator<Item = ((usize, usize), Cell)>) -> Row {
    let start = Row::new().with("draw", draw);
    p.fold(start, |row, ((i, j), p)| row.with(format!("p_{i}_{j}"), p))
}

fn automaton_row(Automaton { draw, p }: Automaton) -> Row {
    automaton_cells(draw.into(), p.into_iter().map(|(pair, p)| (pair, p.into())))
}

/// The cells of an automaton for jumps of `k`, which include those for shorter ones.
fn automaton_specimen(k: usize) -> Row {
    let pairs = (1..=k).flat_map(|j| (0..j).map(move |i| (i, j)));
    automaton_cells(
        Cell::any_number(),
        pairs.map(|pair| (pair, Cell::any_number())),
    )
}

pub fn fixed_points(
    plan: &Plan<Vec<FixedPoint>>,
    automaton: bool,
) -> Tabulation<'_, Vec<FixedPoint>> {
    let mut table = Tabulation::new(plan, move |case, points: Vec<FixedPoint>| {
        let one = |point: FixedPoint| {
            let row = row(case).with("x", point.x).with("slope", point.slope);
            let row = row
                .with("centre", point.centre)
                .with("simple", point.simple.then_some(true));
            match automaton {
                true => row.with("automaton", point.automaton.map(automaton_row)),
                false => row,
            }
        };
        points.into_iter().map(one).collect()
    });
    if automaton {
        let longest = plan.outline.sheets.iter().filter_map(|sheet| sheet.k).max();
        (table.heading).reserve("automaton", move || longest.map(automaton_specimen));
    }
    let table = table.typeset("automaton_draw", r"P(\mathrm{draw})");
    match table.only_play() {
        Some(Play::Normal) => table.typeset("slope", "H_k'(x)"),
        Some(Play::Misere) => table.typeset("slope", "J_k'(x)"),
        None => table,
    }
}

pub fn duration(plan: &Plan<Duration>, has_rounds: bool) -> Tabulation<'_, Duration> {
    let rows = move |case: &Case, found: Duration| {
        let row = row(case).with("ends", found.ends).with("mean", found.mean);
        let row = row
            .with("variance", found.variance)
            .with("slope", found.slope);
        let row = row.with("centre_slope", found.centre_slope);
        vec![if has_rounds {
            row.with("distribution", found.distribution)
        } else {
            row
        }]
    };
    Tabulation::new(plan, rows)
        .typeset("ends", r"P(T < \infty)")
        .typeset("mean", r"E[T \mid T < \infty]")
        .typeset("variance", r"\mathrm{Var}[T \mid T < \infty]")
        .typeset("slope", r"H'(\ell)")
        .typeset("centre_slope", "F'(c)")
}

pub fn critical(plan: &Plan<Transitions>) -> Tabulation<'_, Transitions> {
    Tabulation::new(plan, |case, found: Transitions| {
        let scope = format!("{:?}", found.coverage).to_lowercase();
        let one = |Transition { at, x, kind, draws }| {
            let row = row(case).with("at", Row::new().with(found.parameter.clone(), at));
            let row = row.with("x", x).with("kind", kind.to_string());
            row.with("draws", draws.to_string())
                .with("scope", scope.clone())
        };
        found.list.into_iter().map(one).collect()
    })
}

pub fn eval(plan: &Plan<Vec<Number>>, texts: Vec<String>) -> Tabulation<'_, Vec<Number>> {
    Tabulation::new(plan, move |case, numbers: Vec<Number>| {
        vec![row(case).with("values", Row::from_iter(texts.iter().cloned().zip(numbers)))]
    })
}

/// The one row of a claim.
fn verdict<T>(plan: &Plan<T>, read: fn(&Case, T) -> (Status, Option<Row>)) -> Tabulation<'_, T>
where
    T: 'static,
{
    let table = Tabulation::with_status(plan, move |case, value| {
        let (status, counterexample) = read(case, value);
        (
            vec![
                row(case)
                    .with("verdict", status)
                    .with("counterexample", counterexample),
            ],
            status,
        )
    });
    table.reserving("counterexample", |_| true, Cell::Null)
}

pub fn check(plan: &Plan<Check>) -> Tabulation<'_, Check> {
    verdict(plan, |case, check| {
        (
            check.into(),
            (check == Check::Refuted).then(|| exact(case.values())),
        )
    })
}

pub fn proofs(plan: &Plan<Verdict>) -> Tabulation<'_, Verdict> {
    verdict(plan, |_, verdict| match &verdict {
        Verdict::Refuted(point) => (
            Status::Refuted,
            Some(exact(point.iter().map(|(a, b)| (&**a, &**b)))),
        ),
        other => (other.into(), None),
    })
}

pub fn solve(plan: &Plan<Vec<Solution>>) -> Tabulation<'_, Vec<Solution>> {
    let rows = |case: &Case, all: Vec<Solution>| {
        all.into_iter()
            .map(|Solution { at, to }| row_at(case, vec![at], to))
            .collect()
    };
    Tabulation::new(plan, rows).reserving_places()
}

pub fn extremum(plan: &Plan<Extremum>) -> Tabulation<'_, Extremum> {
    let rows = |case: &Case, Extremum { value, peaks }| {
        let one = |Peak { at, to }| row_at(case, at, to).with("value", value.clone());
        peaks.into_iter().map(one).collect()
    };
    Tabulation::new(plan, rows).reserving_places()
}

pub fn limit(plan: &Plan<Number>) -> Tabulation<'_, Number> {
    Tabulation::new(plan, |case, value| vec![row(case).with("value", value)])
}

pub fn expand(plan: &Plan<Option<Series>>, is_json: bool) -> Tabulation<'_, Option<Series>> {
    Tabulation::new(plan, move |case, found: Option<Series>| {
        let one = |Series {
                       series,
                       lower,
                       upper,
                       valid,
                       latex,
                   }| {
            let row = row(case).with("series", Cell::Exact(series));
            let row = row
                .with("lower", Cell::Exact(lower))
                .with("upper", Cell::Exact(upper));
            match (valid.map(Cell::Exact), is_json) {
                (valid, true) => row.with("valid", Vec::from(valid)).with("latex", latex),
                ([from, to], false) => row.with("from", from).with("to", to),
            }
        };
        found.into_iter().map(one).collect()
    })
}

pub fn conjecture(plan: &Plan<Checks>) -> Tabulation<'_, Checks> {
    Tabulation::with_status(plan, |case, checks: Checks| {
        let status = if checks.is_proved() {
            Status::Proved
        } else {
            Status::Undecided
        };
        let row = (row(case).with("identity", checks.identity))
            .with("slope_terms", checks.slope_terms)
            .with("margin_terms", checks.margin_terms)
            .with("negative_terms", checks.negative_terms);
        (vec![row.with("verdict", status)], status)
    })
}

/// For a reader each estimate has its own row, next to its certified value. A program gets one row.
pub fn simulate(plan: &Plan<Simulation>, is_one_row: bool) -> Tabulation<'_, Simulation> {
    let mut table = Tabulation::with_status(plan, move |case, found: Simulation| {
        let start = (row(case)
            .with("rounds", found.rounds)
            .with("trees", found.trees))
        .with("abandoned", found.abandoned);
        let estimates = QUANTITIES.into_iter().zip(found.estimates);
        if is_one_row {
            let row = estimates.fold(start, |row, (key, estimate)| row.with(key, estimate));
            let certified = Row::from_iter(QUANTITIES.into_iter().zip(found.certified));
            return (vec![row.with("certified", certified)], Status::Estimate);
        }
        let one = |((quantity, estimate), certified): ((&str, Option<Estimate>), Number)| {
            let row = start.clone().with("quantity", quantity);
            let row = match estimate {
                // Without a key, its two columns have no prefix.
                Some(estimate) => row.with("", estimate),
                None => row.with("estimate", Cell::Null).with("stderr", Cell::Null),
            };
            row.with("certified", certified)
        };
        (
            estimates.zip(found.certified).map(one).collect(),
            Status::Estimate,
        )
    });
    let (estimate, stderr) = (0.0, 0.0);
    for key in QUANTITIES.into_iter().filter(|_| is_one_row) {
        table
            .heading
            .reserve(key, move || Estimate { estimate, stderr });
    }
    table
}

pub fn formula(plan: &Plan<Formula>, is_json: bool) -> Tabulation<'_, Formula> {
    let mut table = Tabulation::new(plan, move |case, formula: Formula| {
        let exact = |expr: &Expr| Cell::Exact(expr.to_string());
        let (mut row, result) = (
            row(case).with("expression", exact(&formula.expression)),
            exact(&formula.listing.result),
        );
        let definitions = formula.listing.definitions.iter();
        if is_json {
            let named = definitions.map(|(name, value)| (name.to_string(), exact(value)));
            let row = row
                .with("where", named.collect::<Row>())
                .with("formula", result);
            let row = row
                .with("latex", formula.latex())
                .with("sympy", formula.sympy());
            return vec![row.with("mathematica", formula.mathematica())];
        }
        // They share one column, since no header can know how many names a later row has.
        let named = Vec::from_iter(definitions.map(|(name, value)| format!("{name} = {value}")));
        if !named.is_empty() {
            row.push("where", named.join("; "));
        }
        vec![row.with("formula", result)]
    });
    table.heading.reserve("where", || Cell::Null);
    table
}

pub fn plot(plot: &Plot) -> Tabulation<'_, Sampled> {
    let Task { texts, across, .. } = plot.task.clone();
    let specimen: Row = texts
        .iter()
        .map(|text| (text.clone(), Cell::any_number()))
        .collect();
    let table = Tabulation::new(&plot.plan, move |case, sampled: Sampled| {
        let one = |sample: &Sample| {
            let own = matches!(across, Across::Range(_)).then(|| (across.name(), &*sample.text));
            let values = texts
                .iter()
                .cloned()
                .zip(sample.numbers().map(Option::<&Number>::cloned));
            row_with(case, exact(case.values().chain(own))).with("values", Row::from_iter(values))
        };
        let has_value = |sample: &&Sample| sample.numbers().any(|number| number.is_some());
        sampled.samples.iter().filter(has_value).map(one).collect()
    });
    let mut table = table.reserving("vars", Variable::is_range, Cell::Null);
    table.heading.reserve("values", move || specimen.clone());
    table
}
