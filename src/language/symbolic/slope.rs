//! The slopes at the centre c, as polynomials in a_j = G'(F_{j-1}(c) - c).

use std::collections::HashMap;

use rug::Rational;

use super::graph::{Graph, Id, Node};
use crate::kernel::Result;
use crate::kernel::expr::Polynomial;

/// The two sums in the slope identity.
pub struct Slopes {
    /// a_1, ..., a_k.
    pub a: Vec<Id>,
    /// P_1, ..., P_k, where P_j = a_k ... a_{k-j+1}.
    products: Vec<Id>,
}

impl Slopes {
    pub fn new(graph: &mut Graph, k: usize) -> Result<Self> {
        let variable = |j| graph.variable(&format!("a_{j}"));
        let a = (1..=k).map(variable).collect::<Result<Vec<_>>>()?;
        let product = |j: usize| graph.product(a[k - j..].iter().map(|&a| (a, 1)));
        let products = (1..=k).map(product).collect::<Result<_>>()?;
        Ok(Self { a, products })
    }

    /// F_k'(c) = -(P_1 + ... + P_k).
    pub fn of_f(&self, graph: &mut Graph) -> Result<Id> {
        graph.sum(0, self.products.iter().map(|&p| (p, -1)))
    }

    /// Q(c) = 1 - b_1 - ... - b_k, where b_n = P_n - Σ_{0<j<n} b_j P_{n-j}.
    pub fn quotient(&self, graph: &mut Graph) -> Result<Id> {
        let mut b: Vec<Id> = Vec::new();
        for (n, &product) in self.products.iter().enumerate() {
            let mut terms = vec![(product, 1)];
            for (&b, &p) in b.iter().zip(self.products[..n].iter().rev()) {
                terms.push((graph.times(b, p)?, -1));
            }
            b.push(graph.sum(0, terms)?);
        }
        graph.sum(1, b.into_iter().map(|b| (b, -1)))
    }

    /// H_k'(c) = 1 - (1 - F_k'(c)) Q(c), and the same for J_k.
    pub fn of_h(&self, graph: &mut Graph) -> Result<Id> {
        let (f, quotient) = (self.of_f(graph)?, self.quotient(graph)?);
        let factor = graph.sum(1, [(f, -1)])?;
        let product = graph.times(factor, quotient)?;
        graph.sum(1, [(product, -1)])
    }

    /// Multiplies out a polynomial in the a_j, with `values` in their place.
    pub fn multiply_out(&self, graph: &Graph, root: Id, values: Vec<Polynomial>) -> Polynomial {
        let mut known: HashMap<Id, Polynomial> = self.a.iter().copied().zip(values).collect();
        // Only sums are kept: the products take most of the memory, and are quick to make again.
        for id in graph.parts(root) {
            if let Node::Sum(constant, terms) = &graph[id] {
                let term = |(term, scale): &(Id, Rational)| scaled(graph, *term, scale, &known);
                let constant = Polynomial::constant(constant.clone());
                let sum = terms.iter().map(term).fold(constant, Polynomial::plus);
                known.insert(id, sum);
            }
        }
        (known.remove(&root)).unwrap_or_else(|| scaled(graph, root, &1.into(), &known))
    }

    /// The variables 0, ..., k - 1, to stand for the a_j.
    pub fn variables(&self) -> Vec<Polynomial> {
        (0..self.a.len() as u32).map(Polynomial::variable).collect()
    }

    /// The same polynomial in the a_j, as a sum of monomials.
    pub fn expanded(&self, graph: &mut Graph, root: Id) -> Result<Id> {
        let mut terms = Vec::new();
        for (monomial, scale) in self.multiply_out(graph, root, self.variables()).terms() {
            let factors = monomial.iter().map(|&(j, n)| (self.a[j as usize], n));
            terms.push((graph.product(factors)?, scale.clone()));
        }
        graph.sum(0, terms)
    }
}

/// `scale` times a node that is known, or is a product of positive powers of such.
fn scaled(graph: &Graph, id: Id, scale: &Rational, known: &HashMap<Id, Polynomial>) -> Polynomial {
    let factors = match &graph[id] {
        Node::Product(factors) => factors.clone(),
        _ => vec![(id, 1.into())],
    };
    let repeated = (factors.iter().rev())
        .flat_map(|(id, n)| std::iter::repeat_n(&known[id], n.to_usize_wrapping()));
    repeated.fold(Polynomial::constant(scale.clone()), |p, q| p.times(q))
}
