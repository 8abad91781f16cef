//! Entries to a law.

use std::collections::BTreeMap;

use rug::Rational;

use super::choice::Choice;
use super::content::Content;
use super::entries::Entry;
use super::number::{Mark, UNREAD, is_number};
use super::rows::at_line;
use super::table::Table;
use crate::kernel::expr::{Expr, brief};
use crate::kernel::law::{Family, Law};
use crate::kernel::{Error, Result};
use crate::limits;

/// The most bits that the exact probabilities may need together.
const BITS: u64 = 1 << 28;

pub struct Reading {
    pub law: Law,
    /// Probabilities do not tell.
    pub individuals: Option<Rational>,
    pub mean: Rational,
    /// On whatever was not read at face value.
    pub notes: Vec<String>,
}

/// Reads the entries with each decimal mark. If both make sense, they must give the same law.
pub fn read(table: &Table, choice: Choice, entries: &[Entry]) -> Result<Reading> {
    let cells = || (entries.iter()).flat_map(|e| [(e.line, e.children), (e.line, &*e.weight)]);
    let faults = Mark::BOTH.map(|mark| cells().filter(|c| mark.read(c.1).is_none()).count());
    let two_valued = cells().find(|c| Mark::Point.read(c.1) != Mark::Comma.read(c.1));
    let (line, cell) = two_valued.unwrap_or_default();
    let ambiguous = || {
        let message =
            format!("`{cell}` is ambiguous, since its mark may separate thousands or decimals");
        Err(at_line(line, message)
            .hint("write whole counts with no separator, or probabilities that add up to 1"))
    };
    let (mark, mut reading) = match Mark::BOTH.map(|mark| read_with(table, choice, entries, mark)) {
        // `1.000` and `2.000` are the same law either way, but not the same number of individuals.
        [Ok(mut point), Ok(comma)] if point.law == comma.law => {
            (point.individuals).take_if(|n| Some(&*n) != comma.individuals.as_ref());
            return Ok(point);
        }
        [Ok(reading), Ok(_)] if has_round_thousands(entries, ",000") => (Mark::Point, reading),
        [Ok(_), Ok(reading)] if has_round_thousands(entries, ".000") => (Mark::Comma, reading),
        [Ok(_), Ok(_)] => return ambiguous(),
        [Ok(reading), Err(_)] => (Mark::Point, reading),
        [Err(_), Ok(reading)] => (Mark::Comma, reading),
        [Err(point), Err(comma)] => return Err(if faults[1] < faults[0] { comma } else { point }),
    };
    // If every cell reads both ways, only the sense of the whole table has decided.
    if faults == [0, 0] && two_valued.is_some() {
        let is_unusual = matches!(
            (table.separator, mark.thousands()),
            (b',', '.') | (b';', ',')
        );
        if is_unusual && cell.contains(mark.thousands()) && table.totals.is_empty() {
            return ambiguous();
        }
        let value = Expr::Number(mark.read(cell).unwrap_or_default());
        (reading.notes).push(format!("`{cell}` on line {line} is read as {value}"));
    }
    Ok(reading)
}

/// Whether the only marks are in counts like `1,000`, beside counts like `500`. A column that was
/// padded with zeros would have them on every row.
fn has_round_thousands(entries: &[Entry], ending: &str) -> bool {
    let is_plain = |cell: &str| cell.bytes().all(|b| b.is_ascii_digit());
    let fits =
        |e: &Entry| is_plain(e.children) && (is_plain(&e.weight) || e.weight.ends_with(ending));
    let is_unpadded = |e: &Entry| is_plain(&e.weight) && e.weight != "0";
    entries.iter().all(fits) && entries.iter().any(is_unpadded)
}

fn read_with(table: &Table, choice: Choice, entries: &[Entry], mark: Mark) -> Result<Reading> {
    let has_percent = entries.iter().any(|entry| entry.weight.ends_with('%'));
    let (mut weights, mut lines) = (BTreeMap::<u64, Rational>::new(), BTreeMap::new());
    let mut sum = Rational::new();
    for entry in entries {
        let (children, weight) = read_entry(entry, mark)?;
        if has_percent && !entry.weight.ends_with('%') && !weight.is_zero() {
            return Err(at_line(entry.line, "this row has no `%`, and others do").hint("add it"));
        }
        sum += &weight;
        let bits = sum.numer().significant_bits() + sum.denom().significant_bits();
        if u64::from(bits) * entries.len() as u64 > BITS {
            let message = "the exact probabilities are past the limit of their size";
            return Err(Error::limit(message).hint("round them"));
        }
        // Among observations, `2` and `2.0` are two entries.
        if let (Some(earlier), Some(_)) = (lines.insert(children, entry.line), choice.weights) {
            let message = format!("{children} children are listed on line {earlier} too");
            return Err(at_line(entry.line, message).hint(
                "merge the two rows, give the setting `law_layout = observations` if each row \
                 is an individual, or pick other columns with the setting `law_columns`",
            ));
        }
        *weights.entry(children).or_default() += weight;
    }
    let children: Rational = weights.iter().map(|(n, w)| w.clone() * n).sum();
    let has_shares = has_percent || choice.weights.is_some_and(|c| c.kind == Content::Shares);
    let are_counts = !has_shares && weights.values().all(Rational::is_integer);
    match choice.weights {
        Some(column) => check_totals(table, column.place, mark, &sum, are_counts)?,
        None => check_totals(table, choice.children.place, mark, &children, true)?,
    }
    let mut notes = Vec::from_iter(check_unread(entries, mark, &sum)?);
    if !are_counts {
        notes.extend(check_shares(entries, &sum, has_percent)?);
    }
    weights.retain(|_, weight| !weight.is_zero());
    if !weights.contains_key(&0) || weights.len() < 2 {
        return Err(Error::input(
            "a law needs 0 < χ(0) < 1, so some individuals must have no children and some \
             must have children",
        )
        .hint(
            "if they do, say how to read the table with the setting `law_layout` or the \
             setting `law_columns`",
        ));
    }
    let share = |(n, weight): (u64, Rational)| (n, Expr::Number(weight / &sum));
    Ok(Reading {
        law: Law::new(Family::Pmf(weights.into_iter().map(share).collect())),
        mean: children / &sum,
        individuals: are_counts.then_some(sum),
        notes,
    })
}

fn read_entry(entry: &Entry, mark: Mark) -> Result<(u64, Rational)> {
    let limit = limits::CHILDREN;
    let is_allowed = |n: &Rational| n.is_integer() && *n <= limit;
    let children = (mark.read(entry.children).filter(is_allowed)).and_then(|n| n.numer().to_u64());
    let Some(children) = children.filter(|_| !entry.children.contains(UNREAD)) else {
        let fix = format!(
            "give a whole number from 0 to {limit}, put `# ` before a remark, or pick another \
             column with the setting `law_columns`"
        );
        return Err(fault(entry, entry.children, "a number of children", &fix));
    };
    let fix = "give a number that is not negative, with the same decimal mark on every row";
    match mark.read(&entry.weight).filter(|w| !w.is_negative()) {
        Some(weight) => Ok((children, weight)),
        None => Err(fault(entry, &entry.weight, "a count or a probability", fix)),
    }
}

fn fault(entry: &Entry, cell: &str, what: &str, fix: &str) -> Error {
    let (message, fix) = match brief(cell) {
        _ if cell.is_empty() => (format!("{what} is missing"), fix),
        shown if cell.contains(UNREAD) => (
            format!("`{shown}` holds a byte that is not UTF-8"),
            "save the file in UTF-8",
        ),
        shown => (format!("`{shown}` is not {what}"), fix),
    };
    at_line(entry.line, message).hint(fix)
}

/// The note on a byte that was taken for a space. In `12½%` it is none, and the sum falls short.
fn check_unread(entries: &[Entry], mark: Mark, sum: &Rational) -> Result<Option<String>> {
    let mut unread = entries.iter().filter(|e| e.weight.contains(UNREAD));
    let may_be_fraction = |e: &&Entry| e.weight.ends_with('%') && !e.weight.contains(['.', ',']);
    if let Some(entry) = unread.clone().find(may_be_fraction).filter(|_| *sum != 1) {
        return Err(fault(entry, &entry.weight, "a percentage", "retype it"));
    }
    Ok(unread.next().map(|Entry { line, weight, .. }| {
        let value = Expr::Number(mark.read(weight).unwrap_or_default());
        format!("`{weight}` on line {line} holds a byte that is not UTF-8, and is read as {value}")
    }))
}

fn is_within_one_percent(x: &Rational, target: &Rational) -> bool {
    (x.clone() - target).abs() * 100_u32 <= *target
}

/// A stated total guards against a lost row. Rounded shares may miss theirs by 1%.
fn check_totals(
    table: &Table,
    place: usize,
    mark: Mark,
    sum: &Rational,
    exact: bool,
) -> Result<()> {
    let agrees = |total: Rational| total == *sum || (!exact && is_within_one_percent(sum, &total));
    for row in &table.totals {
        let cell = Some(row.cell(place)).filter(|cell| is_number(cell));
        let total = cell.or(row.filled().last()).unwrap_or("");
        if !mark.read(total).is_some_and(agrees) {
            let (total, sum) = (brief(total), Expr::Number(sum.clone()).brief());
            let message =
                format!("`{total}` stands where a total would, but the rows add up to {sum}");
            return Err(
                at_line(row.line, message).hint("correct the rows, or complete or remove this one")
            );
        }
    }
    Ok(())
}

/// Shares must add up to about 1, or to about 100 if they have no `%`. The result is a note.
fn check_shares(entries: &[Entry], sum: &Rational, has_percent: bool) -> Result<Option<String>> {
    let is_near = |target: u32| is_within_one_percent(sum, &target.into());
    let text = Expr::Number(sum.clone()).brief();
    if is_near(1) || (!has_percent && is_near(100)) {
        let note = format!("the probabilities add up to {text}, and are divided by that");
        return Ok((*sum != 1).then_some(note));
    }
    let [first, last] = [entries.first(), entries.last()].map(|e| e.map_or(0, |e| e.line));
    Err(Error::input(format!(
        "lines {first} to {last}: the probabilities add up to {text}, which is not within \
         1% of 1"
    ))
    .hint(
        "look for a missing or mistyped row, see that they are not cumulative, or give \
         whole counts",
    ))
}
