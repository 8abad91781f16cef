use super::offspring::Offspring;
use super::run::Experiment;
use super::search::{Outcome, Time};
use super::tree::{Descendants, Tree, Vertex, hash};
use crate::kernel::Play;
use crate::kernel::expr::Expr;
use crate::kernel::law::Law;

fn offspring(law: &str) -> Offspring {
    let round = |xs: &[Expr]| Ok(xs.iter().map(|x| x.rational().unwrap().to_f64()).collect());
    Offspring::new(Law::parse(law).unwrap().family(), &round).unwrap()
}

/// The same tree, grown in another order and kept as nested lists.
struct Whole(Vec<Whole>);

impl Whole {
    fn new(tree: &mut Tree<()>, vertex: Vertex, generations: usize) -> Self {
        let mut list = Descendants::of(vertex, generations.min(1));
        let children: Vec<_> = std::iter::from_fn(|| tree.next(&mut list).unwrap()).collect();
        let grow = |&child: &Vertex| Self::new(tree, child, generations - 1);
        Self(children.iter().rev().map(grow).collect())
    }

    fn moves(&self, k: usize) -> Vec<&Self> {
        let deeper = self.0.iter().filter(|_| k > 1).flat_map(|c| c.moves(k - 1));
        self.0.iter().chain(deeper).collect()
    }

    /// Minimax over every line of fewer than `rounds` moves.
    fn solve(&self, k: usize, play: Play, rounds: Time) -> Option<(Outcome, Time)> {
        match (rounds, self.0.is_empty(), play) {
            (0, ..) => return None,
            (_, true, Play::Normal) => return Some((Outcome::Lose, 0)),
            (_, true, Play::Misere) => return Some((Outcome::Win, 0)),
            _ => {}
        }
        let solve = |next: &Self| next.solve(k, play, rounds - 1);
        let replies: Vec<_> = self.moves(k).into_iter().map(solve).collect();
        let ended = || replies.iter().flatten();
        let losses = ended().filter(|reply| reply.0 == Outcome::Lose);
        match losses.map(|reply| reply.1).min() {
            Some(time) => Some((Outcome::Win, time + 1)),
            None if replies.contains(&None) => None,
            None => Some((Outcome::Lose, ended().map(|reply| reply.1).max()? + 1)),
        }
    }
}

#[test]
fn the_search_agrees_with_full_minimax_on_each_tree() {
    let (offspring, max_nodes) = (&offspring("pmf(0: 0.2, 1: 0.55, 2: 0.25)"), 1 << 20);
    let mut tree = Tree::new(offspring, max_nodes);
    for (k, rounds) in [(1, 14), (2, 8), (3, 6)] {
        for play in [Play::Normal, Play::Misere] {
            let experiment = Experiment {
                offspring,
                k,
                play,
                max_nodes,
            };
            let (mut search, mut unfinished) = (experiment.search(), 0);
            for key in (0..500).map(|tree| hash(7, tree)) {
                let root = tree.plant(key).unwrap();
                let whole = Whole::new(&mut tree, root, k * usize::from(rounds) + 1);
                let expected = whole.solve(k, play, rounds);
                assert_eq!(search.play(key, rounds).unwrap(), expected, "{k} {play}");
                unfinished += usize::from(expected.is_none());
            }
            assert!(unfinished < 250, "most games should end");
        }
    }
}

#[test]
fn the_longest_horizon_fits_the_stack() {
    let experiment = Experiment {
        offspring: &offspring("pmf(0: 1e-9, 1: 1 - 1e-9)"),
        k: 1,
        play: Play::Normal,
        max_nodes: 10_000,
    };
    let tally = experiment.run(1, 2, crate::limits::SIMULATED_ROUNDS);
    assert_eq!(tally.abandoned, 0);
    assert_eq!(tally.estimates()[2].unwrap().estimate, 1.0);
}

#[test]
fn estimates_have_the_textbook_standard_error() {
    let mut tally = super::tally::Tally::default();
    for game in [(Outcome::Lose, 2), (Outcome::Win, 1), (Outcome::Win, 9)] {
        tally.record(Ok(Some(game)));
    }
    tally.record(Ok(None));
    let [lose, _, _, mean] = tally.estimates().map(Option::unwrap);
    assert_eq!((lose.estimate, lose.stderr), (0.25, 0.25));
    assert_eq!(mean.estimate, 4.0);
    assert!((mean.stderr - (19.0_f64 / 3.0).sqrt()).abs() < 1e-15);
}
