//! Fills in `report.tex`.

use std::path::Path;

use super::names::figure_name;
use crate::api::Status;
use crate::kernel::Result;
use crate::language::{Parser, escape, latex};
use crate::paper::{Basis, Contents, Crossing, DIGITS, Finding, Panel, Paper, math};

pub fn report_tex(paper: &Paper, directory: &Path) -> Result<String> {
    let panels = Contents::read()?.figures.iter().zip(&paper.figures);
    let panels = Vec::from_iter(panels.map(|(panel, (_, drawn))| figure(panel, !drawn.is_empty())));
    let figures = panels
        .chunks(2)
        .map(|both| format!("\\noindent{}\n\n\\medskip\n", both.join("\\hfill\n")));
    let parts = [
        ("VERSION", env!("CARGO_PKG_VERSION").into()),
        ("DIRECTORY", search_path(directory)),
        ("SUMMARY", summary(paper)),
        ("DIGITS", DIGITS.to_string()),
        ("CLAIMS", paper.findings.iter().map(claim).collect()),
        ("CROSSINGS", paper.crossings.iter().map(crossing).collect()),
        ("FIGURES", figures.collect()),
    ];
    let fill = |text: String, (name, part): (&str, String)| {
        text.replace(&format!("<<{name}>>"), part.trim_end())
    };
    Ok(parts
        .into_iter()
        .fold(include_str!("report.tex").into(), fill))
}

/// Lets pdflatex find the figures from where kjump ran too, if TeX can read the directory's name.
fn search_path(directory: &Path) -> String {
    let is_plain = |c: char| c.is_ascii_alphanumeric() || "-_./".contains(c);
    let name = directory.to_str().filter(|name| name.chars().all(is_plain));
    name.unwrap_or(".").trim_end_matches('/').into()
}

fn summary(paper: &Paper) -> String {
    let count = |test: &dyn Fn(&Finding) -> bool| paper.findings.iter().filter(|f| test(f)).count();
    let verdicts = [
        Status::Proved,
        Status::Agrees,
        Status::Refuted,
        Status::Undecided,
    ];
    let counts = verdicts.map(|verdict| {
        let number = count(&|finding| finding.verdict == verdict);
        format!(r"{number} \emph{{{}}}", verdict.name())
    });
    let (all, counts) = (paper.findings.len(), counts.join(", "));
    let expected = count(&|finding| finding.status().exit_code() == 0);
    let left = match paper.left.is_empty() {
        true => "The run is complete.",
        false => r"\textbf{This run is incomplete: its output lists what is left.}",
    };
    let [definition, lemma, mixed] = [Basis::Definition, Basis::Lemma, Basis::Mixed]
        .map(|basis| count(&|finding| finding.claim.basis == basis));
    format!(
        "Of {all} claims, {expected} have the verdict that we expect. The verdicts: {counts}. \
         Not all are tested by computation: {definition} hold by definition, {lemma} by a lemma, \
         and {mixed} in part by a lemma. {left}"
    )
}

fn claim(finding: &Finding) -> String {
    let claim = finding.claim;
    let typeset = |k| Some(Parser::new(Some(k)).claim(&claim.claim).ok()?.latex());
    let formula = match (finding.limit(), &finding.value) {
        (Some(limit), Some(_)) => {
            format!(r"${} \to {}$", math(&claim.claim), latex::decimal(&limit))
        }
        (Some(limit), None) => format!(r"${} \to {}$", math(&claim.claim), math(&limit)),
        _ => latex::in_k(typeset).map_or_else(|| escape(&claim.claim), |math| format!("${math}$")),
    };
    let value = |(name, value): &(String, String)| format!("${} = {}$", math(name), math(value));
    let detail = match (&finding.counterexample, finding.digits, finding.verdict) {
        (Some(point), ..) => {
            let values: Vec<_> = point.iter().map(value).collect();
            format!(
                r"at {}\newline\texttt{{{}}}",
                values.join(", "),
                escape(&claim.id)
            )
        }
        (_, Some(digits), Status::Agrees) => format!("to {digits} digits"),
        (.., Status::Proved) => format!(r"\texttt{{{}}}", escape(&claim.id)),
        _ => String::new(),
    };
    let basis = claim.because.as_ref().map_or(String::new(), |because| {
        format!(r"\basis{{{}}}{{{}}}", claim.basis.name(), escape(because))
    });
    let arguments = [
        escape(&claim.place),
        claim.source.name().into(),
        escape(&claim.says),
        // Lines break between comparisons, and not inside one.
        formula.replace(r"\;\mathrm{and}\; ", r"$ and $"),
        finding.scope.latex().join(r"\newline "),
        finding.verdict.name().into(),
        detail,
        basis,
    ];
    format!("\\claim{{{}}}\n", arguments.join("}{"))
}

fn crossing(crossing: &Crossing) -> String {
    let equation = crossing.equation;
    let [left, right] = equation.sides.each_ref().map(|side| math(side));
    let [unknown, from, to] = equation.over.each_ref().map(|text| math(text));
    let fixed = |[name, value]: &[String; 2]| format!(", ${} = {}$", math(name), math(value));
    let fixed: String = equation.at.iter().map(fixed).collect();
    let value = crossing.value.as_ref().and_then(|number| number.value());
    let value = value.map_or("undecided".into(), |text| {
        format!("${unknown} = {}$", latex::decimal(&text))
    });
    let range = match &equation.over[2][..] {
        "inf" => format!("{unknown} > {from}"),
        _ => format!(r"{from} \le {unknown} \le {to}"),
    };
    format!("${left} = {right}$ & ${range}${fixed} & {value} \\\\\n")
}

fn figure(figure: &Panel, is_drawn: bool) -> String {
    let picture = match is_drawn {
        true => format!(
            r"\includegraphics[width=\linewidth]{{{}}}",
            figure_name(&figure.number)
        ),
        false => "No point was decided.".into(),
    };
    let [number, caption] = [&figure.number, &figure.caption].map(|text| escape(text));
    format!(r"\panel{{{picture}}}{{{number}}}{{{caption}}}")
}
