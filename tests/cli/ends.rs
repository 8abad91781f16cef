//! The ends of ranges: unbounded claims, limits, expansions, and families that degenerate.

use serde_json::Value;

use crate::{float, json, kjump, python, refuses, rows};

/// The rows of a command that exits with `code`, once `verify` has accepted its certificate.
/// With `twice`, the second checker must accept it too.
#[track_caller]
fn certified(line: &str, code: i32, twice: bool) -> Vec<Value> {
    let directory = tempfile::tempdir().unwrap();
    let path = directory.path().join("proof.json").display().to_string();
    let report = json(&format!("{line} --certificate \"{path}\""), code);
    kjump(&format!("verify \"{path}\"")).exits(0);
    if twice {
        python(&["scripts/check_certificate.py", &path]).exits(0);
    }
    report["rows"].as_array().unwrap().clone()
}

#[test]
fn claims_are_proved_up_to_their_ends() {
    for line in [
        r#""ml_2 < nl_2 < nl_1" --lambda 0..inf"#,
        r#""c_2 < 2*log(lambda)/lambda^2" --lambda 2..inf"#,
        r#""H_2''(x) > 0" --lambda 50..inf --over x=0..c_2"#,
        r#""nl_2 < exp(1 - 2*t)" --law poisson(2*t) --over t=3..inf"#,
        r#""lambda < ncrit_2 implies H_2'(c_2) < 1" --lambda 0..inf"#,
        r#""H_2'(c_2) <= 1" --lambda 1..ncrit_2"#,
        r#""(exp(x) - 1)/x > 0" --over x=-inf..inf"#,
        r#""x > 0 implies log(x) < x" --over x=-inf..inf"#,
        r#""exp(x - pi) >= 1 + x - pi" --over x=0..10"#,
    ] {
        certified(&format!("prove {line}"), 0, true);
    }
    for line in [
        r#""nd_100 > 0.9" --lambda 1000..inf"#,
        r#""diff(H_2'(c_2), lambda) > 0" --lambda 1..inf"#,
        r#""diff(nd_k, lambda) > 0" -k 1,2 --lambda ncrit_k..inf"#,
    ] {
        certified(&format!("prove {line}"), 0, false);
    }
}

#[test]
fn a_claim_that_fails_only_at_an_end_is_refuted() {
    for (line, name, [least, most]) in [
        (
            r#""lambda^2*c_2 < 1.9*log(lambda)" --lambda 10..inf"#,
            "lambda",
            [1e15, 1e300],
        ),
        (
            r#""nw_2 < 1e30*nl_2" --lambda 1..inf"#,
            "lambda",
            [0.99e15, 1e300],
        ),
        (r#""x^2 < 1e200" --over x=-inf..0"#, "x", [-1e300, -1e100]),
        (
            r#""nl_1 - nl_2 > 1e-60*lambda" --lambda 0..1"#,
            "lambda",
            [1e-300, 1.01e-60],
        ),
    ] {
        let row = &certified(&format!("prove {line}"), 1, false)[0];
        let at: f64 = row["counterexample"][name]
            .as_str()
            .unwrap()
            .parse()
            .unwrap();
        assert!(least <= at && at <= most, "{line}: {at}");
    }
    let row = &certified(r#"prove "H_2'(c_2) < 1" --lambda 1..ncrit_2"#, 1, true)[0];
    assert_eq!(row["counterexample"]["lambda"], "ncrit_2");
    // It fails beyond exp(exp(100)), which no point can name.
    let report = json(r#"prove "log(log(x)) < 100" --over x=3..inf"#, 3);
    assert_eq!(report["left"][0]["box"]["x"][1], "inf");
    refuses(
        r#"prove "sqrt(1e6 - x) < 1e9" --over x=0..inf"#,
        "not defined",
    );
}

#[test]
fn limits_have_their_closed_forms() {
    for (line, limit) in [
        ("lambda^100*nl_2 --to lambda=inf", 0.0),
        ("lambda^k*c_k/log(lambda) -k 3 --to lambda=inf", 3.0),
        (
            "lambda^2*c_2-2*log(lambda)+log(log(lambda)) --to lambda=inf",
            -std::f64::consts::LN_2,
        ),
        ("ml_k*exp(2*lambda)/lambda -k 10 --to lambda=inf", 1.0),
        ("(nl_2-nl_3)/lambda^3 --to lambda=0", 1.0),
        (
            "nd_1^2/(lambda-ncrit_1) --to lambda=ncrit_1 --side above",
            24.0 * (-3.0_f64).exp(),
        ),
        ("c_1 --law binary(t) --to t=1", (3.0 - 5.0_f64.sqrt()) / 2.0),
        ("(exp(x)-e)/(x-1) --to x=1", std::f64::consts::E),
        ("(3^x+5^x)^(1/x) --to x=inf", 5.0),
        ("abs(x)/x --to x=0 --side below", -1.0),
        ("x^3 --to x=-inf", f64::NEG_INFINITY),
        ("H_2'(c_2) --to lambda=inf", f64::INFINITY),
    ] {
        let value = &certified(&format!("limit {line}"), 0, true)[0]["value"];
        assert!(
            float(value) == limit || (float(value) - limit).abs() < 1e-13,
            "{line}: {value}"
        );
        assert!(
            limit.is_finite() || value["lo"] == value["value"] && value["hi"] == value["value"]
        );
    }
}

#[test]
fn a_limit_that_is_not_there_says_so() {
    refuses(
        "limit 1/x --to x=0",
        "does not exist: it is -inf from below, and inf from above",
    );
    refuses(
        "limit nd_2/(lambda-ncrit_2) --to lambda=ncrit_2",
        "does not exist",
    );
    refuses(
        r#"limit nd_2 --law "pmf(0: 1-t, 1: 0.15*t, 20: 0.85*t)" --to t=ncrit_2"#,
        "does not exist",
    );
    refuses("limit log(x) --to x=-1", "no value next to this place");
    refuses(
        "limit x --to x=inf --side above",
        "cannot be approached from above",
    );
    refuses(
        "limit x*y --to x=0 --over y=0..1",
        "needs a value or a grid",
    );
    refuses("limit x --to inf", "--to lambda=inf");
    refuses("expand x --to x=0 --terms 25", "limit of 24");
    // The first terms cancel beyond every power of 1/x.
    let report = json("limit exp(x)*(exp(1/x-exp(-x))-exp(1/x)) --to x=inf", 3);
    assert!(report["rows"][0]["value"].is_null());
    // Its third mass is negative.
    kjump("limit chi(2)*t --law pgf((t+t*s-s^2)/(2*t-1)) --to t=inf --assume-valid").exits(3);
}

#[test]
fn the_bounds_of_an_expansion_hold_on_its_range() {
    for (text, place, series) in [
        (
            "nl_2",
            "inf",
            "exp(-lambda) + lambda^3*exp(-3*lambda) + lambda^6*exp(-4*lambda)",
        ),
        ("nl_2", "0", "1 - lambda + lambda^2/2"),
        (
            "(1+1/lambda)^lambda",
            "-inf",
            "e - e/(2*lambda) + 11*e/(24*lambda^2)",
        ),
        (
            "lambda^lambda",
            "0",
            "1 + lambda*log(lambda) + lambda^2*log(lambda)^2/2",
        ),
        (
            "nd_2",
            "ncrit_2",
            "1.48812737668331*(lambda - ncrit_2) - 5.14610533924245*(lambda - ncrit_2)^2 + ",
        ),
    ] {
        let row = &certified(
            &format!("expand {text} --to lambda={place}"),
            0,
            place != "ncrit_2",
        )[0];
        let [found, lower, upper] =
            ["series", "lower", "upper"].map(|key| row[key].as_str().unwrap());
        assert!(found.starts_with(series), "{found}");
        let [from, to] = [0, 1].map(|end| row["valid"][end].as_str().unwrap());
        let points = match place {
            "inf" => format!("{from},3*{from}"),
            "-inf" => format!("{to},3*({to})"),
            _ => format!("{to},(2*{from}+{to})/3"),
        };
        let checked = rows(&format!(
            "check \"{lower} < {text} < {upper}\" --lambda \"{points}\""
        ));
        assert!(
            checked.iter().all(|row| row["verdict"] == "proved"),
            "{text}"
        );
    }
    let latex = kjump("expand exp(x) --to x=0 --format latex")
        .exits(0)
        .stdout;
    assert!(latex.contains(r"\frac{x^{2}}{2}"), "{latex}");
}

#[test]
fn solutions_and_extrema_reach_their_ends() {
    let solutions = certified("solve 2^x=x^2 --over x=-inf..inf", 0, true);
    let at = Vec::from_iter(solutions.iter().map(|row| float(&row["at"]["x"])));
    assert_eq!((at.len(), &at[1..]), (3, &[2.0, 4.0][..]));
    assert!(certified("solve nl_2=nl_1 --lambda 0..inf", 0, true).is_empty());
    for (line, place, value) in [
        (
            "maximize x*exp(-x/1000) --over x=0..inf",
            1000.0,
            1000.0 / std::f64::consts::E,
        ),
        ("maximize 1-(x-1e6)^2/(1+x^2) --over x=0..inf", 1e6, 1.0),
        ("minimize x^2-x --over x=-inf..inf", 0.5, -0.25),
        ("maximize nl_1 --law poisson(x) --over x=0..5", 0.0, 1.0),
        (
            "maximize nd_2 --law poisson(x) --over x=0..inf",
            f64::INFINITY,
            1.0,
        ),
        ("maximize 1/x --over x=0..1", 0.0, f64::INFINITY),
    ] {
        let row = &certified(line, 0, true)[0];
        let found = float(&row["value"]);
        assert!(
            float(&row["at"]["x"]) == place && (found == value || (found - value).abs() < 1e-12),
            "{line}: {row}"
        );
    }
    // The range is the one point pi, which does not count.
    assert_ne!(
        kjump("maximize 1/(x-pi) --over x=pi..4*pi/4 --max-boxes 200").code,
        Some(0)
    );
}

#[test]
fn an_infinite_extremum_does_not_hide_a_stretch_without_values() {
    for line in [
        "maximize 1/x+sqrt(100-x) --over x=0..inf",
        "minimize sqrt(1e9-x)-1/x --over x=0..inf",
        "maximize x+sqrt((x-100)*(x-200)) --over x=0..inf",
        "maximize x+log(x+500) --over x=-inf..inf",
    ] {
        let run = kjump(line).exits(2);
        assert!(run.stderr.contains("is not defined"), "{line}: {run:?}");
    }
}

#[test]
fn the_mean_duration_is_infinite_at_a_transition() {
    let row = &rows("duration --lambda ncrit_2")[0];
    assert_eq!([&row["mean"]["lo"], &row["variance"]["value"]], ["inf"; 2]);
    assert_eq!(
        rows("eval mT_3 --lambda mcrit_3")[0]["values"]["mT_3"]["value"],
        "inf"
    );
    assert!(float(&rows("duration --lambda ncrit_2 --game misere")[0]["mean"]).is_finite());
}

#[test]
fn families_that_degenerate_are_global() {
    let poisson = float(&rows("critical")[0]["at"]["lambda"]);
    let doubled = certified("critical --law poisson(2*t)", 0, true);
    assert!((2.0 * float(&doubled[0]["at"]["t"]) - poisson).abs() < 1e-13);
    for (options, transitions) in [
        ("--law negbinomial(3,p)", 1),
        ("--law geometric(p) -k 1,5", 0),
        ("--law geometric(p) -k 1 --game misere", 0),
        ("--law geometric(p) -k 2 --game misere", 1),
        (r#"--law "mix(0.1: pmf(0: 1), 0.9: poisson(t))" -k 1"#, 2),
        (r#"--law "pmf(0: 1-t, 1: t*5/6, 10: t/6)" -k 1"#, 0),
    ] {
        let found = certified(&format!("critical {options}"), 0, true);
        assert_eq!(found.len(), transitions, "{options}");
        assert!(found.iter().all(|row| row["scope"] == "global"));
    }
}
