//! `plot`, and the figure of `fixed-points`. The tests read the curves back from the SVG.

use std::f64::consts::E;

use serde_json::Value;

use crate::{Run, float, json, kjump, refuses, rows};

const FIRST: &str = "#0072b2";
const SECOND: &str = "#d55e00";
const JUMP: &str = r#"plot nd_1 --law "pmf(0: 1-t, 2: t/2, 10: t/2)" --over t=0.95..1"#;

type Line = Vec<(f64, f64)>;

/// Runs `line` with `-o FILE.extension`, and returns the file if there is one.
fn drawn(line: &str, extension: &str) -> (Run, Option<Vec<u8>>) {
    let directory = tempfile::tempdir().unwrap();
    let path = directory.path().join("figure").with_extension(extension);
    let run = kjump(&format!("{line} -o \"{}\"", path.display()));
    (run, std::fs::read(path).ok())
}

/// The figure of a command that exits with `code`, and its standard error.
#[track_caller]
fn svg(line: &str, code: i32) -> (String, String) {
    let (run, file) = drawn(line, "svg");
    let run = run.exits(code);
    assert_eq!(run.stdout, "");
    (String::from_utf8(file.unwrap()).unwrap(), run.stderr)
}

/// The paths of straight lines that have this attribute.
fn polylines(svg: &str, attribute: &str) -> Vec<Line> {
    let corner = |text: &str| {
        let (x, y) = text.split_once(' ').unwrap();
        (x.parse().unwrap(), y.parse().unwrap())
    };
    let paths = svg.lines().filter(|line| line.contains(attribute));
    let data = paths.map(|path| path.split(" d=\"M").nth(1).unwrap());
    let data = data.map(|d| d.trim_end_matches("\"/>").trim_end_matches('Z'));
    let straight = data.filter(|d| !d.contains('C'));
    (straight.map(|d| d.split('L').map(corner).collect())).collect()
}

/// The lines of one colour, in units of the frame, with y upwards. A legend's sample comes last.
fn lines(svg: &str, colour: &str) -> Vec<Line> {
    let rules = polylines(svg, r##"stroke="#000000" stroke-width="0.6""##);
    let frame = rules.iter().find(|rule| rule.len() == 4).unwrap();
    let ((left, top), (right, bottom)) = (frame[0], frame[2]);
    let scaled = |(x, y): (f64, f64)| ((x - left) / (right - left), (bottom - y) / (bottom - top));
    let lines = polylines(svg, &format!("stroke=\"{colour}\"")).into_iter();
    (lines.map(|line| line.into_iter().map(scaled).collect())).collect()
}

/// A height in the frame as a share of the curve's span, which leaves 4% free at each end.
fn unpadded(y: f64) -> f64 {
    y * 1.08 - 0.04
}

fn variable(row: &Value, name: &str) -> f64 {
    row["vars"][name].as_str().unwrap().parse().unwrap()
}

/// nd_1 for a Poisson law, by iterating G∘G from below.
fn draw_probability(lambda: f64) -> f64 {
    let step = |x: f64| (-lambda * x).exp();
    let loss = (0..200_000).fold(0.0, |x, _| step(step(x)));
    step(loss) - loss
}

#[test]
fn the_table_holds_certified_points_in_order() {
    let report = json("plot nd_1 --lambda 0..10", 0);
    let rows = report["rows"].as_array().unwrap();
    let lambdas: Vec<_> = rows.iter().map(|row| variable(row, "lambda")).collect();
    assert!(lambdas.is_sorted() && lambdas[0] > 0.0 && lambdas[0] < 0.011);
    assert_eq!(lambdas.last(), Some(&10.0));
    for (row, lambda) in rows
        .iter()
        .zip(lambdas)
        .filter(|(_, l)| (l - E).abs() > 0.01)
    {
        let error = float(&row["values"]["nd_1"]) - draw_probability(lambda);
        assert!(error.abs() < 1e-11, "{row}");
    }
    let note = report["notes"][0].as_str().unwrap();
    assert!(note.starts_with("skipped lambda = 0,"), "{note}");
}

#[test]
fn a_cusp_is_sharp_and_joined() {
    let (svg, _) = svg("plot nd_1 --lambda 2..4", 0);
    let [line] = &lines(&svg, FIRST)[..] else {
        panic!("the curve is not in one piece");
    };
    let corner = line.iter().rfind(|p| unpadded(p.1) < 1e-4).unwrap();
    assert!((2.0 + 2.0 * corner.0 - E).abs() < 2e-4, "{corner:?}");
    // The chords, and not only their ends, keep to the curve.
    for chord in line.windows(2).filter(|chord| chord[0].0 > corner.0 + 0.01) {
        let (x, y) = (
            (chord[0].0 + chord[1].0) / 2.0,
            (chord[0].1 + chord[1].1) / 2.0,
        );
        let expected = draw_probability(2.0 + 2.0 * x) / draw_probability(4.0);
        assert!((unpadded(y) - expected).abs() < 1e-3, "{chord:?}");
    }
}

#[test]
fn a_jump_is_a_gap() {
    let (svg, notes) = svg(JUMP, 0);
    let [below, above] = &lines(&svg, FIRST)[..] else {
        panic!("the curve is not in two pieces");
    };
    let (end, start) = (below.last().unwrap(), above[0]);
    assert!(below.iter().all(|p| unpadded(p.1).abs() < 1e-4));
    assert!((0.95 + 0.05 * end.0 - 0.979_086_635).abs() < 1e-5);
    assert!((start.0 - end.0).abs() < 1e-4 && start.1 > 0.5);
    assert!(
        notes.contains("not joined across t = 0.979086635"),
        "{notes}"
    );
}

#[test]
fn small_jumps_are_gaps_and_steep_slopes_are_not() {
    for (expression, pieces) in [
        ("20*x + abs(x - 1/3)/(x - 1/3)/10", 2),
        ("abs(x - 1/3)/(x - 1/3) + abs(x - 1/pi)/(x - 1/pi)", 3),
        ("1/(1 + exp(1e6*(1/3 - x)))", 1),
        ("abs(x - 1/3)^(1/3)", 1),
    ] {
        let (svg, _) = svg(&format!("plot \"{expression}\" --over x=0..1"), 0);
        assert_eq!(lines(&svg, FIRST).len(), pieces, "{expression}");
    }
}

#[test]
fn a_pole_leaves_the_frame_and_does_not_flatten_the_rest() {
    for expression in [
        "1/(x - 1/3)",
        "1/(x - 1/2)",
        "1/(x - 1/pi)^2",
        "log(abs(x - 1/3))",
    ] {
        let (svg, notes) = svg(&format!("plot \"{expression}\" --over x=0..1"), 0);
        let [left, right] = &lines(&svg, FIRST)[..] else {
            panic!("{expression} is not in two pieces");
        };
        let (end, start) = (left.last().unwrap(), right[0]);
        let is_on_frame = |y: f64| y.min(1.0 - y).abs() < 1e-3;
        assert!(is_on_frame(end.1) && is_on_frame(start.1), "{expression}");
        assert!(start.0 - end.0 > 1e-3, "{expression}");
        assert!(notes.contains("runs out of the frame"), "{notes}");
    }
}

#[test]
fn scales_reach_far_beyond_doubles() {
    for line in [
        r#"plot "exp(-x)" --over x=100000..200000 --log-y"#,
        r#"plot "-1e-5000*x" --over x=0..1"#,
        r#"plot "-x" --over x=1..1+1e-40 --digits 50"#,
    ] {
        let points = lines(&svg(line, 0).0, FIRST).concat();
        let is_straight = |&(x, y): &(f64, f64)| (unpadded(y) + x - 1.0).abs() < 1e-3;
        assert!(
            points.len() > 50 && points.iter().all(is_straight),
            "{line}"
        );
    }
}

#[test]
fn a_logarithmic_axis_leaves_out_what_is_not_positive() {
    let (svg, notes) = svg("plot x --over x=-1..1 --log-y", 0);
    assert!(lines(&svg, FIRST).concat().iter().all(|p| p.0 >= 0.5));
    assert!(notes.contains("x = -1..0: it is not positive"), "{notes}");
    let (run, file) = drawn("plot nd_1 --lambda 1..2 --log-y", "svg");
    assert!(run.exits(2).stderr.contains("--log-y") && file.is_none());
}

#[test]
fn undecided_points_are_left_out_and_reported() {
    // Above 1/2 the logarithm is that of a 0 that no precision shows to be one.
    let line = r#"plot "x + 0*log(max(1/2 - x, 0) + exp(x) - exp(x))" --over x=0..1"#;
    let (svg, messages) = svg(line, 3);
    assert!(lines(&svg, FIRST).concat().iter().all(|p| p.0 <= 0.5));
    assert!(messages.contains("left: x = 0.5..1"), "{messages}");
}

#[test]
fn a_value_that_cannot_be_told_from_zero_is_drawn_but_not_certified() {
    let line = r#"plot "max(x, 0) + log(exp(x + pi)) - x - pi" --over x=-1..1"#;
    let points = lines(&svg(line, 0).0, FIRST).concat();
    assert!(points[0].0 < 1e-3 && unpadded(points[0].1).abs() < 1e-3);
    assert_eq!(json(line, 3)["left"][0]["box"]["x"][0], "-1");
}

#[test]
fn a_range_may_end_at_the_edge_of_a_domain() {
    let line = r#"plot "H_2(x)" "x" --lambda 5 --over "x=0..c_1""#;
    assert_eq!(rows(line).last().unwrap()["vars"]["x"], "c_1");
    let (svg, notes) = svg(line, 0);
    assert_eq!(notes, "");
    assert!(lines(&svg, SECOND)[0].last().unwrap().0 > 0.9999);
}

#[test]
fn the_legend_is_clear_of_the_curves() {
    let (svg, _) = svg(r#"plot "x" "1 - x" --over x=0..1"#, 0);
    let [first, second] = [FIRST, SECOND].map(|colour| lines(&svg, colour));
    for sample in [&first[1], &second[1]] {
        let (x, y) = sample[0];
        let is_near = |p: &(f64, f64)| (x..x + 0.18).contains(&p.0) && (p.1 - y).abs() < 0.04;
        assert!(!first[0].iter().chain(&second[0]).any(is_near));
    }
    assert!(svg.contains("stroke-dasharray"));
}

#[test]
fn without_a_range_points_are_marked_against_k_or_a_grid() {
    for (line, marks) in [
        ("plot ncrit_k -k 1..3", 3),
        ("plot nl_2 --lambda 0..5:1", 5),
        ("plot x --over x=1e-9..1:*10", 10),
    ] {
        let (svg, _) = svg(line, 0);
        assert_eq!(svg.matches(&format!("fill=\"{FIRST}\"")).count(), marks);
        assert!(lines(&svg, FIRST).is_empty());
    }
    let rows = rows("plot ncrit_k -k 1..2");
    assert!((float(&rows[0]["values"]["ncrit_k"]) - E).abs() < 1e-14);
}

#[test]
fn fixed_points_are_marked_where_the_curve_meets_the_diagonal() {
    let (svg, _) = svg("fixed-points -k 1 --lambda 3", 0);
    let circles = svg.lines().filter(|line| line.matches('M').count() == 1);
    let dots = circles.filter(|l| l.starts_with(r##"<path fill="#000000""##) && !l.contains('L'));
    // Three fixed points, and the legend's.
    assert_eq!(dots.filter(|dot| dot.len() < 900).count(), 4);
    let diagonal = &lines(&svg, "#787878")[0];
    let slope = diagonal[1].1 - diagonal[0].1;
    let is_above = |p: &(f64, f64)| p.1 > diagonal[0].1 + slope * p.0;
    let mut sides: Vec<_> = lines(&svg, FIRST)[0].iter().map(is_above).collect();
    sides.dedup();
    assert_eq!(sides, [true, false, true, false]);
}

#[test]
fn every_format_is_the_same_on_any_number_of_threads() {
    for (extension, start) in [("svg", "<svg "), ("pdf", "%PDF-1.4"), ("png", "PNG")] {
        let [one, three] = [1, 3].map(|threads| {
            let line = format!("plot nd_k -k 1..2 --lambda 0..5 --threads {threads}");
            drawn(&line, extension).1.unwrap()
        });
        assert!(one == three, "{extension}");
        let text = String::from_utf8_lossy(&one);
        assert!(text.trim_start_matches('\u{fffd}').starts_with(start));
        assert!(
            !["/Font", "/Image", "<text"]
                .iter()
                .any(|t| text.contains(t))
        );
    }
}

#[test]
fn format_gives_the_table_beside_the_figure() {
    let (run, file) = drawn("plot x --over x=0..1 --format csv", "pdf");
    assert!(run.exits(0).stdout.starts_with("x,") && file.is_some());
}

#[test]
fn bad_requests_are_refused() {
    refuses("plot nd_2 --lambda 3", "nothing to plot against");
    refuses("plot nd_2 --lambda 3..1", "has no length");
    refuses("plot nd_2 --lambda 1..inf", "finite ends");
    refuses("plot nd_2 --lambda -2..-1", "not a valid law");
    refuses("plot x*y --over x=0..1 --over y=0..1", "both ranges");
    refuses("plot sqrt(x) --over x=-2..-1", "not defined");
    refuses("plot nd_k -k 1..100 --lambda 1..2", "100 curves");
    refuses("plot x --over x=0..1 -o figure.jpg", ".svg");
    refuses("plot x --over x=0..1 -o figure.svg --bounds", "--format");
    refuses(
        "fixed-points --lambda 3 --automaton -o figure.svg",
        "--format",
    );
}
