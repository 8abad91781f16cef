//! The method of a proof in words, with the lemmas of `docs/lemmas.md` on which its rules rest.

use crate::kernel::expr::{Expr, Piece, Symbol, Use};
use crate::kernel::proof::Theorem;
use crate::kernel::proof::format::{
    ClaimLeaf, Cover, Pieces, Proof, Segment, SegmentRule, Tail, Tile, leaves,
};

const MAP: &str = "The map of the game, $H_k$ or $J_k$, always has a fixed point that is called the centre. There are draws exactly if it has a smaller one (Lemmas~1--4).";
const FINITE: &str = "There are no draws where the mean number of children is at most~1 (Lemma~5).";
const CONTRACTION: &str = "There are no draws where the auxiliary map $F_k$ contracts (Lemma~7).";
const DAMPED: &str = "There are no draws where a damped sum of the slopes of the auxiliary map $F_k$ is below~1 (Lemma~34).";
const CLEAR: &str =
    "A cover by boxes shows where the map has no fixed point below the centre (Lemmas~9 and~10).";
const STEEP: &str = "There are draws where the map has a slope above~1 at the centre (Lemma~6).";
const WITNESS: &str =
    "There are draws where the map lowers a given point below the centre (Lemma~4).";
const TAIL: &str =
    "One inequality shows that a Poisson law has draws for all large means (Lemma~8).";
const GEOMETRIC: &str = "There are no draws, by the form of the law (Lemma~28).";
const END: &str = "At an end where the law degenerates, expansions with error bounds decide whether there are draws (Lemmas~7, 9, 23 and~24).";
const CONTINUOUS: &str = "At a continuous transition the slope at the centre passes through~1, and covers by boxes exclude other fixed points (Lemmas~6 and 9--11).";
const JUMP: &str = "At a jump a pair of fixed points is born, and covers by boxes exclude any others (Lemmas~9, 10 and~12).";

const QUANTITIES: &str = "The quantities of the game are enclosed through the fixed points of its map (Lemmas~1--7, 34 and~35).";
const THRESHOLDS: &str =
    "Each transition that it uses is located by a proof of its own (Lemma~20).";
const COUNTING: &str = "The points at which all terms have values are examined first (Lemma~16).";
const ENCLOSE: &str =
    "On each box, enclosures and identities decide the signs in the claim (Lemma~13).";
const FUNCTION: &str = "The bounds, the trend and any exact value of a function on a box come from Lemmas~14 and 17--19.";
const GERMS: &str = "Towards infinity, or next to a point of contact, expansions with error bounds take over (Lemmas~8 and 23--27).";
const SERIES: &str = "The formula of the law is examined as a power series (Lemma~15).";
const PIVOT: &str = "A pivot rate is enclosed by Lemma~30.";
const FIXED_POINT: &str = "The least or greatest fixed point of a map is enclosed by Lemma~32.";

const AT_A_POINT: &str = "It decides the signs in the claim at that point, by enclosures and identities (Lemmas~13 and 16--19), or far out by expansions with error bounds (Lemmas~23--27).";
const STEPS: &str = "It cuts the range into steps. On each, the difference of the two sides keeps away from~0, or is monotone, or is~0 throughout (Lemma~21).";
const BRANCHES: &str = "By branch and bound, it shows that each point away from those places is surpassed by one at them (Lemma~22).";
const NEWTON: &str =
    "Each holds no solution, or only one that an interval Newton step confirms (Lemma~33).";
const LIMIT: &str =
    "It takes the limit from an expansion with an error bound (Lemmas~8, 17 and 23--25).";

fn covered<L>(cover: &Cover<L>) -> String {
    format!(
        "It covers the ranges by {}.",
        counted(leaves(cover).count(), "box", "boxes")
    )
}

fn counted(count: usize, one: &str, many: &str) -> String {
    format!("{count}~{}", if count == 1 { one } else { many })
}

fn of_segment(segment: &Segment) -> &'static str {
    match segment.rule {
        SegmentRule::Finite {} => FINITE,
        SegmentRule::Contraction {} => CONTRACTION,
        SegmentRule::Damped {} => DAMPED,
        SegmentRule::Clear { .. } => CLEAR,
        SegmentRule::Steep {} => STEEP,
        SegmentRule::Witness { .. } => WITNESS,
        SegmentRule::Tail {} => TAIL,
        SegmentRule::Geometric {} => GEOMETRIC,
        SegmentRule::End { .. } => END,
        SegmentRule::Continuous { .. } => CONTINUOUS,
        SegmentRule::Jump { .. } => JUMP,
    }
}

fn of_tile(tile: &Tile) -> Option<&'static str> {
    Some(match tile {
        Tile::Finite {} => FINITE,
        Tile::Contraction {} => CONTRACTION,
        Tile::Clear { .. } => CLEAR,
        Tile::Steep {} => STEEP,
        Tile::Witness { .. } => WITNESS,
        Tile::Cut { .. } | Tile::Void {} | Tile::Open {} => return None,
    })
}

fn of_leaf(leaf: &ClaimLeaf) -> &'static [&'static str] {
    match leaf {
        // It uses the rule `bound` at its point.
        ClaimLeaf::End { .. } => &[FUNCTION, GERMS],
        _ if leaf.is_enclose() => &[],
        _ => &[FUNCTION],
    }
}

fn of_transitions(proofs: &[Proof]) -> Vec<&'static str> {
    let each = proofs.iter().flat_map(|proof| rules(proof).1);
    proofs
        .first()
        .map(|_| THRESHOLDS)
        .into_iter()
        .chain(each)
        .collect()
}

/// The rules of a piece may take a limit at its end, and the certificate does not say whether they do.
fn of_pieces<N>(pieces: &Pieces<N>) -> Vec<&'static str> {
    [
        vec![COUNTING, FUNCTION, GERMS],
        of_transitions(&pieces.transitions),
    ]
    .concat()
}

/// How the proof goes, and a sentence for each of its rules.
fn rules(proof: &Proof) -> (String, Vec<&'static str>) {
    match proof {
        Proof::Draws(proof) => (
            format!(
                "It cuts the range of the parameter into {}.",
                counted(proof.segments.len(), "segment", "segments")
            ),
            [MAP]
                .into_iter()
                .chain(proof.segments.iter().map(of_segment))
                .collect(),
        ),
        Proof::Phases(proof) => (
            "It cuts the rectangle into tiles, which the certificate lists.".into(),
            [MAP]
                .into_iter()
                .chain(proof.tiles.iter().filter_map(of_tile))
                .collect(),
        ),
        Proof::Claim(proof) => {
            let mut all = vec![COUNTING, ENCLOSE];
            all.extend(leaves(&proof.cover).flat_map(of_leaf));
            all.extend(proof.tail.as_ref().map(|tail| match tail {
                Tail::Lemma(_) => TAIL,
                Tail::Germs { .. } => GERMS,
            }));
            (covered(&proof.cover), all)
        }
        Proof::Counterexample(_) => (AT_A_POINT.into(), Vec::new()),
        Proof::Solutions(proof) => (STEPS.into(), of_pieces(&proof.pieces)),
        Proof::Maximum(proof) | Proof::Minimum(proof) => {
            (BRANCHES.into(), of_pieces(&proof.pieces))
        }
        Proof::System(proof) => (
            format!("{} {NEWTON}", covered(&proof.cover)),
            vec![COUNTING, FUNCTION],
        ),
        Proof::Limit(_) => (LIMIT.into(), Vec::new()),
    }
}

/// The sentences for the terms that a theorem has.
fn of_terms(theorem: &Theorem) -> Vec<&'static str> {
    let mut all = Vec::from_iter(
        theorem
            .wording()
            .0
            .contains(&Piece::Signs("pgf("))
            .then_some(SERIES),
    );
    for expr in theorem.wording().expressions() {
        expr.visit(
            &mut |node| match (node, node.term().map(|term| term.symbol)) {
                (Expr::Use(Use::FixedPoint(_), ..), _) => all.push(FIXED_POINT),
                (_, Some(Symbol::Pivot(_))) => all.extend([QUANTITIES, PIVOT]),
                (_, None | Some(Symbol::G | Symbol::Chi | Symbol::Threshold(_))) => {}
                _ => all.push(QUANTITIES),
            },
        );
    }
    all
}

/// How the `proof` of `theorem` goes, and the sentences for its rules, of which some may come twice.
pub fn method(proof: &Proof, theorem: &Theorem) -> (String, Vec<&'static str>) {
    let (plan, rules) = rules(proof);
    let thresholds = proof
        .setting()
        .map(|setting| of_transitions(&setting.thresholds));
    (
        plan,
        [of_terms(theorem), rules, thresholds.unwrap_or_default()].concat(),
    )
}
