//! Substitution and differentiation, in time proportional to the shared size of a formula.

use std::collections::HashMap;

use super::graph::{Graph, Id, Node};
use crate::kernel::expr::Function;
use crate::kernel::{Error, Result};

/// What each part of a formula has become. A part that depends on nothing of interest is absent.
type Images = HashMap<Id, Id>;

impl Graph {
    /// Gives `atom` the image `start`, and then each part of `root` that holds it an image by `rule`.
    fn propagate(
        &mut self,
        root: Id,
        (atom, start): (Id, Id),
        rule: fn(&mut Self, Id, &Images) -> Result<Id>,
    ) -> Result<Option<Id>> {
        let mut images = Images::from([(atom, start)]);
        for id in self.parts(root) {
            if self[id].operands().iter().any(|x| images.contains_key(x)) {
                let image = rule(self, id, &images)?;
                images.insert(id, image);
            }
        }
        Ok(images.get(&root).copied())
    }

    /// `root` with `value` in place of `atom`.
    pub fn substitute(&mut self, root: Id, atom: Id, value: Id) -> Result<Id> {
        let image = self.propagate(root, (atom, value), Self::rebuild)?;
        Ok(image.unwrap_or(root))
    }

    fn rebuild(&mut self, id: Id, images: &Images) -> Result<Id> {
        let new = |id: Id| images.get(&id).copied().unwrap_or(id);
        match self[id].clone() {
            Node::Atom(_) => Ok(id),
            Node::Sum(constant, terms) => {
                self.sum(constant, terms.into_iter().map(|(x, c)| (new(x), c)))
            }
            Node::Product(factors) => self.product(factors.into_iter().map(|(x, n)| (new(x), n))),
            Node::Power(base, exponent) => self.power(new(base), new(exponent)),
            Node::Call(function, args) => self.call(function, args.into_iter().map(new).collect()),
            Node::G(order, arg) => self.node(Node::G(order, new(arg))),
        }
    }

    /// The derivative of `root` in `atom`, the other atoms being held.
    pub fn derivative(&mut self, root: Id, atom: Id) -> Result<Id> {
        let one = self.number(1)?;
        let slope = self.propagate(root, (atom, one), Self::chain_rule)?;
        slope.map_or_else(|| self.number(0), Ok)
    }

    fn chain_rule(&mut self, id: Id, slopes: &Images) -> Result<Id> {
        let mut terms = Vec::new();
        for (place, operand) in self[id].operands().into_iter().enumerate() {
            if let Some(slope) = slopes.get(&operand) {
                let partial = self.partial(id, place, operand)?;
                terms.push((self.times(partial, *slope)?, 1));
            }
        }
        self.sum(0, terms)
    }

    /// The derivative of a node in its operand `x`, which is at `place`.
    fn partial(&mut self, id: Id, place: usize, x: Id) -> Result<Id> {
        match &self[id] {
            Node::Atom(_) => self.number(0),
            Node::Sum(_, terms) => self.number(terms[place].1.clone()),
            Node::Product(factors) => {
                let n = self.number(factors[place].1.clone())?;
                self.product([(n, 1), (id, 1), (x, -1)])
            }
            &Node::Power(base, exponent) if place == 0 => {
                let lowered = self.sum(-1, [(exponent, 1)])?;
                let power = self.power(base, lowered)?;
                self.times(exponent, power)
            }
            &Node::Power(base, _) => {
                let log = self.call(Function::Log, vec![base])?;
                self.times(id, log)
            }
            Node::Call(Function::Exp, _) => Ok(id),
            Node::Call(Function::Log, _) => self.product([(x, -1)]),
            Node::Call(Function::Sqrt, _) => {
                let twice = self.sum(0, [(id, 2)])?;
                self.product([(twice, -1)])
            }
            Node::Call(Function::Abs, _) => self.product([(x, 1), (id, -1)]),
            Node::Call(Function::Min | Function::Max, _) => Err(Error::input(
                "the derivative of `min` or `max` has no one formula",
            )
            .hint("ask for each branch")),
            &Node::G(order, _) => self.node(Node::G(order + 1, x)),
        }
    }
}
