//! Ordinary questions beside an edge, a pole or an identity, and the reasons for what stays undecided.

use std::f64::consts::{E, FRAC_1_SQRT_2, LN_2, PI};

use serde_json::Value;

use crate::explore::finds;
use crate::{json, rows};

/// The solution of x = f(x) to which iteration from 0 leads.
fn iterated(f: impl Fn(f64) -> f64) -> f64 {
    (0..10_000).fold(0.0, |x, _| f(x))
}

#[test]
fn roots_beside_an_edge_or_a_pole_are_found() {
    let (omega, root) = (iterated(|x| (-x).exp()), 10_f64.sqrt());
    for (question, roots) in [
        ("log(x)+x=0 --over x=0..1", &[omega][..]),
        ("sqrt(x^2-9)=1 --over x=-7..7", &[-root, root]),
        ("log(x)=-700 --over x=0..2", &[(-700_f64).exp()]),
        ("log(x-pi)=-300 --over x=pi..4", &[PI]),
        ("sqrt(x)=1e-100 --over x=0..1", &[1e-200]),
        ("x*log(x)=log(2)/-2 --over x=0..1", &[0.25, 0.5]),
        ("x^x=sqrt(1/2) --over x=0..1", &[0.25, 0.5]),
        ("exp(-1/x)=0.5 --over x=0..5", &[1.0 / LN_2]),
        ("exp(-1/x)=0 --over x=0..5", &[]),
        ("exp(-1/x)/x=2*exp(-2) --over x=0..1", &[0.5]),
        ("exp(-1/(0.3-x))=0.5 --over x=-5..0.3", &[0.3 - 1.0 / LN_2]),
        (
            "(x-pi)^(x-pi)=sqrt(1/2) --over x=pi..5",
            &[PI + 0.25, PI + 0.5],
        ),
        ("log(log(x))=-1 --over x=0..5", &[(1.0 / E).exp()]),
        ("exp(x)=2 --over x=0..1e10", &[LN_2]),
        ("nd_1=lambda^2 --lambda 0..3", &[]),
    ] {
        finds(&format!("solve {question}"), roots);
    }
}

#[test]
fn precision_follows_the_problem_and_not_the_digits() {
    for (question, count) in [
        ("x^2/(1-x)=1e40 --over x=-2..4", 1),
        ("x^2/(1-x)=1e400 --over x=-2..4", 1),
        ("(x-pi)^2=1e-400 --over x=0..4", 2),
        ("(x-pi)^2=-1e-400 --over x=0..4", 0),
        ("abs(x-pi)=1e-100 --over x=0..4", 2),
    ] {
        assert_eq!(
            rows(&format!("solve {question} --digits 3")).len(),
            count,
            "{question}"
        );
    }
}

#[test]
fn extrema_beside_an_edge_are_found() {
    for (question, expected) in [
        ("minimize sqrt(x) --over x=0..1", &[0.0, 0.0][..]),
        ("minimize sqrt(x-pi) --over x=pi..4", &[PI, 0.0]),
        (
            "minimize x*log(x)+(1-x)*log(1-x) --over x=0..1",
            &[0.5, -LN_2],
        ),
        ("maximize x*log(x) --over x=0..1", &[1.0, 0.0]),
        ("minimize x^x --over x=0..1", &[1.0 / E, (-1.0 / E).exp()]),
        ("maximize log(x)/x --over x=0..10", &[E, 1.0 / E]),
        (
            "maximize exp(-1/x)/x^2 --over x=0..5",
            &[0.5, 4.0 / (E * E)],
        ),
        (
            "maximize sqrt(1-x^2)+x --over x=-1..1",
            &[FRAC_1_SQRT_2, 2.0 * FRAC_1_SQRT_2],
        ),
        (
            "minimize x*log(x)+y*log(y) --over x=0..1 --over y=0..1",
            &[1.0 / E, 1.0 / E, -2.0 / E],
        ),
        (
            "maximize log(x-1.39)/(x-1.39) --over x=1.39..5",
            &[1.39 + E, 1.0 / E],
        ),
        ("minimize nd_1 --lambda 0..e", &[0.0, E, 0.0]),
    ] {
        finds(question, expected);
    }
    let report = json("maximize x+(1-x)*log(1-x) --over x=0..1", 0);
    assert!(
        report["notes"][0]
            .as_str()
            .unwrap()
            .contains("only approached")
    );
}

#[test]
fn underflow_is_no_error_unless_its_digits_are_asked_for() {
    assert_eq!(
        rows("eval 1/(1+exp(-1e9)) --digits 3")[0]["values"]["1/(1+exp(-1e9))"]["value"],
        "1.00"
    );
    crate::refuses("eval 2*exp(-1e9)", "limit of exp(±7e8)");
    crate::refuses("eval log(exp(-1e9))", "limit of exp(±7e8)");
}

#[test]
fn the_extinction_probability_and_one_are_the_fixed_points_of_g() {
    let poisson = |lambda: f64| iterated(|s| (lambda * (s - 1.0)).exp());
    for (law, roots) in [
        ("--lambda 2", &[poisson(2.0), 1.0][..]),
        ("--lambda pi", &[poisson(PI), 1.0]),
        ("--lambda 1", &[1.0]),
        ("--law geometric(1/3)", &[0.5, 1.0]),
        ("--law pgf((1-s^4)/(4*(1-s)))", &[2_f64.sqrt() - 1.0, 1.0]),
        ("--law geometric(1/2)", &[1.0]),
        ("--law pmf(0:1/3,1:1/3,2:1/3)", &[1.0]),
    ] {
        finds(&format!("solve G(s)=s --over s=0..1 {law}"), roots);
    }
}

#[test]
fn identities_and_error_bounds_are_proved_and_their_neighbours_refuted() {
    let error = "abs(exp(x)-1-x-x^2/2-x^3/6)";
    for (proved, refuted, ranges) in [
        ("G(1)=1", "G(1)<1", "--lambda 0..2"),
        ("G(0)=chi(0)", "G(1e-90)=chi(0)", "--lambda 1..2"),
        ("nw_2=1-F_2(nl_2)", "nw_2=1-F_2(c_2)", "--lambda 1..5"),
        (
            "mw_2=1-F_2(ml_2)+chi(0)",
            "mw_2=1-F_2(ml_2)",
            "--lambda 1..5",
        ),
        (
            "c_1=exp(-lambda*c_1)",
            "cm_1=exp(-lambda*cm_1)",
            "--lambda 1..2",
        ),
        ("nl_1=G(nw_1)", "ml_1=G(mw_1)", "--lambda 1..4"),
        (
            "H_2(x)=G(G(1-F_2(x))-G(F_1(x)-F_2(x)))",
            "J_2(x)=G(G(1-F_2(x))-G(F_1(x)-F_2(x)))",
            "--lambda 2 --over x=0..0.1",
        ),
        (
            "J_1(x)=G(chi(0)+1-G(1-x))-chi(0)",
            "J_1(x)=G(1-G(1-x))-chi(0)",
            "--lambda 2 --over x=0..0.1",
        ),
        ("G(s)>=s", "G(s)>s", "--lambda 0.1..0.9 --over s=0..1"),
        // The error is at most 4.17501e-10, at x = 0.01.
        (
            &format!("{error}<=4.18e-10"),
            &format!("{error}<=4.17e-10"),
            "--over x=-0.01..0.01",
        ),
        ("x*log(x)>-0.368", "x*log(x)>-0.367", "--over x=0..1"),
        ("nd_2<lambda/100", "nd_2<lambda/100-1e-30", "--lambda 0..2"),
    ] {
        json(&format!("prove {proved} {ranges}"), 0);
        json(&format!("prove {refuted} {ranges}"), 1);
    }
}

/// The reason and the ends of each region that is left.
fn left(report: &Value) -> Vec<(&str, [f64; 2])> {
    let all = report["left"].as_array().unwrap().iter().map(|left| {
        let side = left["box"].as_object().unwrap().values().next().unwrap();
        let ends = [0, 1].map(|end| side[end].as_str().unwrap().parse().unwrap());
        (left["reason"].as_str().unwrap(), ends)
    });
    all.collect()
}

#[test]
fn what_is_left_is_narrow_and_has_its_own_reason() {
    for (line, place, cause) in [
        (
            "prove exp(x^2-2)>=x^2-1 --over x=1..2",
            2.0 * FRAC_1_SQRT_2,
            "the two sides touch",
        ),
        (
            "solve exp(x-pi)=1+x-pi --over x=3..4",
            PI,
            "the two sides touch",
        ),
        ("prove nd_1=0 --lambda 0..e", E, "write it as ncrit_1"),
        ("prove nd_1>0 --lambda e..3", E, "write it as ncrit_1"),
        ("maximize 1/x^2 --over x=-1..1", 0.0, "a pole"),
        ("minimize abs(x-pi) --over x=0..4", PI, "a kink"),
        (
            "solve x^2=2 --over x=0..sqrt(2)",
            2.0 * FRAC_1_SQRT_2,
            "just outside",
        ),
    ] {
        let report = json(line, 3);
        for (reason, ends) in left(&report) {
            assert!(
                reason.contains(cause) && !reason.contains("--max"),
                "{line}: {reason}"
            );
            assert!(
                ends.iter().all(|end| (end - place).abs() < 1e-5),
                "{line}: {ends:?}"
            );
        }
        assert!(
            report["notes"]
                .to_string()
                .contains("outside the regions that are left"),
            "{line}"
        );
    }
}

#[test]
fn a_flag_is_advised_only_where_it_helps() {
    for (line, flag) in [
        (
            "prove H_2''(x)>0 --lambda 2..20 --over x=0..c_2",
            "--max-boxes 5",
        ),
        ("solve (x-pi)^2=1e-100 --over x=0..4", "--max-bits 100"),
        ("maximize x*exp(-x*sqrt(2)) --over x=0..4", "--max-bits 20"),
    ] {
        let report = json(&format!("{line} {flag}"), 3);
        let reason = report["left"][0]["reason"].as_str().unwrap();
        assert!(
            reason.contains(flag.split(' ').next().unwrap()) && !reason.contains("exact tie"),
            "{reason}"
        );
        json(line, 0);
    }
    let report = json("prove exp(log(x))=x --over x=1..2", 3);
    assert!(!left(&report)[0].0.contains("--max"), "{report}");
}

#[test]
fn a_place_that_may_be_no_minimiser_gets_no_digits() {
    let report = json("minimize x^4-x^2+1e-3000*x --over x=-1..1", 3);
    assert_eq!(report["left"].as_array().unwrap().len(), 2);
    let [row] = &report["rows"].as_array().unwrap()[..] else {
        panic!("{report}");
    };
    assert_eq!(
        (&row["at"]["x"]["value"], crate::float(&row["value"])),
        (&Value::Null, -0.25)
    );
}

#[test]
fn no_value_is_put_in_under_a_derivative() {
    let line = "solve (x^2+1)/diff(a*a,a)=2*x/diff(2*a,a) --at a=2 --over x=0..5";
    finds(line, &[2.0 - 3_f64.sqrt(), 2.0 + 3_f64.sqrt()]);
}

#[test]
fn the_end_of_an_interval_says_that_it_may_hide_a_root() {
    let report = json("solve max(x-1/pi,0)*(x-1/pi-1e-60)=0 --over x=0..1", 0);
    assert!(
        report["notes"][0]
            .as_str()
            .unwrap()
            .contains("may hold more")
    );
}

#[test]
fn no_answer_lies_where_a_variable_has_no_value_or_the_law_is_not_valid() {
    for line in [
        "solve x^2+diff(x,a)=2 --over x=0..2 --at a=1/(x^2-2)",
        "solve max(x+1,0)*chi(0)=0 --over x=-2..1 --at lambda=(x+abs(x))^2",
        "solve max(x+1,0)*chi(0)=0 --over x=-2..1 --law poisson((x+sqrt(x^2))^2)",
    ] {
        let run = crate::kjump(&format!("{line} --max-boxes 20000 --format json"));
        assert_eq!(run.json()["rows"], serde_json::json!([]), "{line}");
    }
    json(
        "prove \"x>0 and a>0\" --at a=diff(abs(x),x) --over x=0..1 --max-boxes 500",
        3,
    );
}

#[test]
fn zero_to_the_zero_counts() {
    finds("solve x^x=1 --over x=0..0", &[0.0]);
}

#[test]
fn a_place_may_reach_from_a_rational_end_to_an_irrational_one() {
    let report = json("minimize 0*x --over x=0.94..pi", 0);
    assert_eq!(report["status"], "certified");
    let law = "--law pmf(0:1-t,2:0.15*t,20:0.85*t)";
    let report = json(&format!("minimize nd_1 {law} --over t=0.1..ncrit_1"), 0);
    assert_eq!(report["status"], "certified");
}
