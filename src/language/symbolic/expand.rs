//! Writes the game's functions out, in terms of a law's G or of a general one.

use std::collections::BTreeSet;

use rug::Integer;

use super::graph::{Graph, Id, Node};
use super::slope::Slopes;
use crate::kernel::expr::Piece::Signs;
use crate::kernel::expr::{
    Binding, Claim, Declaration, Definition, Expr, Name, Operator, Phrase, Relation, Symbol, Term,
    Use, applied, phrase, plain,
};
use crate::kernel::law::{ARGUMENT, Law};
use crate::kernel::quantity::Scene;
use crate::kernel::{Error, Play, Result};
use crate::limits;

/// Up to this k, a slope at the centre is multiplied out. Beyond it, it keeps its recurrence.
const MULTIPLIED_OUT: usize = 12;
/// The argument of a function that is yet to be applied. No user can write this name.
const SLOT: &str = "#";

/// An expression without F, g, γ, H, J or derivatives, other than those of a general G.
pub struct Expanded {
    pub(super) graph: Graph,
    pub(super) root: Id,
    /// The user's variables, also those that have values or cancel.
    pub(super) variables: BTreeSet<Name>,
    /// The centre that the a_j belong to, if there are any.
    slopes_at: Option<Term>,
}

impl Expanded {
    /// `expr` written out, for a general G if there is no law. It is `expr` wherever that is
    /// defined. The `bindings` are applied last, so `diff` sees their variables.
    pub fn new(expr: &Expr, law: Option<&Law>, bindings: &[Binding]) -> Result<Self> {
        // A general G moves with no variable, like that of any law without one.
        let known = law.cloned().map_or_else(|| Law::parse("poisson(1)"), Ok)?;
        let declared = Vec::from_iter(bindings.iter().cloned().map(Declaration::Value));
        Scene::new(&known, &declared, Vec::new(), [expr]).derivatives?;
        let mut variables = known.variables();
        expr.add_variables(&mut variables);
        let mut expander = Expander::new(law)?;
        let mut root = expander.expand(expr)?;
        for Binding { name, value } in bindings.iter().rev() {
            variables.insert(name.clone());
            value.add_variables(&mut variables);
            let (atom, value) = (expander.graph.variable(name)?, expander.expand(value)?);
            root = expander.graph.substitute(root, atom, value)?;
        }
        if let Some(centre) = expander.slopes_at
            && (1..=centre.index).any(|j| variables.contains(format!("a_{j}").as_str()))
        {
            return Err(Error::input(format!(
                "a_1, a_2, ... stand for the slopes of G at {centre}"
            ))
            .hint("rename your variable"));
        }
        Ok(Self {
            graph: expander.graph,
            root,
            variables,
            slopes_at: expander.slopes_at,
        })
    }

    /// What the symbols that have no formula mean.
    pub fn legend(&self) -> Vec<Phrase> {
        let slope = |centre: &Term| {
            let c = &Expr::Term(*centre, Vec::new());
            phrase![Signs("a_j = G'(F_{j-1}("), c, Signs(") - "), c, Signs(")")]
        };
        let slopes = self.slopes_at.iter().map(slope);
        let centre = |id: Id| match &self.graph[id] {
            Node::Atom(centre @ Expr::Term(c, _)) => {
                let x = Expr::variable("x");
                let right = match c.symbol {
                    Symbol::Centre(Play::Normal) => x.clone(),
                    _ => x.clone() + plain(Symbol::Chi, 0),
                };
                let equation =
                    Claim::Compare(applied(Symbol::F, c.index, vec![x]), Relation::Equal, right);
                Some(phrase![centre, " is the solution of ", &equation])
            }
            _ => None,
        };
        let centres = self.graph.parts(self.root).into_iter().filter_map(centre);
        slopes.chain(centres).collect()
    }
}

struct Expander {
    graph: Graph,
    slot: Id,
    /// G at the slot.
    generating: Id,
    slopes_at: Option<Term>,
}

impl Expander {
    fn new(law: Option<&Law>) -> Result<Self> {
        let mut graph = Graph::default();
        let slot = graph.variable(SLOT)?;
        let mut expander = Self {
            generating: graph.node(Node::G(0, slot))?,
            graph,
            slot,
            slopes_at: None,
        };
        if let Some(law) = law {
            let slot = |name: &str| (name == ARGUMENT).then(|| Expr::variable(SLOT));
            expander.generating = expander.expand(&law.generating_function().substitute(&slot))?;
        }
        Ok(expander)
    }

    fn expand(&mut self, expr: &Expr) -> Result<Id> {
        if let Some(slope) = self.slope_at_centre(expr)? {
            return Ok(slope);
        }
        let args = expr.children().map(|child| self.expand(child));
        let args = args.collect::<Result<Vec<Id>>>()?;
        let graph = &mut self.graph;
        match (expr, args.as_slice()) {
            (Expr::Number(value), _) => graph.number(value.clone()),
            (Expr::Neg(_), &[x]) => graph.sum(0, [(x, -1)]),
            (Expr::Binary(operator, ..), &[x, y]) => match operator {
                Operator::Add => graph.sum(0, [(x, 1), (y, 1)]),
                Operator::Sub => graph.minus(x, y),
                Operator::Mul => graph.times(x, y),
                Operator::Div => graph.product([(x, 1), (y, -1)]),
                Operator::Pow => graph.power(x, y),
            },
            (Expr::Call(function, _), _) => graph.call(*function, args),
            (Expr::Term(term, _), _) => self.term(*term, &args),
            (Expr::Diff(inner, name), &[x]) => {
                let is_centre = |term: &Term| matches!(term.symbol, Symbol::Centre(_));
                let atom = graph.variable(name)?;
                let moves = graph.parts(self.generating).contains(&atom);
                match inner.terms().into_iter().find(is_centre) {
                    Some(centre) if moves => Err(no_formula(&format!("diff({centre}, {name})"))),
                    _ => graph.derivative(x, atom),
                }
            }
            (Expr::Use(Use::Call { primes }, definition, _), _) => {
                self.call(definition, *primes, &args)
            }
            (Expr::Use(..) | Expr::Threshold(..), _) => Err(no_formula(&expr.to_string())),
            _ => graph.node(Node::Atom(expr.clone())),
        }
    }

    fn call(&mut self, definition: &Definition, primes: usize, args: &[Id]) -> Result<Id> {
        let mut value = self.expand(&definition.value)?;
        for (parameter, &argument) in definition.parameters.iter().zip(args) {
            let x = self.graph.variable(parameter)?;
            value = (0..primes).try_fold(value, |f, _| self.graph.derivative(f, x))?;
            value = self.graph.substitute(value, x, argument)?;
        }
        Ok(value)
    }

    fn term(&mut self, term: Term, args: &[Id]) -> Result<Id> {
        let index = term.index;
        match (term.symbol, args) {
            (Symbol::Centre(_), _) if index == 0 => self.graph.number(1),
            (Symbol::Centre(_), _) => self.graph.node(Node::Atom(Expr::Term(term, Vec::new()))),
            (Symbol::Chi, _) => self.chi(index),
            (Symbol::G, &[x]) => self.apply(self.generating, term.primes, x),
            (Symbol::F, &[x]) => {
                let f = self.chain(index)?[index];
                self.apply(f, term.primes, x)
            }
            (Symbol::H(play), &[x]) => {
                let (chain, s) = (self.chain(index)?, self.shift(play)?);
                let gap = self.gap(chain, s)?;
                let top = self.shifted(gap, s)?;
                let h = self.graph.minus(top, s)?;
                self.apply(h, term.primes, x)
            }
            (Symbol::Gap(play), _) => {
                let s = self.shift(play)?;
                self.gap(args.to_vec(), s)
            }
            _ => Err(no_formula(&term.to_string())),
        }
    }

    /// A derivative of a function of the slot, at `x`.
    fn apply(&mut self, function: Id, order: usize, x: Id) -> Result<Id> {
        let slot = self.slot;
        let derivative = (0..order).try_fold(function, |f, _| self.graph.derivative(f, slot))?;
        self.graph.substitute(derivative, slot, x)
    }

    /// χ(n) = G^(n)(0) / n!.
    fn chi(&mut self, n: usize) -> Result<Id> {
        if n > limits::DERIVATIVE {
            return Err(no_formula(&format!("chi({n})")));
        }
        let zero = self.graph.number(0)?;
        let derivative = self.apply(self.generating, n, zero)?;
        let factorial = Integer::from(Integer::factorial(n as u32));
        self.graph.sum(0, [(derivative, (1, factorial))])
    }

    fn shift(&mut self, play: Play) -> Result<Id> {
        match play {
            Play::Normal => self.graph.number(0),
            Play::Misere => self.chi(0),
        }
    }

    /// G(s + x).
    fn shifted(&mut self, x: Id, s: Id) -> Result<Id> {
        let argument = self.graph.sum(0, [(s, 1), (x, 1)])?;
        self.apply(self.generating, 0, argument)
    }

    /// F_0, ..., F_k at the slot.
    fn chain(&mut self, k: usize) -> Result<Vec<Id>> {
        let mut chain = vec![self.graph.number(1)?];
        for i in 0..k {
            let argument = self.graph.minus(chain[i], self.slot)?;
            chain.push(self.apply(self.generating, 0, argument)?);
        }
        Ok(chain)
    }

    /// g_i or γ_i of two entries or more, by the triangle.
    fn gap(&mut self, mut row: Vec<Id>, s: Id) -> Result<Id> {
        while let Some(last) = row.pop() {
            if let &[first] = row.as_slice() {
                return self.graph.minus(first, last);
            }
            for entry in &mut row {
                let difference = self.graph.minus(*entry, last)?;
                *entry = self.shifted(difference, s)?;
            }
        }
        Err(Error::input("g_i and gamma_i take two arguments or more"))
    }

    /// The polynomial in the a_j, if `expr` is the slope of H, J or an F_i at its centre.
    fn slope_at_centre(&mut self, expr: &Expr) -> Result<Option<Id>> {
        let Expr::Term(term @ Term { primes: 1, .. }, args) = expr else {
            return Ok(None);
        };
        let [Expr::Term(centre, _)] = args.as_slice() else {
            return Ok(None);
        };
        let (i, k) = (term.index, centre.index);
        let slope = match (term.symbol, centre.symbol) {
            (Symbol::F, Symbol::Centre(_)) if (1..=k).contains(&i) => Slopes::of_f,
            (Symbol::H(play), Symbol::Centre(of)) if i == k && play == of => Slopes::of_h,
            _ => return Ok(None),
        };
        if let Some(other) = self.slopes_at.replace(*centre).filter(|c| c != centre) {
            return Err(
                Error::input(format!("the a_j at {other} are not those at {centre}"))
                    .hint("ask for the two slopes separately"),
            );
        }
        let slopes = Slopes::new(&mut self.graph, i)?;
        let slope = slope(&slopes, &mut self.graph)?;
        match i <= MULTIPLIED_OUT {
            true => slopes.expanded(&mut self.graph, slope).map(Some),
            false => Ok(Some(slope)),
        }
    }
}

fn no_formula(what: &str) -> Error {
    Error::input(format!("`formula` cannot write out {what}")).hint(
        "`eval` gives its value, and `formula` takes G, F_i, g_i, gamma_i, H_k, J_k and \
         their derivatives",
    )
}
