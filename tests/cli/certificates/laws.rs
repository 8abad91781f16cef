//! What is proved of a law, what is refuted, what is assumed, and the conditions of a theorem.

use serde_json::{Value, json};

use super::draws::proof;
use super::{both_accept, both_reject, with};

/// Laws that are proved for t in [1/4, 1/2].
const PROVED: &[&str] = &[
    "pgf(exp(t*(s - 1)))",
    "pgf(1 - t*sqrt(1 - s))",
    "pgf((1 - t + t*s)^3)",
    "pgf((1 - s^11)/(11*(1 - s)))",
    "pgf(1 - t + t*(1 - s^5)/(5*(1 - s)))",
    "pgf(exp(2*(exp(1.5*(s - 1)) - 1)))",
    "pgf(0.3 + 0.7*log(1 - 0.9*s)/log(0.1))",
    "pgf(0.3 + 0.7*log(1 - t*s)/log(1 - t))",
    "pgf((t/(1 - (1 - t)*s))^(2 + t))",
    "pgf(1 - (1 - s)/(2 + t*(1 - s)))",
    "pgf(s^3*((1 + s)*(1 - 0.4*s))/(1 - s/2)/4.8 + 0.5)",
    "pgf(1 - t*(1 - s)^t)",
    "pgf(1 - t*sqrt(1 - t*s - (1 - t)*s^2))",
    "pgf(t^(1 - s))",
    "pgf(e^(t*s)/exp(t))",
    "pgf((1 + s)*exp(t*(s - 1))/2)",
    "pgf(exp(s - 1)*(1 - s^5)/(5*(1 - s)))",
    "pgf(1 - t*(1 - s)*(1 + s))",
    "mix(t: pgf(s^2), 1 - t: poisson(1))",
    "pmf(0: exp(-t), 2: 1 - 1/exp(t))",
    "pmf(0: exp(-t/2)^2, 2: 1 - e^(-t))",
    "pmf(0: exp(-t - 1), 2: 1 - exp(-t)/e)",
    "pmf(0: 2^(-t), 2: 1 - 1/2^t)",
    "pmf(0: log(1 + t), 2: 1 - log((2*t + 2)/2))",
    "pmf(0: 1^t/2, 2: 1/2 + 0^t)",
];

/// Laws that are refuted for t in [1/4, 1/2]. Each comment names what a wrong rule would miss.
const REFUTED: &[&str] = &[
    // The mass.
    "pgf((1 - s^11)/(10*(1 - s)))",
    "pgf(0.9*exp(t*(s - 1)))",
    "pmf(0: exp(-t), 2: 1 - exp(-t) + 1e-200)",
    "pmf(0: exp(-t), 2: 1 - exp(-t/2))",
    "pmf(0: exp(-t)*exp(-t), 2: 1 - exp(-t*t))",
    "pmf(0: 2^(-t), 2: 1 - 3^(-t))",
    "pmf(0: 5/8, 2: t)",
    "mix(1/2: pgf(0.4 + 0.4*s), 1/2: pgf(0.6 + 0.6*s))",
    // G(0) ≥ 0.
    "mix(1/2: pgf(1.1*s - 0.1), 1/2: poisson(t))",
    // Rule 2: the sign of a factor.
    "pgf(0.5 + 0.6*s^20 - 0.1*s^40)",
    "pgf(0.5 + 0.6*s^200 - 0.1*s^400)",
    "pgf(0.5 + (1.5 - t)*s/2 + (t - 0.5)*s^2/2)",
    // Rule 3: the signs at 0.
    "pgf(0.5 + (s - 0.1)*(s - 0.2)/1.44)",
    "pgf(0.5 + (s - 0.1)^2/1.62)",
    "pgf((0.7 + 0.3*s)^12.5)",
    // Rule 4: the direction of the logarithm, and the sign at 0.
    "pgf(1 + exp(-1) - exp(-s))",
    "pgf(0.5 + s/(1 + s))",
    "pgf(0.5 + 0.1*s^2 + 0.4*(1 - 0.5^s)/0.5)",
    "pgf(0.9 + 0.2*s + 0.1/(s - 2))",
    // Rule 5: that f falls, the sign at 1, and the exponent.
    "pgf(0.5 + 0.5*log(1 + s)/log(2))",
    "pgf(sqrt(0.5 + 0.5*s))",
    "pgf(0.6 + 0.401*s + 0.001/(1 - 2*s))",
    "pgf(1 - t*(1 - s)^1.5)",
    // A part that has no value.
    "pgf(0.5 + 0.5*s + 0*log(-t))",
    "pgf((1 - s^2 + log(-t) - log(-t))/(2*(1 - s)))",
    "pgf((1 - s^2 + log(s - 2) - log(s - 2))/(2*(1 - s)))",
    "pmf(0: 1/2, 2: 1/2 + 0^(-t))",
    "pmf(0: 1/2, 2: 1/2 + 0^(t - t))",
];

/// Laws that are valid for t in [1/4, 1/2] without a proof, and a part of their assumption.
const ASSUMED: &[[&str; 2]] = &[
    ["pgf((exp(s) + exp(-s))/(e + 1/e))", "generating function"],
    [
        "pgf(1 - t*(1 - s) + t*(1 - s)*log(1 - s))",
        "generating function",
    ],
    [
        "pmf(0: log(2*t + 1), 2: 1 - log(2) - log(t + 1/2))",
        "add up to 1",
    ],
];

/// Laws that are not valid, though no coefficient that a checker looks at shows it.
const UNREFUTED: &[&str] = &["pgf(0.5*exp(s - 1) + 0.5 + 1e-200*(s^300 - s^400))"];

/// A law or none, a claim, the range of t, and a part of a condition that fails somewhere in it.
const CONDITIONAL: &[[&str; 5]] = &[
    ["poisson(t)", "G(1/2) > 0", "0", "1", "t > 0"],
    ["binary(t)", "G(1/2) > 0", "0.5", "1", "t"],
    [
        "pmf(0: 0.5, 1: t, 2: 0.5 - t)",
        "G(1/2) > 0",
        "-0.1",
        "0.3",
        "t >= 0",
    ],
    ["poisson(1)", "G(t) > 0", "0", "1.5", "t <= 1"],
    ["poisson(1)", "G(t) > 0", "-0.5", "1", "t >= 0"],
    ["poisson(1)", "F_2(t) > 0", "0.5", "0.6", "c_1"],
];

/// The words that bring in the conditions of a theorem, for each checker.
const CLAUSES: [&str; 2] = [" with ", "provided that"];

fn claim(law: &str, claim: &str, variables: Value) -> Value {
    let law = Some(law).filter(|law| !law.is_empty());
    json!({"theorem": "claim", "law": law, "claim": claim, "variables": variables,
           "thresholds": [], "tail": null, "cover": ["enclose"], "assumptions": []})
}

fn in_t(from: &str, to: &str) -> Value {
    json!([{"name": "t", "from": from, "to": to}])
}

/// A claim that needs nothing but a valid law.
fn about(law: &str) -> Value {
    claim(law, "G(1/2) < 2", in_t("1/4", "1/2"))
}

/// The proofs, under names that can be those of files.
fn numbered<T>(laws: &[&str], check: impl FnOnce(&[(&str, Value)]) -> T) -> T {
    let names: Vec<_> = (0..laws.len()).map(|n| format!("law {n}")).collect();
    let pairs = names.iter().zip(laws);
    let proofs: Vec<_> = pairs.map(|(n, law)| (n.as_str(), about(law))).collect();
    check(&proofs)
}

#[test]
fn the_usual_laws_need_no_assumption() {
    for printed in numbered(PROVED, both_accept) {
        assert!(!printed.to_lowercase().contains("assum"), "{printed}");
    }
}

#[test]
fn a_refuted_law_is_refused() {
    numbered(REFUTED, both_reject);
}

#[test]
fn assumptions_come_from_the_law() {
    for [law, assumption] in ASSUMED {
        for printed in both_accept(&[("unlabelled", about(law))]) {
            assert!(printed.to_lowercase().contains("assum"), "{printed}");
            assert!(printed.contains(assumption), "{printed}");
        }
    }
    let finite = json!({"rule": "finite"});
    let proved = proof("pgf(exp(t*(s - 1)))", 1, ["0.25", "0.5"], finite);
    let labelled = with(&proved, json!({"assumptions": ["a needless label"]}));
    for printed in both_accept(&[("labelled", labelled)]) {
        assert!(!printed.to_lowercase().contains("assum"), "{printed}");
    }
}

#[test]
fn a_false_law_is_never_proved() {
    for law in UNREFUTED {
        for printed in both_accept(&[("unrefuted", about(law))]) {
            assert!(printed.to_lowercase().contains("assum"), "{printed}");
        }
    }
}

#[test]
fn the_mass_is_found_with_the_rational_values_in_place() {
    let at = |law: &str, a: &str, b: &str| {
        let values = json!([{"name": "a", "value": a}, {"name": "b", "value": b}]);
        claim(law, "G(1/2) < 2", values)
    };
    let (weights, uniform) = ("pmf(0: a, 2: b)", "pgf((1 - s^a)/(b*(1 - s)))");
    let good = [
        ("weights", at(weights, "1/4", "1 - a")),
        ("uniform", at(uniform, "5", "5")),
    ];
    for printed in both_accept(&good) {
        assert!(!printed.to_lowercase().contains("assum"), "{printed}");
    }
    both_reject(&[
        ("weights", at(weights, "1/4", "1/2")),
        ("uniform", at(uniform, "5", "6")),
    ]);
}

#[test]
fn a_derivative_needs_the_mass_beside_the_value() {
    let at_one = |law| {
        claim(
            law,
            "diff(G(1), t) > 0.2",
            json!([{"name": "t", "value": "1"}]),
        )
    };
    both_reject(&[
        ("weights", at_one("pmf(0: 1/2, 2: t/2)")),
        ("formula", at_one("pgf(1/2 + t*s^2/2)")),
        ("mixture", at_one("mix(1/2: poisson(1), t/2: poisson(2))")),
    ]);
}

#[test]
fn a_transition_needs_a_generating_function_on_its_whole_segment() {
    let rule = json!({"rule": "continuous", "draws": "above", "bracket": ["2.41019", "2.4102"],
        "start": "0.5", "beyond": ["steepening"], "edge": ["convex"], "strip": ["rising"],
        "rest": ["clear"]});
    let by = |law: &str| proof(law, 2, ["2.4", "2.42"], rule.clone());
    for printed in both_accept(&[("proved", by("pgf(exp(t*(s - 1)))"))]) {
        assert!(!printed.to_lowercase().contains("assum"), "{printed}");
    }
    // The coefficient of s^3 is positive in the middle, and negative at t = 2.4.
    let law = "mix(1 - 1e-30: poisson(t), 1e-30: pgf(1/2 + (2.905 - t)*s + (t - 2.405)*s^3))";
    both_reject(&[("refuted at an end", by(law))]);
}

#[test]
fn a_formula_need_not_be_smooth_at_one() {
    let clear = json!({"rule": "clear", "cover": ["flat"]});
    let law = "pgf(1 - t*sqrt(1 - s))";
    both_accept(&[("infinite mean", proof(law, 1, ["0.25", "0.26"], clear))]);
}

#[test]
fn a_theorem_names_each_condition_that_fails() {
    for [law, text, from, to, condition] in CONDITIONAL {
        let printed = both_accept(&[("conditional", claim(law, text, in_t(from, to)))]);
        for (printed, clause) in printed.iter().zip(CLAUSES) {
            let named = printed.split_once(clause).map(|(_, after)| after);
            assert!(named.is_some_and(|n| n.contains(condition)), "{printed}");
        }
    }
}

#[test]
fn a_guarded_term_needs_no_condition() {
    for text in ["t < 0.5 or log(t) < 1", "t < 0.5 or diff(abs(t), t) > 0"] {
        let [printed, _] = both_accept(&[("guarded", claim("", text, in_t("-1", "1")))]);
        assert!(printed.contains("in [-1, 1]: t <"), "{printed}");
    }
}

#[test]
fn a_tail_names_the_derivative_that_it_drops() {
    let text = "t + 0*diff(abs(t - 50), t) + 0*nl_1 > 0";
    let unbounded = claim("poisson(t)", text, in_t("1", "inf"));
    for printed in both_accept(&[("kink", with(&unbounded, json!({"tail": "10"})))]) {
        assert_eq!(printed.matches("abs(t - 50)").count(), 2, "{printed}");
    }
}

#[test]
fn a_theorem_whose_conditions_are_proved_has_no_clause() {
    let ranges = json!([{"name": "t", "from": "2", "to": "100"},
                        {"name": "x", "from": "0", "to": "c_2"}]);
    let finite = json!({"rule": "finite"});
    let printed = both_accept(&[
        ("domain", claim("poisson(t)", "F_2(x) <= 1", ranges)),
        ("elementary", claim("", "log(t)/t < 1", in_t("1", "2"))),
        ("draws", proof("poisson(t)", 1, ["0.25", "0.5"], finite)),
    ]);
    for (printed, clause) in printed.iter().zip(CLAUSES) {
        assert!(!printed.contains(clause), "{printed}");
    }
}
