use rug::Rational;

use super::conjecture::{Checks, are_the_slopes, in_gaps, margin, negative_terms};
use super::expand::Expanded;
use super::graph::Graph;
use super::slope::Slopes;
use crate::kernel::expr::{Expr, Polynomial};
use crate::language::Parser;

fn formula(text: &str) -> Expanded {
    Expanded::new(&Parser::new(None).expression(text).unwrap(), None, &[]).unwrap()
}

#[test]
fn the_checks_pass_and_count_the_terms() {
    for (k, terms) in (1..).zip([0, 1, 3, 8, 22, 64, 196, 625, 2055, 6917]) {
        let found = Checks::run(k).unwrap();
        assert!(found.is_proved(), "{k}");
        assert_eq!(found.margin_terms, terms);
    }
}

#[test]
fn the_identity_check_refuses_a_perturbed_identity() {
    for k in 2..=7 {
        let graph = &mut Graph::default();
        let slopes = Slopes::new(graph, k).unwrap();
        let ids = [slopes.of_f(graph).unwrap(), slopes.of_h(graph).unwrap()];
        let at = |a: Vec<Polynomial>| ids.map(|id| slopes.multiply_out(graph, id, a.clone()));
        let [f, h] = at(slopes.variables());
        assert!(are_the_slopes(k, &[f.clone(), h.clone()]));

        let [_, mirrored] = at(slopes.variables().into_iter().rev().collect());
        let tiny = Polynomial::constant((1, 1_000_000).into());
        let nudged = h.clone().plus(tiny.times(&Polynomial::variable(0)));
        for wrong in [mirrored, nudged, f.times(&f)] {
            assert!(!are_the_slopes(k, &[f.clone(), wrong]), "{k}");
        }
        assert!(!are_the_slopes(k, &[f.negated(), h]));
    }
}

#[test]
fn the_sign_check_refuses_a_perturbed_bound() {
    for k in 1..=7 {
        let graph = &mut Graph::default();
        let slopes = Slopes::new(graph, k).unwrap();
        let (margin, f) = (margin(graph, &slopes).unwrap(), slopes.of_f(graph).unwrap());
        // Q ≥ 1 + 0.999 F' is false for small a_j.
        let terms = [(margin, Rational::from(1)), (f, (1, 1000).into())];
        let stronger = graph.sum(0, terms).unwrap();
        let negatives = |id| negative_terms(&slopes.multiply_out(graph, id, in_gaps(k)));
        assert_eq!(negatives(margin), 0);
        assert!(negatives(stronger) > 0, "{k}");

        // From k = 4 on, the signs need the order of the a_j.
        let unordered = slopes.multiply_out(graph, margin, slopes.variables());
        assert!(k < 4 || negative_terms(&unordered) > 0, "{k}");
    }
}

#[test]
fn small_formulas_are_the_definitions() {
    for (text, expected) in [
        ("F_2(x)", "G(G(1 - x) - x)"),
        ("g_2(a, b, c)", "G(a - c) - G(b - c)"),
        ("H_1(x)", "G(1 - G(1 - x))"),
        ("J_1(x)", "G(1 + G(0) - G(1 - x)) - G(0)"),
        ("H_1'(x)", "G'(1 - x)*G'(1 - G(1 - x))"),
        ("H_2'(c_2)", "a_2^2*(a_1^2 + 2*a_1 - a_1*a_2 - a_2)"),
        ("F_2'(cm_2)", "-a_2 - a_1*a_2"),
    ] {
        let found = formula(text).whole().unwrap().result;
        let expected = Parser::new(None).expression(expected).unwrap();
        let rest = formula(&(found.clone() - expected).to_string());
        let rest = rest.whole().unwrap().result.constant_value();
        assert_eq!(rest, Some(0.into()), "{text} = {found}");
    }
}

#[test]
fn the_recurrence_for_a_large_k_is_the_slope() {
    let listing = formula("H_20'(c_20)").named();
    // With every a_j = a, b_1 = a and the other b_n vanish.
    let mut known: Vec<(Expr, Rational)> = Vec::new();
    let value = |expr: &Expr, known: &[(Expr, Rational)]| {
        let named = |name: &str| known.iter().find(|entry| entry.0 == Expr::variable(name));
        expr.exact(&|name| Some(named(name).map_or(2.into(), |entry| entry.1.clone())))
    };
    for (name, definition) in &listing.definitions {
        known.push((name.clone(), value(definition, &known).unwrap()));
    }
    assert_eq!(value(&listing.result, &known).unwrap(), 1 << 21);
}

#[test]
fn names_avoid_the_users_variables() {
    let listing = formula("H_3(u_1)").named();
    assert_eq!(listing.definitions[0].0, Expr::variable("uu_1"));
}
