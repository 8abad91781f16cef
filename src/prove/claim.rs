//! Proves or refutes a claim on ranges of its variables.

use std::collections::BTreeMap;
use std::sync::Arc;

use rug::Rational;

use super::counterexample::Prober;
use super::ranges::{NO_POINT, Ranges};
use super::search::Search;
use super::thresholds::{Proved, Resolver};
use crate::arith::{Big, Jet, Number, Real};
use crate::expr::{Binding, Claim, Declaration, Expr, Symbol};
use crate::game::HORIZON;
use crate::law::Law;
use crate::verify::format::{ClaimProof, Exact, Proof, Variable};
use crate::verify::{Cell, Enclose, Statement};
use crate::{Error, Left, Options, Result};

/// Ends an undecidable claim within some seconds.
const DEFAULT_BOXES: u64 = 150_000;
/// The boxes that are left are reported as at most this many regions.
const REGIONS: usize = 8;

const NO_FORMAT: &str = "a certificate cannot hold a threshold at a fixed value of a variable that \
                         `diff` moves; put a number in the threshold's place";

pub enum Verdict {
    /// The proof, and its theorem in words.
    Proved(Box<ClaimProof>, String),
    /// Values of all the variables at which the claim is proved false.
    Refuted(Vec<Binding>),
    Undecided(Vec<Left>),
}

pub fn prove(
    law: &Law,
    claim: &Claim,
    variables: &[Declaration],
    options: &Options,
) -> Result<Verdict> {
    let plain = Statement::new(law, claim, variables, &[])?;
    let terms = Statement::terms(claim, variables);
    if terms
        .iter()
        .any(|term| matches!(term.symbol, Symbol::Duration(_)))
    {
        return Err(Error::input(
            "proofs have no rule for mean durations; `kjump check` compares them at points",
        ));
    }
    plain.scene.objection.clone().map_or(Ok(()), Err)?;
    let options = &Options {
        digits: options.digits,
        ..plain.footprint().fit(&options.digits(15)?)?
    };
    let resolver = Resolver::for_variables(law, variables, options);
    let proved = match resolver.resolve_all(&terms)? {
        Ok(proved) => proved,
        Err(left) => return Ok(Verdict::Undecided(left)),
    };
    // A certificate's law has a mass of 1 identically, and is also that of its thresholds. A value
    // may go into it only if no `diff` moves that variable.
    let is_kept =
        |name| !law.variables().contains(name) || resolver.law().variables().contains(name);
    let shares_law = proved.is_empty() || plain.scene.moved.iter().all(is_kept);
    let law = match () {
        _ if !proved.is_empty() && shares_law => resolver.law(),
        _ if law.variables().len() > 1 || law.is_normalised() != Ok(true) => &plain.scene.law,
        _ => law,
    };
    if !terms.is_empty() && !law.is_normalised()? {
        return Err(Error::input(format!(
            "the weights of {law} must add up to 1 on the whole range"
        )));
    }
    let thresholds = Vec::from_iter(proved.iter().map(|one| one.threshold.clone()));
    let statement = Statement::new(law, claim, variables, &thresholds)?;
    let search = Search::new(options, DEFAULT_BOXES);
    let (cut, mut left) = cut_off(&statement, &search)?;
    let bounded = statement.up_to(cut.as_ref())?;
    let ranges = Ranges::of(&bounded, cut.is_some(), &search)?;
    ranges.require_whole()?;

    let (prober, cube) = (
        Prober::new(&bounded, &search),
        Cell::unit(bounded.ranges().count()),
    );
    let mut found = prober.at_corners()?;
    let rule = Enclose {
        statement: &bounded,
        brackets: BTreeMap::new(),
    };
    let cover = match found {
        Some(_) => Err(Vec::new()),
        None => search.cover(&rule, &cube, usize::MAX, |cell| {
            found = prober.within(cell);
            found.is_some()
        }),
    };
    if let (None, Err(cells)) = (&found, &cover) {
        let regions = regions(cells);
        for cell in regions.iter().chain(cells.first()).chain(cells.last()) {
            found = found.or(prober.at_simplest(cell)?);
        }
        left.splice(
            0..0,
            regions.iter().map(|cell| describe(&bounded, &search, cell)),
        );
    }
    let whole = |reason: &str| {
        let left = describe(&bounded, &search, &cube);
        let reason = reason.into();
        Verdict::Undecided(vec![Left { reason, ..left }])
    };
    Ok(match (found, cover) {
        (Some(point), _) => Verdict::Refuted(point),
        (None, Ok(_)) if left.is_empty() && !ranges.has_point => whole(NO_POINT),
        (None, Ok(_)) if left.is_empty() && !shares_law => whole(NO_FORMAT),
        (None, Ok(cover)) if left.is_empty() => {
            let theorem = statement.theorem(cut.as_ref(), search.checker);
            let proof = |one: &Arc<Proved>| Proof::Draws(one.proof.clone());
            let proof = ClaimProof {
                law: (!terms.is_empty()).then(|| law.to_string()),
                claim: claim.to_string(),
                variables: variables.iter().map(recorded).collect(),
                assumptions: theorem.assumptions,
                thresholds: proved.iter().map(proof).collect(),
                tail: cut.as_ref().map(Exact::from),
                cover,
            };
            Verdict::Proved(Box::new(proof), theorem.statement)
        }
        _ => Verdict::Undecided(left),
    })
}

/// Where to cut off the unbounded ranges, if there are any, and what that leaves.
fn cut_off(statement: &Statement, search: &Search) -> Result<(Option<Rational>, Vec<Left>)> {
    let unbounded: Vec<_> = statement
        .ranges()
        .filter(|range| range.2.is_none())
        .collect();
    if unbounded.is_empty() {
        return Ok((None, Vec::new()));
    }
    let mut start = Rational::from(2);
    let cube = Cell::unit(statement.ranges().count());
    for (_, from, _) in &unbounded {
        let ends = enclose(statement, search, &cube, from).rational_ends();
        let (_, from) =
            ends.ok_or_else(|| Error::input(format!("the range's start {from} has no bound")))?;
        start = start.max(from.floor() + 1);
    }
    let families = statement.tail_families().map(|(_, families)| families);
    let tails = families
        .iter()
        .flatten()
        .filter_map(|family| family.tail_start());
    let start = tails.map(Rational::from).fold(start, Rational::max);
    let requirements = statement.requirements();
    let counts_from =
        |start: &_| (requirements.iter()).all(|r| statement.is_met_from(&r.test, start));
    if let Some(start) = (0..12_u32)
        .map(|i| start.clone() << i)
        .find(|start| statement.holds_from(start) && counts_from(start))
    {
        return Ok((Some(start), Vec::new()));
    }
    let end: Rational = if families.is_some() {
        start * 2
    } else {
        start + HORIZON
    };
    let left = |(name, ..): &(&crate::expr::Name, _, _)| Left {
        region: vec![(
            name.to_string(),
            [Expr::from(end.clone()).to_string(), Exact::INFINITY.into()],
        )],
        reason: "no lemma gives the claim on this unbounded end; prove it on a bounded range"
            .into(),
    };
    Ok((Some(end.clone()), unbounded.iter().map(left).collect()))
}

/// Encloses an expression in the variables, on a cell.
fn enclose(statement: &Statement, search: &Search, cell: &Cell, expr: &Expr) -> Big {
    let bits = cell.resolution().min(256) + 64;
    let unit: Vec<_> = cell
        .enclose::<Big>(bits)
        .into_iter()
        .map(Jet::constant)
        .collect();
    let value = search.checker.with_effort(|effort| {
        let context = statement.context(bits, effort).on_box();
        statement.evaluator(&context, &unit)?.evaluate(expr)
    });
    value.map_or_else(|_| Big::unknown_at(bits), |jet| jet.coefficient(0))
}

/// A few boxes that hold all of `cells`, apart along the first axis.
fn regions(cells: &[Cell]) -> Vec<Cell> {
    let absorb = |region: &mut Cell, other: &Cell| {
        for ([lo, hi], [from, to]) in region.sides.iter_mut().zip(&other.sides) {
            (*lo, *hi) = (from.min(lo).clone(), to.max(hi).clone());
        }
    };
    let mut sorted: Vec<&Cell> = cells.iter().collect();
    sorted.sort_by(|a, b| a.sides.cmp(&b.sides));
    let mut regions: Vec<Cell> = Vec::new();
    for cell in sorted {
        let full = regions.len() == REGIONS;
        let touches = |region: &Cell| {
            region
                .sides
                .first()
                .zip(cell.sides.first())
                .is_none_or(|(a, b)| b[0] <= a[1])
        };
        match regions.last_mut() {
            Some(region) if full || touches(region) => absorb(region, cell),
            _ => regions.push(cell.clone()),
        }
    }
    regions
}

fn describe(statement: &Statement, search: &Search, cell: &Cell) -> Left {
    let digits = 4 + cell.resolution().min(256) as usize * 3 / 10;
    let side = |(name, ..): (&crate::expr::Name, _, _)| {
        let range = Number::new(
            enclose(statement, search, cell, &Expr::Variable(name.clone())),
            digits,
        );
        (name.to_string(), [range.lo(), range.hi()])
    };
    let cause = "the two sides may touch here, or a term may have a pole or a kink";
    let reason = match search.budget.exhausted() {
        Some(reason @ crate::solve::Reason::Interrupted) => reason.to_string(),
        Some(reason) => format!("{cause}: {reason}"),
        None => format!("{cause}; --max-bits may help"),
    };
    Left {
        region: statement.ranges().map(side).collect(),
        reason,
    }
}

fn recorded(variable: &Declaration) -> Variable {
    let name = variable.name().to_string();
    match variable {
        Declaration::Value(binding) => Variable::Value {
            name,
            value: binding.value.to_string(),
        },
        Declaration::Range { from, to, .. } => Variable::Range {
            name,
            from: from.to_string(),
            to: to.as_ref().map_or(Exact::INFINITY.into(), Expr::to_string),
        },
    }
}
