//! Text, JSON, CSV, Markdown and LaTeX.

use serde_json::json as value;

use crate::{json, kjump};

fn output(line: &str) -> String {
    kjump(line).exits(0).stdout
}

/// The CSV of a command as a strict reader sees it: every record has as many fields as the header.
fn records(line: &str) -> Vec<Vec<String>> {
    let text = output(&format!("{line} --format csv"));
    let mut reader = csv::ReaderBuilder::new();
    let records = reader.has_headers(false).from_reader(text.as_bytes());
    records.into_deserialize().map(Result::unwrap).collect()
}

#[test]
fn text_starts_with_the_law() {
    let text = output("outcomes --law binary(t) --at t=1/2");
    let lines: Vec<_> = text.lines().collect();
    assert_eq!(lines[0], "law: binary(t)");
    assert!(lines[1].contains("G(s) = 1 - t + t*s^2"), "{text}");
    assert_eq!(lines[2], "mean: 2*t");
}

#[test]
fn text_aligns_decimal_points() {
    let expected = "x     1/x\n 0.5  2.00\n40    0.0250\n";
    assert_eq!(output("eval 1/x --at x=0.5,40 --digits 3"), expected);
}

#[test]
fn long_numbers_get_a_line_each() {
    let text = output("eval pi 1/3 --digits 100");
    assert!(text.starts_with("pi  = 3.14159265358979"), "{text}");
    assert!(text.contains(&format!("\n1/3 = 0.{}\n", "3".repeat(100))));
}

#[test]
fn json_has_the_documented_keys() {
    let third = value!({"value": "0.333", "lo": "0.3333333", "hi": "0.3333334"});
    let zero = value!({"value": "0", "lo": "0", "hi": "0"});
    let expected = value!({
        "kjump": env!("CARGO_PKG_VERSION"),
        "command": ["eval", "1/x", "0", "--at", "x=3", "--digits", "3", "--format", "json"],
        "law": null,
        "status": "certified",
        "rows": [{"vars": {"x": "3"}, "values": {"1/x": third, "0": zero}}],
        "left": [], "assumptions": [], "notes": [],
    });
    assert_eq!(json("eval 1/x 0 --at x=3 --digits 3", 0), expected);
}

#[test]
fn an_assumed_pgf_is_listed() {
    let line = "eval G(1/2) --law pgf((exp(s)+exp(-s))/(e+1/e)) --assume-valid";
    assert_eq!(json(line, 0)["assumptions"].as_array().unwrap().len(), 1);
    assert!(output(line).contains("assumed: "));
    assert!(
        kjump(&format!("{line} --format csv"))
            .stderr
            .contains("assumed: ")
    );
}

#[test]
fn csv_has_columns_for_bounds() {
    let expected = [["pi", "pi_lo", "pi_hi"], ["3.14", "3.141592", "3.141593"]];
    assert_eq!(records("eval pi --digits 3 --bounds"), expected);
}

#[test]
fn csv_keeps_formulas_from_running_and_numbers_as_they_are() {
    let records = records("eval -x min(x,1) --at x=-2,-1/2 --digits 1");
    assert_eq!(records[0], ["x", "'-x", "min(x,1)", "x_value"]);
    assert_eq!(records[1], ["-2", "2", "-2", "-2"]);
    assert_eq!(records[2], ["'-1/2", "0.5", "-0.5", "-0.500000000000000"]);
}

#[test]
fn csv_holds_only_the_table() {
    let run = kjump("eval x*(exp(log(3))-3) --at x=1 --max-bits 100 --format csv").exits(3);
    assert_eq!(run.stdout, "x,x*(exp(log(3))-3)\n1,\n");
    assert!(run.stderr.starts_with("left: x = 1: "), "{}", run.stderr);
}

#[test]
fn csv_has_one_header_when_later_rows_have_more_keys() {
    let records = records("fixed-points -k 1,2 --lambda 3..4.5:0.001 --automaton --digits 3");
    assert!(records.len() > 7000);
    let last = ["p_1_2", "pivot", "interpretable"].map(|key| format!("automaton_{key}"));
    assert!(records[0].ends_with(&last), "{:?}", records[0]);
    assert!(!records[0].contains(&"automaton".into()));
}

/// In each of these, the column comes into use only after the header is written.
#[test]
fn a_long_table_has_one_header() {
    let certificate = tempfile::NamedTempFile::new().unwrap();
    let forged = tempfile::NamedTempFile::new().unwrap();
    let [good, bad] = [&certificate, &forged].map(|file| file.path().display());
    output(&format!(
        "prove x>0 --over x=1..4100:1 --certificate \"{good}\""
    ));
    let proofs = std::fs::read_to_string(&certificate).unwrap();
    std::fs::write(&forged, proofs.replace("x > 0", "x < 0")).unwrap();
    let grid = "--over a=4100..0:-1";
    for (line, column) in [
        (format!("check a>0 {grid}"), "counterexample_a"),
        (
            format!("prove a+x>0 {grid} --over x=0..1"),
            "counterexample_x",
        ),
        (
            format!("solve a*x=0 {grid} --over x=-1..1 --bounds"),
            "to_x_hi",
        ),
        (format!("maximize a*x {grid} --over x=0..1"), "to_x"),
        (format!("plot a sqrt(1-a) {grid} --bounds"), "sqrt(1-a)_lo"),
        (format!("eval a+x_k {grid} --at x_k=1 -k 1,2"), "x_2"),
        (
            format!(
                "formula exp(x+y)*a+exp(x+y)^2*min(a,1)+(1-min(a,1))*log(x+y+z)^log(x+y+z) {grid} --names always"
            ),
            "where",
        ),
        (format!("verify \"{good}\" \"{bad}\""), "reason"),
        (
            "simulate --law binary(t) --over t=0.9999999..0:-1e-4 --rounds 1 --trees 2".into(),
            "mean_stderr",
        ),
    ] {
        let text = kjump(&format!("{line} --format csv")).stdout;
        let mut reader = csv::Reader::from_reader(text.as_bytes());
        let place = reader
            .headers()
            .unwrap()
            .iter()
            .position(|title| title == column);
        let place = place.unwrap_or_else(|| panic!("{line}: no column {column}"));
        let rows: Vec<_> = reader.records().map(Result::unwrap).collect();
        assert!(rows.len() > 4096 && !text.contains("\n\n"), "{line}");
        assert!(
            rows[4096..].iter().any(|row| !row[place].is_empty()),
            "{line}"
        );
    }
    for (format, rule) in [
        ("latex", r"\toprule"),
        ("markdown", "|\n|:"),
        ("text", "verdict"),
    ] {
        let table = kjump(&format!("check a>0 {grid} --format {format}")).exits(1);
        assert_eq!(table.stdout.matches(rule).count(), 1, "{format}");
    }
}

#[test]
fn a_variable_does_not_take_the_title_of_a_key() {
    let records = records("fixed-points --law poisson(x) --at x=1");
    assert_eq!(records[0][2..4], ["vars_x", "x"]);
}

#[test]
fn each_k_can_have_its_columns() {
    let records = records("table k*x x^k -k 1,2 --at x=3,4 --digits 2 --k-columns");
    assert_eq!(
        records[0],
        ["x", "k*x (k=1)", "k*x (k=2)", "x^k (k=1)", "x^k (k=2)"]
    );
    assert_eq!(
        records[1..],
        [
            ["3", "3.0", "6.0", "3.0", "9.0"],
            ["4", "4.0", "8.0", "4.0", "16"]
        ]
    );
}

#[test]
fn markdown_escapes_markup() {
    let expected = "| x_1 | 2\\*x_1\\*3 |\n|:----|:----------|\n| 1   | 6.0       |\n";
    assert_eq!(
        output("eval 2*x_1*3 --at x_1=1 --digits 2 --format markdown"),
        expected
    );
}

#[test]
fn latex_is_a_booktabs_table_under_its_command() {
    let expected = r#"% kjump eval "lambda^2/3" --lambda 1e-9,3 --digits 3 --format latex
% Needs \usepackage{booktabs}.
\begin{tabular}{r@{}lr@{}l}
\toprule
\multicolumn{2}{c}{$\lambda$} & \multicolumn{2}{c}{$\frac{\lambda^{2}}{3}$} \\
\midrule
$1$&${}\times 10^{-9}$ & $3$&$.33\times 10^{-19}$ \\
$3$& & $3$&$.00$ \\
\bottomrule
\end{tabular}
"#;
    assert_eq!(
        output("eval lambda^2/3 --lambda 1e-9,3 --digits 3 --format latex"),
        expected
    );
}

#[test]
fn latex_headers_are_mathematics() {
    for (typed, expected) in [
        ("nl_2", r"\mathrm{nl}_{2}"),
        ("H_k'(c_{k-1}/2)", r"H_{k}'\left(\frac{c_{k-1}}{2}\right)"),
        ("(c_k^3)^2", r"(c_{k}^{3})^{2}"),
        ("1-(c_2-chi(0))", r"1 - (c_{2} - \chi(0))"),
        ("(-c_2)^2*3", r"(-c_{2})^{2} \cdot 3"),
        ("c_{k+1}*k", r"c_{k+1} \cdot k"),
    ] {
        let table = output(&format!("eval {typed} --lambda 2 --format latex"));
        assert!(table.contains(&format!("{{${expected}$}}")), "{table}");
    }
}

#[test]
fn latex_bounds_share_their_digits() {
    let table = output("eval pi --digits 3 --bounds --format latex");
    assert!(table.contains(r"$3$&$.14159^{3}_{2}$"), "{table}");
}

#[test]
fn a_line_break_cannot_end_a_latex_comment() {
    let table = output("eval \"1+\n\\pi\" --format latex");
    assert_eq!(table.lines().nth(2), Some(r"\begin{tabular}{r@{}l}"));
}

#[test]
fn a_report_says_that_it_leaves_notes_out() {
    let notes = &json("prove x>0 --over x=1..10050:1", 0)["notes"];
    assert_eq!(notes[9999], "For x = 10000: x > 0.");
    assert_eq!(notes[10000], "more for later rows, past the first 10000");
    assert!(notes[10001].is_null());
}
