//! The identities of the game, applied to expressions. None is applied inside a `diff`.

use super::tree::{Declaration, Expr, Name, Symbol, Term, Use};
use crate::kernel::{Play, limits};

/// Putting values for variables stops at this size, as a chain of them can double it each time.
const MAX_NODES: usize = 10_000;

/// A symbol without primes, on its arguments.
pub fn applied(symbol: Symbol, index: usize, arguments: Vec<Expr>) -> Expr {
    let term = Term {
        symbol,
        index,
        primes: 0,
    };
    Expr::Term(term, arguments)
}

/// A symbol without primes or arguments, such as `nd_2`.
pub fn plain(symbol: Symbol, index: usize) -> Expr {
    applied(symbol, index, Vec::new())
}

/// The shift s of a game.
pub fn shift(play: Play) -> Expr {
    match play {
        Play::Normal => 0.into(),
        Play::Misere => plain(Symbol::Chi, 0),
    }
}

/// The symbol and subscript of an expression such as `nd_2`.
pub fn as_plain(expr: &Expr) -> Option<(Symbol, usize)> {
    match expr {
        Expr::Term(term, arguments) if arguments.is_empty() => Some((term.symbol, term.index)),
        _ => None,
    }
}

impl Expr {
    /// Whether it is a fixed point or a quantity of the game that lies in [0, 1] wherever it is defined.
    pub fn is_probability(&self) -> bool {
        use Symbol::{Centre, Chi, Draw, F, G, H, Lose, Win};
        matches!(self, Self::Term(Term { symbol, primes: 0, .. }, _)
            if matches!(symbol, Lose(_) | Win(_) | Draw(_) | Centre(_) | Chi | G | F | H(_)))
            || matches!(self, Self::Use(Use::FixedPoint(_), ..))
    }

    /// Replaces the probabilities of a loss, a win and a draw in one game.
    pub fn with_outcomes(&self, (play, k): (Play, usize), outcomes: &[Self; 3]) -> Self {
        let symbols = [Symbol::Lose(play), Symbol::Win(play), Symbol::Draw(play)];
        match (symbols.iter()).position(|&symbol| as_plain(self) == Some((symbol, k))) {
            Some(i) => outcomes[i].clone(),
            None if matches!(self, Self::Diff(..)) => self.clone(),
            None => self.map_children(&mut |child| child.with_outcomes((play, k), outcomes)),
        }
    }

    /// The outcomes of a game as smooth functions of its least fixed point, which is written `least`.
    pub fn through_least(&self, (play, k): (Play, usize), least: Self) -> Self {
        let rest = applied(Symbol::F, k, vec![least.clone()]) - shift(play);
        let outcomes = [least.clone(), rest.clone().complement(), rest - least];
        self.with_outcomes((play, k), &outcomes)
    }

    /// The expression where a game has no draws (Lemma 4).
    pub fn without_draws(&self, (play, k): (Play, usize)) -> Self {
        let centre = plain(Symbol::Centre(play), k);
        self.with_outcomes((play, k), &[centre.clone(), centre.complement(), 0.into()])
    }
}

/// The variables that have values, each without the others, for [`simplified`].
pub fn resolved(variables: &[Declaration]) -> Vec<(Name, Expr)> {
    let mut values = Vec::new();
    for binding in variables.iter().filter_map(Declaration::binding) {
        values.push((binding.name.clone(), simplified(&binding.value, &values)));
    }
    values
}

/// Puts in the values, folds constants, and applies H(c) = c and its kin (Lemma 3).
pub fn simplified(expr: &Expr, values: &[(Name, Expr)]) -> Expr {
    let node = match expr {
        Expr::Diff(..) => return expr.copied(),
        Expr::Variable(name) => {
            let is_small = |x: &Expr| x.depth() <= limits::NESTING && x.nodes() <= MAX_NODES;
            let value = values
                .iter()
                .find(|(known, value)| known == name && is_small(value));
            return value.map_or(expr, |(_, value)| value).copied();
        }
        _ => expr.map_children(&mut |child| simplified(child, values)),
    };
    if let Expr::Term(term @ Term { primes: 0, .. }, arguments) = &node
        && let [x] = &arguments[..]
        && let Some((point, k)) = as_plain(x)
    {
        let fixes = match (term.symbol, point) {
            (Symbol::H(play), Symbol::Centre(of) | Symbol::Lose(of)) => play == of,
            (Symbol::F, Symbol::Centre(Play::Normal)) => true,
            _ => false,
        };
        if fixes && k == term.index {
            return x.clone();
        }
    }
    let constant = node
        .children()
        .all(|child| matches!(child, Expr::Number(_)));
    constant
        .then(|| node.rational())
        .flatten()
        .map_or(node, Expr::Number)
}
