//! A solution, an extremum or a counterexample is at a point that is proved to be in the domain.

use crate::{float, json, kjump, refuses, rows};

#[test]
fn a_point_that_may_be_outside_refutes_nothing() {
    for question in [
        r#""H_2(x) < 0" --at x=c_1+1e-3000"#,
        r#""G(x) < 0" --at x=1+1e-3000"#,
        r#""x < 0" --at x=F_1(pi-pi-1e-3000)"#,
        r#""g_2(1,x,0.3) < 0" --at x=0.3-1e-3000"#,
    ] {
        for command in ["prove", "check"] {
            let run = kjump(&format!("{command} {question} --lambda 2"));
            assert!(matches!(run.code, Some(2 | 3)), "{question}: {run:?}");
        }
    }
    let claim = r#""H_2(x) > 0 implies x <= c_1" --over x=0..c_1+1e-3000"#;
    json(&format!("prove {claim} --lambda 2 --max-boxes 200"), 3);
}

#[test]
fn a_point_exactly_on_the_edge_refutes() {
    for question in [
        r#""H_2(x) < 0" --at x=c_1"#,
        r#""J_3(x) < 0" --at x=3*(c_2/3)"#,
        r#""G(3*x) < 1/2" --at x=1/3"#,
        r#""G(1 - G(x)) < 0" --at x=1"#,
        r#""g_2(1,0.5,0.3) < 0""#,
    ] {
        json(&format!("prove {question} --law binary(1/3)"), 1);
        json(&format!("check {question} --law binary(1/3)"), 1);
    }
}

#[test]
fn solutions_skip_a_gap_in_the_domain() {
    // The argument is in [0, 1] from φ - 1 to 1, and from √2 to φ.
    let line = "solve G(2-3*x^2+x^4)*0=0 --lambda 2 --over x=0..2 --format json";
    let (report, golden) = (kjump(line).json(), 0.5 + 1.25_f64.sqrt());
    let expected = [[golden - 1.0, 1.0], [2_f64.sqrt(), golden]];
    let found = report["rows"].as_array().unwrap();
    assert_eq!(found.len(), 2, "{report}");
    for (row, [from, to]) in found.iter().zip(expected) {
        assert!((float(&row["at"]["x"]) - from).abs() < 1e-14, "{row}");
        assert!((float(&row["to"]["x"]) - to).abs() < 1e-14, "{row}");
    }
}

#[test]
fn a_root_or_a_maximum_just_outside_is_not_claimed() {
    let line = "solve (x-c_1-1e-3000)*H_2(x)=0 --lambda 2 --over x=0.1..1";
    assert!(json(line, 3)["rows"][0].is_null());
    refuses(
        "maximize H_2(x) --lambda 2 --over x=0..c_1+1e-3000",
        "x <= c_1",
    );
    let found = rows("maximize H_2(x) --lambda 2 --over x=0..c_1");
    assert!((float(&found[0]["at"]["x"]) - 0.426_302_751_006_863).abs() < 1e-14);
}
