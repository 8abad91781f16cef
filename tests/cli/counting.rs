//! Which points count: stretches without a value or a valid law, single points, and empty ranges.

use std::f64::consts::E;

use crate::explore::finds;
use crate::{float, json, kjump, refuses};

/// The solution of x = exp(-x).
const OMEGA: f64 = 0.567_143_290_409_783_8;
const LOG: &str = "--law poisson(log(t))";

#[track_caller]
fn theorem(question: &str) -> String {
    let report = json(&format!("prove {question}"), 0);
    report["notes"][0].as_str().unwrap().into()
}

#[track_caller]
fn has_note(line: &str, text: &str) -> bool {
    json(line, 0)["notes"].to_string().contains(text)
}

#[test]
fn a_stretch_without_a_value_is_an_error_however_narrow() {
    for (expr, range) in [
        ("G(4.02*x*(1-x))", "0..0.9"),
        ("G((4+1e-40)*x*(1-x))", "0..0.9"),
        ("G(x)", "0..1.1"),
        ("G(x)", "0..1+1e-3000"),
        ("H_2(x)", "0..c_1+1e-50"),
        ("g_2(1,x,0.3)", "0.29..1"),
        ("G(0)*sqrt((x-1/pi)^2-1e-60)", "0..1"),
        ("G(0)*log(max(0,x))", "-0.1..1"),
        ("G(0)*x^pi", "-0.1..1"),
        ("G(0)/(x-x)", "0..1"),
    ] {
        for (command, rest) in [("prove", "<=2"), ("prove", ">2"), ("maximize", "+9*x")] {
            let line = format!("{command} {expr}{rest} --lambda 2 --over x={range}");
            refuses(&line, "defined");
        }
    }
    refuses("prove y=y --at y=log(x) --over x=-0.1..1", "not defined");
    refuses("prove G(1+1e-100)=1 --lambda 2", "1 + 1.0");
}

#[test]
fn a_stretch_without_a_valid_law_is_an_error_in_prove_and_critical() {
    for law in [
        "poisson(log(t)) --over t=0.99..5",
        "poisson(t+abs(t)) --over t=-0.001..1",
        "poisson((t-1)*(t-1.001)) --over t=0..2",
        "poisson((t-1/pi)^2-1e-50) --over t=0..2",
        "pmf(0:1-sqrt(t),1:0.2*sqrt(t)-0.19,3:0.8*sqrt(t)+0.19) --over t=0.85..0.99",
        "pgf(1/2+t*s+(1/2-t)*s^3) --over t=-0.001..0.4",
        // A row of a table is skipped only if it has no valid law at all.
        "binary(a*t) --at a=1,2 --over t=0.1..0.6",
    ] {
        refuses(&format!("prove c_1<=1 --law {law}"), "not a valid law");
        refuses(&format!("critical -k 1 --law {law}"), "not a valid law");
    }
    assert!(has_note(
        "prove c_1<=1 --law binary(a*t) --at a=0,1 --over t=0.1..0.6",
        "skipped"
    ));
}

#[test]
fn a_guard_decides_where_a_term_has_no_value() {
    json(
        r#"prove "x <= 1 implies G(x) <= 1" --lambda 2 --over x=0..2"#,
        0,
    );
    json(
        r#"prove "x >= 0 and G(x) <= 1" --lambda 2 --over x=-1..-0.5"#,
        1,
    );
    json(r#"prove "x > 0 and log(x) < x" --over x=-1..2"#, 1);
    refuses(
        r#"prove "x > -0.5 implies log(x) < x" --over x=-1..2"#,
        "not defined",
    );
    refuses(
        r#"prove "1 < 2 or G(1/2) > 0" --lambda -1"#,
        "not a valid law",
    );
}

#[test]
fn a_single_point_is_left_out() {
    json("prove log(x)>5 --over x=0..3", 1);
    assert_ne!(kjump("prove log(x)<5 --over x=0..3").code, Some(2));
    let report = json("critical -k 1 --law poisson((t-1)^2) --over t=0..4", 0);
    assert!((float(&report["rows"][0]["at"]["t"]) - 1.0 - E.sqrt()).abs() < 1e-13);
    let diagonal = "--law poisson(abs(x-y)) --over x=0..1 --over y=0..1";
    assert!(theorem(&format!("G(1/2)<2 {diagonal}")).contains("with abs(x - y) > 0"));
    // The claim is false at λ = 0 alone.
    assert_ne!(kjump("prove lambda+0*c_1>0 --lambda 0..1").code, Some(1));
}

#[test]
fn a_theorem_names_the_conditions_that_it_needs() {
    assert!(theorem(&format!("nl_2>0 {LOG} --over t=1..5")).contains("[1, 5] with log(t) > 0:"));
    assert!(theorem("nd_2>=0 --lambda 0..inf").contains("with lambda > 0:"));
    assert!(theorem("G(4*x*(1-x))<=1 --lambda 2 --over x=0..0.9").contains("4*x*(1 - x) <= 1:"));
    for question in [
        "H_2(x)>0 --lambda 1..2 --over x=0..c_2",
        "nd_2>0 --lambda 3..inf",
        "log(x)<x --over x=1..2",
    ] {
        assert!(!theorem(question).contains("with"), "{question}");
    }
    // The form of this claim is that of a true one, but it has no value from λ = 100 on.
    refuses(
        "prove nd_2+0*log(100-lambda)>0 --lambda 3..inf",
        "not defined",
    );
}

#[test]
fn nothing_is_claimed_unless_some_point_counts() {
    for command in ["prove x>0", "solve x=1", "maximize x"] {
        refuses(&format!("{command} --over x=1..1-1e-100*e"), "is empty");
        let report = json(&format!("{command} --over x=1..1-1e-3000*e"), 3);
        assert!(report["left"].to_string().contains("no point"), "{report}");
    }
    refuses(
        &format!("solve nd_1=5 {LOG} --over t=0.1..1"),
        "not a valid law",
    );
    for line in [
        "check G(1+1e-2000)<2",
        "eval G(1+1e-2000)",
        "eval H_2(c_1+1e-2000)",
    ] {
        json(&format!("{line} --lambda 2"), 3);
    }
}

#[test]
fn a_solution_or_a_place_has_a_valid_law() {
    let (range, edge) = (format!("{LOG} --over t=0.5..20"), E.exp());
    finds(
        &format!("solve nd_1=(t-0.75)/1000 {range}"),
        &[15.156_895_165_055_3],
    );
    finds(&format!("solve nd_1=0 {range}"), &[1.0, edge]);
    finds(&format!("minimize nd_1 {range}"), &[1.0, edge, 0.0]);
    assert!(has_note(&format!("solve nd_1=5 {range}"), "skipped"));
    assert!(has_note(
        "minimize G(1/2) --law binary(t) --over t=0..1",
        "only approached"
    ));
    assert!(!has_note(
        "minimize G(1/2) --law binary(t) --over t=0..0.9",
        "only approached"
    ));
    finds(
        "maximize x*lambda --lambda -1..1 --over x=0..c_1",
        &[1.0, OMEGA, OMEGA],
    );
    finds("minimize 0*nl_2 --lambda -1..1", &[0.0, 1.0, 0.0]);
    let law = "--law pgf(1/2+t*s+(1/2-t)*s^3) --over t=-0.1..0.4";
    finds(&format!("maximize G(1/2) {law}"), &[0.4, 0.7125]);
    // No enclosure of t = 0.1 shows that the last coefficient is not negative.
    let law = "--law pgf(1/2+(0.6-t)*s+(t-0.1)*s^2) --over t=0.1..0.3";
    finds(&format!("solve G(1/2)=0.725 {law}"), &[0.2]);
}

#[test]
fn a_fixed_point_is_in_the_domain_on_a_whole_tail() {
    assert!(theorem("H_2(c_2)=c_2 --lambda 1..inf").contains("∞): H_2(c_2)"));
    kjump("prove H_3(c_1)=H_3(c_1) --lambda 1..inf").exits(2);
}

#[test]
fn a_thin_stretch_in_a_corner_is_found() {
    for question in [
        "H_3(x)>0 --lambda 1..30 --over x=0..c_2*1.0001",
        "G(x)>0 --lambda 1..2.0000001 --over x=0..lambda-1",
    ] {
        refuses(&format!("prove {question}"), "defined");
    }
}

#[test]
fn a_thin_stretch_along_a_face_is_found() {
    let term = "x-y-sqrt((x-e)*(x-e-1e-20))^2";
    for question in [format!("minimize {term}"), format!("prove {term}<9")] {
        refuses(
            &format!("{question} --over x=e..3 --over y=0..1"),
            "not defined",
        );
    }
}

#[test]
fn a_negative_base_has_a_value_where_its_exponent_is_whole() {
    json("solve (-1)^x=1 --over x=1..3 --max-boxes 500", 3);
    json("prove x^max(2,y)<2 --over x=-1..1 --over y=0..1", 0);
    json("prove x^x<1 --over x=0..0.5", 1);
    refuses("prove x^y<9 --over x=-1..1 --over y=1..2", "not defined");
}

#[test]
fn the_points_of_an_unbounded_range_may_lie_far_out() {
    json("prove x<y --over x=0..inf --over y=2000..x", 3);
    finds("solve log(x-200)=1 --over x=0..inf", &[200.0 + E]);
    // Its form rules out solutions, but no point has a value.
    refuses(
        "solve lambda+0*log(-lambda)=0 --lambda 1..inf",
        "not defined",
    );
    refuses("prove x<y --over x=0..inf --over y=2..1", "is empty");
    refuses(
        "solve G(1/2)=x --lambda -1 --over x=0..inf",
        "not a valid law",
    );
}
