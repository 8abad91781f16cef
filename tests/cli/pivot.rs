//! Pivot rates and interpretability.

mod rules;

use serde_json::Value;

use self::rules::{Automaton, printed_law};
use crate::{float, json, refuses, rows};

/// A law as it is typed, and its chances of 0, 1, 2, ... children.
type Offspring = (String, Vec<f64>);

fn poisson(mean: f64) -> Offspring {
    let next = |mass: &mut f64, n: u32| Some(std::mem::replace(mass, *mass * mean / f64::from(n)));
    let masses = (1..).scan((-mean).exp(), next);
    (
        format!("poisson({mean})"),
        masses.take_while(|&p| p > 1e-17).collect(),
    )
}

fn pmf(masses: &[f64]) -> Offspring {
    let entries = Vec::from_iter((0..).zip(masses).map(|(n, p)| format!("{n}: {p}")));
    (format!("pmf({})", entries.join(", ")), masses.to_vec())
}

/// For k = 1 it has three fixed points up to the centre, and the middle one repels.
fn with_a_jump() -> Offspring {
    pmf(&[0.02, 0.0, 0.49, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.49])
}

/// Calls `check` on each law that `fixed-points` gives, in both games.
fn each_law((law, offspring): &Offspring, k: usize, mut check: impl FnMut(&Automaton, &Value)) {
    let line = format!("fixed-points --law \"{law}\" -k {k} --game both --automaton --digits 18");
    for row in rows(&line).iter().filter(|row| !row["automaton"].is_null()) {
        let is_misere = row["game"] == "misere";
        check(
            &Automaton {
                offspring,
                k,
                is_misere,
            },
            row,
        );
    }
}

#[test]
fn two_colourings_come_to_agree_exactly_where_the_rate_is_below_one() {
    let mut counts = [0, 0];
    for (law, k) in [
        (poisson(2.6), 1),
        (with_a_jump(), 1),
        (poisson(2.6), 2),
        (poisson(2.8), 2),
        (pmf(&[0.08, 0.0, 0.92]), 3),
    ] {
        each_law(&law, k, |automaton, row| {
            let (fixed, rate) = (printed_law(row, k), float(&row["automaton"]["pivot"]));
            let mut chances = vec![1.0];
            for chance in automaton.disagreements(&fixed).take(5000) {
                let has_settled =
                    chances.len() > 24 && chance > 0.99999 * chances[chances.len() - 24];
                chances.push(chance);
                if chance < 1e-12 || has_settled {
                    break;
                }
            }
            let (n, last) = (chances.len() - 1, chances[chances.len() - 1]);
            let dies_out = last < 1e-12;
            assert_eq!(row["automaton"]["interpretable"], dies_out, "{row}: {last}");
            assert_eq!(rate < 1.0, dies_out);
            counts[usize::from(dies_out)] += 1;
            // Twelve generations are a whole number of each period.
            let decay = (last / chances[n - 12]).powf(1.0 / 12.0);
            let is_right = if dies_out {
                (decay - rate).abs() < 0.005
            } else {
                last > 1e-3
            };
            assert!(is_right, "{row}: {last} after {n}, with the decay {decay}");
        });
    }
    assert!(counts[0] >= 6 && counts[1] >= 10, "{counts:?}");
}

#[test]
fn each_law_is_fixed_and_its_rate_is_the_radius_of_the_whole_pivot_matrix() {
    let mut with_draws = 0;
    let laws = [
        poisson(1.2),
        poisson(5.0),
        with_a_jump(),
        pmf(&[0.02, 0.1, 0.3, 0.58]),
    ];
    for (law, k) in laws.iter().flat_map(|law| (1..=5).map(move |k| (law, k))) {
        each_law(law, k, |automaton, row| {
            let fixed = printed_law(row, k);
            for (state, mass) in automaton.step(&fixed) {
                let before = fixed.get(&state).unwrap_or(&0.0);
                assert!((mass - before).abs() < 1e-12, "{state:?} of {row}");
            }
            let (ours, theirs) = (
                float(&row["automaton"]["pivot"]),
                automaton.pivot_rate(&fixed),
            );
            assert!((ours - theirs).abs() < 1e-8, "{row}: {theirs}");
            with_draws += usize::from(row["centre"] == false);
        });
    }
    assert!(with_draws >= 20, "{with_draws}");
}

#[test]
fn the_rate_meets_its_closed_forms_to_many_digits() {
    let (a_1, a_2) = ("G'(1 - c_2)", "G'(F_1(c_2) - c_2)");
    let cubic = format!("npivot_2^3 = {a_2}*({a_1} - {a_2})*npivot_2 + {a_1}*{a_2}^2");
    for claim in [&cubic, "npivot_1 = -F_1'(c_1)", "mpivot_1^2 = J_1'(cm_1)"] {
        let checked = rows(&format!(
            "check \"{claim}\" --lambda 1e-20,0.5,3,1e4 --digits 300"
        ));
        assert!(
            checked.iter().all(|row| row["verdict"] == "agrees"),
            "{claim}"
        );
    }
}

#[test]
fn a_law_of_single_children_has_their_chance_for_its_rate() {
    // Its matrix is reducible. The last law differs from it by less than floats can see.
    for law in [
        "pmf(0: 1-p, 1: p)",
        "pgf(1 - p + p*s)",
        "pmf(0: 1-p, 1: p-1e-45, 2: 1e-45)",
    ] {
        let row = &rows(&format!(
            "eval npivot_7 mpivot_4 --law \"{law}\" --at p=1/3 --digits 40"
        ))[0];
        for rate in row["values"].as_object().unwrap().values() {
            assert_eq!(rate["value"], format!("0.{}", "3".repeat(40)), "{law}");
        }
    }
    let row = &rows("eval diff(npivot_7,p) --law binomial(1,p) --at p=1/3")[0];
    assert_eq!(float(&row["values"]["diff(npivot_7,p)"]), 1.0);
}

#[test]
fn long_jumps_have_a_rate_at_the_centre_and_away_from_it() {
    let found = rows("fixed-points -k 40 --lambda 260 --automaton");
    let laws = Vec::from_iter(found.iter().map(|row| &row["automaton"]));
    assert_eq!(
        [&laws[0]["interpretable"], &laws[1]["interpretable"]],
        [true, false]
    );
    let centre = &rows("eval npivot_40 --lambda 260")[0]["values"]["npivot_40"];
    assert_eq!(laws[1]["pivot"]["value"], centre["value"]);
    // For a large mean, one entry of the matrix outweighs all the others.
    let row = &rows("eval npivot_100^100/(lambda^100*c_100) --lambda 1e9")[0];
    let ratio = float(row["values"].as_object().unwrap().values().next().unwrap());
    assert!((ratio - 1.0).abs() < 1e-4, "{ratio}");
    refuses("eval npivot_10000 --lambda 2", "memory");
}

#[test]
fn a_typed_formula_with_a_tiny_centre_has_the_rate_of_its_named_law() {
    let [typed, named] = ["pgf(exp(1000*(s-1)))", "poisson(1000)"].map(|law| {
        let row = &rows(&format!("eval npivot_10 mpivot_10 c_10 --law {law}"))[0];
        Vec::from_iter(row["values"].as_object().unwrap().values().map(float))
    });
    assert_eq!(typed, named);
}

#[test]
fn a_rate_that_is_not_told_from_one_leaves_the_question_open() {
    let report = json("fixed-points -k 1 --lambda e --automaton --max-bits 128", 3);
    let law = &report["rows"][0]["automaton"];
    assert!(float(&law["pivot"]) == 1.0 && law["interpretable"].is_null());
    // A simple fixed point, just below and just above the threshold.
    for (last, answer) in [(4, true), (5, false)] {
        let mean = format!("2.68890131897096072905672925281653792{last}");
        let line = format!("fixed-points --lambda {mean} --automaton");
        let law = &rows(&line)[1]["automaton"];
        assert!(float(&law["pivot"]) == 1.0 && law["interpretable"] == answer);
        let starved = json(&format!("{line} --max-bits 100"), 3);
        assert!(starved["rows"][1]["automaton"]["interpretable"].is_null());
    }
}

#[test]
fn a_declared_variable_wins_over_a_pivot_rate() {
    let value = |line: &str| {
        let row = &rows(&format!("eval {line}"))[0];
        float(row["values"].as_object().unwrap().values().next().unwrap())
    };
    assert_eq!(value("npivot_2+1 --at npivot_2=3"), 4.0);
    assert_eq!(
        value("npivot2*npivot_x --at npivot2=3 --at npivot_x=2"),
        6.0
    );
    assert_eq!(
        value("npivot_3 --law poisson(npivot_2) --at npivot_2=3"),
        value("npivot_3 --lambda 3")
    );
    assert_eq!(
        float(&rows("limit 1/mpivot_1 --to mpivot_1=inf")[0]["value"]),
        0.0
    );
    // As a rate, a certificate would write this with the variable's name.
    let law = "--law poisson(npivot_2) --over npivot_2=2.5..3";
    refuses(
        &format!("prove npivot_02>2+0*c_1 {law}"),
        "`npivot_02` has no value",
    );
    refuses("eval npivot2 --lambda 3", "did you mean `npivot_2`");
    refuses("eval npivot_0 --lambda 3", "at least 1");
    refuses("eval npivot_2(1) --lambda 3", "no argument");
}
