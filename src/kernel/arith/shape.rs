//! Which Taylor coefficients a jet keeps, and how they multiply.

use std::sync::{LazyLock, OnceLock};

/// A list of monomials in infinitesimal variables, with the constant first.
///
/// A shape grows from [`Shape::scalar`] by one group of variables at a time, with a bound on the
/// total degree in that group. Its list is one *block* for each monomial of the newest group, and
/// each block is the list of its parent. So a jet of an earlier shape is a prefix of a later one.
#[derive(Debug)]
pub struct Shape {
    parent: Option<&'static Shape>,
    /// The exponents of the newest group's monomials, by rising degree.
    monomials: Vec<Vec<usize>>,
    /// The exponents of each entry, in the variables of all groups.
    exponents: Vec<Vec<usize>>,
    /// For each entry, the pairs of entries whose product it is. Those with the constant come first.
    products: Vec<Vec<(usize, usize)>>,
    splits: Vec<Split>,
    /// The first shape that was grown from this one.
    child: OnceLock<Box<Child>>,
}

/// Shapes are few and small, so each is built once and kept for good, in a list that threads read without a lock.
#[derive(Debug)]
struct Child {
    /// Its number of new variables, and its order in them.
    key: (usize, usize),
    shape: Shape,
    next: OnceLock<Box<Child>>,
}

/// How an entry's derivative in one of its variables splits by the product rule.
#[derive(Debug, Default)]
pub(super) struct Split {
    /// The exponent of that variable.
    pub power: usize,
    /// The entry's `factors` (i, j) for which i has the variable, by its exponent there, from 1 on.
    pub terms: Vec<Vec<(usize, usize)>>,
}

static SCALAR: LazyLock<Shape> = LazyLock::new(|| Shape {
    parent: None,
    monomials: vec![vec![]],
    exponents: vec![vec![]],
    products: vec![vec![(0, 0)]],
    splits: vec![Split::default()],
    child: OnceLock::new(),
});

/// The exponents in `variables` variables with total degree `degree`, the first variable's first.
fn monomials(variables: usize, degree: usize) -> Vec<Vec<usize>> {
    if variables == 0 {
        return if degree == 0 { vec![vec![]] } else { vec![] };
    }
    let starting_with = |first| {
        let rests = monomials(variables - 1, degree - first).into_iter();
        rests.map(move |rest| [vec![first], rest].concat())
    };
    (0..=degree).rev().flat_map(starting_with).collect()
}

impl Shape {
    pub fn scalar() -> &'static Self {
        &SCALAR
    }

    /// This shape with `variables` more variables, up to a total degree of `order` in them.
    pub fn extend(&'static self, variables: usize, order: usize) -> &'static Self {
        let (key, mut place) = ((variables, order), &self.child);
        loop {
            let child = place.get_or_init(|| {
                let (shape, next) = (self.build(variables, order), OnceLock::new());
                Box::new(Child { key, shape, next })
            });
            if child.key == key {
                return &child.shape;
            }
            place = &child.next;
        }
    }

    fn build(&'static self, variables: usize, order: usize) -> Self {
        let group: Vec<_> = (0..=order).flat_map(|d| monomials(variables, d)).collect();
        let block = self.len();
        let mut exponents = Vec::new();
        let mut products = Vec::new();
        for product in &group {
            let blocks: Vec<(usize, usize)> = (group.iter().enumerate())
                .filter_map(|(a, left)| {
                    let rest = product.iter().zip(left).map(|(p, l)| p.checked_sub(*l));
                    let rest: Vec<usize> = rest.collect::<Option<_>>()?;
                    Some((a, group.iter().position(|right| *right == rest)?))
                })
                .collect();
            for entry in 0..block {
                let inner = &self.products[entry];
                let pairs = (blocks.iter()).flat_map(|(a, b)| {
                    (inner.iter()).map(move |(i, j)| (a * block + i, b * block + j))
                });
                let mut pairs: Vec<_> = pairs.collect();
                pairs.sort_by_key(|&(i, j)| i != 0 && j != 0);
                products.push(pairs);
                exponents.push([&self.exponents[entry][..], product].concat());
            }
        }
        let split = |(powers, pairs): (&Vec<usize>, &Vec<(usize, usize)>)| {
            // The lowest exponent leaves the fewest terms.
            let present = (0..powers.len()).filter(|&v| powers[v] > 0);
            let Some(v) = present.min_by_key(|&v| powers[v]) else {
                return Split::default();
            };
            let with = |share: usize| {
                let has_share = |&(i, _): &(usize, usize)| exponents[i][v] == share;
                pairs[2..].iter().copied().filter(has_share).collect()
            };
            Split {
                power: powers[v],
                terms: (1..=powers[v]).map(with).collect(),
            }
        };
        Self {
            parent: Some(self),
            monomials: group,
            splits: exponents.iter().zip(&products).map(split).collect(),
            exponents,
            products,
            child: OnceLock::new(),
        }
    }

    #[inline]
    pub fn len(&self) -> usize {
        self.exponents.len()
    }

    /// The highest total degree.
    pub fn order(&self) -> usize {
        self.degree(self.len() - 1)
    }

    pub fn monomials(&self) -> &[Vec<usize>] {
        &self.monomials
    }

    /// Of two shapes, one of which grew from the other, the later one.
    #[inline]
    pub fn widest(&'static self, other: &'static Self) -> &'static Self {
        if other.len() > self.len() {
            other
        } else {
            self
        }
    }

    pub(super) fn parent(&'static self) -> &'static Self {
        self.parent.unwrap_or(self)
    }

    #[inline]
    pub fn degree(&self, entry: usize) -> usize {
        self.exponents[entry].iter().sum()
    }

    #[inline]
    pub(super) fn products(&self) -> &[Vec<(usize, usize)>] {
        &self.products
    }

    /// The pairs of non-constant entries whose product is the non-constant `entry`.
    #[inline]
    pub(super) fn factors(&self, entry: usize) -> &[(usize, usize)] {
        &self.products[entry][2..]
    }

    #[inline]
    pub(super) fn split(&self, entry: usize) -> &Split {
        &self.splits[entry]
    }
}
