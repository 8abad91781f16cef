//! The rows of each command, with the keys that the docs list.

use std::sync::Arc;

use super::row::{Audience, Cell, Row};
use super::tabulation::Tabulation;
use crate::api::{Across, Case, Formula, Plan, Plot, Sampled, Status, Task, Variable};
use crate::kernel::Play;
use crate::kernel::expr::Expr;
use crate::language::symbolic::{Checks, sympy};
use crate::language::{Number, Parser};
use crate::search::claims::Verdict;
use crate::search::curves::Sample;
use crate::search::draws::Tile;
use crate::search::ends::Series;
use crate::search::explore::{Extremum, Peak, Solution};
use crate::search::point::{Automaton, Check, Duration, FixedPoint, Outcomes};
use crate::search::simulate::{Estimate, Simulation};
use crate::search::{Transition, Transitions};

const QUANTITIES: [&str; 4] = ["lose", "win", "unfinished", "mean"];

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
    table.of_values()
}

fn automaton_row(automaton: Automaton) -> Row {
    let start = Row::new().with("draw", automaton.draw);
    let masses = automaton.p.into_iter();
    let row = masses.fold(start, |row, ((i, j), p)| row.with(format!("p_{i}_{j}"), p));
    row.with("pivot", automaton.pivot)
        .with("interpretable", automaton.interpretable)
}

/// The cells of an automaton for jumps of `k`, which include those for shorter ones.
fn automaton_specimen(k: usize) -> Row {
    let any = Number::unknown(1);
    automaton_row(Automaton {
        p: Automaton::indices(k)
            .map(|pair| (pair, any.clone()))
            .collect(),
        draw: any.clone(),
        pivot: any,
        interpretable: None,
    })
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
    let table = table.typeset("automaton_pivot", r"\rho");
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

pub fn phases(plan: &Plan<Vec<Tile>>) -> Tabulation<'_, Vec<Tile>> {
    let rows = |case: &Case, tile: Tile| {
        let sides = || case.ranges().map(String::from).zip(tile.sides.clone());
        let with_box = |sides: Row| {
            let row = row(case).with("box", sides);
            row.with("draws", tile.draws).with("void", tile.is_void)
        };
        let listed = sides().map(|(name, ends)| (name, Vec::from(ends.map(Cell::Exact))));
        let named =
            |ends: [String; 2]| Row::from_iter(["lo", "hi"].into_iter().zip(ends.map(Cell::Exact)));
        [
            with_box(listed.collect()).only_for(Audience::Json),
            with_box(sides().map(|(name, ends)| (name, named(ends))).collect())
                .only_for(Audience::Tables),
        ]
    };
    Tabulation::new(plan, move |case, tiles: Vec<Tile>| {
        tiles
            .into_iter()
            .flat_map(|tile| rows(case, tile))
            .collect()
    })
    .exact()
}

pub fn eval(plan: &Plan<Vec<Number>>, texts: Vec<String>) -> Tabulation<'_, Vec<Number>> {
    let keys = texts.to_vec();
    let rows = move |case: &Case, numbers: Vec<Number>| {
        vec![row(case).with("values", Row::from_iter(keys.iter().cloned().zip(numbers)))]
    };
    Tabulation::new(plan, rows)
        .of_expressions(&texts)
        .of_values()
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
    table.reserving_points("counterexample", |_| true).exact()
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
            .map(|Solution { at, to, others }| row_at(case, [vec![at], others].concat(), to))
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

pub fn expand(plan: &Plan<Option<Series>>) -> Tabulation<'_, Option<Series>> {
    let formula = |text: String| match Parser::for_display(None).expression(&text) {
        Ok(expr) => Cell::Formula(text, sympy(&expr)),
        Err(_) => Cell::Exact(text),
    };
    Tabulation::new(plan, move |case, found: Option<Series>| {
        let Some(Series {
            series,
            lower,
            upper,
            valid,
            latex,
        }) = found
        else {
            return Vec::new();
        };
        let row = row(case).with("series", formula(series));
        let row = row
            .with("lower", formula(lower))
            .with("upper", formula(upper));
        let [from, to] = valid.map(Cell::Exact);
        let json = row.clone().with("valid", vec![from.clone(), to.clone()]);
        vec![
            json.with("latex", latex).only_for(Audience::Json),
            row.with("from", from)
                .with("to", to)
                .only_for(Audience::Tables),
        ]
    })
    .exact()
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
    .exact()
}

/// For a reader each estimate has its own row, next to its certified value. A program gets one row.
pub fn simulate(plan: &Plan<Simulation>) -> Tabulation<'_, Simulation> {
    let mut table = Tabulation::with_status(plan, move |case, found: Simulation| {
        let start = (row(case)
            .with("rounds", found.rounds)
            .with("trees", found.trees))
        .with("abandoned", found.abandoned);
        let estimates = QUANTITIES.into_iter().zip(found.estimates);
        let whole = (estimates.clone()).fold(start.clone(), |row, (key, one)| row.with(key, one));
        let certified = Row::from_iter(QUANTITIES.into_iter().zip(found.certified.clone()));
        let whole = whole
            .with("certified", certified)
            .only_for(Audience::Programs);
        let one = |((quantity, estimate), certified): ((&str, Option<Estimate>), Number)| {
            let row = start.clone().with("quantity", quantity);
            let row = match estimate {
                // Without a key, its two columns have no prefix.
                Some(estimate) => row.with("", estimate),
                None => row.with("estimate", Cell::Null).with("stderr", Cell::Null),
            };
            row.with("certified", certified).only_for(Audience::Readers)
        };
        let rows = estimates.zip(found.certified).map(one);
        (rows.chain([whole]).collect(), Status::Estimate)
    });
    let (estimate, stderr) = (0.0, 0.0);
    let specimen =
        move || Row::from_iter(QUANTITIES.map(|key| (key, Estimate { estimate, stderr })));
    (table.heading.reserved).push(Arc::new(move || specimen().only_for(Audience::Programs)));
    table
}

pub fn formula(plan: &Plan<Formula>) -> Tabulation<'_, Formula> {
    let mut table = Tabulation::new(plan, move |case, formula: Formula| {
        let exact = |expr: &Expr| Cell::Exact(expr.to_string());
        let mut row = row(case).with("expression", exact(&formula.expression));
        let (definitions, sympy) = (formula.listing.definitions.iter(), formula.sympy());
        let result = Cell::Formula(formula.listing.result.to_string(), sympy.clone());
        let named = definitions
            .clone()
            .map(|(name, value)| (name.to_string(), exact(value)));
        let json = row
            .clone()
            .with("where", Row::from_iter(named))
            .with("formula", result.clone());
        let json = json.with("latex", formula.latex()).with("sympy", sympy);
        // In a table they share one column, since no header can know how many names a later row has.
        let named = Vec::from_iter(definitions.map(|(name, value)| format!("{name} = {value}")));
        if !named.is_empty() {
            row.push("where", named.join("; "));
        }
        vec![
            json.with("mathematica", formula.mathematica())
                .only_for(Audience::Json),
            row.with("formula", result).only_for(Audience::Tables),
        ]
    });
    table.heading.reserve("where", || Cell::Null);
    table.exact()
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
    let mut table = table
        .reserving_points("vars", Variable::is_range)
        .of_expressions(&plot.task.texts);
    table.heading.reserve("values", move || specimen.clone());
    table
}
