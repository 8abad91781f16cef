//! Covers: trees of boxes with a rule that holds on each leaf. They are grown, or read and confirmed.

use std::collections::VecDeque;

use rayon::prelude::*;

use super::checker::{Checker, Rule, Trial};
use super::format::{Cover, Node};
use super::refusal::Refusal;
use crate::kernel::{Allowance, Budget, Cell, Part, Parts, Precision, Step, branch, limits, work};

/// Boxes that are tried side by side. The order of work does not depend on the number of threads.
const BATCH: usize = 128;
/// The most of them that a thread takes at once, so that none waits long at the end of a batch.
const SHARE: usize = 2;
/// Fewer leaves are confirmed side by side if their boxes would take more memory than this.
const BATCH_BYTES: u64 = 100_000_000;

/// Halves each box on which a rule does not hold yet. The parts are then the tree, in preorder.
struct Growth<'a, R: Rule> {
    checker: &'a Checker,
    rule: &'a R,
    batch: usize,
    /// The next open boxes.
    ahead: VecDeque<Tried<R::Leaf>>,
    /// How many more trials are allowed.
    trials: usize,
    goes_on: &'a mut dyn FnMut(&Cell, &Trial<R::Leaf>) -> bool,
}

/// The trial of a box, and the axis and the halves to go on with, if it can be halved.
struct Tried<L>(Trial<L>, Option<(usize, [Cell; 2])>);

impl<L> Tried<L> {
    fn new<R: Rule<Leaf = L>>(checker: &Checker, rule: &R, cell: &Cell) -> Self {
        let trial = checker.trial(rule, cell);
        let axis = match trial {
            Trial::Holds(_) => None,
            Trial::Fails => Some(cell.depth % cell.sides.len().max(1)),
            Trial::Split(axis) | Trial::Blurred(axis) => Some(axis),
        };
        Self(
            trial,
            axis.and_then(|axis| Some((axis, checker.halves(cell, axis)?))),
        )
    }
}

impl<R: Rule> Step for Growth<'_, R> {
    type Open = Cell;
    /// A box that cannot be halved is left.
    type Done = Result<Node<R::Leaf>, Cell>;
    type Stop = Cell;

    fn budget(&self) -> &Budget {
        &self.checker.budget
    }

    fn is_over(&self) -> bool {
        self.ahead.is_empty() && (self.trials == 0 || self.budget().exhausted().is_some())
    }

    fn examine(
        &mut self,
        cell: Cell,
        later: &[Part<Cell, Self::Done>],
    ) -> Result<Parts<Self>, Cell> {
        let (checker, rule) = (self.checker, self.rule);
        if self.ahead.is_empty() {
            let cells = [&cell]
                .into_iter()
                .chain(later.iter().filter_map(Part::open));
            let cells = Vec::from_iter(cells.take(self.batch));
            self.trials = self.trials.saturating_sub(cells.len());
            self.ahead = match cells.len() {
                1 => [Tried::new(checker, rule, &cell)].into(),
                _ => cells
                    .par_iter()
                    .with_max_len(SHARE)
                    .map(|cell| Tried::new(checker, rule, cell))
                    .collect(),
            };
        }
        let tried = self.ahead.pop_front();
        Ok(
            match tried.filter(|tried| (self.goes_on)(&cell, &tried.0)) {
                None => return Err(cell),
                Some(Tried(Trial::Holds(leaf), _)) => vec![Part::Done(Ok(Node::Leaf(leaf)))],
                Some(Tried(_, Some((axis, [lower, upper])))) => {
                    work::keep(2 * cell.bytes());
                    let split = Part::Done(Ok(Node::Split(axis)));
                    vec![split, Part::Open(lower), Part::Open(upper)]
                }
                Some(_) => vec![Part::Done(Err(cell))],
            },
        )
    }
}

impl Checker {
    fn grow<R: Rule>(
        &self,
        (rule, cell): (&R, &Cell),
        [batch, trials]: [usize; 2],
        goes_on: &mut dyn FnMut(&Cell, &Trial<R::Leaf>) -> bool,
    ) -> Result<Cover<R::Leaf>, Vec<Cell>> {
        let mut growth = Growth {
            checker: self,
            rule,
            batch,
            ahead: VecDeque::new(),
            trials,
            goes_on,
        };
        let parts = branch(&mut growth, vec![Part::Open(cell.clone())]);
        let (mut cover, mut left) = (Vec::new(), Vec::new());
        for part in parts.map_err(|cell| vec![cell])? {
            match part {
                Part::Done(Ok(node)) => cover.push(node),
                Part::Done(Err(cell)) | Part::Open(cell) => left.push(cell),
            }
        }
        if left.is_empty() {
            Ok(cover)
        } else {
            Err(left)
        }
    }

    /// A cover of `cell` from about `limit` trials at most, or else the boxes that are left.
    /// `stop` is told of each box in whose middle the rule fails.
    pub(in crate::kernel) fn cover<R: Rule>(
        &self,
        rule: &R,
        cell: &Cell,
        limit: usize,
        mut stop: impl FnMut(&Cell) -> bool,
    ) -> Result<Cover<R::Leaf>, Vec<Cell>> {
        self.grow((rule, cell), [BATCH, limit], &mut |cell, trial| {
            !matches!(trial, Trial::Fails) || !stop(cell)
        })
    }
}

/// Whether `rule` is shown to hold on all of `cell`, on this thread and a small budget of its own.
pub fn holds<R: Rule>(precision: Precision, rule: &R, cell: &Cell) -> bool {
    let checker = Checker::new(precision, Budget::new(limits::CHECKER_SPLITS));
    let grown = checker.grow((rule, cell), [1, usize::MAX], &mut |_, trial| match trial {
        Trial::Fails => false,
        // It is cheap for a forgery to be blurred, and dear for us.
        Trial::Blurred(_) => checker.budget.spend(64, 0),
        _ => true,
    });
    grown.is_ok()
}

/// Checks that `cover` fills `cell`, and that the rule of each leaf holds on its box.
pub fn confirm<L: Sync, R: Rule>(
    precision: Precision,
    cell: &Cell,
    cover: &[Node<L>],
    rule: impl Fn(&L) -> Result<R, Refusal> + Sync,
) -> Result<(), Refusal> {
    // Each leaf is a step, so the verdict does not depend on which thread takes it.
    let allowance = Allowance::current();
    let walk = || {
        let (mut open, mut nodes) = (vec![cell.clone()], cover.iter());
        std::iter::from_fn(move || {
            Refusal::step(allowance, || next_leaf(&mut open, &mut nodes)).transpose()
        })
    };
    // The shape first: it costs little, and a wrong one makes every later leaf look wrong.
    walk().try_for_each(|leaf| leaf.map(|_| ()))?;
    let check = |(cell, leaf): &(Cell, &L)| match holds(precision, &rule(leaf)?, cell) {
        true => Ok(()),
        false => Err(Refusal::Invalid(format!(
            "the leaf's rule is not confirmed on {cell}"
        ))),
    };
    let size = (BATCH_BYTES / (2 * cell.bytes() + 1)).clamp(1, 2 * BATCH as u64) as usize;
    let mut leaves = walk().peekable();
    while leaves.peek().is_some() {
        let batch: Vec<_> = leaves.by_ref().take(size).collect::<Result<_, _>>()?;
        work::unmetered(|| {
            let refusal = |leaf| Refusal::step(allowance, || check(leaf)).err();
            batch
                .par_iter()
                .with_max_len(SHARE)
                .find_map_first(refusal)
                .map_or(Ok(()), Err)
        })?;
    }
    Ok(())
}

/// The next leaf among `nodes`, with its box. The `open` boxes are those that they must still fill.
fn next_leaf<'a, L>(
    open: &mut Vec<Cell>,
    nodes: &mut std::slice::Iter<'a, Node<L>>,
) -> Result<Option<(Cell, &'a L)>, Refusal> {
    let fault = loop {
        match (open.pop(), nodes.next()) {
            (None, None) => return Ok(None),
            (None, Some(_)) => break "goes on after its tree is complete".into(),
            (Some(cell), None) => break format!("leaves out the box {cell}"),
            (Some(cell), Some(Node::Leaf(leaf))) => return Ok(Some((cell, leaf))),
            (Some(cell), Some(Node::Split(axis))) => match cell.halves(*axis) {
                Some([lower, upper]) => open.extend([upper, lower]),
                None if cell.depth == limits::COVER_DEPTH => {
                    break format!("is past the limit of {} halvings", cell.depth);
                }
                None => break format!("cannot split {cell} in coordinate {axis}"),
            },
        }
    };
    Err(Refusal::Invalid(format!("the cover {fault}")))
}
