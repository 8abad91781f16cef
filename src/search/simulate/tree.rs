//! A Galton-Watson tree that grows only where it is looked at.
//!
//! A vertex's number of children is a function of its key, and its key is a hash of its parent's
//! key and its place among its siblings. So the tree does not depend on the order of exploration.

use rand_xoshiro::SplitMix64;
use rand_xoshiro::rand_core::{Rng, SeedableRng};

use super::offspring::Offspring;

pub type Vertex = u32;
pub const ROOT: Vertex = 0;
/// As a child or a sibling, the root stands for one that has not been grown.
const UNGROWN: Vertex = ROOT;

/// The budget of nodes is spent, or the user has interrupted.
#[derive(Debug)]
pub struct Abandoned;

/// The key of the `index`th thing that belongs to `key`.
pub fn hash(key: u64, index: u64) -> u64 {
    let mix = |x| SplitMix64::seed_from_u64(x).next_u64();
    // The complement keeps the children's keys apart from the vertex's own variates.
    mix(mix(!key).wrapping_add(index.wrapping_mul(0x9e37_79b9_7f4a_7c15)))
}

struct Node<T> {
    key: u64,
    /// Children yet to be grown. It saturates far above any budget.
    unborn: u32,
    parent: Vertex,
    first_child: Vertex,
    next_sibling: Vertex,
    label: T,
}

/// The grown part of one tree, with a label at each vertex.
pub struct Tree<'a, T> {
    offspring: &'a Offspring,
    nodes: Vec<Node<T>>,
    budget: usize,
}

/// A place in the list of the descendants of a vertex.
#[derive(Clone, Copy)]
pub struct Descendants {
    at: Vertex,
    depth: usize,
    generations: usize,
}

impl Descendants {
    /// Those 1 to `generations` below `vertex`, before the first of them.
    pub fn of(vertex: Vertex, generations: usize) -> Self {
        Self {
            at: vertex,
            depth: 0,
            generations,
        }
    }
}

impl<'a, T: Default> Tree<'a, T> {
    pub const NODE_BYTES: usize = size_of::<Node<T>>();

    /// Room for trees of `budget` nodes. It is taken at once, as doubling could overshoot.
    pub fn new(offspring: &'a Offspring, budget: usize) -> Self {
        Self {
            offspring,
            nodes: Vec::with_capacity(budget),
            budget,
        }
    }

    /// Starts again, with only the root of the tree that has this key.
    pub fn plant(&mut self, key: u64) -> Result<Vertex, Abandoned> {
        self.nodes.clear();
        self.grow(key, ROOT)
    }

    pub fn size(&self) -> usize {
        self.nodes.len()
    }

    pub fn label(&mut self, vertex: Vertex) -> &mut T {
        &mut self.node(vertex).label
    }

    /// The next descendant in preorder. The list must not be used after its end.
    pub fn next(&mut self, list: &mut Descendants) -> Result<Option<Vertex>, Abandoned> {
        if list.depth < list.generations
            && let Some(child) = self.first_child(list.at)?
        {
            (list.at, list.depth) = (child, list.depth + 1);
            return Ok(Some(child));
        }
        while list.depth > 0 {
            if let Some(sibling) = self.next_sibling(list.at)? {
                list.at = sibling;
                return Ok(Some(sibling));
            }
            (list.at, list.depth) = (self.node(list.at).parent, list.depth - 1);
        }
        Ok(None)
    }

    pub fn is_leaf(&mut self, vertex: Vertex) -> bool {
        let node = self.node(vertex);
        node.unborn == 0 && node.first_child == UNGROWN
    }

    fn node(&mut self, vertex: Vertex) -> &mut Node<T> {
        &mut self.nodes[vertex as usize]
    }

    fn first_child(&mut self, vertex: Vertex) -> Result<Option<Vertex>, Abandoned> {
        if self.node(vertex).first_child == UNGROWN {
            self.node(vertex).first_child = self.bear(vertex)?;
        }
        Ok(Some(self.node(vertex).first_child).filter(|&child| child != UNGROWN))
    }

    fn next_sibling(&mut self, vertex: Vertex) -> Result<Option<Vertex>, Abandoned> {
        if self.node(vertex).next_sibling == UNGROWN {
            let parent = self.node(vertex).parent;
            self.node(vertex).next_sibling = self.bear(parent)?;
        }
        Ok(Some(self.node(vertex).next_sibling).filter(|&sibling| sibling != UNGROWN))
    }

    /// Grows the next child of `parent`, or returns [`UNGROWN`] if it has no more.
    fn bear(&mut self, parent: Vertex) -> Result<Vertex, Abandoned> {
        let node = self.node(parent);
        if node.unborn == 0 {
            return Ok(UNGROWN);
        }
        node.unborn -= 1;
        let key = hash(node.key, node.unborn.into());
        self.grow(key, parent)
    }

    fn grow(&mut self, key: u64, parent: Vertex) -> Result<Vertex, Abandoned> {
        let vertex = self.nodes.len();
        if vertex >= self.budget {
            return Err(Abandoned);
        }
        let children = self.offspring.draw(&mut SplitMix64::seed_from_u64(key));
        self.nodes.push(Node {
            key,
            unborn: children.try_into().unwrap_or(u32::MAX),
            parent,
            first_child: UNGROWN,
            next_sibling: UNGROWN,
            label: T::default(),
        });
        Ok(vertex as Vertex)
    }
}
