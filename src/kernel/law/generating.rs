//! Decides whether the formula of a `pgf` is a generating function.

use rug::Rational;

use super::algebra::{Division, cancelled};
use super::family::ARGUMENT;
use super::series::{Rules, Shown, nonnegative};
use crate::kernel::arith::{Big, Jet, Real, Shape, Signed};
use crate::kernel::expr::{Elementary, Expr, Operator, evaluate};
use crate::kernel::{Error, Result, limits};

/// The points, in units of 2^-20, at which a refutation looks at Taylor coefficients.
const POINTS: [u32; 5] = [0, 5 << 16, 11 << 16, 15 << 16, (1 << 20) - 1];
const ORDER: usize = 12;
/// At s = 0, for a law without variables, it looks as far as `chi(n)` does.
const FIXED_ORDER: usize = limits::DERIVATIVE;

type Values<'a> = Elementary<'a, Big>;

/// G(1), as an expression.
pub(super) fn mass(g: &Expr) -> Expr {
    cancelled(g).at_s(1)
}

/// Whether this [`mass`] is only a limit, as a part that is 0/0 or 0 log 0 makes it.
pub(super) fn is_singular(mass: &Expr) -> bool {
    let (bits, values) = (64, &[]);
    match mass {
        Expr::Binary(Operator::Div, _, y) if y.constant_value() == Some(0.into()) => true,
        _ if mass.variables().is_empty() => {
            !evaluate(mass, &Values { bits, values }).is_ok_and(|x| x.is_known())
        }
        _ => mass.children().any(is_singular),
    }
}

/// Whether `g` is proved to rise from G(0) ≥ 0 to G(1) = 1 (Lemma 15).
pub(super) fn is_proved(g: &Expr, values: &Values) -> Shown {
    let (rules, formula) = (Rules::new(values), cancelled(g));
    // Cancelling may drop a part that has no value, so the typed formula must have one somewhere.
    let inside = g.substitute(&|name| (name == ARGUMENT).then(|| Expr::from(-1).exp()));
    let is_defined = Shown::of(rules.value(&inside).is_known(), false);
    let lack = formula.at_s(1).complement();
    let is_whole = Shown::of(
        rules.value(&lack).is_zero(),
        lack.evident_mass() != Some(0.into()),
    );
    let start = nonnegative(&rules.value(&formula.at_s(0)));
    is_defined & is_whole & start & rules.rises(&formula)
}

/// An error if `g` is proved not to be a generating function, for all the values.
pub(super) fn refute(g: &Expr, values: &Values) -> Result<()> {
    let (rules, g) = (Rules::new(values), &cancelled(g));
    let total = g.at_s(1);
    if rules.value(&total.clone().complement()).is_nonzero() {
        let total = total.brief();
        return Err(
            Error::invalid_law(format!("G(1) is {total}, and must be 1")).hint("divide by that"),
        );
    }
    let negative = |n: usize, point: Expr| {
        Err(Error::invalid_law(format!(
            "its Taylor coefficient of order {n} at s = {point} is negative, \
             and a generating function has none that is"
        )))
    };
    let first = Division::of(g).map_or(Vec::new(), |division| division.coefficients);
    if let Some(n) = first.iter().position(|c| rules.value(c).is_negative()) {
        return negative(n, 0.into());
    }
    for point in POINTS.map(|units| Rational::from(units) >> 20_u32) {
        let order = match point == 0 && values.values.is_empty() {
            true => FIXED_ORDER,
            false => ORDER,
        };
        let series = series(g, values, &point, order)?;
        if let Some(n) = (0..=order).find(|n| series.coefficient(*n).is_negative()) {
            return negative(n, point.into());
        }
        if series.base().complement().is_negative() {
            return Err(Error::invalid_law(format!(
                "G({}) is above 1, and a generating function rises to G(1) = 1",
                Expr::from(point)
            )));
        }
    }
    Ok(())
}

fn series(g: &Expr, values: &Values, point: &Rational, order: usize) -> Result<Jet<Big>> {
    let (bits, shape) = (values.bits, Shape::scalar().extend(1, order));
    let s = Jet::constant(Big::around(point, bits)).perturbed(shape, 0);
    let constants = values.values.iter().cloned();
    let constants = constants.map(|(name, value)| (name, Jet::constant(value)));
    let values = &constants.chain([(ARGUMENT.into(), s)]).collect::<Vec<_>>();
    evaluate(g, &Elementary { bits, values })
}
