//! What the name of a column says about it.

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
/// Beginnings of words.
const CUMULATIVE: [&str; 7] = ["cum", "kum", "summenh", "acum", "accum", "cdf", "ecdf"];
const CUMULATIVE_PHRASES: [&str; 9] = [
    "running", "at most", "at least", "or fewer", "or less", "or more", "<=", "≤", "≥",
];
/// Whole names.
const INDEX: &str = "index row rowname rownames unnamed no nr obs";

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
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
    Unknown,
}

impl Kind {
    pub fn of(name: &str) -> Self {
        let words = words(name);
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
        } else if name.starts_with("Count of ") {
            Self::Counts // a pivot table, whatever it counts
        } else if says("id ids identifier") {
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
}

pub fn is_cumulative(text: &str) -> bool {
    let begins = |word: &String| word == "cf" || CUMULATIVE.iter().any(|s| word.starts_with(s));
    let lower = text.to_lowercase().replace('_', " ");
    words(text).iter().any(begins) || CUMULATIVE_PHRASES.iter().any(|p| lower.contains(p))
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
