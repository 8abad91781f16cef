//! What a report says before its rows.

use std::collections::HashMap;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::row::{Cell, Row};
use crate::kernel::law::Law;
use crate::language::latex::{Labels, Tex};

/// Makes a row with the right columns. It may be large, and most tables never need it.
type Specimen = Arc<dyn Fn() -> Row + Send + Sync>;

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Heading {
    /// The arguments, without the program's name.
    pub command: Vec<String>,
    /// The law, its generating function and its mean, each with its name.
    pub facts: Vec<(String, String)>,
    /// What the law takes on trust.
    pub(super) assumptions: Vec<String>,
    /// For a column's title, the LaTeX mathematics that stands for it.
    pub symbols: HashMap<String, String>,
    /// The texts of the expressions that have columns, and their labels.
    pub(super) expressions: Vec<String>,
    pub(super) labels: Labels,
    pub(super) caption: Option<Tex>,
    /// The decimal places of all numbers, if those are fixed.
    pub(super) places: Option<usize>,
    /// Whether it has no certified numbers.
    pub(super) is_exact: bool,
    #[serde(skip)]
    pub(super) reserved: Vec<Specimen>,
}

fn facts(law: &Law) -> Vec<(String, String)> {
    let mean = law.mean_formula();
    vec![
        ("law".into(), law.to_string()),
        (
            "generating function".into(),
            format!("G(s) = {}", law.generating_function()),
        ),
        (
            "mean".into(),
            mean.map_or("G'(1)".into(), |mean| mean.to_string()),
        ),
    ]
}

impl Heading {
    pub fn new(law: Option<&Law>) -> Self {
        Self {
            facts: law.map(facts).unwrap_or_default(),
            assumptions: law.into_iter().flat_map(Law::assumptions).collect(),
            ..Self::default()
        }
    }

    pub fn law(&self) -> Option<&str> {
        self.facts.first().map(|(_, law)| law.as_str())
    }

    /// Announces a cell like `specimen`, which only some rows have. A table whose header goes out
    /// before its last row is known keeps columns for it.
    pub fn reserve<C: Into<Cell>>(
        &mut self,
        key: &'static str,
        specimen: impl Fn() -> C + Send + Sync + 'static,
    ) {
        self.reserved
            .push(Arc::new(move || Row::new().with(key, specimen())));
    }
}
