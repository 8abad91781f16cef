//! Proves that the functions of the game are applied inside their domains.
//!
//! An enclosure follows a function's formula a little past the edge of its domain. So whatever says
//! that a point exists, as a solution or a counterexample does, needs this proof too.

use rug::Rational;

use super::evaluator::Evaluator;
use crate::kernel::arith::{Enclosure, Jet, Real};
use crate::kernel::expr::{
    Binding, Declaration, Definition, Expr, Form, Operator, Symbol, Term, Use, as_plain, plain,
    resolved, simplified,
};
use crate::kernel::law::Probability;
use crate::kernel::{Play, cancel};

/// An edge of the domain [0, c_j].
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Edge {
    Lower,
    Upper(usize),
}

impl Edge {
    /// The edges of the domain of G, F, H or J.
    pub fn both(term: &Term) -> [Self; 2] {
        [Self::Lower, Self::Upper(term.index.saturating_sub(1))]
    }
}

struct Domains<'a, 'b, T> {
    evaluator: &'a Evaluator<'b, T>,
    variables: &'a [Declaration],
}

impl<'b, T: Enclosure> Evaluator<'b, T> {
    /// Whether every argument of G, F, H, J, g and γ in `expr` and in `variables` is proved to lie in
    /// its domain, at all the evaluator's values. These must be values that `variables` allows.
    pub fn is_in_domain(&self, expr: &Expr, variables: &[Declaration]) -> bool {
        let declared = variables.iter().flat_map(Declaration::expressions);
        (declared.chain([expr])).all(|expr| self.domains(variables).hold(expr))
    }

    /// The same for `expr` alone, and the variables of the scene.
    pub(super) fn has_arguments_in_domain(&self, expr: &Expr) -> bool {
        self.domains(&self.shared.scene.variables).hold(expr)
    }

    /// The same for one argument and one edge.
    pub fn is_within(&self, x: &Expr, edge: Edge) -> bool {
        self.domains(&self.shared.scene.variables)
            .is_within(x, edge)
    }

    /// The same two inside a definition, whose parameter is as `declared`.
    pub(super) fn has_domain_inside(&self, expr: &Expr, declared: Declaration) -> bool {
        self.domains(&self.variables_with(declared)).hold(expr)
    }

    pub(super) fn is_within_inside(&self, x: &Expr, edge: Edge, declared: Declaration) -> bool {
        (self.domains(&self.variables_with(declared))).is_within(x, edge)
    }

    fn variables_with(&self, more: Declaration) -> Vec<Declaration> {
        [&self.shared.scene.variables[..], &[more]].concat()
    }

    fn domains<'a>(&'a self, variables: &'a [Declaration]) -> Domains<'a, 'b, T> {
        Domains {
            evaluator: self,
            variables,
        }
    }
}

impl<T: Enclosure> Domains<'_, '_, T> {
    fn hold(&self, expr: &Expr) -> bool {
        let holds_here = match expr {
            Expr::Term(term, arguments) => match (term.symbol, &arguments[..]) {
                (Symbol::G | Symbol::F | Symbol::H(_), [x]) => {
                    (Edge::both(term).iter()).all(|&edge| self.is_within(x, edge))
                }
                (Symbol::Gap(play), row) => {
                    self.has_gap(row, play).is_some() || self.descends(row, play)
                }
                _ => true,
            },
            Expr::Use(how, definition, arguments) => {
                self.value(expr).is_some_and(|x| x.is_known())
                    && (matches!(how, Use::FixedPoint(_)) || self.hold_in(definition, arguments))
            }
            _ => true,
        };
        holds_here && expr.children().all(|child| self.hold(child))
    }

    /// For the value of a `definition` at these `arguments`.
    fn hold_in(&self, definition: &Definition, arguments: &[Expr]) -> bool {
        let (mut variables, mut values) = (self.variables.to_vec(), Vec::new());
        for (name, argument) in definition.parameters.iter().zip(arguments) {
            let Some(x) = self.value(argument) else {
                return false;
            };
            let (name, value) = (name.clone(), argument.copied());
            values.push((name.clone(), Jet::constant(x)));
            variables.push(Declaration::Value(Binding { name, value }));
        }
        let inside = self.evaluator.inside(self.evaluator.shape, values);
        inside.domains(&variables).hold(&definition.value)
    }

    fn value(&self, x: &Expr) -> Option<T> {
        Some(self.evaluator.evaluate(x).ok()?.base().clone())
    }

    fn is_within(&self, x: &Expr, edge: Edge) -> bool {
        self.by_form(&simplified(x, &resolved(self.variables)), edge)
            || self.value(x).is_some_and(|x| self.by_enclosure(&x, edge))
    }

    fn by_enclosure(&self, x: &T, edge: Edge) -> bool {
        match edge {
            Edge::Lower => x.is_nonnegative(),
            Edge::Upper(0) => x.complement().is_nonnegative(),
            // F_i(x) ≥ x for each i ≤ j.
            Edge::Upper(j) => {
                let Ok(Some(game)) = self.evaluator.game(j + 1, Play::Normal) else {
                    return false;
                };
                let chain = game.chain(&x.upper().max(&x.int(0)).upper());
                x.is_known() && chain.steps().all(|step| step.argument.p.is_nonnegative())
            }
        }
    }

    /// For an argument that may lie exactly on the edge, where no enclosure decides (Lemma 4).
    fn by_form(&self, x: &Expr, edge: Edge) -> bool {
        let is_unit = matches!(edge, Edge::Lower | Edge::Upper(0));
        match (x, edge) {
            (Expr::Variable(name), _) => {
                let mut ranges = self.variables.iter().filter_map(Declaration::range);
                ranges.any(|(own, from, to)| {
                    own == name
                        && self.is_within(from, edge)
                        && to.map_or(edge == Edge::Lower, |to| self.is_within(to, edge))
                })
            }
            _ if is_unit && x.is_probability() => true,
            (Expr::Binary(Operator::Sub, one, y), _) if is_unit && one.is_one() => {
                let other = if edge == Edge::Lower {
                    Edge::Upper(0)
                } else {
                    Edge::Lower
                };
                self.by_form(y, other)
            }
            (_, Edge::Lower) => self.range(x).is_some_and(|[lo, _]| lo >= 0),
            (_, Edge::Upper(0)) => self.range(x).is_some_and(|[_, hi]| hi <= 1),
            (_, Edge::Upper(j)) => match as_plain(x) {
                Some((Symbol::Centre(_) | Symbol::Lose(_), i)) => i >= j,
                _ => {
                    let share = x.clone() / plain(Symbol::Centre(Play::Normal), j);
                    share.constant_value().is_some_and(|q| q <= 1)
                }
            },
        }
    }

    /// Bounds of `x` for every law. Its form is linear in χ(0), and each G(y) lies in [χ(0), 1].
    fn range(&self, x: &Expr) -> Option<[Rational; 2]> {
        let form = Form::new(x, &[]);
        let is_unit = |piece: &Expr| match piece {
            Expr::Variable(_) => [Edge::Lower, Edge::Upper(0)]
                .iter()
                .all(|&edge| self.by_form(piece, edge)),
            _ => piece.is_probability(),
        };
        let at = |chi: i32| {
            let mut sum = [Rational::new(), Rational::new()];
            for (piece, q) in form.pieces() {
                let ends = match piece.term().map(|term| (term.symbol, term.index)) {
                    _ if piece.is_one() => [1, 1],
                    _ if !is_unit(piece) => return None,
                    Some((Symbol::Chi, 0)) => [chi, chi],
                    Some((Symbol::G, _)) => [chi, 1],
                    _ => [0, 1],
                };
                let [a, b] = ends.map(|end| q.clone() * end);
                sum = [a.clone().min(b.clone()) + &sum[0], a.max(b) + &sum[1]];
            }
            Some(sum)
        };
        let hull = at(0)
            .zip(at(1))
            .map(|([a, b], [c, d])| [a.min(c), b.max(d)]);
        hull.or_else(|| x.constant_value().map(|q| [q.clone(), q]))
    }

    /// Whether `row` never rises, and its first argument of G is at most 1. Every later row then
    /// lies in [χ(0), 1] and never rises either, so all arguments of G lie in [0, 1].
    fn descends(&self, row: &[Expr], play: Play) -> bool {
        let [first, .., last] = row else {
            return false;
        };
        let top = match play {
            Play::Normal => first.clone(),
            Play::Misere => first.clone() + plain(Symbol::Chi, 0),
        };
        let is_step =
            |pair: &[Expr]| self.is_within(&(pair[0].clone() - pair[1].clone()), Edge::Lower);
        row.windows(2).all(is_step) && self.is_within(&(top - last.clone()), Edge::Upper(0))
    }

    /// `Some` if g or γ of `row` applies G only in [0, 1].
    fn has_gap(&self, row: &[Expr], play: Play) -> Option<()> {
        let game = self.evaluator.game(1, play).ok()??;
        let mut row: Vec<T> = row.iter().map(|x| self.value(x)).collect::<Option<_>>()?;
        while let Some(last) = row.pop().filter(|_| row.len() > 1) {
            for entry in &mut row {
                let y = Probability::new(entry.sub(&last).add(&game.shift));
                let is_inside = y.p.is_nonnegative() && y.q.is_nonnegative();
                *entry = (is_inside && !cancel::requested()).then(|| game.law.at(&y).p)?;
            }
        }
        Some(())
    }
}
