//! The LaTeX file: the notation, each theorem with its proof, and how to check them.

use sha2::{Digest, Sha256};

use super::method::method;
use super::notation::notation;
use crate::kernel::proof::{Certificate, Theorem};
use crate::language::escape;
use crate::report::command::printed_command_line;

const VERSION: &str = env!("CARGO_PKG_VERSION");
/// What a certificate is called if it has no file.
const UNNAMED: &str = "proof.json";
/// A line may break after so many letters of a word in typewriter type.
const LONG_WORD: usize = 32;

const ENVIRONMENTS: &str = r"% Needs no package. It uses the manuscript's environments `theorem` and `proof`, if there are any.
\ifcsname theorem\endcsname\else\newtheorem{theorem}{Theorem}\fi
\ifcsname proof\endcsname\else\newenvironment{proof}{\par\noindent\emph{Proof.}}{\par\medskip}\fi";

const TRUSTED: &str = "Besides the checker's code and the library MPFR, the proof takes the lemmas on trust. They are proved in \
    that manual, which is not refereed.";
const FROM_THE_PAPER: &str = "From D.~Bhasin and M.~Podder, \\emph{Combinatorics and Number Theory} 13 (2024), 1--58, it takes \
    that the map of a game increases, and that its least fixed point is the probability of a loss. The formulas for the \
    map and for the other outcomes are those of the manual.";

/// Where a certificate is, and what made it.
#[derive(Clone, Copy, Default)]
pub struct Origin<'a> {
    pub file: Option<&'a str>,
    /// As a shell takes it.
    pub command: Option<&'a str>,
}

#[derive(Default)]
pub struct Document {
    notation: Vec<&'static str>,
    body: String,
    /// The rules of the latest proof, which the next need not repeat.
    rules: String,
    uses_law: bool,
}

/// The SHA-256 of a file, as `sha256sum` prints it.
pub fn checksum(bytes: &[u8]) -> String {
    Sha256::digest(bytes)
        .iter()
        .map(|byte| format!("{byte:02x}"))
        .collect()
}

/// Typewriter type in which each character is itself, so that it can be copied from the page.
fn typewriter(text: &str) -> String {
    let (mut tex, mut letters) = (String::new(), 0);
    for c in text.chars() {
        letters = if c == ' ' { 0 } else { letters + 1 };
        if letters > LONG_WORD && letters % (LONG_WORD / 4) == 1 {
            tex += r"\allowbreak ";
        }
        tex += &match c {
            '\'' => r"\textquotesingle{}".into(),
            '-' | ',' if tex.ends_with(c) => format!("{{}}{c}"),
            _ if r#"\{}$&#^_%~<>|"`"#.contains(c) => format!(r"\symbol{{{}}}", u32::from(c)),
            _ if c.is_ascii_graphic() => c.into(),
            _ => escape(&c.to_string()),
        };
    }
    format!(r"\texttt{{{tex}}}")
}

fn displayed(text: &str) -> String {
    format!(
        "\\begin{{flushleft}}\\small\\frenchspacing\n{}\n\\end{{flushleft}}",
        typewriter(text)
    )
}

/// Each sentence once, on a line of its own.
fn sentences(all: &[&str]) -> String {
    let first = all
        .iter()
        .enumerate()
        .filter(|(n, sentence)| !all[..*n].contains(sentence));
    Vec::from_iter(first.map(|(_, sentence)| *sentence)).join("\n")
}

fn statement(theorem: &Theorem) -> String {
    let mut statement = theorem.wording().latex();
    statement
        .get_mut(..1)
        .into_iter()
        .for_each(str::make_ascii_uppercase);
    for assumption in theorem.law().iter().flat_map(|law| law.assumed()) {
        statement += &format!(
            "\nThis assumes that {}, which is not proved.",
            assumption.latex()
        );
    }
    statement
}

impl Document {
    /// `theorems` are what `verify` gave for the `certificate` that has this `text`.
    pub fn add(
        &mut self,
        (text, origin): (&str, Origin),
        certificate: &Certificate,
        theorems: &[Theorem],
    ) {
        for (proof, theorem) in certificate.proofs().iter().zip(theorems) {
            let (plan, rules) = method(proof, theorem);
            let rules = match sentences(&rules) {
                rules if rules == self.rules && !rules.is_empty() => {
                    "The rules are those of the proof before.".into()
                }
                rules => {
                    self.rules.clone_from(&rules);
                    rules
                }
            };
            self.body += &format!(
                "\n\\begin{{theorem}}\n{}\n\\end{{theorem}}\n\\begin{{proof}}\n\
                 The proof is a computation in interval arithmetic, and cites lemmas from the manual of kjump~{VERSION}.\n\
                 {}\n\\end{{proof}}\n",
                statement(theorem),
                [plan, rules].join("\n").trim_end(),
            );
            self.notation.extend(notation(theorem));
            self.uses_law |= theorem.law().is_some();
        }
        self.add_check(&checksum(text.as_bytes()), origin, theorems.len());
    }

    fn add_check(&mut self, checksum: &str, Origin { file, command }: Origin, theorems: usize) {
        let name = file.unwrap_or(UNNAMED);
        let made = command.map_or(String::new(), |command| {
            let flag = file.map_or(format!(" --certificate {UNNAMED}"), |_| String::new());
            format!(
                "It was made by the command\n{}\n",
                displayed(&(command.to_owned() + &flag))
            )
        });
        let what = match theorems {
            1 => "the theorem above".into(),
            _ => format!("the {theorems} theorems above"),
        };
        self.body += &format!(
            "\n% SHA-256: {checksum}\n\\noindent\\emph{{How to check it.}}\n\
             The certificate {} records the computation. Its \\mbox{{SHA-256}} checksum is\n{}\n{made}\
             The command {} checks each step again, and prints {what}.\n",
            typewriter(name),
            displayed(checksum),
            typewriter(&printed_command_line(&["verify".into(), name.into()])),
        );
    }

    pub fn is_empty(&self) -> bool {
        self.body.is_empty()
    }

    /// `command` goes into a comment.
    pub fn text(&self, command: &str) -> String {
        let notation = match sentences(&self.notation) {
            none if none.is_empty() => none,
            all => format!("\n\\noindent\\emph{{Notation.}}\n{all}\n"),
        };
        let paper = self.uses_law.then_some(FROM_THE_PAPER);
        let trusted = Vec::from_iter([TRUSTED].into_iter().chain(paper)).join("\n");
        let body = &self.body;
        format!(
            "% {command}\n{ENVIRONMENTS}\n\\begin{{sloppypar}}\n{notation}{body}{trusted}\n\\end{{sloppypar}}\n\\medskip\n"
        )
    }
}
