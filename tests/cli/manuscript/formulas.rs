//! Formulas that are longer than a line, or than a page.

use super::Manuscript;
use crate::{float, kjump, rows};

const AMSMATH: &str = r"\documentclass{article}\usepackage{amsmath}";

#[test]
fn every_kind_of_long_formula_fits_the_page() {
    let manuscript = Manuscript::new();
    let sum = Vec::from_iter((1..40).map(|n| format!("{n}*x^{n}"))).join(" + ");
    let product = Vec::from_iter((1..40).map(|n| format!("(x + {n})"))).join("*");
    let nest = format!("{}x{}", "log(".repeat(60), ")".repeat(60));
    let lines = [
        "H_4'(c_4)".into(),
        "J_8'(cm_8)".into(),
        "H_6''(x)".into(),
        "J_5(x) --general".into(),
        "H_3'(x) --general --names never".into(),
        "H_2'(x) --law geometric(p) --names never".into(),
        "J_2(x) --law negbinomial(r,p) --names never".into(),
        "3^400*x/7^300".into(),
        format!(r#""sqrt({sum})/abs({product}) + y^({sum})" --names never"#),
        format!("{nest} --names never"),
    ];
    let input = |(n, line): (usize, &String)| {
        manuscript
            .run(&format!("formula {line} -o f{n}.tex"))
            .exits(0);
        format!("Formula {n}.\\input{{f{n}}}\n\n")
    };
    let body = String::from_iter(lines.iter().enumerate().map(input));
    manuscript.compile(AMSMATH, &body);
    manuscript.compile(r"\documentclass[12pt]{amsart}", &body);
    assert!(
        manuscript
            .read("f0.tex")
            .contains("Here $a_j = G'(F_{j-1}(c_{4}) - c_{4})$.")
    );
}

/// kjump reads pasted LaTeX, so the lines can be joined and evaluated.
#[test]
fn the_lines_of_a_formula_have_its_value() {
    let law = "--law geometric(p) --names never";
    let latex = kjump(&format!("formula H_2'(x) {law} --format latex"))
        .exits(0)
        .stdout;
    assert!(latex.lines().count() > 8 && latex.contains(r"\times") && latex.contains(r"\Bigl"));
    let body = latex
        .split_once("&=")
        .unwrap()
        .1
        .split(r"\end")
        .next()
        .unwrap();
    let marks = [r"\\", r"&\qquad", r"\Bigl", r"\Bigr", "\n"];
    let joined = marks.iter().fold(body.replace(r"\,", "*"), |text, mark| {
        text.replace(mark, " ")
    });
    let values = &rows(&format!(
        r#"eval "{joined}" H_2'(x) --law geometric(p) --at p=0.3 --at x=0.1"#
    ))[0]["values"];
    let [broken, direct] =
        [0, 1].map(|n| float(values.as_object().unwrap().values().nth(n).unwrap()));
    assert_eq!(broken, direct);
}
