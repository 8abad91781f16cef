//! The public functions, against closed forms for k = 1 and `binary(p)`, where G(s) = 1 - p + p s².

use std::f64::consts::E;
use std::ops::ControlFlow;
use std::sync::{Arc, Mutex};

use kjump::{
    Answer, Cancel, Certificate, Check, Coverage, ErrorKind, Game, Image, Kind, Law, LawLayout,
    Naming, Number, Options, Plan, Play, Reach, Request, Sampling, Side, Status, Verdict,
    Verification,
};

fn law(text: &str) -> Law {
    Law::parse(text).unwrap()
}

fn binary(p: &str) -> Request {
    Request::new().law(law("binary(p)")).k([1]).over("p", p)
}

fn only<T: Send + 'static>(plan: kjump::Result<Plan<T>>) -> Answer<T> {
    let mut rows = plan.unwrap().run().unwrap().rows;
    assert_eq!(rows.len(), 1);
    rows.remove(0).1
}

#[track_caller]
fn assert_near(number: &Number, expected: f64) {
    for text in [number.lo(), number.value().unwrap(), number.hi()] {
        let value: f64 = text.parse().unwrap();
        assert!((value - expected).abs() < 1e-13, "{value} for {expected}");
    }
}

/// The solution of c = G(1 - c) for `binary(p)`, which is ℓ without draws.
fn centre(p: f64) -> f64 {
    (2.0 * p + 1.0 - (4.0 * p * p + 1.0).sqrt()) / (2.0 * p)
}

#[test]
fn a_grid_gives_its_cases_in_order_on_any_threads() {
    let cases = |threads| {
        let request = binary("1/4..1/2:1/4").games([Play::Normal, Play::Misere]);
        let table = request.threads(threads).outcomes().unwrap().run().unwrap();
        assert!(table.ending.left.is_empty() && !table.ending.is_cut_short);
        assert_near(&table.rows[0].1.value.lose, centre(0.25));
        Vec::from_iter(table.rows.iter().map(|(case, answer)| {
            let (name, value) = case.values().next().unwrap();
            let (k, play) = (case.k().unwrap(), case.play().unwrap());
            assert!(answer.is_complete() && answer.value.draw.is_zero());
            format!("{k} {play:?} {name}={value}")
        }))
    };
    let expected = [
        "1 Normal p=0.25",
        "1 Normal p=0.5",
        "1 Misere p=0.25",
        "1 Misere p=0.5",
    ];
    assert_eq!(cases(1), expected);
    assert_eq!(cases(3), expected);
}

#[test]
fn a_request_and_a_game_answer_alike_at_a_point() {
    let (request, options) = (binary("1/2"), &Options::default());
    let game = Game::new(law("binary(1/2)"), 1, Play::Normal).unwrap();
    let c = centre(0.5);
    assert_near(&game.outcomes(options).unwrap().value.win, 1.0 - c);
    for points in [
        only(request.fixed_points(true)),
        game.fixed_points(options).unwrap(),
    ] {
        assert!(points.value.len() == 1 && points.value[0].automaton.is_some());
        assert_near(&points.value[0].x, c);
    }
    for duration in [
        only(request.duration(2)),
        game.duration(2, options).unwrap(),
    ] {
        assert!(duration.value.finite);
        assert_near(&duration.value.distribution[0], 0.5);
    }
    let values = only(request.eval(&["c_k", "G(1/2)"])).value;
    assert_near(&values[0], c);
    assert_near(&values[1], 0.625);
    assert_eq!(only(request.check("nl_k < 1/2")).value, Check::Refuted);
    assert_eq!(Status::from(Check::Refuted).name(), "refuted");

    let played = only(request.simulate(Sampling::default())).value;
    let lose = played.estimates[0].as_ref().unwrap();
    assert!((lose.estimate - c).abs() < 5.0 * lose.stderr);
}

#[test]
fn transitions_come_with_a_certificate_unless_they_are_local() {
    let request = Request::new().k([1]);
    let found = only(request.critical(Reach::Global)).value;
    let first = &found.list[0];
    assert_eq!(
        (found.coverage, first.kind, first.draws),
        (Coverage::Global, Kind::Continuous, Side::Above)
    );
    assert_near(&first.at, E);
    let local = only(request.critical(Reach::Local)).value;
    assert!(local.coverage == Coverage::Local && local.certificate.is_none());
    let game = Game::new(law("poisson(t)"), 1, Play::Normal).unwrap();
    let local = game.local_transitions(Some("1..5"), &Options::default());
    assert_near(&local.unwrap().value[0].x, 1.0 / E);

    let Verdict::Proved(mut both) = only(binary("0.1..0.8").prove("nd_k = 0")).value else {
        panic!("draws begin at √3/2");
    };
    both.append(found.certificate.unwrap());
    let both = Certificate::from_json(&both.to_json()).unwrap();
    for verdict in [request.verify(&both, 1), both.verify_within(2)] {
        assert!(matches!(verdict, Ok(Verification::Proved(all)) if all.len() == 2));
    }
}

#[test]
fn ranges_give_solutions_and_extrema() {
    let request = Request::new().over("x", "0..2");
    let solutions = request.solve("x^2 = 2").unwrap().run().unwrap().rows;
    assert_eq!(Vec::from_iter(solutions[0].0.ranges()), ["x"]);
    assert_near(&solutions[0].1.value[0].at, 2_f64.sqrt());
    let highest = only(request.maximize("x*exp(-x)")).value;
    assert_near(&highest.value, 1.0 / E);
    let proof = solutions[0].1.certificate.as_ref().unwrap().verify();
    assert!(matches!(proof.unwrap(), Verification::Proved(_)));
    assert_near(&highest.peaks[0].at[0], 1.0);
    assert_near(&only(request.minimize("x^2 - x")).value.value, -0.25);

    let starved = Options::default().max_bits(64).unwrap().max_boxes(1);
    let answer = only(
        request
            .options(starved.unwrap())
            .prove("exp(2*x) > 5.4365*x"),
    );
    assert!(matches!(answer.value, Verdict::Undecided(_)) && !answer.is_complete());
}

#[test]
fn formulas_are_exact() {
    let formula = only(Request::new().formula("F_1(x)", false, Naming::Never)).value;
    assert!(formula.to_string().contains("exp(") && formula.sympy().contains("exp("));
    assert!(formula.latex().contains(r"\lambda") && formula.mathematica().contains("Exp["));
    assert!(only(Request::new().k([3]).conjecture()).value.is_proved());
}

#[test]
fn a_plot_gives_samples_and_a_figure() {
    let plot = Request::new()
        .over("x", "0..2")
        .plot(&["x^2"], &Default::default());
    let plot = plot.unwrap();
    let sampled = plot.plan.run().unwrap().rows.remove(0).1.value;
    let last = sampled.samples.last().unwrap();
    assert_eq!(last.text, "2");
    assert_near(last.numbers().next().flatten().unwrap(), 4.0);
    let figure = plot
        .figure(vec![sampled], &Default::default())
        .unwrap()
        .value;
    assert!(!figure.is_empty() && figure.to_bytes(Image::Pdf).unwrap().starts_with(b"%PDF"));
}

#[test]
fn a_cancelled_call_leaves_the_next_one_whole() {
    let (cancel, request) = (Cancel::default(), Request::new().at("lambda", "ncrit_1"));
    let plan = request.clone().cancel(&cancel).eval(&["lambda"]).unwrap();
    cancel.request("enough");
    assert_eq!(cancel.reason(), Some("enough"));
    let table = plan.run().unwrap();
    assert!(table.rows.is_empty() && table.ending.left[0].reason.contains("enough"));
    assert_near(&only(request.eval(&["lambda"])).value[0], E);

    let paper = Request::new().cancel(&cancel).paper().unwrap();
    let convex = paper.findings.iter().find(|one| one.id() == "convex");
    assert!(convex.unwrap().status() == Status::Undecided && !paper.left.is_empty());
}

#[test]
fn a_stream_reports_progress_and_stops_when_asked() {
    let seen = Arc::new(Mutex::new(Vec::new()));
    let log = seen.clone();
    let request = binary("0.01..0.8:0.01");
    let request = request.progress(move |done, all| log.lock().unwrap().push((done, all)));
    let (plan, mut taken) = (request.outcomes().unwrap(), 0);
    assert_eq!(plan.run().unwrap().rows.len(), 80);
    assert_eq!(seen.lock().unwrap().last(), Some(&(80, 80)));
    let take = |()| {
        taken += 1;
        Ok(ControlFlow::Break(()))
    };
    assert!(plan.stream(|_, _| Ok(()), take).unwrap().is_cut_short);
    assert_eq!(taken, 1);
}

#[test]
fn an_error_keeps_its_parts_apart() {
    let error = Request::new().eval(&["1 + nl2"]).err().unwrap();
    assert_eq!(error.kind(), ErrorKind::Input);
    assert_eq!(error.message(), "unknown name `nl2`");
    assert_eq!(error.hints(), ["did you mean `nl_2`?"]);
    let span = error.span().unwrap();
    assert_eq!((span.text.as_str(), span.start), ("1 + nl2", 4));
    let error = binary("1/2").threads(0).outcomes().err().unwrap();
    assert!(error.message().contains("the setting `threads`"));
}

#[test]
fn a_law_comes_from_a_file_or_on_trust() {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, "children,count\n0,3\n2,1\n").unwrap();
    let (read, _) = Law::read_file(file.path(), Some(LawLayout::Counts), &[]).unwrap();
    let outcomes = only(Request::new().law(read).k([1]).outcomes());
    assert_near(&outcomes.value.lose, centre(0.25));

    let unclear = law("pgf((exp(s) + exp(-s))/(e + 1/e))");
    let value = |law| kjump::evaluate("G(0)", &law, &[], &Options::default());
    assert!(value(unclear.clone()).is_err());
    assert_near(
        &value(unclear.assume_valid()).unwrap().value,
        1.0 / 1_f64.cosh(),
    );
}

#[test]
fn a_certificate_from_serde_needs_its_header_and_a_proof() {
    for version in [1, 99] {
        let file =
            serde_json::json!({"format": "kjump-certificate", "version": version, "proofs": []});
        let certificate: Certificate = serde_json::from_value(file).unwrap();
        assert!(certificate.verify().is_err());
    }
}
