//! Lays a table out with a column for each k.

use std::collections::HashMap;

use super::line::{Field, Line, Name, VALUE};

type Fields<'a> = Vec<(Name<'a>, Field<'a>)>;

/// Merges the lines that have the same game and variables. Where a k has several such lines, its
/// nth joins the nth of the others.
pub fn by_k(lines: &[Line]) -> Vec<Line> {
    let mut merged: Vec<(Fields, Fields)> = Vec::new();
    let (mut places, mut counts, mut ranks) = (HashMap::new(), HashMap::new(), HashMap::new());
    let names_k = |(_, exact): &(Name, Field)| exact.text.contains('k');
    for line in lines {
        let (mut k, mut point, mut results) = ("", Vec::new(), Vec::new());
        for (name, field) in line.codes().map(Name::decode).zip(line.fields()) {
            match (name.group, name.key) {
                ("", "k") => k = field.text,
                // The same text, such as `ncrit_k`, has a value for each k.
                ("vars", key) if key.ends_with(VALUE) && point.last().is_some_and(names_k) => {
                    results.push((Name { k, ..name }, field));
                }
                ("", "game") | ("vars", _) => point.push((name, field)),
                _ => results.push((Name { k, ..name }, field)),
            }
        }
        for (name, _) in &results {
            let rank = ranks.len();
            ranks.entry((name.group, name.key)).or_insert(rank);
        }
        let texts: Vec<_> = point.iter().map(|(_, field)| field.text).collect();
        let count = counts.entry((texts.clone(), k)).or_insert(0_usize);
        *count += 1;
        let place = *places.entry((texts, *count)).or_insert_with(|| {
            merged.push((point, Vec::new()));
            merged.len() - 1
        });
        merged[place].1.extend(results);
    }
    let join = |(point, mut results): (Fields<'_>, Fields<'_>)| {
        results.sort_by_key(|(name, _)| ranks.get(&(name.group, name.key)).copied());
        let mut line = Line::default();
        for (name, field) in point.into_iter().chain(results) {
            line.push(name, field.is_number, field.text);
        }
        line
    };
    merged.into_iter().map(join).collect()
}
