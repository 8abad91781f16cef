//! Entries to a law.

use std::collections::BTreeMap;

use rug::Rational;
use smol_str::SmolStr;

use super::at_line;
use super::entries::{Entries, Entry};
use super::number::{Mark, UNREAD};
use crate::expr::{Expr, brief};
use crate::law::{Family, Law};
use crate::{Error, Result, limits};

/// The most bits that the exact probabilities may need together.
const BITS: u64 = 1 << 28;

pub struct Reading {
    pub law: Law,
    /// Probabilities do not tell.
    individuals: Option<Rational>,
    mean: Rational,
    /// On whatever was not read at face value.
    pub notes: Vec<String>,
}

impl Reading {
    /// What lets a user see at a glance that this is the data.
    pub fn summary(&self) -> String {
        let text = |x: &Rational| Expr::Number(x.clone()).brief();
        let count = self.individuals.as_ref().map(text);
        let count = count.unwrap_or("an unknown number of".into());
        format!("{count} individuals, mean {}", text(&self.mean))
    }
}

/// Reads the entries with each decimal mark. If both make sense, they must give the same law.
pub fn read(entries: &Entries, separator: u8) -> Result<Reading> {
    let [point, comma] = Mark::BOTH.map(|mark| read_with(entries, mark));
    let (mark, mut reading) = match (point, comma) {
        // `1.000` and `2.000` are the same law either way, but not the same number of individuals.
        (Ok(point), Ok(comma)) if point.law == comma.law => {
            let individuals = point
                .individuals
                .filter(|n| Some(n) == comma.individuals.as_ref());
            return Ok(Reading {
                individuals,
                ..point
            });
        }
        (Ok(reading), Ok(_)) if has_round_thousands(entries, ",000") => (Mark::Point, reading),
        (Ok(_), Ok(reading)) if has_round_thousands(entries, ".000") => (Mark::Comma, reading),
        (Ok(_), Ok(_)) => return Err(ambiguous(entries)),
        (Ok(reading), Err(_)) => (Mark::Point, reading),
        (Err(_), Ok(reading)) => (Mark::Comma, reading),
        (Err(point), Err(comma)) => {
            let prefers_comma = unread(entries, Mark::Comma) < unread(entries, Mark::Point);
            return Err(if prefers_comma { comma } else { point });
        }
    };
    // If every cell reads both ways, only the sense of the whole table has decided.
    let reads_both_ways = Mark::BOTH.iter().all(|mark| unread(entries, *mark) == 0);
    if reads_both_ways && let Some((line, cell)) = two_valued(entries) {
        let is_unusual = matches!((separator, mark.thousands()), (b',', '.') | (b';', ','));
        if is_unusual && cell.contains(mark.thousands()) && entries.totals.is_empty() {
            return Err(ambiguous(entries));
        }
        let value = Expr::Number(mark.read(cell).unwrap_or_default());
        reading
            .notes
            .push(format!("`{cell}` on line {line} is read as {value}"));
    }
    Ok(reading)
}

fn cells(entries: &Entries) -> impl Iterator<Item = (usize, &str)> {
    let both = entries
        .list
        .iter()
        .map(|e| [(e.line, &*e.children), (e.line, &*e.weight)]);
    both.flatten()
}

/// How many cells are no numbers with this mark.
fn unread(entries: &Entries, mark: Mark) -> usize {
    cells(entries).filter(|c| mark.read(c.1).is_none()).count()
}

/// The first cell whose value depends on the decimal mark.
fn two_valued(entries: &Entries) -> Option<(usize, &str)> {
    cells(entries).find(|c| Mark::Point.read(c.1) != Mark::Comma.read(c.1))
}

/// Whether the only marks are in counts like `1,000`, beside counts like `500`. A column that was
/// padded with zeros would have them on every row.
fn has_round_thousands(entries: &Entries, ending: &str) -> bool {
    let is_plain = |cell: &str| cell.bytes().all(|b| b.is_ascii_digit());
    let fits =
        |e: &Entry| is_plain(&e.children) && (is_plain(&e.weight) || e.weight.ends_with(ending));
    let is_unpadded = |e: &Entry| is_plain(&e.weight) && e.weight != "0";
    entries.list.iter().all(fits) && entries.list.iter().any(is_unpadded)
}

fn ambiguous(entries: &Entries) -> Error {
    let (line, cell) = two_valued(entries).unwrap_or_default();
    let message = format!(
        "`{cell}` is ambiguous, since its mark may separate thousands or decimals: \
         write whole counts with no separator, or probabilities that add up to 1"
    );
    at_line(line, message)
}

fn read_with(entries: &Entries, mark: Mark) -> Result<Reading> {
    let (mut weights, sum) = weights(entries, mark)?;
    let children: Rational = weights.iter().map(|(n, w)| w.clone() * n).sum();
    let has_percent = check_percentages(entries, mark)?;
    let is_whole = weights.values().all(Rational::is_integer);
    let are_counts = is_whole && !has_percent && !entries.has_shares;
    let column_sum = if entries.is_tally { &children } else { &sum };
    check_totals(entries, mark, column_sum, are_counts)?;
    let mut notes = Vec::from_iter(check_unread(entries, mark, &sum)?);
    if !are_counts {
        notes.extend(check_shares(entries, &sum, has_percent)?);
    }
    weights.retain(|_, weight| !weight.is_zero());
    if !weights.contains_key(&0) || weights.len() < 2 {
        return Err(Error::input(
            "a law needs 0 < χ(0) < 1, so some individuals must have no children and some must \
             have children: if they do, say how to read the table with --law-layout or --law-columns",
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

/// The weight of each number of children, and their sum.
fn weights(entries: &Entries, mark: Mark) -> Result<(BTreeMap<u64, Rational>, Rational)> {
    let (mut weights, mut lines, mut sum) = (BTreeMap::new(), BTreeMap::new(), Rational::new());
    for entry in &entries.list {
        let (children, weight) = read_entry(entry, mark)?;
        sum += &weight;
        let bits = sum.numer().significant_bits() + sum.denom().significant_bits();
        if u64::from(bits) * entries.list.len() as u64 > BITS {
            let message = "the exact probabilities are past the limit of their size: round them";
            return Err(Error::limit(message));
        }
        if let Some(earlier) = lines.insert(children, entry.line)
            && !entries.is_tally
        {
            let message = format!(
                "{children} children are listed on line {earlier} too: merge the two rows, give \
                 `--law-layout observations` if each row is an individual, or pick other columns \
                 with --law-columns"
            );
            return Err(at_line(entry.line, message));
        }
        *weights.entry(children).or_default() += weight;
    }
    Ok((weights, sum))
}

fn read_entry(entry: &Entry, mark: Mark) -> Result<(u64, Rational)> {
    let fault = |cell: &str, what: &str, fix: &str| match cell {
        "" => at_line(entry.line, format!("{what} is missing: {fix}")),
        _ if cell.contains(UNREAD) => not_utf8(entry.line, cell),
        _ => at_line(
            entry.line,
            format!("`{}` is not {what}: {fix}", brief(cell)),
        ),
    };
    let limit = limits::CHILDREN;
    let children = mark
        .read(&entry.children)
        .filter(|n| n.is_integer() && *n <= limit && !entry.children.contains(UNREAD));
    let children = children.and_then(|n| n.numer().to_u64()).ok_or_else(|| {
        let fix = format!("give a whole number from 0 to {limit}, put `# ` before a remark, or pick another column with --law-columns");
        fault(&entry.children, "a number of children", &fix)
    })?;
    let weight = mark.read(&entry.weight).filter(|w| !w.is_negative());
    let fix = "give a number that is not negative, with the same decimal mark on every row";
    let weight = weight.ok_or_else(|| fault(&entry.weight, "a count or a probability", fix))?;
    Ok((children, weight))
}

fn not_utf8(line: usize, cell: &str) -> Error {
    let message = format!(
        "`{}` holds a byte that is not UTF-8: save the file in UTF-8",
        brief(cell)
    );
    at_line(line, message)
}

/// The note on a byte that was taken for a space. In `12½%` it is none, and the sum falls short.
fn check_unread(entries: &Entries, mark: Mark, sum: &Rational) -> Result<Option<String>> {
    let mut unread = entries.list.iter().filter(|e| e.weight.contains(UNREAD));
    let may_be_fraction = |e: &&Entry| e.weight.ends_with('%') && !e.weight.contains(['.', ',']);
    if let Some(entry) = unread.clone().find(may_be_fraction).filter(|_| *sum != 1) {
        return Err(not_utf8(entry.line, &entry.weight));
    }
    Ok(unread.next().map(|Entry { line, weight, .. }| {
        let value = Expr::Number(mark.read(weight).unwrap_or_default());
        format!("`{weight}` on line {line} holds a byte that is not UTF-8, and is read as {value}")
    }))
}

/// Whether the weights have a `%`. Then all need one, apart from zeros.
fn check_percentages(entries: &Entries, mark: Mark) -> Result<bool> {
    let has_sign = |entry: &Entry| entry.weight.ends_with('%');
    if !entries.list.iter().any(has_sign) {
        return Ok(false);
    }
    let is_zero = |entry: &Entry| mark.read(&entry.weight).is_some_and(|w| w.is_zero());
    match entries.list.iter().find(|e| !has_sign(e) && !is_zero(e)) {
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
fn check_totals(entries: &Entries, mark: Mark, sum: &Rational, are_counts: bool) -> Result<()> {
    let agrees =
        |total: Rational| total == *sum || (!are_counts && is_within_one_percent(sum, &total));
    let is_wrong = |total: &&(usize, SmolStr)| !mark.read(&total.1).is_some_and(agrees);
    let Some((line, total)) = entries.totals.iter().find(is_wrong) else {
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
fn check_shares(entries: &Entries, sum: &Rational, has_percent: bool) -> Result<Option<String>> {
    let is_near = |target: u32| is_within_one_percent(sum, &target.into());
    let text = Expr::Number(sum.clone()).brief();
    if is_near(1) || (!has_percent && is_near(100)) {
        let note = format!("the probabilities add up to {text}, and are divided by that");
        return Ok((*sum != 1).then_some(note));
    }
    let line = |entry: Option<&Entry>| entry.map_or(0, |entry| entry.line);
    let (first, last) = (line(entries.list.first()), line(entries.list.last()));
    Err(Error::input(format!(
        "lines {first} to {last}: the probabilities add up to {text}, which is not within 1% of 1: \
         look for a missing or mistyped row, see that they are not cumulative, or give whole counts"
    )))
}
