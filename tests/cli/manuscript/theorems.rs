//! `--theorem`

use std::collections::BTreeSet;
use std::fs;

use super::Manuscript;
use crate::python;

const BARE: &str = r"\documentclass{article}";

/// The statements, without the places at which their lines may break.
fn statements(file: &str) -> Vec<String> {
    let statement = |rest: &str| {
        rest.split("\n\\end{theorem}")
            .next()
            .unwrap()
            .replace(r"\allowbreak ", "")
    };
    file.split("\\begin{theorem}\n")
        .skip(1)
        .map(statement)
        .collect()
}

#[test]
fn a_theorem_has_its_conditions_its_lemmas_and_the_checksum_of_its_certificate() {
    let manuscript = Manuscript::new();
    let line = r#"prove "lambda > ncrit_2 implies nl_2 < c_2" --lambda 0..inf"#;
    manuscript
        .run(&format!("{line} --theorem own.tex --certificate p.json"))
        .exits(0);
    let file = manuscript.read("own.tex");
    let start = r"For the offspring law $\mathrm{Poisson}(\lambda)$, every $\lambda \in [0, \infty)$ with $\lambda > 0$: ";
    let claim = r"$\lambda > \mathrm{ncrit}_{2} \;\Rightarrow\; \mathrm{nl}_{2} < c_{2}$. Here";
    assert!(
        statements(&file)[0].starts_with(&[start, claim].concat()),
        "{file}"
    );
    let digest =
        "import hashlib, sys; print(hashlib.sha256(open(sys.argv[1], 'rb').read()).hexdigest())";
    let checksum = python(&[
        "-c",
        digest,
        manuscript.0.path().join("p.json").to_str().unwrap(),
    ])
    .stdout;
    for part in [
        checksum.trim(),
        "kjump verify p.json",
        "(Lemma~13)",
        "(Lemma~20)",
        "(Lemma~8)",
    ] {
        assert!(file.contains(part), "{part}: {file}");
    }
    assert!(!file.contains("Lemma~32") && !file.contains("This assumes"));

    // `verify` gives the same statement, and the command alone the same checksum.
    manuscript
        .run("verify p.json --theorem checked.tex")
        .exits(0);
    manuscript
        .run(&format!("{line} --theorem alone.tex"))
        .exits(0);
    assert_eq!(
        statements(&manuscript.read("checked.tex")),
        statements(&file)
    );
    let alone = manuscript.read("alone.tex");
    assert!(
        alone.contains(checksum.trim())
            && alone.contains("certificate proof.json")
            && !manuscript.has("proof.json")
    );
}

#[test]
fn a_transition_has_a_name_that_is_no_product() {
    let manuscript = Manuscript::new();
    manuscript
        .run("critical -k 1 --law poisson(4-(t-3)^2) --over t=1.5..4.5 --certificate p.json")
        .exits(0);
    let text = manuscript
        .run("verify p.json --theorem t.tex")
        .exits(0)
        .stdout;
    assert!(
        text.contains("has draws if and only if t_c1 < t < t_c2."),
        "{text}"
    );
    assert!(
        manuscript
            .read("t.tex")
            .contains("$t_{\\mathrm{c1}} < t < t_{\\mathrm{c2}}$")
    );
}

#[test]
fn every_kind_of_theorem_compiles_without_a_package_and_in_a_column() {
    let manuscript = Manuscript::new();
    let lines = [
        (0, "critical -k 1..2 --game both --digits 120"),
        (0, r#"critical -k 1 --law "pmf(0: 1-t, 2: t/2, 10: t/2)""#),
        (
            0,
            "phases --law poisson(a*t) --over a=1..2 --over t=1..5 --resolution 4",
        ),
        (1, "prove nl_3<nl_2 --lambda 1..9"),
        (
            0,
            r#"prove "gfp(f) < 1 and x^y >= 0" --let "f(z) = G(z)/2" --law geometric(1/3) --over x=0..1 --at y=1/2"#,
        ),
        (0, "solve x^2=2 --over x=-inf..inf --digits 90"),
        (
            0,
            r#"solve "x^2 = y and x + y = 1" --over x=0..1 --over y=0..1"#,
        ),
        (0, "minimize x^2-x --over x=0..1"),
        (0, "limit lambda*c_1/log(lambda) --to lambda=inf"),
        (0, "expand nl_2 --to lambda=inf --terms 5"),
        (
            0,
            "prove G(1/2)<1 --law pgf((exp(s)+exp(-s))/(e+1/e)) --assume-valid",
        ),
    ];
    let input = |(n, (code, line)): (usize, &(i32, &str))| {
        manuscript
            .run(&format!(
                r#"{line} --theorem t{n}.tex --certificate "50%_{{a}}&#^~{n}.json""#
            ))
            .exits(*code);
        format!("\\input{{t{n}}}\n")
    };
    let body = String::from_iter(lines.iter().enumerate().map(input));
    manuscript.compile(BARE, &body);
    manuscript.compile(
        r"\documentclass[twocolumn]{article}\usepackage{amsthm}\newtheorem{theorem}{Satz}",
        &body,
    );
    assert_eq!(statements(&manuscript.read("t0.tex")).len(), 4);
    assert!(
        manuscript
            .read("t3.tex")
            .contains(r"it is false that $\mathrm{nl}_{3} < \mathrm{nl}_{2}$")
    );
    let assumed = &statements(&manuscript.read("t10.tex"))[0];
    assert!(
        assumed.ends_with("is a probability generating function, which is not proved."),
        "{assumed}"
    );
}

#[test]
fn what_is_not_proved_gets_no_theorem() {
    let manuscript = Manuscript::new();
    manuscript.write("t.tex", "mine");
    manuscript
        .run("prove x<3 --over x=0..2 --certificate true.json")
        .exits(0);
    manuscript.write(
        "false.json",
        &manuscript.read("true.json").replace("x < 3", "x < 1"),
    );
    for (line, code) in [
        ("verify true.json false.json", 1),
        ("verify false.json true.json", 1),
        ("prove nl_2<nl_1 --lambda 1..9 --max-boxes 2", 3),
    ] {
        let run = manuscript
            .run(&format!("{line} --theorem t.tex"))
            .exits(code);
        assert!(
            run.stderr.contains("no theorem was written"),
            "{}",
            run.stderr
        );
    }
    for line in [
        "verify t.tex",
        "critical --local",
        "critical -o t.tex",
        "critical --certificate t.tex",
    ] {
        manuscript.run(&format!("{line} --theorem t.tex")).exits(2);
    }
    assert_eq!(manuscript.read("t.tex"), "mine");
}

#[test]
fn names_that_differ_look_different_and_pasted_signs_can_be_typed_again() {
    let manuscript = Manuscript::new();
    manuscript
        .run("prove x1≤x₁ --at x1=1 --at x_1=2 --theorem t.tex")
        .exits(0);
    let file = manuscript.read("t.tex");
    assert!(
        statements(&file)[0].ends_with(r"$\mathrm{x1} \le x_{1}$."),
        "{file}"
    );
    assert!(
        file.contains(r"x1\symbol{92}u2264x\symbol{92}u2081"),
        "{file}"
    );
}

#[test]
fn a_solution_lies_between_decimals() {
    let manuscript = Manuscript::new();
    manuscript
        .run(r#"solve "abs(x^2 - 2) + 3*x^2 = 6" --over x=1..2 --theorem t.tex"#)
        .exits(0);
    let statement = &statements(&manuscript.read("t.tex"))[0];
    assert!(
        statement.contains("in $[1.41421356237309") && !statement.contains('/'),
        "{statement}"
    );
}

#[test]
fn each_lemma_that_a_proof_cites_is_in_the_manual() {
    let pages = ["lemmas", "ends", "interpretability"]
        .map(|page| fs::read_to_string(format!("docs/{page}.md")).unwrap());
    let source = fs::read_to_string("src/report/theorem/method.rs").unwrap();
    let citations = source
        .split("Lemma")
        .skip(1)
        .filter(|rest| rest.starts_with(['~', 's']));
    let numbers = citations.flat_map(|rest| {
        rest.split([')', '.'])
            .next()
            .unwrap()
            .split(|c: char| !c.is_ascii_digit())
    });
    let numbers = BTreeSet::from_iter(numbers.filter(|number| !number.is_empty()));
    assert!(numbers.len() > 20);
    for number in numbers {
        assert!(
            pages.concat().contains(&format!("**Lemma {number} (")),
            "Lemma {number}"
        );
    }
}
