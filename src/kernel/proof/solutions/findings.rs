//! What the steps of a proof of solutions show together.

use rug::Rational;

use super::steps::{Rule, Step, confirm};
use crate::kernel::proof::claim::Fate;
use crate::kernel::proof::format::{
    self, Entry, Exact, Proof, Reduction, SolutionsProof, StepRule,
};
use crate::kernel::proof::function::{Division, Patch, Piece, Task};
use crate::kernel::proof::goal::{EMPTY, Proved};
use crate::kernel::proof::refusal::Refusal;

/// The solutions that are proved. There is no other, but in the steps that are left.
pub struct Findings<'a> {
    division: &'a Division<'a>,
    reduction: Reduction,
    covers: &'a [Vec<format::Step>],
    all: Vec<Finding<'a>>,
    is_whole: bool,
}

/// A solution, or an interval of them.
pub struct Finding<'a> {
    at: Extent<'a>,
    to: Option<Extent<'a>>,
    /// Whether it is proved to hold no solution besides that one, or that interval.
    pub is_single: bool,
}

/// The first and the last point of a part of the range.
type Extent<'a> = [(&'a Piece<'a>, Patch); 2];

fn end<'a>(step: &Step<'a>, end: usize) -> (&'a Piece<'a>, Patch) {
    (step.piece, step.patch.face(0, end))
}

impl<'a> Division<'a> {
    pub fn findings(&'a self, covers: &'a [Vec<format::Step>]) -> Result<Findings<'a>, Refusal> {
        let (Task::Solve(reduction), true) = (self.task, covers.len() == self.pieces().len())
        else {
            return Err(Refusal::Invalid("it needs one cover for each piece".into()));
        };
        let mut steps = Vec::new();
        for (number, (piece, cover)) in (1..).zip(self.pieces().iter().zip(covers)) {
            steps.extend(
                confirm(piece, cover)
                    .map_err(|refusal| refusal.within(format!("piece {number}")))?,
            );
        }
        let is_whole = !steps.iter().any(|step| step.is(StepRule::Left));
        Ok(Findings {
            division: self,
            reduction,
            covers,
            all: findings(&steps)?,
            is_whole,
        })
    }
}

/// Lemma 21.
fn findings<'a>(steps: &[Step<'a>]) -> Result<Vec<Finding<'a>>, Refusal> {
    let may_vanish = |step: &Step| step.is(StepRule::Zero) || step.is(StepRule::Open);
    let is_run = |a: &Step, b: &Step| {
        [a, b].iter().all(|step| step.is(StepRule::Crossing))
            || [a, b]
                .iter()
                .all(|step| may_vanish(step) || step.is_limit())
    };
    let mut all = Vec::new();
    for run in steps.chunk_by(is_run) {
        let run = Vec::from_iter(run.iter().filter(|step| !step.is_limit()));
        let (Some(first), Some(last)) = (run.first(), run.last()) else {
            continue;
        };
        match &first.rule {
            Rule::Root(bracket) => {
                let at = bracket
                    .each_ref()
                    .map(|x| (first.piece, first.patch.slice(0, x)));
                all.push(Finding {
                    at,
                    to: None,
                    is_single: true,
                });
            }
            Rule::Plain(StepRule::Crossing) => {
                let at = [end(first, 0), end(last, 1)];
                let signs = || at.each_ref().map(|(piece, point)| piece.sign(point));
                let crosses = || matches!(signs(), [Some(a), Some(b)] if a.is_opposite(b));
                first
                    .piece
                    .step(&first.patch, "the change of sign", crosses)?;
                all.push(Finding {
                    at,
                    to: None,
                    is_single: false,
                });
            }
            _ if may_vanish(first) => all.push(zeros(&run, [end(first, 0), end(last, 1)])?),
            _ => {}
        }
    }
    Ok(all)
}

/// A `run` of the steps `zero` and `open`, between these two points.
fn zeros<'a>(run: &[&Step<'a>], [start, finish]: Extent<'a>) -> Result<Finding<'a>, Refusal> {
    let mut blocks = run
        .split(|step| step.is(StepRule::Open))
        .filter(|block| !block.is_empty());
    let (Some(zeros), None) = (blocks.next(), blocks.next()) else {
        return Err(Refusal::Invalid(
            "`open` steps must lie beside one run of `zero` steps".into(),
        ));
    };
    let (at, to) = match zeros.iter().all(|step| step.patch.is_point()) {
        true => ([start, finish], None),
        false => (
            [start, end(zeros[0], 0)],
            Some([end(zeros[zeros.len() - 1], 1), finish]),
        ),
    };
    Ok(Finding {
        at,
        to,
        is_single: zeros.len() == run.len(),
    })
}

impl Finding<'_> {
    /// Brackets for where it starts and, if it is an interval, where it ends.
    pub fn brackets(&self, bits: u32) -> Option<Vec<[Rational; 2]>> {
        let bracket = |extent: &Extent| {
            let [first, last] = extent
                .each_ref()
                .map(|(piece, point)| piece.bracket(point, 0, bits.max(point.cell.resolution())));
            let ([lo, _], [_, hi]) = (first?, last?);
            Some([lo, hi])
        };
        [&self.at]
            .into_iter()
            .chain(&self.to)
            .map(bracket)
            .collect()
    }

    fn lies_in(&self, entry: &Entry<[Exact; 2]>) -> Result<(), Refusal> {
        Refusal::unless(
            self.to.is_some() == entry.to.is_some(),
            "only an interval has `to`, and each has it",
        )?;
        for (extent, bracket) in [(&self.at, &entry.at)]
            .into_iter()
            .chain(self.to.iter().zip(&entry.to))
        {
            let bracket = &Exact::pair(bracket)?;
            for (piece, point) in extent {
                piece.step(point, "the bracket of a solution", || {
                    piece.lies_in(point, 0, bracket)
                })?;
            }
        }
        Ok(())
    }
}

impl<'a> Findings<'a> {
    /// In increasing order.
    pub fn all(&self) -> &[Finding<'a>] {
        &self.all
    }

    /// The theorem that these are all the solutions.
    pub fn judge(&self, solutions: &[Entry<[Exact; 2]>]) -> Result<Proved, Refusal> {
        let examined = self.division.examined;
        let (goal, tail) = (examined.goal, examined.cut.as_ref());
        let statement = goal.statement();
        goal.admit(false)?;
        goal.admit_cut(tail, |cut| {
            statement.is_beyond(cut, &[Fate::Fails, Fate::Void])
        })?;
        Refusal::unless(!examined.census().is_empty(), EMPTY)?;
        Refusal::unless(self.is_whole, "a part of the range is left")?;
        if solutions.len() != self.all.len() {
            let (stated, found) = (solutions.len(), self.all.len());
            return Err(Refusal::Invalid(format!(
                "it lists {stated} solutions, and its steps show {found}"
            )));
        }
        let mut entries = Vec::new();
        for (finding, entry) in self.all.iter().zip(solutions) {
            finding.lies_in(entry)?;
            entries.push((
                Exact::pair(&entry.at)?,
                entry.to.as_ref().map(Exact::pair).transpose()?,
                finding.is_single,
            ));
        }
        Ok(
            goal.proved(statement.solved(examined.census(), &entries), |setting| {
                Proof::Solutions(SolutionsProof {
                    equation: statement.claim.to_string(),
                    setting,
                    tail: tail.map(Exact::from),
                    reduction: self.reduction,
                    solutions: solutions.to_vec(),
                    pieces: self.division.written(self.covers),
                })
            }),
        )
    }
}
