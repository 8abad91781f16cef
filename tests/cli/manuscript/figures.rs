//! Figures for `pgfplots`, and the options of all figures.

use std::f64::consts::E;

use super::Manuscript;
use crate::refuses;

const PGFPLOTS: &str = r"\documentclass{article}\usepackage{pgfplots}";

/// The text between `start` and `end`, each time that it occurs.
fn parts<'a>(text: &'a str, start: &str, end: &str) -> Vec<&'a str> {
    text.split(start)
        .skip(1)
        .map(|rest| rest.split(end).next().unwrap())
        .collect()
}

fn pair(text: &str) -> (f64, f64) {
    let (x, y) = text.split_once(',').unwrap();
    (
        x.trim_end_matches("bp").parse().unwrap(),
        y.parse().unwrap(),
    )
}

/// The points of each `\addplot`.
fn curves(figure: &str) -> Vec<Vec<(f64, f64)>> {
    let points = |plot| parts(plot, "(", ")").into_iter().map(pair).collect();
    parts(figure, "coordinates {", "}")
        .into_iter()
        .map(points)
        .collect()
}

/// The file of a command that succeeds, and its notes.
#[track_caller]
fn figure(line: &str) -> (String, String) {
    let manuscript = Manuscript::new();
    let notes = manuscript.run(&format!("{line} -o f.tex")).exits(0).stderr;
    (manuscript.read("f.tex"), notes)
}

#[test]
fn every_kind_of_figure_compiles_at_its_size() {
    let manuscript = Manuscript::new();
    let lines = [
        "plot nl_k nd_k -k 1..3 --lambda 0..10 --mark ncrit_k",
        "plot nl_k -k 1..3 --lambda 0.1..2000 --log-x --log-y",
        "plot c_k cm_k -k 1..6 --lambda 2",
        "plot x/3 --over x=1..1+1e-9",
        r#"plot 1/(a_b-1) --over a_b=0..2 --label "50% & more" --x-label λ --y-range -5..5"#,
        "fixed-points --lambda 3 --figure --mark c_2",
        "phases --law poisson(a*t) --over a=0..2 --over t=1..5 --resolution 8",
    ];
    let measure = |(n, line): (usize, &&str)| {
        manuscript
            .run(&format!("{line} --size 8x7cm -o f{n}.tex"))
            .exits(0);
        format!(
            "\\setbox0\\hbox{{\\input{{f{n}}}\\unskip}}\\typeout{{size \\the\\wd0,\\the\\ht0;}}\\noindent\\box0\n\n"
        )
    };
    let log = manuscript.compile(
        PGFPLOTS,
        &String::from_iter(lines.iter().enumerate().map(measure)),
    );
    let sizes = parts(&log, "\nsize ", ";");
    assert_eq!(sizes.len(), lines.len());
    for size in sizes {
        let (width, height) = pair(&size.replace("pt", ""));
        let [width, height] = [width, height].map(|points| points * 2.54 / 72.27);
        assert!(
            (width - 8.0).abs() < 0.01 && (6.0..7.1).contains(&height),
            "{size}"
        );
    }
}

#[test]
fn a_pdf_has_the_size_asked_for() {
    let manuscript = Manuscript::new();
    manuscript
        .run("plot x x^2 --over x=0..1 --size 3x2in -o f.pdf")
        .exits(0);
    assert!(manuscript.read("f.pdf").contains("/MediaBox [0 0 216 144]"));
}

#[test]
fn pgfplots_gets_the_values_themselves() {
    let (linear, _) = figure("plot exp(x) --over x=0..2 --y-range 0..5");
    let points = curves(&linear).concat();
    assert!(points.len() > 50 && points.iter().all(|(x, y)| (x.exp() - y).abs() < 1e-3));
    assert!(linear.contains("ymin=0, ymax=5,") && points.last().unwrap().1 == 5.0);

    let (logarithmic, _) = figure("plot sqrt(x) --over x=1e-30..1 --log-x --log-y");
    let points = curves(&logarithmic).concat();
    assert!(
        logarithmic.contains("xmode=log")
            && points
                .iter()
                .all(|(x, y)| (x.sqrt() / y - 1.0).abs() < 1e-5)
    );
    assert!(points.windows(2).all(|two| two[1].0 / two[0].0 < 10.0) && points[0].0 < 1.001e-30);
}

#[test]
fn the_colour_follows_k_and_the_dash_the_expression() {
    let (text, _) = figure(r"plot nl_k nw_k -k 1..3 --lambda 1..2 --label $\ell_{k}$ --label win");
    let pens = parts(&text, r"\addlegendimage{", "\n")
        .into_iter()
        .map(|pen| pen.split_once(',').unwrap());
    let (colours, dashes): (Vec<_>, Vec<_>) = pens.unzip();
    for (a, b) in (0..6).flat_map(|a| (0..6).map(move |b| (a, b))) {
        assert_eq!(
            (colours[a] == colours[b], dashes[a] == dashes[b]),
            (a / 2 == b / 2, a % 2 == b % 2)
        );
    }
    assert_eq!(
        parts(&text, r"\addlegendentry{", "}\n")[2..4],
        [r"$\ell_{2}$", "win, $k = 2$"]
    );
}

#[test]
fn a_mark_stands_at_its_place_once_for_each_k() {
    let (text, notes) = figure(
        "plot nd_k -k 1..3 --lambda 2..2.8 --mark ncrit_k --mark 2.1 --mark-label t_{k} --mark-label low",
    );
    let width: f64 = parts(&text, "axis, width=", "bp")[0].parse().unwrap();
    let feet = parts(&text, "off 2bp}] (", ")")
        .into_iter()
        .map(|foot| 2.0 + 0.8 * pair(foot).0 / width);
    let errors = Vec::from_iter(
        feet.zip([2.1, 2.410_191, E])
            .map(|(found, place)| (found - place).abs()),
    );
    assert!(
        errors.len() == 3 && errors.iter().all(|&error| error < 1e-4),
        "{errors:?}"
    );
    assert_eq!(parts(&text, "bp) {", "};"), ["low", "$t_{2}$", "$t_{1}$"]);
    assert!(
        notes.contains("`ncrit_k` is off the axis, at 2.88073"),
        "{notes}"
    );
}

#[test]
fn marks_with_one_label_name_their_cases() {
    let (text, _) = figure("plot c_k -k 1..2 --lambda 1..3 --mark ncrit_k --mark-label start");
    assert_eq!(
        parts(&text, "bp) {", "};"),
        ["start ($k = 2$)", "start ($k = 1$)"]
    );
    let (text, _) = figure("plot a*x --at a=1,2 --over x=0..3 --mark a --mark 2.5");
    assert_eq!(
        parts(&text, "bp) {", "};"),
        ["$a$ ($a = 1$)", "$a$ ($a = 2$)", "$2.5$"]
    );
}

#[test]
fn a_mark_that_is_not_decided_is_left() {
    let run = Manuscript::new().run("plot x --over x=-1..1 --mark log(exp(pi))-pi -o f.svg");
    assert!(run.exits(3).stderr.contains("is left out"));
    let line = "plot x-1 --over x=1..1+1e-40 --mark 1+pi*1e-41";
    assert!(
        Manuscript::new()
            .run(&format!("{line} -o f.svg"))
            .exits(3)
            .stderr
            .contains("--digits")
    );
    assert_eq!(
        parts(
            &figure(&format!("{line} --digits 50")).0,
            "off 2bp}] (",
            ")"
        )
        .len(),
        1
    );
}

#[test]
fn a_mean_duration_runs_out_of_the_frame_at_the_transition() {
    let (text, notes) = figure("plot nT_2 --lambda 0.1..5 --max-boxes 3000");
    let top: f64 = parts(&text, "ymax=", ",")[0].parse().unwrap();
    let [left, right] = &curves(&text)[..] else {
        panic!("the curve is not in two pieces");
    };
    let (end, start) = (left.last().unwrap(), right[0]);
    assert!(
        end.1 == top && start.1 == top && end.0 < 2.405 && start.0 > 2.415,
        "{end:?} {start:?}"
    );
    assert!(notes.contains("nT_2 runs out of the frame"), "{notes}");
}

#[test]
fn an_undecided_stretch_near_a_pole_is_still_left() {
    let line = "plot 1/x+0*log(max(abs(x-0.02)-0.004,0)+exp(x)-exp(x)) --over x=0..1 -o f.svg";
    let messages = Manuscript::new().run(line).exits(3).stderr;
    assert!(messages.contains("left: x = 0.016"), "{messages}");
}

#[test]
fn a_pole_leaves_no_gap_in_another_curve() {
    let (text, _) = figure("plot nT_1 mT_1 --lambda 2.3..5 --max-boxes 1000");
    assert_eq!(curves(&text).len(), 3);
}

#[test]
fn an_axis_can_be_read_however_short_its_range() {
    assert!(
        figure("plot x --over x=2.41019..2.4102")
            .0
            .contains("$2.410192$")
    );
    refuses(
        "plot x/3 --over x=1..1+1e-40 --digits 50 --size 6x4cm -o f.pdf",
        "offset",
    );
}

#[test]
fn a_tex_file_is_a_table_where_that_is_asked_for() {
    for line in [
        "plot x --over x=0..1 --format latex",
        "fixed-points --lambda 3",
    ] {
        assert!(figure(line).0.contains(r"\begin{tabular}"), "{line}");
    }
}

#[test]
fn a_label_that_only_latex_can_set_needs_a_tex_file() {
    let line = r"plot x --over x=0..1 --y-label \own_2";
    assert!(figure(line).0.contains(r"ylabel={$\own_2$}"));
    refuses(&format!("{line} -o f.pdf"), r"`\own`");
}

#[test]
fn bad_options_are_refused() {
    let manuscript = Manuscript::new();
    for (options, cause) in [
        ("--size 8x6", "8x6cm"),
        ("--size 1x1cm", "too small"),
        ("--size 99x6cm", "limit"),
        ("--y-range 1..0", "increasing"),
        ("--y-range 0..1 --log-y", "positive"),
        ("--log-x", "0 is not positive"),
        ("--mark c_2", "depends on `lambda`"),
        ("--mark 1 --mark 2 --mark-label a", "--mark-label"),
        ("--caption a", "--caption"),
        ("--decimals 2", "--format"),
    ] {
        let run = manuscript
            .run(&format!("plot nd_2 --lambda 0..1 -o f.pdf {options}"))
            .exits(2);
        assert!(
            run.stderr.contains(cause) && !manuscript.has("f.pdf"),
            "{options}: {}",
            run.stderr
        );
    }
    refuses("plot x --over x=0..1 --mark 0.5", "for a figure");
    refuses("plot x --over x=0..2:1 --log-x", "0 is not positive");
}
