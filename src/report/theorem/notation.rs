//! The sentences that explain the symbols of a theorem.

use std::collections::BTreeSet;

use crate::kernel::Play;
use crate::kernel::expr::{Expr, Piece, Symbol, Use};
use crate::kernel::proof::Theorem;

const GAMES: &str = "In a $k$-jump game, two players take turns to move a token 1 to $k$ generations down a \
    Galton--Watson tree, whose offspring law $\\chi$ has the generating function $G$. A player who cannot move loses \
    the normal game, and wins the mis\\`ere game. A game has draws if a draw has positive probability.";

/// The laws that have more than one convention, by how their text starts.
const LAWS: [(&str, &str); 6] = [
    (
        "geometric(",
        r"$\mathrm{Geometric}(p)$ has $\chi(n) = p(1 - p)^n$.",
    ),
    (
        "negbinomial(",
        r"$\mathrm{NegBinomial}(r, p)$ has $G(s) = (p/(1 - (1 - p)s))^r$.",
    ),
    (
        "binary(",
        r"$\mathrm{Binary}(t)$ has $\chi(2) = t$ and $\chi(0) = 1 - t$.",
    ),
    (
        "pmf(",
        r"A $\mathrm{pmf}$ lists each number of children with its probability.",
    ),
    (
        "mix(",
        r"A $\mathrm{mix}$ lists the weights and the laws of a mixture.",
    ),
    ("pgf(", r"A $\mathrm{pgf}$ gives $G(s)$."),
];

const VALID: &str = r"A law is valid if it is a probability law with $0 < \chi(0) < 1$.";
const CHAIN: &str = r"$F_0 = 1$, and $F_i(x) = G(F_{i-1}(x) - x)$.";
const ROUNDS: &str = "With a superscript $(n)$, a loss or a win takes fewer than $n$ moves, and any longer game is a draw.";
const FIXED_POINTS: &str = r"$\mathrm{lfp}(f)$ and $\mathrm{gfp}(f)$ are the least and the greatest solution of $f(x) = x$ in the part of $[0, 1]$ on which $f$ is defined.";

fn meanings(symbol: Symbol) -> &'static [&'static str] {
    use Symbol::{Centre, Draw, F, Gap, H, Lose, Pivot, Win};
    match symbol {
        Lose(Play::Normal) | Win(Play::Normal) | Draw(Play::Normal) => &[
            r"In normal play the first player loses, wins and draws with the probabilities $\mathrm{nl}_k$, $\mathrm{nw}_k$ and $\mathrm{nd}_k$.",
        ],
        Lose(_) | Win(_) | Draw(_) => &[
            r"In mis\`ere play the first player loses, wins and draws with the probabilities $\mathrm{ml}_k$, $\mathrm{mw}_k$ and $\mathrm{md}_k$.",
        ],
        F => &[CHAIN],
        Centre(Play::Normal) => &[CHAIN, "The centre $c_k$ solves $F_k(x) = x$."],
        Centre(_) => &[
            CHAIN,
            r"The mis\`ere centre $\mathrm{cm}_k$ solves $F_k(x) = x + \chi(0)$.",
        ],
        H(_) | Gap(_) => &[
            r"The least fixed points of the maps $H_k$ and $J_k$ are the probabilities of a loss in normal and in mis\`ere play. The manual of kjump defines them, through $g_k$ and $\gamma_k$.",
        ],
        Pivot(_) => &[
            r"$\mathrm{npivot}_k$ and $\mathrm{mpivot}_k$ are the pivot rates of the tree automaton at the centre, in normal and in mis\`ere play, as the manual of kjump defines them.",
        ],
        // A theorem says what its thresholds are, and has no mean duration.
        Symbol::G | Symbol::Chi | Symbol::Threshold(_) | Symbol::Duration(_) => &[],
    }
}

/// Those for `theorem`, of which some may come twice.
pub fn notation(theorem: &Theorem) -> Vec<&'static str> {
    let (wording, mut symbols, mut more) = (theorem.wording(), BTreeSet::new(), BTreeSet::new());
    for expr in wording.expressions() {
        expr.visit(&mut |node| {
            symbols.extend(node.term().map(|term| term.symbol));
            match node {
                Expr::Use(Use::FixedPoint(_), ..) => _ = more.insert(FIXED_POINTS),
                Expr::Term(term, rounds)
                    if !rounds.is_empty() && term.symbol.arity(term.index).contains(&0) =>
                {
                    more.insert(ROUNDS);
                }
                _ => {}
            }
        });
    }
    let is_used = |(start, _): &(&'static str, _)| wording.0.contains(&Piece::Signs(start));
    let mut all = Vec::from_iter(theorem.law().map(|_| GAMES));
    all.extend(LAWS.into_iter().filter(is_used).map(|law| law.1));
    all.extend(theorem.statement.contains(" valid").then_some(VALID));
    all.extend(symbols.into_iter().flat_map(meanings));
    all.extend(more);
    all
}
