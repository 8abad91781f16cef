//! Version 2: solutions, extrema, counterexamples and the rule `bound`.

use serde_json::{Value, json};

use super::{both_exit, fresh, with};
use crate::explore::JUMPING;

#[track_caller]
fn both(code: i32, proofs: &[(&str, Value)]) -> [String; 2] {
    let file = |proof| json!({"format": "kjump-certificate", "version": 2, "proofs": [proof]});
    both_exit(
        code,
        &Vec::from_iter(
            proofs
                .iter()
                .map(|(name, proof)| (*name, file(proof).to_string())),
        ),
    )
}

/// A copy of `proof`, with `value` at a JSON `pointer`.
fn changed(proof: &Value, pointer: &str, value: Value) -> Value {
    let mut copy = proof.clone();
    *copy.pointer_mut(pointer).unwrap() = value;
    copy
}

/// The pointer to the first node of a piece's cover that has this `rule`.
fn first(proof: &Value, piece: usize, rule: &str) -> String {
    let mut nodes = proof["covers"][piece].as_array().unwrap().iter();
    format!(
        "/covers/{piece}/{}",
        nodes.position(|node| node["rule"] == rule).unwrap()
    )
}

#[test]
fn each_kind_of_answer_has_a_certificate() {
    let [at_jump, over_jump] =
        ["t=0.9..ncrit_1", "t=0.97..0.99"].map(|range| format!("{JUMPING} --over {range}"));
    let lines = [
        ("edge", "solve log(x)+x=0 --over x=0..1"),
        ("skipped", "solve sqrt(x^2-9)=1 --over x=-7..7"),
        ("pole", "solve x^2/(1-x)=1e40 --over x=-2..4"),
        ("pair", "solve (x-pi)^2=1e-100 --over x=0..4"),
        ("double", "solve G(s)=s --over s=0..1 --law geometric(1/2)"),
        ("contact", "solve G(s)=s --over s=0..1 --lambda 1"),
        ("plateau", "solve max(x,pi)=pi --over x=1..5"),
        ("from_zero", "solve nd_1=lambda/100 --lambda 0..4"),
        ("cusp", "solve nl_1=1/e --lambda 1..4"),
        ("tail", "solve nl_1=c_1 --lambda 1..inf"),
        ("open_end", &format!("solve nd_1=0 {over_jump}")),
        ("entropy", "minimize x*log(x)+(1-x)*log(1-x) --over x=0..1"),
        ("tie", "maximize x^2 --over x=-1..1"),
        ("level", "minimize nd_1 --lambda 1..4"),
        ("kink", "maximize nw_1 --lambda 1..4"),
        ("jump", &format!("maximize nd_1 {at_jump}")),
        ("limit", &format!("maximize t-nd_1 {over_jump}")),
        ("plane", "maximize y*(1-y)-x/4 --over x=0..1 --over y=0..x"),
        ("refuted", "prove H_4''(x)>0 --lambda 3 --over x=0..c_4"),
        ("identity", "prove nw_2=1-F_2(nl_2) --lambda 1..5"),
        (
            "error",
            "prove abs(exp(x)-1-x-x^2/2-x^3/6)<=4.18e-10 --over x=-0.01..0.01",
        ),
        ("guarded", "prove x*log(x)>-0.37 --over x=0..1"),
        (
            "fixed",
            "prove diff(c_1,a)>0 --law pmf(0:1-t,2:t*a,3:t*(1-a)) --at a=1/2 --over t=0.5..ncrit_1",
        ),
    ];
    let [theorems, _] = both(0, &lines.map(|(name, line)| (name, fresh(line))));
    for words in [
        "x in [0, 1] with x > 0: log(x) + x = 0 has these different solutions, and no others: one in [0.56714329040978",
        "the supremum of x^2 is 1. It is attained or approached at each of these places, and attained nowhere else: x at -1; x at 1.",
        "some x in [0, c_4]: it is false that H_4''(x) > 0, for example at x = ",
        "every x in [0, 1] with x > 0: x*log(x) > -0.37.",
    ] {
        assert!(theorems.contains(words), "{words}\n{theorems}");
    }
}

#[test]
fn a_solution_cannot_be_dropped_or_invented() {
    let two = fresh("solve exp(x)=3*x --over x=0..2");
    let (root, [lower, upper]) = (
        first(&two, 0, "root"),
        [0, 1].map(|i| two["solutions"][i].clone()),
    );
    let one = with(&two, json!({"solutions": [upper]}));
    let none = fresh("solve exp(x)=x --over x=0..2");
    let invented = with(
        &none,
        json!({"solutions": [{"at": ["0", "2"], "to": null}]}),
    );
    let only = |rule: Value| {
        let ends = ["0", "2"].map(|at| json!({"at": at, "rule": "apart"}));
        with(&invented, json!({"covers": [[ends[0], rule, ends[1]]]}))
    };
    let hole = with(
        &only(json!({"rule": "root", "bracket": ["0.9", "1.1"]})),
        json!({"equation": "(x - 1)^2/(x - 1) = 0", "reduction": "square-free"}),
    );
    let jump = fresh(&format!("solve nd_1=0.1 {JUMPING} --over t=0.9..ncrit_1"));
    let before = json!([jump["covers"][0]]);
    let interval = fresh("solve abs(x)=x --over x=-1..2");
    both(
        1,
        &[
            ("unlisted", one.clone()),
            ("apart", changed(&one, &root, json!("apart"))),
            ("steady", changed(&one, &root, json!("steady"))),
            ("moved", with(&two, json!({"solutions": [lower, lower]}))),
            (
                "beside",
                changed(
                    &changed(&two, &format!("{root}/bracket"), json!(["0.5", "0.6"])),
                    "/solutions/0/at",
                    json!(["0.5", "0.6"]),
                ),
            ),
            ("listed", invented.clone()),
            ("root", only(json!({"rule": "root", "bracket": ["0", "2"]}))),
            ("crossing", only(json!("crossing"))),
            ("open", only(json!("open"))),
            (
                "zero",
                changed(&only(json!("zero")), "/solutions/0/to", json!(["0", "2"])),
            ),
            (
                "pole",
                with(
                    &only(json!("crossing")),
                    json!({"equation": "1/(x - 1) = 0", "reduction": "none"}),
                ),
            ),
            ("hole", hole),
            ("longer", changed(&none, "/variables/0/to", json!("3"))),
            (
                "unbounded",
                with(
                    &changed(&none, "/variables/0/to", json!("inf")),
                    json!({"equation": "exp(x) = 1e-9*exp(2*x) + x", "tail": "2"}),
                ),
            ),
            ("limit", with(&jump, json!({"cuts": [], "covers": before}))),
            (
                "shorter",
                changed(&interval, "/solutions/0/to", json!(["1", "1"])),
            ),
        ],
    );
}

#[test]
fn a_maximum_cannot_be_lowered_or_moved() {
    let top = fresh("maximize x*exp(-x) --over x=0..3");
    let (peak, wide) = (first(&top, 0, "peak"), json!({"value": ["0", "1"]}));
    let tree = |nodes: Value, at: [&str; 2]| {
        let place = json!({"places": [{"at": [at], "to": null}], "witness": {"piece": 0, "at": [at[0]]}, "covers": [nodes]});
        with(&with(&top, wide.clone()), place)
    };
    let place = json!({"rule": "place", "index": 0});
    let tie = fresh("maximize x^2 --over x=-1..1");
    let level = fresh("minimize max(x,0) --over x=-1..1");
    let limit = fresh(&format!("maximize t-nd_1 {JUMPING} --over t=0.97..0.99"));
    both(
        0,
        &[
            ("loose", with(&top, wide.clone())),
            ("whole", tree(json!([place]), ["0", "3"])),
        ],
    );
    both(
        1,
        &[
            ("lowered", with(&top, json!({"value": ["0.3", "0.3678"]}))),
            ("raised", with(&top, json!({"value": ["0.3679", "0.4"]}))),
            (
                "moved",
                changed(&top, "/places/0/at", json!([["1.01", "1.02"]])),
            ),
            ("minimum", with(&top, json!({"theorem": "minimum"}))),
            (
                "peak",
                changed(&top, &format!("{peak}/box"), json!([["1.01", "1.02"]])),
            ),
            (
                "face",
                tree(
                    json!([{"rule": "face", "axis": 0, "end": 1}, place]),
                    ["3", "3"],
                ),
            ),
            (
                "below",
                tree(
                    json!([{"rule": "cut", "axis": 0, "at": "2"}, {"rule": "below"}, place]),
                    ["2", "3"],
                ),
            ),
            (
                "valley",
                with(
                    &tree(
                        json!([{"rule": "peak", "box": [["1", "1"]]}, place]),
                        ["1", "1"],
                    ),
                    json!({"expression": "(x - 1)^2"}),
                ),
            ),
            (
                "no_value",
                with(
                    &tree(
                        json!([{"rule": "face", "axis": 0, "end": 0}, place]),
                        ["0", "0"],
                    ),
                    json!({"expression": "0*log(x) - x"}),
                ),
            ),
            (
                "outside",
                changed(&with(&top, wide), "/witness/at", json!(["4"])),
            ),
            (
                "false_tie",
                with(&tie, json!({"expression": "x^2 + (x - 1)/1000"})),
            ),
            (
                "longer",
                changed(&level, "/places/0/to", json!(["0.5", "0.5"])),
            ),
            ("no_transition", with(&limit, json!({"transitions": []}))),
            (
                "other_law",
                changed(&limit, "/law", json!("pmf(0: 1 - t, 2: t/4, 10: 3*t/4)")),
            ),
        ],
    );
}

#[test]
fn a_counterexample_must_count_and_be_false() {
    let refuted = fresh("prove log(x)<0 --over x=0..2");
    let at = |x: &str, changes: Value| with(&with(&refuted, json!({"point": [x]})), changes);
    let game = |claim: &str| json!({"claim": claim, "law": "poisson(x)"});
    both(0, &[("edge", at("1", json!({})))]);
    both(
        1,
        &[
            ("holds", at("0.5", json!({}))),
            ("outside", at("2 + 1e-100", json!({}))),
            ("no_value", at("0", json!({"claim": "log(x) > 0"}))),
            ("hidden", at("pi/2", json!({"claim": "log(x - pi/2) > 0"}))),
            ("no_law", at("0", game("nl_1 > 2"))),
            ("no_domain", at("1", game("G(x + 1e-100) > 2"))),
            ("no_point", with(&refuted, json!({"point": []}))),
        ],
    );
}

#[test]
fn a_claim_about_constants_names_its_conditions() {
    let claim = json!({"claim": "1/(sqrt(2)^2 - 2)^2 > 1000", "variables": [], "cover": ["bound"]});
    let proof = with(&fresh("prove x>0 --over x=1..2"), claim);
    let [theorem, _] = both(0, &[("constants", proof)]);
    assert!(theorem.contains("with (sqrt(2)^2 - 2)^2 ≠ 0"), "{theorem}");
}

#[test]
fn the_rule_bound_refuses_what_is_false() {
    let proved = with(
        &fresh("prove sqrt(x)>=x --over x=0..0.5"),
        json!({"cover": ["bound"]}),
    );
    let claim = |claim: &str| with(&proved, json!({"claim": claim}));
    let game = |claim: &str| with(&proved, json!({"claim": claim, "law": "poisson(x)"}));
    let fixed = fresh(
        "prove diff(c_1,a)>0 --law pmf(0:1-t,2:t*a,3:t*(1-a)) --at a=1/2 --over t=0.5..ncrit_1",
    );
    both(
        1,
        &[
            ("strict", claim("sqrt(x) > x")),
            ("power_log", claim("x*log(x) > -0.36")),
            ("pole", claim("log(x) > -1e9")),
            ("zero_base", claim("0^((x - 1/3)^2) = 0")),
            ("zero_power", claim("x^(x + 1) > 0")),
            ("exponential", claim("exp(-1/x)/x^2 < 0.54")),
            ("definition", game("nl_1 = G(nl_1 + nw_1)")),
            ("void_face", game("nd_1 > x/100")),
            (
                "other_value",
                changed(&fixed, "/variables/0/value", json!("0.4")),
            ),
        ],
    );
}
