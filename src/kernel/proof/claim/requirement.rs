//! What a point must satisfy in order to count, read off the text as it was typed.

use std::fmt;

use super::signs::Signs;
use super::statement::Statement;
use crate::kernel::Play;
use crate::kernel::expr::{
    Claim, Declaration, Expr, Function, Name, Operator, Phrase, Piece, Relation, Symbol, Use,
    phrase, plain, resolved, simplified,
};
use crate::kernel::quantity::Edge;

/// A longer call is one requirement, and is not taken apart.
const MAX_NODES: usize = 500;

#[derive(Clone, Debug, PartialEq)]
pub enum Test {
    /// The expression has one of these signs.
    Sign(Expr, Signs),
    /// The base of a power is not negative, or its exponent is whole.
    Base(Expr, Expr),
    /// The base of a power is not 0, or its exponent is not negative.
    Exponent(Expr, Expr),
    /// The argument of a function of the game is on the inner side of an edge of its domain.
    Within(Expr, Edge),
    /// This derivative, call or fixed point has a value, or this g or γ applies G only in [0, 1].
    Defined(Expr),
    /// The law is one, whatever its χ(0): its mass is 1, and a `pgf` is a generating function.
    Law,
}

/// What has no meaning where a test fails.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Owner {
    /// A range is empty, so there is no point at all.
    Range,
    Law,
    /// A variable's value, or an end of its range.
    Variable,
    /// One comparison of the claim. The others may still decide it.
    Comparison(usize),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Requirement {
    pub test: Test,
    pub owner: Owner,
}

impl Test {
    /// Two expressions, and the signs of their difference that meet it. A power may meet it otherwise too.
    pub fn difference(&self) -> Option<(Expr, Expr, Signs)> {
        let (left, right) = match self {
            Self::Sign(x, signs) => return Some((x.clone(), 0.into(), *signs)),
            Self::Exponent(x, y) => {
                let size = Expr::Call(Function::Abs, vec![x.clone()]);
                let larger = Expr::Call(Function::Max, vec![size, y.clone()]);
                return Some((larger, 0.into(), Signs::POSITIVE));
            }
            Self::Base(x, _) | Self::Within(x, Edge::Lower) => (x.clone(), 0.into()),
            Self::Within(x, Edge::Upper(j)) => (upper_end(*j), x.clone()),
            Self::Defined(_) | Self::Law => return None,
        };
        Some((left, right, Signs::NONNEGATIVE))
    }

    /// The same test of what `f` makes of its expressions.
    fn map(&self, f: impl Fn(&Expr) -> Option<Expr>) -> Option<Self> {
        Some(match self {
            Self::Sign(x, signs) => Self::Sign(f(x)?, *signs),
            Self::Base(x, y) => Self::Base(f(x)?, f(y)?),
            Self::Exponent(x, y) => Self::Exponent(f(x)?, f(y)?),
            Self::Within(x, edge) => Self::Within(f(x)?, *edge),
            Self::Defined(x) => Self::Defined(f(x)?),
            Self::Law => Self::Law,
        })
    }

    pub fn claim(&self) -> Option<Claim> {
        let (left, right, signs) = self.difference()?;
        let compare = |relation| Claim::Compare(left.clone(), relation, right.clone());
        Some(match signs {
            Signs::POSITIVE => compare(Relation::Greater),
            Signs::NONNEGATIVE => compare(Relation::AtLeast),
            _ => Claim::Or(vec![compare(Relation::Less), compare(Relation::Greater)]),
        })
    }
}

fn upper_end(j: usize) -> Expr {
    match j {
        0 => 1.into(),
        _ => plain(Symbol::Centre(Play::Normal), j),
    }
}

impl Test {
    pub fn phrase(&self) -> Phrase {
        let sign = |x: &Expr, signs| phrase![x, Piece::Signs(signs)];
        match self {
            Self::Sign(x, Signs::POSITIVE) => sign(x, " > 0"),
            Self::Sign(x, Signs::NONNEGATIVE) | Self::Within(x, Edge::Lower) => sign(x, " >= 0"),
            Self::Sign(x, _) => sign(x, " ≠ 0"),
            Self::Base(x, y) => phrase!["(", sign(x, " >= 0"), " or ", y, " whole)"],
            Self::Exponent(x, y) => phrase!["(", sign(x, " ≠ 0"), " or ", sign(y, " >= 0"), ")"],
            Self::Within(x, Edge::Upper(j)) => phrase![sign(x, " <= "), &upper_end(*j)],
            Self::Defined(term) => phrase![term, " defined"],
            Self::Law => "a valid law".into(),
        }
    }
}

impl fmt::Display for Test {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.phrase().fmt(f)
    }
}

impl Statement {
    pub fn needs_law(&self) -> bool {
        self.expressions().any(Expr::needs_law)
    }

    /// A point counts if it meets all of these, or if the comparisons whose own it meets decide the
    /// claim. Those that exact arithmetic proves are left out.
    pub fn requirements(&self) -> Vec<Requirement> {
        let (mut all, values) = (Vec::new(), resolved(&self.scene.variables));
        let mut require = |owner, test: Test| {
            let is_met = test.difference().is_some_and(|(left, right, signs)| {
                let exact = self.scene.exact(&(left - right));
                exact.is_some_and(|x| Signs::of_exact(&x).is_within(signs))
            });
            let requirement = Requirement { test, owner };
            if !is_met && !all.contains(&requirement) {
                all.push(requirement);
            }
        };
        for variable in &self.scene.variables {
            for expr in variable.expressions() {
                domain(expr, &values, &mut |test| require(Owner::Variable, test));
            }
            if let Declaration::Range {
                from, to: Some(to), ..
            } = variable
                && !from.is_minus_infinity()
            {
                let length = to.clone() - from.clone();
                require(Owner::Range, Test::Sign(length, Signs::NONNEGATIVE));
            }
        }
        if self.needs_law() {
            require(Owner::Law, Test::Law);
            for condition in self.scene.fixed_law.conditions() {
                domain(&condition.expr, &values, &mut |test| {
                    require(Owner::Law, test)
                });
                let signs = match condition.strict {
                    true => Signs::POSITIVE,
                    false => Signs::NONNEGATIVE,
                };
                require(Owner::Law, Test::Sign(condition.expr, signs));
            }
        }
        for (i, side) in self.claim.sides().into_iter().enumerate() {
            let owner = Owner::Comparison(i / 2);
            domain(side, &values, &mut |test| require(owner, test));
        }
        all
    }
}

/// States where `expr` has a value, from the inside out.
fn domain(expr: &Expr, values: &[(Name, Expr)], require: &mut dyn FnMut(Test)) {
    expr.children()
        .for_each(|child| domain(child, values, require));
    let mut sign = |x: &Expr, signs| require(Test::Sign(x.copied(), signs));
    match expr {
        Expr::Binary(Operator::Div, _, y) => sign(y, Signs::NONZERO),
        Expr::Binary(Operator::Pow, x, y) => match simplified(y, values) {
            Expr::Number(n) if n.is_integer() && n >= 0 => {}
            Expr::Number(n) if n.is_integer() => sign(x, Signs::NONZERO),
            Expr::Number(n) if n < 0 => sign(x, Signs::POSITIVE),
            Expr::Number(_) => sign(x, Signs::NONNEGATIVE),
            _ => {
                require(Test::Exponent(x.copied(), y.copied()));
                require(Test::Base(x.copied(), y.copied()));
            }
        },
        Expr::Call(Function::Log, x) => x.iter().for_each(|x| sign(x, Signs::POSITIVE)),
        Expr::Call(Function::Sqrt, x) => x.iter().for_each(|x| sign(x, Signs::NONNEGATIVE)),
        Expr::Term(term, arguments) => match (term.symbol, &arguments[..]) {
            (Symbol::G | Symbol::F | Symbol::H(_), [x]) => {
                for edge in Edge::both(term) {
                    require(Test::Within(x.copied(), edge));
                }
            }
            (Symbol::Gap(_), _) => require(Test::Defined(expr.copied())),
            _ => {}
        },
        Expr::Use(how, definition, arguments) => {
            let is_short_call = matches!(how, Use::Call { .. }) && expr.nodes() <= MAX_NODES;
            let at_arguments = |x: &Expr| {
                definition
                    .put_in(arguments, x)
                    .filter(|x| x.nodes() <= MAX_NODES)
            };
            let mut tests = Vec::new();
            match is_short_call {
                true => domain(&definition.value, values, &mut |test| {
                    tests.push(test.map(at_arguments))
                }),
                false => tests.push(None),
            }
            let tests: Option<Vec<Test>> = tests.into_iter().collect();
            (tests
                .unwrap_or_else(|| vec![Test::Defined(expr.copied())])
                .into_iter())
            .for_each(require);
        }
        _ => {}
    }
}
