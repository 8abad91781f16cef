//! The trees of expressions and claims.

use std::sync::Arc;

use rug::Rational;

use crate::kernel::Play;

/// A variable's name, in its plain spelling: `lambda` for `λ`.
/// Short names are copied, so that threads share no count of references.
pub type Name = smol_str::SmolStr;

/// An exact real expression. Subscripts are already numbers: `k` is resolved by the parser.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Expr {
    Number(Rational),
    E,
    Pi,
    Variable(Name),
    Neg(Box<Expr>),
    Binary(Operator, Box<Expr>, Box<Expr>),
    /// `min` and `max` have two arguments or more, and the others one.
    Call(Function, Vec<Expr>),
    /// A quantity of the game, with as many arguments as its symbol takes.
    Term(Term, Vec<Expr>),
    /// The total derivative in a variable, the other variables being held.
    Diff(Box<Expr>, Name),
    /// A call has an argument for each parameter, and a fixed point has none.
    Use(Use, Arc<Definition>, Vec<Expr>),
    /// A threshold in a variable that is named, as in `ncrit_2(t, A, B)`. Its arguments are the
    /// finite ends of its range, if it has one.
    Threshold(Arc<(Term, Name)>, Vec<Expr>),
}

/// A function that the user has defined. Within one question its name tells it from all others, so only that is compared.
#[derive(Debug)]
pub struct Definition {
    pub name: Name,
    /// Their names are [local](Self::local), so they are never taken for variables.
    pub parameters: Vec<Name>,
    pub value: Expr,
    /// The function of the game that it is, if it is one.
    pub built_in: Option<Term>,
    /// Those of its value. They are kept, as a chain of definitions may double them each time.
    pub(super) nodes: usize,
    pub(super) depth: usize,
}

/// What is taken of a definition.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Use {
    Call { primes: usize },
    FixedPoint(Extreme),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Extreme {
    Least,
    Greatest,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Operator {
    Add,
    Sub,
    Mul,
    Div,
    Pow,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Function {
    Exp,
    Log,
    Sqrt,
    Abs,
    Min,
    Max,
}

/// A name such as `nl_2`, `chi(0)` or `H_3''`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Term {
    pub symbol: Symbol,
    /// The subscript: at least 1, except that `c_0` and `F_0` exist. It is 0 for `G`.
    pub index: usize,
    /// The order of the derivative, for `G`, `F`, `H` and `J`.
    pub primes: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Symbol {
    /// `nl_k`, `ml_k`. Like `Win` and `Draw`, it may take a number of rounds as its argument.
    Lose(Play),
    /// `nw_k`, `mw_k`
    Win(Play),
    /// `nd_k`, `md_k`
    Draw(Play),
    /// `c_k`, `cm_k`
    Centre(Play),
    /// `ncrit_k`, `mcrit_k`
    Threshold(Play),
    /// `nT_k`, `mT_k`
    Duration(Play),
    /// `npivot_k`, `mpivot_k`
    Pivot(Play),
    /// `chi(n)`. It has no argument: n is the index.
    Chi,
    /// `G(s)`
    G,
    /// `F_i(x)`
    F,
    /// `H_k(x)`, `J_k(x)`
    H(Play),
    /// `g_i(x0, ..., xi)`, `gamma_i(x0, ..., xi)`
    Gap(Play),
}

/// A statement about expressions. A chain `a < b <= c` is the `And` of its links.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Claim {
    Compare(Expr, Relation, Expr),
    And(Vec<Claim>),
    Or(Vec<Claim>),
    Implies(Box<Claim>, Box<Claim>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Relation {
    Less,
    AtMost,
    Equal,
    AtLeast,
    Greater,
}

/// A variable fixed to an expression, which may use the variables fixed before it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Binding {
    pub name: Name,
    pub value: Expr,
}

/// A variable with a value or a closed range. Each may use the variables declared before it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Declaration {
    Value(Binding),
    /// A `to` of `None` is ∞, and `from` may be `Expr::minus_infinity`.
    Range {
        name: Name,
        from: Expr,
        to: Option<Expr>,
    },
}

impl Declaration {
    pub fn name(&self) -> &Name {
        match self {
            Self::Value(Binding { name, .. }) | Self::Range { name, .. } => name,
        }
    }

    pub fn binding(&self) -> Option<&Binding> {
        match self {
            Self::Value(binding) => Some(binding),
            Self::Range { .. } => None,
        }
    }

    /// The name and the ends of a range.
    pub fn range(&self) -> Option<(&Name, &Expr, Option<&Expr>)> {
        match self {
            Self::Value(_) => None,
            Self::Range { name, from, to } => Some((name, from, to.as_ref())),
        }
    }

    pub fn is_unbounded(&self) -> bool {
        (self.range()).is_some_and(|(_, from, to)| from.is_minus_infinity() || to.is_none())
    }

    /// The same variable, with what `f` makes of its value or of its ends.
    pub fn map(&self, f: impl Fn(&Expr) -> Expr) -> Self {
        let name = self.name().clone();
        match self {
            Self::Value(Binding { value, .. }) => Self::Value(Binding {
                name,
                value: f(value),
            }),
            Self::Range { from, to, .. } => Self::Range {
                name,
                from: f(from),
                to: to.as_ref().map(f),
            },
        }
    }

    /// Its value, or the finite ends of its range.
    pub fn expressions(&self) -> impl Iterator<Item = &Expr> {
        let (first, second) = match self {
            Self::Value(binding) => (&binding.value, None),
            Self::Range { from, to, .. } => (from, to.as_ref()),
        };
        let first = Some(first).filter(|first| !first.is_minus_infinity());
        first.into_iter().chain(second)
    }
}
