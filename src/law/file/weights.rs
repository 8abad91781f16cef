//! Two columns of text to a law.

use std::collections::BTreeMap;

use rug::Rational;

use super::at_line;
use super::number::Mark;
use super::table::{Entry, Table};
use crate::expr::{Expr, brief};
use crate::law::{Family, Law};
use crate::{Error, Result, limits};

/// The most bits that the exact probabilities may need together.
const BITS: u64 = 1 << 28;

type Reading = (Law, Vec<String>);

/// Reads the table with each decimal mark. If both make sense, they must give the same law.
pub fn law(table: &Table, separator: u8) -> Result<Reading> {
    let [point, comma] = Mark::BOTH.map(|mark| read(table, mark));
    let (mark, (law, mut notes)) = match (point, comma) {
        (Ok(point), Ok(comma)) if point.0 == comma.0 => return Ok(point),
        (Ok(reading), Ok(_)) if has_round_thousands(table, ",000") => (Mark::Point, reading),
        (Ok(_), Ok(reading)) if has_round_thousands(table, ".000") => (Mark::Comma, reading),
        (Ok(_), Ok(_)) => return Err(ambiguous(table)),
        (Ok(reading), Err(_)) => (Mark::Point, reading),
        (Err(_), Ok(reading)) => (Mark::Comma, reading),
        (Err(point), Err(comma)) => {
            let prefers_comma = unread(table, Mark::Comma) < unread(table, Mark::Point);
            return Err(if prefers_comma { comma } else { point });
        }
    };
    // If every cell reads both ways, only the sense of the whole table has decided.
    let reads_both_ways = Mark::BOTH.iter().all(|mark| unread(table, *mark) == 0);
    if reads_both_ways && let Some((line, cell)) = two_valued(table) {
        let is_unusual = matches!((separator, mark.thousands()), (b',', '.') | (b';', ','));
        if is_unusual && cell.contains(mark.thousands()) && table.totals.is_empty() {
            return Err(ambiguous(table));
        }
        let value = Expr::Number(mark.read(cell).unwrap_or_default());
        notes.push(format!("`{cell}` on line {line} is read as {value}"));
    }
    Ok((law, notes))
}

fn cells(table: &Table) -> impl Iterator<Item = (usize, &str)> {
    let both = table
        .entries
        .iter()
        .map(|e| [(e.line, &*e.children), (e.line, &*e.weight)]);
    both.flatten()
}

/// How many cells are no numbers with this mark.
fn unread(table: &Table, mark: Mark) -> usize {
    cells(table).filter(|c| mark.read(c.1).is_none()).count()
}

/// The first cell whose value depends on the decimal mark.
fn two_valued(table: &Table) -> Option<(usize, &str)> {
    cells(table).find(|c| Mark::Point.read(c.1) != Mark::Comma.read(c.1))
}

/// Whether the only marks are in counts like `1,000`, beside counts like `500`. A column that was
/// padded with zeros would have them on every row.
fn has_round_thousands(table: &Table, ending: &str) -> bool {
    let is_plain = |cell: &str| cell.bytes().all(|b| b.is_ascii_digit());
    let fits =
        |e: &Entry| is_plain(&e.children) && (is_plain(&e.weight) || e.weight.ends_with(ending));
    let is_unpadded = |e: &Entry| is_plain(&e.weight) && e.weight != "0";
    table.entries.iter().all(fits) && table.entries.iter().any(is_unpadded)
}

fn ambiguous(table: &Table) -> Error {
    let (line, cell) = two_valued(table).unwrap_or_default();
    let message = format!(
        "`{cell}` is ambiguous, since its mark may separate thousands or decimals: \
         write whole counts with no separator, or probabilities that add up to 1"
    );
    at_line(line, message)
}

fn read(table: &Table, mark: Mark) -> Result<Reading> {
    let (mut weights, mut sum) = (BTreeMap::new(), Rational::new());
    for entry in &table.entries {
        let (children, weight) = read_entry(entry, mark)?;
        sum += &weight;
        let bits = sum.numer().significant_bits() + sum.denom().significant_bits();
        if u64::from(bits) * table.entries.len() as u64 > BITS {
            let message = "the exact probabilities are past the limit of their size: round them";
            return Err(Error::limit(message));
        }
        if let Some((earlier, _)) = weights.insert(children, (entry.line, weight)) {
            let message =
                format!("{children} children are listed on line {earlier} too: merge the two rows");
            return Err(at_line(entry.line, message));
        }
    }
    let has_percent = check_percentages(table, mark)?;
    let is_whole = weights.values().all(|entry| entry.1.is_integer());
    let are_counts = is_whole && !has_percent && !table.has_shares;
    check_totals(table, mark, &sum, are_counts)?;
    let note = match are_counts {
        true => None,
        false => check_shares(table, &sum, has_percent)?,
    };
    weights.retain(|_, entry| !entry.1.is_zero());
    if !weights.contains_key(&0) || weights.len() < 2 {
        return Err(Error::input(
            "a law needs 0 < χ(0) < 1: the first column counts children, and both 0 and some \
             other number need a positive weight in the second",
        ));
    }
    let shares = weights
        .into_iter()
        .map(|(n, (_, weight))| (n, Expr::Number(weight / &sum)));
    Ok((
        Law::new(Family::Pmf(shares.collect())),
        note.into_iter().collect(),
    ))
}

fn read_entry(entry: &Entry, mark: Mark) -> Result<(u64, Rational)> {
    let fault = |cell: &str, what: &str, fix: &str| match cell {
        "" => at_line(entry.line, format!("{what} is missing: {fix}")),
        _ => at_line(
            entry.line,
            format!("`{}` is not {what}: {fix}", brief(cell)),
        ),
    };
    let limit = limits::CHILDREN;
    let children = mark
        .read(&entry.children)
        .filter(|n| n.is_integer() && *n <= limit);
    let children = children.and_then(|n| n.numer().to_u64()).ok_or_else(|| {
        let fix = format!("give a whole number from 0 to {limit}, or put `#` before a remark");
        fault(&entry.children, "a number of children", &fix)
    })?;
    let weight = mark.read(&entry.weight).filter(|w| !w.is_negative());
    let fix = "give a number that is not negative, with the same decimal mark on every row";
    let weight = weight.ok_or_else(|| fault(&entry.weight, "a count or a probability", fix))?;
    Ok((children, weight))
}

/// Whether the weights have a `%`. Then all need one, apart from zeros.
fn check_percentages(table: &Table, mark: Mark) -> Result<bool> {
    let has_sign = |entry: &Entry| entry.weight.ends_with('%');
    if !table.entries.iter().any(has_sign) {
        return Ok(false);
    }
    let is_zero = |entry: &Entry| mark.read(&entry.weight).is_some_and(|w| w.is_zero());
    match table.entries.iter().find(|e| !has_sign(e) && !is_zero(e)) {
        Some(entry) => Err(at_line(
            entry.line,
            "this row has no `%`, and others do: add it",
        )),
        None => Ok(true),
    }
}

fn is_within_one_percent(x: &Rational, target: &Rational) -> bool {
    (x.clone() - target).abs() * 100_u32 <= *target
}

/// A stated total guards against a lost row. Rounded shares may miss theirs by 1%.
fn check_totals(table: &Table, mark: Mark, sum: &Rational, are_counts: bool) -> Result<()> {
    let agrees =
        |total: Rational| total == *sum || (!are_counts && is_within_one_percent(sum, &total));
    let is_wrong = |total: &&(usize, String)| !mark.read(&total.1).is_some_and(agrees);
    let Some((line, total)) = table.totals.iter().find(is_wrong) else {
        return Ok(());
    };
    let (total, sum) = (brief(total), Expr::Number(sum.clone()).brief());
    let message = format!(
        "`{total}` stands where a total would, but the rows add up to {sum}: \
         correct the rows, or complete or remove this one"
    );
    Err(at_line(*line, message))
}

/// Shares must add up to about 1, or to about 100 if they have no `%`. The result is a note.
fn check_shares(table: &Table, sum: &Rational, has_percent: bool) -> Result<Option<String>> {
    let is_near = |target: u32| is_within_one_percent(sum, &target.into());
    let text = Expr::Number(sum.clone()).brief();
    if is_near(1) || (!has_percent && is_near(100)) {
        let note = format!("the probabilities add up to {text}, and are divided by that");
        return Ok((*sum != 1).then_some(note));
    }
    let line = |entry: Option<&Entry>| entry.map_or(0, |entry| entry.line);
    let (first, last) = (line(table.entries.first()), line(table.entries.last()));
    Err(Error::input(format!(
        "lines {first} to {last}: the probabilities add up to {text}, which is not within 1% of 1: \
         look for a missing or mistyped row, or give whole counts"
    )))
}
