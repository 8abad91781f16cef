//! The law of T against every small tree, played by the rules alone.

use std::rc::Rc;

use super::*;
use crate::kernel::game::Stage;

struct Tree(Vec<Rc<Tree>>);

/// Every tree of at most two children a vertex, cut at `depth`, with its probability. `weights`
/// holds those of 0, 1 and 2 children. The order of children is ignored.
fn trees(weights: &[Rational; 3], depth: usize) -> Vec<(Rc<Tree>, Rational)> {
    let leaf = Rc::new(Tree(Vec::new()));
    if depth == 0 {
        return vec![(leaf, 1.into())];
    }
    let (below, mut all) = (trees(weights, depth - 1), vec![(leaf, weights[0].clone())]);
    for (i, (first, p)) in below.iter().enumerate() {
        all.push((Rc::new(Tree(vec![first.clone()])), p.clone() * &weights[1]));
        for (j, (second, q)) in below[i..].iter().enumerate() {
            let orders = if j == 0 { 1 } else { 2 };
            let tree = Tree(vec![first.clone(), second.clone()]);
            all.push((Rc::new(tree), p.clone() * q * &weights[2] * orders));
        }
    }
    all.retain(|(_, p)| *p != 0);
    all
}

impl Tree {
    fn moves(&self, k: usize) -> Vec<&Tree> {
        let children = self.0.iter().filter(|_| k > 0);
        children
            .flat_map(|child| [vec![&**child], child.moves(k - 1)].concat())
            .collect()
    }

    /// Whether the mover wins, and T, if T < `horizon`. It reads (horizon - 1) k + 1 generations.
    fn play(&self, k: usize, play: Play, horizon: usize) -> Option<(bool, usize)> {
        let horizon = horizon.checked_sub(1)?;
        let replies: Vec<_> = self
            .moves(k)
            .iter()
            .map(|next| next.play(k, play, horizon))
            .collect();
        let lost = replies.iter().flatten().filter(|(wins, _)| !wins);
        if let Some(&(_, quickest)) = lost.min() {
            return Some((true, quickest + 1));
        }
        match replies
            .into_iter()
            .collect::<Option<Vec<_>>>()?
            .into_iter()
            .max()
        {
            Some((_, slowest)) => Some((false, slowest + 1)),
            None => Some((play == Play::Misere, 0)),
        }
    }
}

#[test]
fn the_law_of_t_is_that_of_play_on_every_small_tree() {
    for (weights, depth) in [
        (["0.2", "0.3", "0.5"], 4),
        (["0.1", "0", "0.9"], 5),
        (["0.3", "0.7", "0"], 13),
    ] {
        let law = format!(
            "pmf(0: {}, 1: {}, 2: {})",
            weights[0], weights[1], weights[2]
        );
        let trees = trees(&weights.map(rational), depth);
        assert_eq!(trees.iter().map(|(_, p)| p).sum::<Rational>(), 1);
        for (k, play) in (1..=4).flat_map(|k| PLAYS.map(|play| (k, play))) {
            let (horizon, what) = ((depth - 1) / k + 1, format!("{law}, k = {k}, {play}"));
            let played: Vec<_> = trees
                .iter()
                .map(|(tree, p)| (tree.play(k, play, horizon), p))
                .collect();
            let chance = |event: &dyn Fn(Option<(bool, usize)>) -> bool| {
                let hits = played.iter().filter(|(result, _)| event(*result));
                Big::around(&hits.map(|(_, p)| *p).sum::<Rational>(), FINE)
            };
            let game = family(&law, k, play).at(&number::<Big>("0", 200));
            for (n, mass) in with_effort(|e| game.distribution(horizon, e))
                .iter()
                .enumerate()
            {
                assert_tight(
                    mass,
                    &chance(&|end| end.is_some_and(|(_, t)| t == n)),
                    150,
                    &what,
                );
            }
            for n in 0..=horizon {
                let outcomes =
                    with_effort(|effort| Stage::start(&game).sharp_outcomes(&game, n, effort));
                for (found, winner) in outcomes.iter().zip([Some(false), Some(true), None]) {
                    let event = |end: Option<(bool, usize)>| {
                        end.filter(|end| end.1 < n).map(|end| end.0) == winner
                    };
                    assert_tight(found, &chance(&event), 150, &what);
                }
            }
        }
    }
}
