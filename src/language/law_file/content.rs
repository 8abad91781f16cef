//! What the name of a column says about its content.

use super::number::UNREAD;

const CHILDREN: &str = "child children offspring offsprings kid kids progeny descendants daughters \
                        sons kinder kinderzahl nachkommen enfant enfants hijos figli filhos kinderen";
/// These may be the children, or how many have that number.
const EITHER: &str = "size degree";
/// The odd spelling is `Häufigkeit` in Windows-1252.
const COUNTS: &str = "count counts freq freqs frequency frequencies weight weights families anzahl \
                      familien häufigkeit haeufigkeit h\u{fffd}ufigkeit effectif effectifs \
                      fréquence familles frecuencia familias frequenza aantal";
const SHARES: &str = "prob probs probability probabilities percent percentage percentages pct \
                      prop proportion proportions share shares relative pmf prozent anteil";
/// Words, or their beginnings before a word for weights, as in `cumfreq`.
const CUMULATIVE: [&str; 8] = ["cum", "kum", "acum", "accum", "cf", "cdf", "ecdf", "ccdf"];
const CUMULATIVE_PHRASES: [&str; 17] = [
    "running",
    "summenh",
    "c.f.",
    "at most",
    "at least",
    "up to",
    "or fewer",
    "or less",
    "or more",
    "höchstens",
    "mindestens",
    "au plus",
    "au moins",
    "<=",
    ">=",
    "≤",
    "≥",
];
/// What follows one of these describes the individuals, as in `families with k children`.
const CLAUSES: &str = "with having mit avec";
const IDS: &str = "id ids identifier";
/// Whole names.
const INDEX: &str = "index row rowname rownames unnamed no nr obs";

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Content {
    Children,
    /// Children or their counts, as in `offspring count`.
    Either,
    Counts,
    Shares,
    Cumulative,
    /// It tells individuals apart.
    Id,
    /// The labels of rows. R and pandas put row numbers there, but also the values that they count.
    Index,
    /// Most of its cells are no numbers, and its name says nothing.
    Text,
    Unknown,
}

impl Content {
    pub fn of(name: &str) -> Self {
        let mut words = words(name);
        let clause = words.iter().position(|word| is_among(word, CLAUSES));
        words.truncate(clause.unwrap_or(words.len()));
        let says = |list| words.iter().any(|word| is_among(word, list));
        // `nkids`, `numchildren`
        let is_joined = |word: &String| {
            let mut stems = ["n", "num"].iter().filter_map(|n| word.strip_prefix(n));
            stems.any(|stem| is_among(stem, CHILDREN))
        };
        let says_children = says(CHILDREN) || words.iter().any(is_joined);
        if is_cumulative(name) {
            Self::Cumulative
        } else if name.contains('%') || says(SHARES) {
            Self::Shares
        } else if name.starts_with("Count of ") || (says(IDS) && (says(COUNTS) || says("counta"))) {
            Self::Counts // a pivot table or a query, whatever it counts
        } else if says(IDS) {
            Self::Id
        } else if says(EITHER) || (says_children && says(COUNTS)) {
            Self::Either
        } else if says_children {
            Self::Children
        } else if says(COUNTS) {
            Self::Counts
        } else if is_among(&words.concat(), INDEX) {
            Self::Index
        } else {
            Self::Unknown
        }
    }

    pub fn is_weights(self) -> bool {
        matches!(self, Self::Counts | Self::Shares)
    }

    /// Whether it may be children or weights.
    pub fn is_data(self) -> bool {
        self.is_weights() || matches!(self, Self::Children | Self::Unknown)
    }
}

/// A phrase beside a number, as in `aged 45 or more`, speaks of something else.
fn is_cumulative(name: &str) -> bool {
    let is_ending = |rest: &str| {
        rest.starts_with("ul")
            || ["", "sum", COUNTS, SHARES]
                .iter()
                .any(|l| is_among(rest, l))
    };
    let is_word = |word: &String| {
        CUMULATIVE
            .iter()
            .filter_map(|s| word.strip_prefix(s))
            .any(is_ending)
    };
    let lower = name.to_lowercase().replace('_', " ");
    let is_general = |(before, after): (&str, &str)| {
        !before.trim_end().ends_with(char::is_numeric)
            && !after.trim_start().starts_with(char::is_numeric)
    };
    let mut phrases = CUMULATIVE_PHRASES
        .iter()
        .filter_map(|p| lower.split_once(p));
    words(name).iter().any(is_word) || phrases.any(is_general)
}

/// Whether `word` is in a list of words with spaces between.
pub fn is_among(word: &str, list: &str) -> bool {
    list.split(' ').any(|entry| entry == word)
}

/// The words of a label, in lower case. `motherID` has two.
pub fn words(label: &str) -> Vec<String> {
    let (mut spaced, mut follows_lower) = (String::new(), false);
    for c in label.chars() {
        if follows_lower && c.is_uppercase() {
            spaced.push(' ');
        }
        let is_letter = c.is_alphabetic() || c == UNREAD;
        spaced.push(if is_letter { c } else { ' ' });
        follows_lower = c.is_lowercase();
    }
    spaced.split_whitespace().map(str::to_lowercase).collect()
}
