//! `prove`: contact rules, counterexamples that `eval` confirms, and claims that are barely false.

use kjump::{Law, Options, Verdict, Verification};

use crate::{float, json, refuses, rows};

#[track_caller]
fn verdict(line: &str, code: i32) -> serde_json::Value {
    json(&format!("prove {line}"), code)["rows"][0].clone()
}

#[test]
fn contact_is_proved_by_the_listed_rules() {
    for line in [
        r#""H_3(c_3) = c_3" --lambda 0.1..30"#,
        r#""nl_2 = c_2 and nl_2 + nw_2 = 1" --lambda 0..2.4"#,
        r#""nd_2 = 0" --lambda 1..ncrit_2"#,
        r#""lambda > mcrit_2 implies ml_2 < cm_2" --lambda 0..inf"#,
        r#""nd_1 > 0 implies nl_1 < c_1" --lambda 2..3"#,
        r#""H_2(x) >= x" --lambda 1..2 --over x=0..c_2"#,
        r#""exp(x) >= 1 + x" --over x=0..1"#,
        r#""nd_2 > 0.9" --lambda 8..inf"#,
        r#""G(x) <= 1" --lambda 1..2 --over x=0..1"#,
    ] {
        assert_eq!(verdict(line, 0)["verdict"], "proved", "{line}");
    }
}

#[test]
fn contact_is_no_strict_inequality() {
    let row = verdict(r#""H_2(x) > x" --lambda 2 --over x=0..c_2"#, 1);
    assert_eq!(row["counterexample"]["x"], "c_2");
    verdict(r#""G(x) < 1" --lambda 2 --over x=0..1"#, 1);
    verdict(r#""G'(x) <= 1" --lambda 2 --over x=0..1"#, 1);
    verdict(r#""G(x) + G(x/2) <= 1" --lambda 2 --over x=0..1"#, 1);
    verdict(r#""nd_2 > 0" --lambda ncrit_2..3"#, 1);
    verdict(r#""nl_2 < c_2" --lambda 2..3"#, 1);
    verdict(r#""H_2(x) >= x" --lambda 2..3 --over x=0..c_2"#, 1);
    verdict(r#""(x - 0.3)^2 > 0" --over x=0..1 --max-boxes 300"#, 1);
}

#[test]
fn a_jump_has_draws_at_its_own_parameter() {
    let law = r#"--law "pmf(0: 1-t, 2: t/2, 10: t/2)""#;
    verdict(&format!(r#""nd_1 > 0" {law} --over t=ncrit_1..0.99"#), 0);
    verdict(&format!(r#""nd_1 = 0" {law} --over t=0.9..ncrit_1"#), 1);
}

#[test]
fn eval_confirms_a_counterexample() {
    let row = verdict(r#""H_2''(x) > 0" --lambda 4..6 --over x=0..c_1"#, 1);
    let at = |name: &str| row["counterexample"][name].as_str().unwrap().to_owned();
    let values = &rows(&format!(
        "eval H_2''(x) --lambda {} --at x={}",
        at("lambda"),
        at("x")
    ))[0]["values"];
    assert!(float(&values["H_2''(x)"]) < 0.0);
}

#[test]
fn what_no_rule_reaches_is_left() {
    let report = json(r#"prove "cm_2 < c_2" --lambda 1..inf"#, 3);
    assert_eq!(report["left"][0]["box"]["lambda"][1], "inf");
    // nd_2 has a kink at the transition, so it has no derivative there.
    let report = json(
        r#"prove "diff(nd_2, lambda) > -1" --lambda 2.3..2.5 --max-boxes 200"#,
        3,
    );
    let side = |i: usize| {
        report["left"][0]["box"]["lambda"][i]
            .as_str()
            .unwrap()
            .parse::<f64>()
            .unwrap()
    };
    assert!(side(0) < 2.4102 && 2.4101 < side(1));
}

#[test]
fn what_a_threshold_leaves_is_listed_once() {
    let report = json(
        "eval mcrit_2 x*mcrit_2 --law negbinomial(0.01,p) --at x=2",
        3,
    );
    assert_eq!(report["left"].as_array().unwrap().len(), 1, "{report}");
}

#[test]
fn eval_proves_a_zero_by_the_contact_rules() {
    for line in [
        "nl_2-c_2 --lambda 2",
        "mw_1+cm_1-1 --lambda 1",
        "nl_2+nw_2+nd_2-1 --lambda 3",
        "t*nl_2-c_2 --lambda 2 --at t=1",
        "H_2(x)-c_2 --lambda 3 --at x=c_2",
    ] {
        let row = &rows(&format!("eval {line}"))[0];
        assert_eq!(
            row["values"][line.split(' ').next().unwrap()]["value"],
            "0",
            "{line}"
        );
    }
    for line in [
        "nl_2-c_2 --lambda ncrit_2+1e-40",
        "nl_2-c_2-1e-60 --lambda 2",
    ] {
        let row = &rows(&format!("eval {line}"))[0];
        assert!(
            float(&row["values"][line.split(' ').next().unwrap()]) < 0.0,
            "{line}"
        );
    }
}

#[test]
fn a_range_without_meaning_is_refused() {
    refuses(
        "prove G(6*x*(1-x))<=1 --lambda 2 --over x=0..1",
        "error: at lambda = 2: at x = 0.4: G is defined on [0, 1]",
    );
    refuses(
        "prove nl_2<=1 --lambda=-1..2",
        "at lambda = -1: poisson(-1)",
    );
    refuses(r#"prove "H_2(x) > 0" --lambda 5 --over x=0..0.9"#, "c_1");
    refuses(r#"prove "nl_2 > 0" --lambda -1..2"#, "not a valid law");
    refuses(r#"prove "x > 0" --over x=2..1"#, "empty");
}

#[test]
fn a_derivative_that_would_mislead_is_refused() {
    refuses(
        "eval diff(nd_1,d) --at d=0.1 --at lambda=3+d",
        "moves with it",
    );
    refuses(
        "eval diff(nl_2,a) --law pmf(0:a,2:b) --at a=1/2 --at b=1/2",
        "for every a",
    );
    refuses(
        "eval diff(ncrit_1,a) --law pmf(0:1-t,2:a*t,3:(1-a)*t) --at a=1/2",
        "no derivative",
    );
}

#[test]
fn a_fixed_variable_still_moves_under_diff() {
    let question = "--law pmf(0:1-t,2:t*a,3:t*(1-a)) --at a=1/2 --over t=0.5..ncrit_1";
    verdict(&format!("diff(c_1,a)=0 {question}"), 1);
    verdict(&format!("diff(c_1,a)<=0 {question}"), 1);
    verdict(&format!("diff(c_1,a)>0 {question}"), 0);
    verdict(&format!("diff(a*t,a)>0 {question}"), 0);
    refuses("eval diff(nl_2(n),n) --at n=3 --lambda 2", "whole number");
}

#[test]
fn a_threshold_is_in_the_variable_without_a_plain_value() {
    let law = "--law pmf(0:1-t,2:a*t,3:(1-a)*t)";
    refuses(
        &format!("eval ncrit_1 {law} --at a=1/e --at t=0.85"),
        "free parameter",
    );
    let row = &rows(&format!("eval ncrit_1 {law} --at a=1"))[0];
    assert!((float(&row["values"]["ncrit_1"]) - 0.75_f64.sqrt()).abs() < 1e-14);
}

/// Each claim says that a quantity stays above a parabola that touches it at one random point. Raised
/// by a tiny margin it is false, but only very near that point; lowered, it is true.
#[test]
fn claims_that_are_false_by_a_tiny_margin_are_never_proved() {
    let quantities = [
        "c_2",
        "nl_2",
        "mw_1",
        "nw_3",
        "H_2'(c_2)",
        "J_2(cm_2/2)",
        "ml_2",
        "F_3(c_3/3)",
    ];
    let laws = [
        "poisson(5*t)",
        "binomial(4, t)",
        "pmf(0: 1-t, 1: t/4, 5: 3*t/4)",
    ];
    let (options, mut seed) = (Options::default().digits(40).unwrap(), 2205_02124_u64);
    let mut random = |n: usize| {
        seed = seed
            .wrapping_mul(6364136223846793005)
            .wrapping_add(1442695040888963407);
        (seed >> 33) as usize % n
    };
    for quantity in quantities {
        let law = Law::parse(laws[random(laws.len())]).unwrap();
        let (point, margin) = (format!("0.{}", 700_001 + random(99_998)), 6 + random(16));
        let value = |text: &str| {
            kjump::evaluate(text, &law, &[("t", &point)], &options)
                .unwrap()
                .value
        };
        let (height, slope) = (value(quantity), value(&format!("diff({quantity}, t)")));
        let prove = |sign: char| {
            let parabola = format!("{height} + ({slope})*(t - {point}) - 1000*(t - {point})^2");
            let claim = format!("{quantity} > {parabola} {sign} 1e-{margin}");
            kjump::prove(&claim, &law, &[("t", "0.7..0.8")], &options).unwrap()
        };
        assert!(
            matches!(prove('+'), Verdict::Refuted(_)),
            "{quantity} for {law} at {point}"
        );
        let Verdict::Proved(certificate) = prove('-') else {
            panic!("{quantity} for {law} at {point}");
        };
        assert!(matches!(
            certificate.verify().unwrap(),
            Verification::Proved(_)
        ));
    }
}

#[test]
fn the_start_of_an_unbounded_range_needs_no_later_value() {
    for line in [
        "prove y>=0 --lambda 0..inf --at y=nd_2",
        r#"prove "nd_2>0 or y>0" --lambda 5..inf --at y=log(lambda-4)"#,
    ] {
        assert_eq!(rows(line)[0]["verdict"], "proved", "{line}");
    }
}

#[test]
fn a_theorem_names_a_derivative_in_a_value() {
    let run = crate::kjump("prove y=y --over x=-1..1 --at y=diff(abs(x),x)").exits(0);
    assert!((run.stdout + &run.stderr).contains("with diff(abs(x), x) defined"));
}

#[test]
fn a_threshold_keeps_its_parameter_at_a_point_of_the_range() {
    let law = r#"--law "pmf(0: 1-t, 2: t*a, 3: t*(1-a))" --at a=1/2"#;
    let line = format!(r#"prove "t < mcrit_1 implies ml_1 >= -0.001" {law} --over t=0..0.75"#);
    assert_eq!(rows(&line)[0]["verdict"], "proved");
    let line = format!("prove G(t/mcrit_1)>0 {law} --over t=0.5..0.99");
    crate::refuses(&line, "is outside");
}
