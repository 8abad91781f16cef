//! The tree automaton by its rule alone, in plain floats. It shares no formula with kjump.

use std::collections::BTreeMap;

use serde_json::Value;

use crate::float;

/// The depths of the nearest vertex that is no win, and of the nearest loss. k + 1 is none.
pub type State = (usize, usize);
/// The states of one vertex in each of N colourings.
type States<const N: usize> = [State; N];
type Law<const N: usize> = BTreeMap<States<N>, f64>;

pub struct Automaton<'a> {
    /// The chances of 0, 1, 2, ... children.
    pub offspring: &'a [f64],
    pub k: usize,
    pub is_misere: bool,
}

fn least<const N: usize>(a: States<N>, b: States<N>) -> States<N> {
    std::array::from_fn(|n| (a[n].0.min(b[n].0), a[n].1.min(b[n].1)))
}

/// The law that a row of `fixed-points --automaton` prints, without the states of no mass.
pub fn printed_law(row: &Value, k: usize) -> Law<1> {
    let law = &row["automaton"];
    let p = |i, j| {
        if i < j {
            float(&law[format!("p_{i}_{j}")])
        } else {
            0.0
        }
    };
    let wins = (1..=k).flat_map(|j| (1..=j).map(move |i| ([(i, j)], p(i - 1, j) - p(i, j))));
    let others = [
        ([(0, 0)], float(&row["x"])),
        ([(0, k + 1)], float(&law["draw"])),
    ];
    wins.chain(others)
        .filter(|&(_, mass)| mass > 1e-14)
        .collect()
}

impl Automaton<'_> {
    /// The state of a vertex with children, from the least of their depths.
    fn parent(&self, (i, j): State) -> State {
        match (i + 1, j + 1) {
            (i, j) if j <= self.k => (i, j),
            (i, _) if i > self.k => (0, 0),
            _ => (0, self.k + 1),
        }
    }

    /// The laws of the least depths among 0, 1, 2, ... children, who are added one at a time.
    fn minima<const N: usize>(&self, child: &Law<N>) -> impl Iterator<Item = Law<N>> {
        let none = Law::from([([(self.k + 1, self.k + 1); N], 1.0)]);
        std::iter::successors(Some(none), move |earlier| {
            let mut law = Law::new();
            for (&a, p) in earlier {
                for (&b, q) in child {
                    *law.entry(least(a, b)).or_default() += p * q;
                }
            }
            Some(law)
        })
    }

    /// The law of a vertex whose children are independent, with the law `child`.
    pub fn step<const N: usize>(&self, child: &Law<N>) -> Law<N> {
        let leaf = if self.is_misere { self.k } else { 0 };
        let mut law = Law::from([([(leaf, leaf); N], self.offspring[0])]);
        for (chance, minima) in self.offspring.iter().zip(self.minima(child)).skip(1) {
            for (depths, p) in minima {
                *law.entry(depths.map(|one| self.parent(one))).or_default() += chance * p;
            }
        }
        law
    }

    /// The chances that the root differs in two colourings of one tree, which are independent with the
    /// law `fixed` in generation 1, 2, 3, ...
    pub fn disagreements(&self, fixed: &Law<1>) -> impl Iterator<Item = f64> {
        let pairs = fixed
            .iter()
            .flat_map(|([a], p)| fixed.iter().map(move |([b], q)| ([*a, *b], p * q)));
        let mut joint = Law::from_iter(pairs);
        std::iter::repeat_with(move || {
            joint = self.step(&joint);
            joint.retain(|[a, b], _| a != b);
            let differs = joint.values().sum();
            // Each colouring keeps its law. Without this, rounding would drift off one that repels.
            for (&[a], mass) in fixed {
                let elsewhere = joint.iter().filter(|(pair, _)| pair[0] == a);
                joint.insert([a, a], mass - elsewhere.map(|(_, p)| p).sum::<f64>());
            }
            differs
        })
    }

    /// The spectral radius of the whole pivot matrix, from its definition.
    pub fn pivot_rate(&self, fixed: &Law<1>) -> f64 {
        let mut siblings = Law::new();
        let counts = (1..).zip(&self.offspring[1..]).zip(self.minima(fixed));
        for ((n, chance), minima) in counts {
            for (depths, p) in minima {
                *siblings.entry(depths).or_default() += f64::from(n) * chance * p;
            }
        }
        let pairs = fixed
            .keys()
            .flat_map(|[a]| fixed.keys().map(move |[b]| [*a, *b]));
        let pairs = Vec::from_iter(pairs.filter(|[a, b]| a < b));
        let mut entries = Vec::new();
        for (row, &pair) in pairs.iter().enumerate() {
            for (&[depths], &weight) in &siblings {
                let mut next = least(pair, [depths; 2]).map(|one| self.parent(one));
                next.sort();
                entries.extend(
                    pairs
                        .binary_search(&next)
                        .map(|column| (row, column, weight)),
                );
            }
        }
        // The powers of 1 + M, as those of M may oscillate.
        let (mut v, mut growth) = (vec![1.0; pairs.len()], 0.0);
        for _ in 0..5000 {
            let mut next = v.clone();
            (entries.iter()).for_each(|&(row, column, weight)| next[row] += weight * v[column]);
            growth = next.iter().copied().fold(0.0, f64::max);
            v = next.iter().map(|x| x / growth).collect();
        }
        growth - 1.0
    }
}
