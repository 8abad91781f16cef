//! The inequalities that say where a law is valid.

use super::description::Law;
use super::family::Family;
use crate::kernel::expr::Expr;

/// `expr > 0` if `strict`, and otherwise `expr >= 0`.
#[derive(Clone, Debug)]
pub struct Condition {
    pub expr: Expr,
    pub strict: bool,
    /// What is wrong where it fails, and the fix.
    pub fault: &'static str,
}

const MEAN: &str = "a Poisson mean is negative, and must be positive";
const PROBABILITY: &str = "a probability lies outside [0, 1]: choose one between 0 and 1";
const SUCCESS: &str = "the probability p must be positive, and at most 1";
const SIZE: &str = "r in negbinomial(r, p) must be positive";
const WEIGHT: &str = "a weight is negative: each must be positive or 0";
const NO_LEAVES: &str = "χ(0) must be positive, or no game ends: \
                         give having no children a positive probability";
const NO_CHILDREN: &str = "χ(0) must be below 1, or no move is ever possible: \
                           give the law a positive mean";

impl Law {
    /// The law is valid, with 0 < χ(0) < 1, exactly where all of these hold, provided that weights
    /// add up to 1, a binomial's n is a positive integer, and a `pgf` is a generating function.
    pub(crate) fn conditions(&self) -> Vec<Condition> {
        let mut conditions = self.all_conditions();
        let strict = conditions.iter().filter(|c| c.strict);
        let strict: Vec<Expr> = strict.map(|c| c.expr.clone()).collect();
        conditions.retain(|c| (c.strict || !strict.contains(&c.expr)) && !c.expr.is_one());
        conditions
    }

    /// The conditions with the redundant ones, in the order that explains a failure best.
    pub(super) fn all_conditions(&self) -> Vec<Condition> {
        let mut conditions = Vec::new();
        let mut require = |expr, strict, fault| {
            conditions.push(Condition {
                expr,
                strict,
                fault,
            });
        };
        for part in self.family().parts() {
            require_law(part, &mut require);
        }
        require(leaves(self.family()), true, NO_LEAVES);
        require(parents(self.family()), true, NO_CHILDREN);
        conditions
    }
}

/// States what makes this a law at all, given that any parts are.
fn require_law(family: &Family, require: &mut dyn FnMut(Expr, bool, &'static str)) {
    match family {
        Family::Poisson(mean) => require(mean.clone(), false, MEAN),
        Family::Binomial(_, p) | Family::Binary(p) => {
            require(p.clone(), false, PROBABILITY);
            require(p.clone().complement(), false, PROBABILITY);
        }
        Family::Geometric(p) | Family::NegativeBinomial(_, p) => {
            require(p.clone(), true, SUCCESS);
            require(p.clone().complement(), false, SUCCESS);
        }
        Family::Pmf(_) | Family::Mix(_) => {
            for weight in family.arguments() {
                require(weight.clone(), false, WEIGHT);
            }
        }
        Family::Pgf(_) => {}
    }
    if let Family::NegativeBinomial(r, _) = family {
        require(r.clone(), true, SIZE);
    }
}

/// An expression with the sign of χ(0), for a law. It is simpler than χ(0), and never underflows.
fn leaves(family: &Family) -> Expr {
    match family {
        Family::Poisson(_) | Family::Geometric(_) | Family::NegativeBinomial(..) => 1.into(),
        Family::Binomial(_, p) | Family::Binary(p) => p.clone().complement(),
        Family::Pmf(entries) => match entries.first() {
            Some((0, weight)) => weight.clone(),
            _ => 0.into(),
        },
        Family::Mix(parts) => average(parts, leaves),
        Family::Pgf(g) => g.at_s(0),
    }
}

/// An expression with the sign of 1 - χ(0), for a law.
fn parents(family: &Family) -> Expr {
    match family {
        Family::Poisson(x) | Family::Binomial(_, x) | Family::Binary(x) => x.clone(),
        Family::Geometric(p) | Family::NegativeBinomial(_, p) => p.clone().complement(),
        Family::Pmf(entries) => {
            let fertile = entries.iter().filter(|entry| entry.0 > 0);
            Expr::sum(fertile.map(|entry| entry.1.clone()))
        }
        Family::Mix(parts) => average(parts, parents),
        Family::Pgf(g) => g.at_s(0).complement(),
    }
}

/// An expression that is positive exactly if `sign` is positive for a part of positive weight.
fn average(parts: &[(Expr, Family)], sign: fn(&Family) -> Expr) -> Expr {
    let signs: Vec<Expr> = parts.iter().map(|part| sign(&part.1)).collect();
    let is_positive = |x: &Expr| x.rational().is_some_and(|x| x.is_positive());
    if signs.iter().all(is_positive) {
        return 1.into();
    }
    let weighted = parts.iter().zip(signs);
    Expr::sum(weighted.map(|(part, sign)| part.0.clone().times(sign)))
}

impl Condition {
    /// Whether it holds where `expr` has this value.
    pub(super) fn admits(&self, value: &rug::Rational) -> bool {
        value.is_positive() || (value.is_zero() && !self.strict)
    }
}
