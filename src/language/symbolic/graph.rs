//! Formulas in which each subexpression is stored once, and like terms are collected.
//!
//! Simplifying keeps the value wherever the original is defined.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use rug::{Integer, Rational};

use crate::kernel::expr::{Expr, Function};
use crate::kernel::{Error, Result};
use crate::limits;

/// A node's operands have smaller numbers than it has, so no walk needs recursion.
pub type Id = usize;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Node {
    /// A variable, `e`, `pi` or a centre.
    Atom(Expr),
    /// A constant, and terms that are not sums, with coefficients that are not 0.
    Sum(Rational, Vec<(Id, Rational)>),
    /// Factors that are not products, with exponents that are not 0.
    Product(Vec<(Id, Integer)>),
    /// A power that is not worked into a product.
    Power(Id, Id),
    Call(Function, Vec<Id>),
    /// A derivative of a general G, of this order.
    G(usize, Id),
}

impl Node {
    pub fn operands(&self) -> Vec<Id> {
        match self {
            Self::Atom(_) => Vec::new(),
            Self::Sum(_, terms) => terms.iter().map(|term| term.0).collect(),
            Self::Product(factors) => factors.iter().map(|factor| factor.0).collect(),
            Self::Power(base, exponent) => vec![*base, *exponent],
            Self::Call(_, args) => args.clone(),
            Self::G(_, arg) => vec![*arg],
        }
    }

    /// The symbols that it takes to write, with one for each operand and for each 32 bits.
    pub fn size(&self) -> usize {
        let long = |n: &Integer| n.significant_bits() as usize / 32;
        let fraction = |q: &Rational| long(q.numer()) + long(q.denom());
        1 + match self {
            Self::Sum(constant, terms) => {
                fraction(constant) + terms.iter().map(|t| 1 + fraction(&t.1)).sum::<usize>()
            }
            Self::Product(factors) => factors.iter().map(|f| 1 + long(&f.1)).sum(),
            _ => self.operands().len(),
        }
    }
}

#[derive(Default)]
pub struct Graph {
    nodes: Vec<Node>,
    ids: HashMap<Node, Id>,
    /// The sizes of the nodes that were asked for, new or not.
    work: usize,
}

impl std::ops::Index<Id> for Graph {
    type Output = Node;

    fn index(&self, id: Id) -> &Node {
        &self.nodes[id]
    }
}

impl Graph {
    /// Stores a node that needs no simplifying.
    pub fn node(&mut self, node: Node) -> Result<Id> {
        self.work += node.size();
        if self.work > limits::FORMULA_WORK {
            return Err(Error::limit(format!(
                "even with its shared parts named, this formula takes more than {} symbols to \
                 work out, which is the limit",
                limits::FORMULA_WORK
            ))
            .hint("choose a smaller subscript or fewer derivatives"));
        }
        Ok(*self.ids.entry(node).or_insert_with_key(|node| {
            self.nodes.push(node.clone());
            self.nodes.len() - 1
        }))
    }

    pub fn number(&mut self, value: impl Into<Rational>) -> Result<Id> {
        self.node(Node::Sum(value.into(), Vec::new()))
    }

    pub fn variable(&mut self, name: &str) -> Result<Id> {
        self.node(Node::Atom(Expr::variable(name)))
    }

    pub fn as_number(&self, id: Id) -> Option<&Rational> {
        match &self[id] {
            Node::Sum(constant, terms) if terms.is_empty() => Some(constant),
            _ => None,
        }
    }

    /// `constant` plus a linear combination.
    pub fn sum<C: Into<Rational>>(
        &mut self,
        constant: impl Into<Rational>,
        terms: impl IntoIterator<Item = (Id, C)>,
    ) -> Result<Id> {
        let (mut constant, mut collected) = (constant.into(), BTreeMap::<Id, Rational>::new());
        for (id, scale) in terms {
            let scale: Rational = scale.into();
            let Node::Sum(inner, terms) = &self[id] else {
                *collected.entry(id).or_default() += scale;
                continue;
            };
            constant += inner * scale.clone();
            for (term, coefficient) in terms {
                *collected.entry(*term).or_default() += coefficient * scale.clone();
            }
        }
        let terms: Vec<_> = collected.into_iter().filter(|t| !t.1.is_zero()).collect();
        match terms.as_slice() {
            [(only, scale)] if constant.is_zero() && *scale == 1 => Ok(*only),
            _ => self.node(Node::Sum(constant, terms)),
        }
    }

    pub fn minus(&mut self, x: Id, y: Id) -> Result<Id> {
        self.sum(0, [(x, 1), (y, -1)])
    }

    /// A product of whole powers.
    pub fn product<N: Into<Integer>>(
        &mut self,
        factors: impl IntoIterator<Item = (Id, N)>,
    ) -> Result<Id> {
        let (mut scale, mut collected) = (Rational::from(1), BTreeMap::<Id, Integer>::new());
        for (id, n) in factors {
            let n: Integer = n.into();
            let (coefficient, rest) = self.split(id)?;
            if coefficient.is_zero() && n.is_negative() {
                return Err(Error::domain("this formula divides by 0"));
            }
            let power = Expr::Number(coefficient).pow(Expr::Number(n.clone().into()));
            let rest = power.rational().map_or(Some(id), |power| {
                scale *= power;
                rest
            });
            match rest.map(|id| (id, &self[id])) {
                Some((_, Node::Product(inner))) => (inner.iter())
                    .for_each(|(id, m)| *collected.entry(*id).or_default() += m * n.clone()),
                Some((id, _)) => *collected.entry(id).or_default() += n,
                None => {}
            }
        }
        let factors: Vec<_> = collected.into_iter().filter(|f| !f.1.is_zero()).collect();
        let unscaled = match factors.as_slice() {
            [] => return self.number(scale),
            _ if scale.is_zero() => return self.number(0),
            [(only, n)] if *n == 1 => *only,
            _ => self.node(Node::Product(factors))?,
        };
        self.sum(0, [(unscaled, scale)])
    }

    pub fn times(&mut self, x: Id, y: Id) -> Result<Id> {
        self.product([(x, 1), (y, 1)])
    }

    /// A node as a number times the rest, if there is any. The rest has a positive term.
    fn split(&mut self, id: Id) -> Result<(Rational, Option<Id>)> {
        let Node::Sum(constant, terms) = &self[id] else {
            return Ok((1.into(), Some(id)));
        };
        Ok(match terms.as_slice() {
            [] => (constant.clone(), None),
            [(term, scale)] if constant.is_zero() => (scale.clone(), Some(*term)),
            _ if constant.is_positive() || terms.iter().any(|t| t.1.is_positive()) => {
                (1.into(), Some(id))
            }
            _ => ((-1).into(), Some(self.sum(0, [(id, -1)])?)),
        })
    }

    pub fn power(&mut self, base: Id, exponent: Id) -> Result<Id> {
        match self.as_number(exponent) {
            Some(n) if n.is_integer() => self.product([(base, n.numer().clone())]),
            _ if self.as_number(base).is_some_and(|base| *base == 1) => Ok(base),
            _ => self.node(Node::Power(base, exponent)),
        }
    }

    pub fn call(&mut self, function: Function, args: Vec<Id>) -> Result<Id> {
        let number = |id: &Id| self.as_number(*id).cloned().map(Expr::Number);
        let numbers: Option<Vec<Expr>> = args.iter().map(number).collect();
        match numbers.and_then(|numbers| Expr::Call(function, numbers).rational()) {
            Some(value) => self.number(value),
            None => self.node(Node::Call(function, args)),
        }
    }

    /// `root` and all that it is made of, each after its operands.
    pub fn parts(&self, root: Id) -> BTreeSet<Id> {
        let (mut seen, mut waiting) = (BTreeSet::from([root]), vec![root]);
        while let Some(id) = waiting.pop() {
            let operands = self[id].operands().into_iter();
            waiting.extend(operands.filter(|operand| seen.insert(*operand)));
        }
        seen
    }
}
