//! A formula ready to print: in one piece, or with names for its shared parts.

use std::collections::HashMap;

use rug::Float;
use rug::float::Round;

use super::expand::Expanded;
use super::graph::Id;
use super::spell::spell;
use crate::kernel::arith::Decimal;
use crate::kernel::expr::{Expr, Name};
use crate::kernel::{Error, Result};
use crate::limits;

/// A part of at most this many symbols is repeated, as a name would save nothing.
const SHORT: usize = 3;
/// With names, a part that is nested this deep gets one, even if it is used once.
const NAMED_DEPTH: usize = 18;
/// Names are worth having if they make a formula this many times shorter.
const SAVING: usize = 2;

/// Definitions, each of which may use those before it, and a result that may use them all.
pub struct Listing {
    /// The names are this with the subscripts 1, 2, ... None of the user's variables starts with it.
    pub(super) stem: String,
    pub definitions: Vec<(Expr, Expr)>,
    pub result: Expr,
}

/// The extent of a formula in one piece.
struct Extent {
    /// It can be far beyond any machine number.
    symbols: Float,
    depth: usize,
}

impl Expanded {
    /// Whether it fits in one piece of `room` symbols, or names would not shorten it much.
    pub fn fits(&self, room: usize) -> bool {
        let parts = self.graph.parts(self.root);
        let shared: usize = parts.into_iter().map(|id| self.graph[id].size() - 1).sum();
        let Extent { symbols, depth } = self.extent();
        let room = room.max(SAVING * shared).min(limits::FORMULA_SYMBOLS);
        depth <= limits::FORMULA_DEPTH && symbols <= room
    }

    /// The formula in one piece, or a refusal with its size.
    pub fn whole(&self) -> Result<Listing> {
        if self.fits(limits::FORMULA_SYMBOLS) {
            return Ok(self.listing(|_, _, _| false));
        }
        let Extent { symbols, depth } = self.extent();
        Err(Error::limit(format!(
            "in one piece this formula has about {} symbols, nested {depth} deep, and the \
             limits are {} and {}",
            Decimal::from_float(&symbols, 2, Round::Nearest),
            limits::FORMULA_SYMBOLS,
            limits::FORMULA_DEPTH
        ))
        .hint("use the setting `names = always` to name its shared parts"))
    }

    /// The formula with each shared part written once.
    pub fn named(&self) -> Listing {
        self.listing(|uses, symbols, depth| (uses > 1 && symbols > SHORT) || depth >= NAMED_DEPTH)
    }

    fn extent(&self) -> Extent {
        let leaf = |symbols: usize| Extent {
            symbols: Float::with_val(53, symbols),
            depth: 1,
        };
        let mut extents: HashMap<Id, Extent> = HashMap::new();
        for id in self.graph.parts(self.root) {
            let operands = self.graph[id].operands();
            let mut extent = leaf(self.graph[id].size() - operands.len());
            for operand in operands.iter().map(|operand| &extents[operand]) {
                extent.symbols += &operand.symbols;
                extent.depth = extent.depth.max(operand.depth + 1);
            }
            extents.insert(id, extent);
        }
        extents.remove(&self.root).unwrap_or_else(|| leaf(0))
    }

    /// Names each part that `deserves` it, given its uses and the symbols and depth of its text.
    fn listing(&self, deserves: impl Fn(usize, usize, usize) -> bool) -> Listing {
        let (parts, stem) = (self.graph.parts(self.root), self.free_stem());
        let mut uses: HashMap<Id, usize> = HashMap::new();
        for operand in parts.iter().flat_map(|id| self.graph[*id].operands()) {
            *uses.entry(operand).or_default() += 1;
        }
        let mut texts: HashMap<Id, (Expr, usize, usize)> = HashMap::new();
        let mut definitions = Vec::new();
        for &id in parts.range(..self.root) {
            let (node, operands) = (&self.graph[id], self.graph[id].operands());
            let inner = || operands.iter().map(|operand| &texts[operand]);
            let symbols = node.size() + inner().map(|text| text.1 - 1).sum::<usize>();
            let depth = 1 + inner().map(|text| text.2).max().unwrap_or(0);
            let mut text = (spell(node, &|id| texts[&id].0.clone()), symbols, depth);
            if deserves(uses[&id], symbols, depth) {
                let name = Expr::variable(&format!("{stem}_{}", definitions.len() + 1));
                definitions.push((name.clone(), text.0));
                text = (name, 1, 1);
            }
            texts.insert(id, text);
        }
        Listing {
            stem,
            definitions,
            result: spell(&self.graph[self.root], &|id| texts[&id].0.clone()),
        }
    }

    fn free_stem(&self) -> String {
        let run = |name: &Name| name.len() - name.trim_start_matches('u').len();
        "u".repeat(1 + self.variables.iter().map(run).max().unwrap_or(0))
    }
}
