//! The solvers on functions whose roots and derivatives are known in closed form.

use rug::{Float, Rational};

use super::*;
use crate::kernel::arith::{Big, Double, Enclosure, Fast, Jet, Real, Shape, Signed};
use crate::kernel::{Budget, Reason};

struct Formula<F>(F);

impl<T: Enclosure, F: Fn(&Jet<T>) -> Jet<T>> Function<T> for Formula<F> {
    fn jet(&self, x: &Jet<T>) -> Jet<T> {
        self.0(x)
    }
}

fn exact(text: &str) -> Rational {
    crate::kernel::arith::decimal::parse(text).unwrap()
}

fn constant<R: Real>(text: &str, like: &R) -> R {
    R::constant(R::Base::from_rational(&exact(text), like.base().bits()))
}

fn range<T: Enclosure>([from, to]: [&str; 2], bits: u32) -> T {
    T::from_rational(&exact(from), bits).hull(&T::from_rational(&exact(to), bits))
}

/// Whether `x` is known and holds `value`.
fn holds<T: Enclosure>(x: &T, value: &Rational) -> bool {
    let ends = x.to_big().rational_ends();
    ends.is_some_and(|(lo, hi)| lo <= *value && *value <= hi)
}

/// A number that MPFR gives to far more bits than any test asks for.
fn fine(f: impl Fn(Float) -> Float, x: &Rational) -> Rational {
    f(Float::with_val(4000, x)).to_rational().unwrap()
}

fn zeros<T: Enclosure>(f: impl Fn(&Jet<T>) -> Jet<T>, domain: T, boxes: u64) -> Vec<Zero<T>> {
    isolate(&Formula(f), domain, &Budget::new(boxes)).collect()
}

/// The zeros on `domain` of the polynomial with these roots. Asserts that none is lost, that the
/// intervals are in order, and that each simple one holds exactly one root.
fn product_zeros<T: Enclosure>(
    roots: &[&str],
    domain: [&str; 2],
    bits: u32,
    boxes: u64,
) -> Vec<Zero<T>> {
    let product = |x: &Jet<T>| {
        roots
            .iter()
            .fold(x.int(1), |p, root| p.mul(&x.sub(&constant(root, x))))
    };
    let found = zeros(product, range::<T>(domain, bits), boxes);
    for root in roots {
        let is_here = |zero: &Zero<T>| holds(zero.range(), &exact(root));
        assert!(found.iter().any(is_here), "{root} is not in {found:?}");
    }
    for zero in found.iter().filter(|zero| is_simple(zero)) {
        let inside = roots
            .iter()
            .filter(|root| holds(zero.range(), &exact(root)));
        assert_eq!(inside.count(), 1, "{zero:?}");
    }
    for pair in found.windows(2) {
        assert!(
            !pair[1].range().lower().is_below(&pair[0].range().upper()),
            "{found:?}"
        );
    }
    found
}

fn is_simple<T>(zero: &Zero<T>) -> bool {
    matches!(zero, Zero::Simple(_))
}

fn assert_all_simple(roots: &[&str], domain: [&str; 2]) {
    fn on<T: Enclosure>(roots: &[&str], domain: [&str; 2], bits: u32) {
        let found = product_zeros::<T>(roots, domain, bits, 10_000);
        assert!(
            found.len() == roots.len() && found.iter().all(is_simple),
            "{found:?}"
        );
    }
    on::<Fast>(roots, domain, 53);
    on::<Big>(roots, domain, 200);
}

#[test]
fn roots_on_cut_points_are_found_once() {
    assert_all_simple(&["-0.5", "0", "0.25", "0.5"], ["-1", "1"]);
}

#[test]
fn an_exact_root_at_an_end_is_found() {
    let found = product_zeros::<Big>(&["0", "0.3", "1"], ["0", "1"], 100, 1000);
    assert!(found.len() == 3 && found.iter().all(is_simple), "{found:?}");
}

#[test]
fn a_root_that_cannot_be_told_from_an_end_is_unclear() {
    let found = product_zeros::<Big>(&["0.1"], ["0.1", "1"], 100, 1000);
    assert!(
        matches!(found[..], [Zero::Unclear(_, Reason::AtEnd)]),
        "{found:?}"
    );
}

#[test]
fn roots_far_apart_in_scale_are_found() {
    assert_all_simple(&["1e-60", "1e-20", "0.7"], ["1e-70", "1"]);
}

#[test]
fn a_multiple_root_is_one_narrow_cluster() {
    for roots in [
        &["0.3", "0.3", "0.8"][..],
        &["0.3", "0.3", "0.3", "0.8"],
        &["0.5", "0.5", "0.8"],
    ] {
        let found = product_zeros::<Big>(roots, ["0", "1"], 128, 10_000);
        assert!(
            matches!(
                found[..],
                [Zero::Unclear(_, Reason::Precision), Zero::Simple(_)]
            ),
            "{found:?}"
        );
        assert!(found[0].range().log_width() < -100.0);
    }
}

#[test]
fn close_roots_are_separated_once_the_precision_allows() {
    let roots = ["0.3", "0.300000000000000000000000000001"];
    let found = product_zeros::<Fast>(&roots, ["0", "1"], 53, 10_000);
    assert!(
        matches!(found[..], [Zero::Unclear(_, Reason::Precision)]),
        "{found:?}"
    );
    let found = product_zeros::<Big>(&roots, ["0", "1"], 128, 10_000);
    assert!(found.len() == 2 && found.iter().all(is_simple), "{found:?}");
}

#[test]
fn a_near_miss_is_no_root() {
    let f = |x: &Jet<Big>| {
        x.mul(&x.sub(&constant("0.6", x)))
            .add(&constant("0.09000000000000000001", x))
    };
    assert!(zeros(f, range(["0", "1"], 128), 10_000).is_empty());
}

#[test]
fn a_pole_is_not_taken_for_a_root() {
    let f = |x: &Jet<Big>| x.sub(&constant("0.7", x)).div(&x.sub(&constant("0.3", x)));
    let found = zeros(f, range(["0", "1"], 64), 10_000);
    assert!(
        matches!(
            found[..],
            [Zero::Unclear(_, Reason::Undefined), Zero::Simple(_)]
        ),
        "{found:?}"
    );
    assert!(holds(found[0].range(), &exact("0.3")) && found[0].range().log_width() < -50.0);
    assert!(holds(found[1].range(), &exact("0.7")));
}

#[test]
fn an_exhausted_budget_returns_the_rest() {
    for boxes in 0..12 {
        let found = product_zeros::<Fast>(
            &["0.1", "0.35", "0.6", "0.61", "0.9"],
            ["0", "1"],
            53,
            boxes,
        );
        let (last, before) = found.split_last().unwrap();
        assert!(
            matches!(last, Zero::Unclear(rest, Reason::Boxes) if holds(rest, &exact("1"))),
            "{found:?}"
        );
        assert!(before.iter().all(is_simple));
    }
}

#[test]
fn no_root_is_lost_at_starved_precision() {
    for bits in 2..=60 {
        for roots in [
            &["0", "0.25", "0.3", "0.301", "1"][..],
            &["0.1", "0.1", "0.5", "0.5", "0.5", "0.9"],
        ] {
            product_zeros::<Big>(roots, ["0", "1"], bits, 500);
        }
    }
}

/// The circle x² + y² = 2 and the hyperbola xy = `self.0`. They cross below 1, and touch at 1.
struct Conics(&'static str);

impl System for Conics {
    fn residuals<R: Real>(&self, unknowns: &[R]) -> Vec<R> {
        let (x, y) = (&unknowns[0], &unknowns[1]);
        vec![
            x.sqr().add(&y.sqr()).sub(&x.int(2)),
            x.mul(y).sub(&constant(self.0, x)),
        ]
    }
}

fn solve<T: Enclosure>(system: &Conics, bits: u32) -> Option<SystemRoot<T>> {
    let guess = ["1.3", "0.4"].map(|x| T::from_rational(&exact(x), bits).mid());
    SystemRoot::near(system, &guess)
}

/// Whether the box holds x, y = (√3 ± 1) / 2, where xy = 1/2.
fn holds_crossing<T: Enclosure>(solution: &SystemRoot<T>) -> bool {
    let root = fine(Float::sqrt, &exact("3"));
    let expected = [(root.clone() + 1) / 2, (root - 1) / 2];
    (solution.unknowns.iter().zip(&expected)).all(|(x, value)| holds(x, value))
}

#[test]
fn krawczyk_accepts_a_simple_solution_and_refines_it() {
    assert!(holds_crossing(
        &solve::<Double>(&Conics("0.5"), 106).unwrap()
    ));
    let mut solution = solve::<Fast>(&Conics("0.5"), 53).unwrap().to_big();
    for bits in [100, 2000] {
        solution.refine(&Conics("0.5"), bits);
        assert!(holds_crossing(&solution));
        assert!(
            solution
                .unknowns
                .iter()
                .all(|x| x.accuracy() > f64::from(bits - 20))
        );
    }
}

#[test]
fn krawczyk_is_right_or_silent_at_starved_precision() {
    let solutions: Vec<_> = (2..=60)
        .filter_map(|bits| solve::<Big>(&Conics("0.5"), bits))
        .collect();
    assert!(solutions.len() > 40 && solutions.iter().all(holds_crossing));
}

#[test]
fn krawczyk_refuses_a_singular_solution_and_a_missing_one() {
    for product in ["1", "1.000000000000000000000000000001", "1.0000001", "3"] {
        assert!(solve::<Fast>(&Conics(product), 53).is_none());
        for bits in (2..=60).chain([200]) {
            assert!(
                solve::<Big>(&Conics(product), bits).is_none(),
                "{product}, {bits} bits"
            );
        }
    }
}

/// x exp(xy) - x² - y, whose derivative in x is (1 + xy) exp(xy) - 2x.
fn surface<R: Real>(at: &[R]) -> R {
    at[0]
        .mul(&at[0].mul(&at[1]).exp())
        .sub(&at[0].sqr())
        .sub(&at[1])
}

fn check_taylor<T: Enclosure>(bits: u32, order: usize, width: &Rational) -> T {
    let along = |start: &str, quarters: u32| exact(start) + width * Rational::from((quarters, 4));
    let side = |start| {
        T::from_rational(&along(start, 0), bits).hull(&T::from_rational(&along(start, 4), bits))
    };
    let taylor = Taylor::new(&[side("0.9"), side("-0.2")], order);
    let (on_box, middle) = (surface(&taylor.on_box()), surface(&taylor.at_middle()));
    let (values, slopes) = (
        taylor.range(&on_box, &middle),
        taylor.slope(0, &on_box, &middle),
    );
    for (x, y) in (0..25).map(|i| (along("0.9", i / 5), along("-0.2", i % 5))) {
        let product = x.clone() * &y;
        let exp = fine(Float::exp, &product);
        assert!(
            holds(&values, &((exp.clone() - &x) * &x - y)),
            "{bits} bits, order {order}"
        );
        assert!(order == 0 || holds(&slopes, &((product + 1) * exp - x * 2)));
    }
    values
}

#[test]
fn taylor_forms_enclose_sampled_values_and_slopes() {
    for (order, width) in (0..=4).flat_map(|order| ["1e-6", "0.05", "2"].map(|w| (order, exact(w))))
    {
        check_taylor::<Fast>(53, order, &width);
        check_taylor::<Double>(106, order, &width);
        for bits in [3, 8, 20, 100] {
            check_taylor::<Big>(bits, order, &width);
        }
    }
    let width = |order| check_taylor::<Fast>(53, order, &exact("0.05")).log_width();
    assert!(width(2) < width(0) - 1.0);
}

#[test]
fn implicit_derivatives_match_closed_forms() {
    // x exp x = t has the Taylor coefficients (-n)ⁿ⁻¹ / n! at 0.
    let (shape, zero) = (Shape::scalar().extend(1, 6), Big::around(0, 100));
    let t = Jet::constant(zero.clone()).perturbed(shape, 0);
    let root = Root {
        slope: zero.int(1),
        range: zero,
    };
    let w = implicit(&root, shape, |x| x.mul(&x.exp()).sub(&t));
    for (n, expected) in (1..).zip([(1, 1), (-1, 1), (3, 2), (-8, 3), (125, 24), (-54, 5)]) {
        assert!(holds(&w.coefficient(n), &expected.into()) && w.coefficient(n).accuracy() > 80.0);
    }

    // a x² = b at (a, b) = (1, 4) gives x = 2 - α + β/4 + 3α²/4 - αβ/8 - β²/64.
    let shape = Shape::scalar().extend(2, 2);
    let [a, b] =
        [(1.0, 0), (4.0, 1)].map(|(x, i)| Jet::constant(Fast::point(x)).perturbed(shape, i));
    let root = Root {
        range: Fast::point(2.0),
        slope: Fast::point(4.0),
    };
    let x = implicit(&root, shape, |x| a.mul(&x.sqr()).sub(&b));
    for (n, expected) in [(2, 1), (-1, 1), (1, 4), (3, 4), (-1, 8), (-1, 64)]
        .into_iter()
        .enumerate()
    {
        assert!(holds(&x.coefficient(n), &expected.into()) && x.coefficient(n).accuracy() > 40.0);
    }
}
