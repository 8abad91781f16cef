//! Text, and phrases with mathematics in them.

use super::lines::inline;
use super::math::word;
use crate::kernel::expr::{Phrase, Piece};
use crate::language::pasted::GREEK;

/// The signs of a phrase that LaTeX writes otherwise.
const SIGNS: [(&str, &str); 11] = [
    ("<=", r"\le"),
    (">=", r"\ge"),
    (" in ", r" \in "),
    ("poisson", r"\mathrm{Poisson}"),
    ("negbinomial", r"\mathrm{NegBinomial}"),
    ("binomial", r"\mathrm{Binomial}"),
    ("geometric", r"\mathrm{Geometric}"),
    ("binary", r"\mathrm{Binary}"),
    ("pmf", r"\mathrm{pmf}"),
    ("mix", r"\mathrm{mix}"),
    ("pgf", r"\mathrm{pgf}"),
];

/// The mathematics for a character that TeX's text fonts lack.
pub(super) fn symbol(c: char) -> Option<String> {
    Some(match c {
        '<' | '>' | '|' => c.into(),
        '≤' => r"\le".into(),
        '≥' => r"\ge".into(),
        '≠' => r"\ne".into(),
        '≈' => r"\approx".into(),
        '∈' => r"\in".into(),
        '→' => r"\to".into(),
        'ℓ' => r"\ell".into(),
        'Λ' => r"\Lambda".into(),
        '₀'..='₉' => format!("{{}}_{}", u32::from(c) - u32::from('₀')),
        '−' => "-".into(),
        '′' => "'".into(),
        _ => word(GREEK.split(' ').find_map(|entry| entry.strip_prefix(c))?),
    })
}

/// Any text as LaTeX text that shows it and does nothing else.
pub fn escape(text: &str) -> String {
    let character = |c: char| match (c, symbol(c)) {
        (_, Some(math)) => format!("${math}$"),
        ('#' | '$' | '%' | '&' | '_' | '{' | '}', _) => format!(r"\{c}"),
        ('\\', _) => r"\textbackslash{}".into(),
        ('"', _) => r"\texttt{\symbol{34}}".into(),
        ('`', _) => r"\textasciigrave{}".into(),
        ('^', _) => r"\textasciicircum{}".into(),
        ('~', _) => r"\textasciitilde{}".into(),
        ('[' | '*', _) => format!("{{{c}}}"), // or a `\\` before it would take it as an argument
        _ if c.is_control() => " ".into(),
        _ if c.is_ascii() || LATIN.contains(c) => c.into(),
        _ => format!("U+{:04X}", u32::from(c)),
    };
    // TeX would make a dash of two hyphens.
    String::from_iter(text.chars().map(character)).replace("--", "-{}-{}")
}

/// What LaTeX sets without a package.
const LATIN: &str =
    "ÀÁÂÃÄÅÆÇÈÉÊËÌÍÎÏÑÒÓÔÕÖØÙÚÛÜÝßàáâãäåæçèéêëìíîïñòóôõöøùúûüýÿŁłŐőŰűČčĆćŠšŚśŽžŘřŃń±×–—‘’“”…";

fn signs(plain: &str) -> String {
    let spelled = plain.chars().map(|c| symbol(c).unwrap_or(c.into()));
    let respell = |text: String, (plain, latex): (&str, &str)| text.replace(plain, latex);
    SIGNS.into_iter().fold(spelled.collect(), respell)
}

impl Phrase {
    /// For a paragraph.
    pub fn latex(&self) -> String {
        let is_words = |piece: &Piece| matches!(piece, Piece::Words(_));
        let typeset = |piece: &Piece| match piece {
            Piece::Words(words) => escape(words),
            Piece::Signs(plain) => signs(plain),
            Piece::Expr(expr) => expr.latex(),
            Piece::Claim(claim) => claim.latex(),
        };
        let run = |run: &[Piece]| match String::from_iter(run.iter().map(typeset)) {
            words if run.iter().all(is_words) => words,
            math => inline(&math),
        };
        self.0
            .chunk_by(|a, b| is_words(a) == is_words(b))
            .map(run)
            .collect()
    }
}

#[cfg(test)]
mod tests {
    use super::escape;

    #[test]
    fn text_stays_text() {
        let expected = r"{[}\textbackslash{}a\{b\} 5\% \& $\lambda$ $<$ U+2603";
        assert_eq!(escape("[\\a{b} 5%\n& λ < ☃"), expected);
    }
}
