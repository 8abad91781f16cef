//! Identities that hold by the definitions of the quantities, which no enclosure can show: Lemma 17.

use rug::Rational;

use super::scene::Scene;
use crate::kernel::Play;
use crate::kernel::expr::{
    Expr, Name, Symbol, Term, Use, applied, as_plain, plain, shift, simplified,
};
use crate::kernel::game::{GameKey, Kind};
use crate::kernel::law::ARGUMENT;

/// A quantity stays as it is if it has a larger subscript, or would be longer once it is written out.
const MAX_SUBSCRIPT: usize = 12;
const MAX_NODES: usize = 2000;

impl Expr {
    /// The number that it equals wherever it has a value, if algebra and the formulas for the outcomes
    /// show that. The variables in `values` stand for those expressions.
    pub fn constant_by_algebra(&self, values: &[(Name, Expr)]) -> Option<Rational> {
        by_least(&simplified(self, values)).constant_value()
    }

    /// Whether it is 0 wherever it has a value, for every law and all values of the variables.
    pub(super) fn vanishes_identically(&self) -> bool {
        in_g(&simplified(self, &[])).evident_value() == Some(0.into())
    }
}

impl Scene {
    /// Where the parameter has a continuous transition for its value, there are no draws, and H'(c) = 1 (Lemma 25).
    pub fn at_transitions(&self, expr: &Expr) -> Expr {
        let games = self
            .thresholds
            .iter()
            .map(|one| one.transition.family.game());
        let here = games.filter(|&game| {
            self.transition_here(game)
                .is_some_and(|one| one.kind == Kind::Continuous)
        });
        here.fold(expr.clone(), |expr, game| {
            with_unit_slope(&expr.without_draws(game), game)
        })
    }

    /// The same by all the definitions, which is far dearer.
    pub fn constant(&self, expr: &Expr, values: &[(Name, Expr)]) -> Option<Rational> {
        let expr = by_least(&simplified(expr, values));
        let evident = expr.evident_value();
        if evident.is_some() || !expr.needs_law() && !expr.has_arguments() {
            return evident;
        }
        let by = |written: &dyn Fn(&Expr) -> Expr| {
            let own = written(&expr);
            let is_multiple = |zero: Expr| is_multiple(&own, &written(&zero));
            let zeros = expr.terms().into_iter().flat_map(equations);
            let mut zeros = zeros.chain(residuals(&expr));
            (own.evident_value()).or_else(|| zeros.any(is_multiple).then(Rational::new))
        };
        by(&in_g).or_else(|| {
            let formula = self.formula()?;
            by(&|expr| by_formula(&in_g(expr), &formula, values))
        })
    }

    /// `expr` with the `values` put in, and the law's formula for the functions of the game.
    pub(super) fn written_out(&self, expr: &Expr, values: &[(Name, Expr)]) -> Option<Expr> {
        Some(by_formula(
            &in_g(&simplified(expr, values)),
            &self.formula()?,
            values,
        ))
    }

    fn formula(&self) -> Option<Expr> {
        (self.fixed_law.terms() <= MAX_NODES).then(|| self.fixed_law.generating_function())
    }
}

/// With 1 for the slope of H at the centre of `game`, outside every `diff`. For k = 1 the pivot
/// rate is the square root of that slope (Lemma 30).
fn with_unit_slope(expr: &Expr, game @ (play, k): GameKey) -> Expr {
    let slope = Term {
        symbol: Symbol::H(play),
        index: k,
        primes: 1,
    };
    match expr {
        Expr::Diff(..) => expr.copied(),
        Expr::Term(term, x)
            if *term == slope && as_plain(&x[0]) == Some((Symbol::Centre(play), k)) =>
        {
            1.into()
        }
        _ if k == 1 && as_plain(expr) == Some((Symbol::Pivot(play), k)) => 1.into(),
        _ => expr.map_children(&mut |child| with_unit_slope(child, game)),
    }
}

/// With ℓ as the only outcome of each game.
fn by_least(expr: &Expr) -> Expr {
    let through = |expr: Expr, term: Term| match term.symbol {
        Symbol::Win(play) | Symbol::Draw(play) => {
            expr.through_least((play, term.index), plain(Symbol::Lose(play), term.index))
        }
        _ => expr,
    };
    expr.terms().into_iter().fold(expr.clone(), through)
}

/// What is 0 because a centre or a least fixed point solves its equations (Lemma 3).
fn equations(Term { symbol, index, .. }: Term) -> Vec<Expr> {
    let point = || plain(symbol, index);
    let excess = |function| applied(function, index, vec![point()]) - point();
    match symbol {
        _ if index == 0 => Vec::new(),
        Symbol::Centre(play) => vec![excess(Symbol::F) - shift(play), excess(Symbol::H(play))],
        Symbol::Lose(play) => vec![excess(Symbol::H(play))],
        _ => Vec::new(),
    }
}

/// f(z) - z, for each fixed point z of a map f in `expr`.
fn residuals(expr: &Expr) -> Vec<Expr> {
    let mut all = Vec::new();
    expr.visit(&mut |z| {
        if let Expr::Use(Use::FixedPoint(_), map, _) = z {
            all.extend(
                map.written_out(std::slice::from_ref(z))
                    .map(|image| image - z.clone()),
            );
        }
    });
    all
}

/// The quotient only proposes the factor, as it has no value where `zero` is 0.
fn is_multiple(expr: &Expr, zero: &Expr) -> bool {
    let factor = (expr.clone() / zero.clone()).evident_value();
    let rest = factor.map(|q| expr.clone() - Expr::from(q) * zero.clone());
    rest.and_then(|rest| rest.evident_value()) == Some(Rational::new())
}

/// With G for the other functions of the game, outside every `diff`.
fn in_g(expr: &Expr) -> Expr {
    if matches!(expr, Expr::Diff(..)) {
        return expr.copied();
    }
    let node = expr.map_children(&mut in_g);
    let Expr::Term(
        Term {
            symbol,
            index,
            primes: 0,
        },
        arguments,
    ) = &node
    else {
        return node;
    };
    let written = match (*symbol, &arguments[..]) {
        _ if *index > MAX_SUBSCRIPT => None,
        (Symbol::Centre(_), []) if *index == 0 => Some(1.into()),
        (Symbol::G, [y]) => g(y.clone()),
        (Symbol::F, [x]) => chain(x, *index).and_then(|mut chain| chain.pop()),
        (Symbol::Gap(play), row) => gap(row.to_vec(), play),
        (Symbol::H(play), [x]) => chain(x, *index)
            .and_then(|row| g(shift(play) + gap(row, play)?))
            .map(|apex| apex - shift(play)),
        _ => None,
    };
    written.unwrap_or(node)
}

fn g(y: Expr) -> Option<Expr> {
    (y.nodes() <= MAX_NODES).then(|| match y.collected() {
        Expr::Number(y) if y == 0 => plain(Symbol::Chi, 0),
        Expr::Number(y) if y == 1 => 1.into(),
        y => applied(Symbol::G, 0, vec![y]),
    })
}

/// F_0(x), ..., F_k(x).
fn chain(x: &Expr, k: usize) -> Option<Vec<Expr>> {
    (0..k).try_fold(vec![Expr::from(1)], |mut chain, i| {
        chain.push(g(chain[i].copied() - x.copied())?);
        Some(chain)
    })
}

/// g or γ, by the triangle of Lemma 1.
fn gap(mut row: Vec<Expr>, play: Play) -> Option<Expr> {
    let mut last = row.pop()?;
    while row.len() > 1 {
        let entry = |v: Expr| g(shift(play) + v - last.copied());
        row = row.into_iter().map(entry).collect::<Option<_>>()?;
        last = row.pop()?;
    }
    Some(row.pop()? - last)
}

/// With the law's `formula` for G and for χ(0), outside every `diff`.
fn by_formula(expr: &Expr, formula: &Expr, values: &[(Name, Expr)]) -> Expr {
    if matches!(expr, Expr::Diff(..)) {
        return expr.copied();
    }
    let node = expr.map_children(&mut |child| by_formula(child, formula, values));
    let y = match &node {
        Expr::Term(
            Term {
                symbol: Symbol::G,
                primes: 0,
                ..
            },
            y,
        ) => y[0].clone(),
        chi if *chi == plain(Symbol::Chi, 0) => 0.into(),
        _ => return node,
    };
    // All at once, since the user may have a variable s too.
    let value = |name: &str| match name == ARGUMENT {
        true => Some(y.clone()),
        false => Some(simplified(&Expr::variable(name), values)),
    };
    match y.nodes() * formula.nodes() <= 16 * MAX_NODES {
        true => formula.substitute(&value),
        false => node,
    }
}
