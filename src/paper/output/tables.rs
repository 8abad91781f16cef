//! The two tables of thresholds. Each has a row for each k, with normal play and then misère play.

use super::names::{File, INTERPRETABILITY, THRESHOLDS, table_names};
use crate::kernel::Result;
use crate::paper::{CriticalValue, Paper, PivotThreshold};
use crate::report::table::{Heading, PackedRows, Row, StoredReport};

/// The keys of each game's columns in the second table, with their titles in LaTeX.
const PIVOT_COLUMNS: [[(&str, &str); 2]; 2] = [
    [
        ("normal_draws", r"\mathrm{ncrit}_k"),
        ("normal_pivot", r"\mathrm{npivot}_k = 1"),
    ],
    [
        ("misere_draws", r"\mathrm{mcrit}_k"),
        ("misere_pivot", r"\mathrm{mpivot}_k = 1"),
    ],
];

impl Paper {
    pub(super) fn tables(&self, heading: &Heading) -> Result<Vec<File>> {
        let rows = self.thresholds.as_chunks().0.iter().map(threshold_row);
        let mut files = table(THRESHOLDS, heading.clone(), rows)?;
        let (mut heading, titles) = (heading.clone(), PIVOT_COLUMNS.as_flattened().iter());
        (heading.symbols).extend(titles.map(|&(key, title)| (key.into(), title.into())));
        let rows = self.pivot_thresholds.as_chunks().0.iter().map(pivot_row);
        files.extend(table(INTERPRETABILITY, heading, rows)?);
        Ok(files)
    }
}

fn threshold_row([normal, misere]: &[CriticalValue; 2]) -> Row {
    let values = Row::new().with("ncrit_k", normal.value.clone());
    let values = values.with("mcrit_k", misere.value.clone());
    Row::new().with("k", normal.k).with("values", values)
}

fn pivot_row(games: &[PivotThreshold; 2]) -> Row {
    let mut row = Row::new().with("k", games[0].k);
    for (game, [(draws, _), (pivot, _)]) in games.iter().zip(PIVOT_COLUMNS) {
        row.push(draws, game.draws.clone());
        row.push(pivot, game.value.clone());
    }
    row
}

/// One table, in each format.
fn table(name: &str, heading: Heading, rows: impl Iterator<Item = Row>) -> Result<Vec<File>> {
    let mut table = StoredReport::new(heading);
    table.push(PackedRows::new(&Vec::from_iter(rows))?)?;
    let files =
        table_names(name).map(|(name, format)| Ok((name, table.text(format.into())?.into())));
    files.into_iter().collect()
}
