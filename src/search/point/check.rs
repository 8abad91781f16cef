//! A claim at one point.

use rug::Rational;
use rug::float::Round;

use crate::kernel::arith::{Big, Decimal, Enclosure, Real, Signed, power_of_ten};
use crate::kernel::expr::{Claim, Expr, Relation, Symbol, plain};
use crate::kernel::proof::claim::{Knowledge, Signs, Statement};
use crate::kernel::quantity::Evaluator;
use crate::kernel::{Effort, ErrorKind, Reason, Result};
use crate::language::Number;
use crate::search::{Answer, Footprint, Job, Left, Question, climb};

const MIXED: &str = "this rests on an equation whose sides agree, and that is no proof of it";

/// What became of a claim at a point.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Check {
    /// It holds.
    Proved,
    /// It holds if sides that agree to the digits asked for are equal.
    Agrees,
    /// It is false.
    Refuted,
    /// Neither was shown.
    Undecided,
}

/// What is known of one comparison.
#[derive(Clone, Default)]
struct Finding {
    /// Its truth, where that is proved.
    truth: Option<bool>,
    /// Whether its sides are proved to be within half a unit in the last place, or proved not to be.
    is_close: Option<bool>,
    /// Whether neither side was told from 0, and they differ by less than 10^-digits.
    is_tiny: bool,
    /// Whether both sides are proved to have values, with every argument in its domain.
    counts: bool,
}

struct Comparison {
    digits: usize,
    statement: Statement,
    relation: Relation,
}

impl Question<'_> {
    /// Decides `claim`, where every variable has a value. An equation is only ever tested
    /// numerically. A comparison that is not defined is an error, unless the others decide the claim.
    pub fn check(&self, claim: &Claim) -> Result<Answer<Check>> {
        let (mut found, mut left, mut undefined) = (Vec::new(), Vec::new(), None);
        for (pair, relation) in claim.sides().chunks(2).zip(relations(claim)) {
            match self.compare(pair, relation, &mut left) {
                Ok(finding) => found.push(finding),
                Err(error) if error.kind() == ErrorKind::Domain => {
                    undefined.get_or_insert(error);
                    found.push(Finding::default());
                }
                Err(error) => return Err(error),
            }
        }
        let truth = |read: fn(&Finding, Relation) -> Option<bool>| {
            let mut found = found.iter();
            claim.truth(&mut |relation| read(found.next().filter(|one| one.counts)?, relation))
        };
        let doubt = self.doubt_about_law(claim, &found)?;
        let verdict = match (truth(Finding::numerically), truth(|one, _| one.truth)) {
            _ if !doubt.is_empty() => return Ok(Answer::new(Check::Undecided, doubt)),
            (Some(true), _) if truth(Finding::strictly) == Some(true) => Check::Proved,
            (Some(true), _) => Check::Agrees,
            (Some(false), Some(false)) => Check::Refuted,
            _ => {
                let first = left.into_iter().next().unwrap_or_else(|| Left::all(MIXED));
                return undefined.map_or(Ok(Answer::new(Check::Undecided, vec![first])), Err);
            }
        };
        Ok(Answer::new(verdict, Vec::new()))
    }

    /// A guard may decide the claim without the law, which must be valid all the same.
    fn doubt_about_law(&self, claim: &Claim, found: &[Finding]) -> Result<Vec<Left>> {
        let sides = claim.sides();
        let mut users = (sides.chunks(2).zip(found))
            .filter(|(pair, _)| pair.iter().any(|side| side.needs_law()))
            .peekable();
        if users.peek().is_none() || users.any(|(_, one)| one.counts) {
            return Ok(Vec::new());
        }
        let options = &self.options.digits(1)?;
        Ok(self.values(&[plain(Symbol::Chi, 0)], options)?.left)
    }

    /// Adds to `left` why the comparison stays open, if it does.
    fn compare(&self, pair: &[&Expr], relation: Relation, left: &mut Vec<Left>) -> Result<Finding> {
        let statement =
            self.statement(&Claim::Compare(pair[0].clone(), relation, pair[1].clone()))?;
        let options = Footprint::of_statement(&statement.value).fit(self.options)?;
        let comparison = Comparison {
            digits: options.digits,
            statement: statement.value,
            relation,
        };
        let (mut finding, stop) = climb(&comparison, &options)?;
        let reason = match stop {
            None => return Ok(finding),
            Some(Reason::Precision) if !finding.counts => Reason::Undefined,
            Some(reason) => reason,
        };
        if finding.is_tiny && reason != Reason::Interrupted {
            finding.is_close = Some(true);
        }
        left.extend(statement.left.into_iter().chain([Left::all(reason)]));
        Ok(finding)
    }
}

fn relations(claim: &Claim) -> Vec<Relation> {
    let mut relations = Vec::new();
    claim.truth(&mut |relation| {
        relations.push(relation);
        None
    });
    relations
}

impl Finding {
    /// Its truth, with sides that agree taken to be equal.
    fn numerically(&self, relation: Relation) -> Option<bool> {
        match relation {
            Relation::Equal => self.is_close,
            Relation::Less | Relation::Greater => self.truth,
            _ => self.truth.or(self.is_close.filter(|&close| close)),
        }
    }

    /// Its truth, with no equation taken to hold.
    fn strictly(&self, relation: Relation) -> Option<bool> {
        match relation {
            Relation::Equal => self.is_close.filter(|&close| !close),
            _ => self.truth,
        }
    }
}

impl Job for Comparison {
    type Output = Finding;

    fn attempt<T: Enclosure>(
        &self,
        bits: u32,
        effort: Effort,
        previous: Option<Finding>,
    ) -> Result<Finding> {
        let (statement, atom) = (&self.statement, &self.statement.atoms[0]);
        let digits = self.digits;
        if let [Some(a), Some(b)] = [&atom.left, &atom.right].map(|x| statement.scene.exact(x)) {
            return Ok(self.exactly(a, b));
        }
        let evaluator = Evaluator::<T>::at_point(&statement.scene, bits, effort)?;
        let a = evaluator.evaluate(&atom.left)?.base().to_big();
        let b = evaluator.evaluate(&atom.right)?.base().to_big();
        let (difference, previous) = (a.sub(&b), previous.unwrap_or_default());
        if !difference.is_known() {
            return Ok(previous);
        }
        let mut knowledge = Knowledge::new(statement);
        knowledge.learn(0, Signs::of(&difference));
        if !difference.is_nonzero() && self.relation != Relation::Equal {
            knowledge.learn(0, Signs::of(atom.evaluate(&evaluator)?.base()));
            if (atom.left.clone() - atom.right.clone()).constant_value() == Some(0.into()) {
                knowledge.learn(0, Signs::ZERO);
            }
            knowledge.learn_games(&evaluator)?;
        }
        let (size, gap) = (a.abs().max(&b.abs()), difference.abs());
        let is_tiny = !size.is_positive() && gap.is_below(&ten_to(-(digits as i64)));
        let is_defined = |side| evaluator.is_in_domain(side, &statement.scene.variables);
        Ok(Finding {
            truth: knowledge.truth().or(previous.truth),
            is_close: is_close(&size, &gap, digits).or(previous.is_close),
            is_tiny: is_tiny || (previous.is_tiny && !size.is_positive()),
            counts: [&atom.left, &atom.right].into_iter().all(is_defined),
        })
    }

    fn is_done(&self, finding: &Finding) -> bool {
        match self.relation {
            _ if !finding.counts => false,
            Relation::Equal => finding.is_close.is_some(),
            _ => finding.truth.is_some(),
        }
    }
}

impl Comparison {
    fn exactly(&self, a: Rational, b: Rational) -> Finding {
        let difference = a.clone() - &b;
        let leading = Decimal::from_rational(&a.abs().max(b.abs()), 1, Round::Zero).exponent;
        let unit = power_of_ten(leading + 1 - self.digits as i64);
        Finding {
            truth: Signs::of(&Big::around(&difference, 64)).decide(self.relation),
            is_close: Some(difference.abs() * 2 <= unit),
            is_tiny: false,
            counts: true,
        }
    }
}

/// 10ⁿ, also where its exact value would be too long to write.
fn ten_to(n: i64) -> Big {
    let power = Big::around(10, 256).powi(n.unsigned_abs());
    if n < 0 {
        power.int(1).div(&power)
    } else {
        power
    }
}

/// Whether `gap` is at most half a unit in the last of `digits` places of `size`.
fn is_close(size: &Big, gap: &Big, digits: usize) -> Option<bool> {
    let size = Number::new(size.clone(), digits);
    let unit = |round| {
        let bound = size.bound(digits + 20, round)?;
        let is_positive = !bound.negative && !bound.digits.is_empty();
        is_positive.then(|| ten_to(bound.exponent + 1 - digits as i64))
    };
    let twice = gap.add(gap);
    match () {
        _ if gap.is_zero() || unit(Round::Down).is_some_and(|unit| twice.is_below(&unit)) => {
            Some(true)
        }
        _ => unit(Round::Up)?.is_below(&twice).then_some(false),
    }
}
