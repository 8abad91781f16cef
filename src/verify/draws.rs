//! Checks a `draws` proof, segment by segment.

use rug::Rational;

use super::format::{DrawsProof, Exact, Segment, SegmentRule};
use super::{Bracketed, Cell, Checker, Refusal, Region, Simple};
use crate::arith::Big;
use crate::expr::Parser;
use crate::game::{GameFamily, Kind, Side, Span};
use crate::law::Law;
use crate::options::jump_length;
use crate::work::{self, Allowance};

const CHECKER: Checker = Checker::STRICT;

/// What a `draws` proof establishes.
#[derive(Clone, Debug)]
pub struct Phases {
    pub family: GameFamily,
    pub span: Span,
    /// Whether there are draws at the start of the span.
    pub starts_with_draws: bool,
    pub transitions: Vec<Change>,
}

#[derive(Clone, Debug)]
pub struct Change {
    pub kind: Kind,
    pub draws: Side,
    pub bracket: [Rational; 2],
}

enum Shown {
    Draws(bool),
    Change(Change),
}

/// `law` is the proof's own.
pub fn check(proof: &DrawsProof, law: &Law) -> Result<Phases, Refusal> {
    let family = GameFamily {
        law: law.clone(),
        parameter: Parser::new(None).name(&proof.parameter)?,
        k: jump_length(proof.k)?,
        play: proof.game,
    };
    let only_parameter = family
        .law
        .variables()
        .into_iter()
        .eq([family.parameter.clone()]);
    Refusal::unless(
        only_parameter,
        "the parameter is not the law's one variable",
    )?;
    Refusal::unless(
        family.law.is_normalised() == Ok(true),
        "the law's weights do not add up to 1",
    )?;
    let span = Span {
        from: proof.from.value()?,
        to: proof.to.end()?,
    };
    check_coverage(&span, &proof.segments)?;

    let (mut first, mut current, mut transitions) = (None, None, Vec::new());
    for (number, segment) in (1..).zip(&proof.segments) {
        let place = |refusal: Refusal| refusal.within(format!("segment {number}"));
        let shown = Refusal::step(Allowance::current(), || check_segment(&family, segment));
        let (before, after) = match shown.map_err(place)? {
            Shown::Draws(draws) => (draws, draws),
            Shown::Change(change) => {
                let above = change.draws == Side::Above;
                transitions.push(change);
                (!above, above)
            }
        };
        let agrees = current.replace(after).is_none_or(|draws| draws == before);
        Refusal::unless(agrees, "it disagrees with the segment before it").map_err(place)?;
        first.get_or_insert(before);
    }
    Ok(Phases {
        family,
        span,
        starts_with_draws: first == Some(true),
        transitions,
    })
}

fn check_coverage(span: &Span, segments: &[Segment]) -> Result<(), Refusal> {
    let mut reached = Some(span.from.clone());
    for segment in segments {
        let (from, to) = (segment.from.value()?, segment.to.end()?);
        let follows = reached.as_ref() == Some(&from) && to.as_ref().is_none_or(|to| from < *to);
        Refusal::unless(follows, "the segments leave a gap, or are out of order")?;
        reached = to;
    }
    Refusal::unless(
        !segments.is_empty() && reached == span.to,
        "the segments do not cover the range",
    )
}

fn check_segment(family: &GameFamily, segment: &Segment) -> Result<Shown, Refusal> {
    let from = segment.from.value()?;
    if let SegmentRule::Tail {} = segment.rule {
        let applies = family.in_tail(&Big::around(&from, 128));
        return Refusal::unless(applies, "the tail lemma does not apply")
            .map(|()| Shown::Draws(true));
    }
    let to = segment
        .to
        .end()?
        .ok_or_else(|| Refusal::Invalid("only a tail is unbounded".into()))?;
    let (t, unit) = ([from, to], [Rational::new(), 1.into()]);
    let cell = Cell::new([t.clone()]);
    let middle = Big::around(&cell.middle()[0], cell.resolution() + 128);
    Refusal::unless(
        family.is_valid(&middle),
        "the law is not valid in its middle",
    )?;
    let simple = |rule, fault| Refusal::unless(CHECKER.holds(&(family, rule), &cell), fault);
    let bracketed = |draws: &Side, bracket| {
        let (segment, bracket) = (t.clone(), Exact::pair(bracket)?);
        // Only here does the precision follow the certificate's own digits.
        let bits = Cell::new([bracket.clone()]).resolution();
        work::borrow_jets(family.k + family.law.terms(), 2, bits);
        let transition = Bracketed {
            family,
            draws: *draws,
            segment,
            bracket,
        };
        transition.check_segment(CHECKER).map(|()| transition)
    };
    let change = |kind, Bracketed { draws, bracket, .. }| {
        Shown::Change(Change {
            kind,
            draws,
            bracket,
        })
    };
    Ok(match &segment.rule {
        SegmentRule::Tail {} => Shown::Draws(true),
        SegmentRule::Finite {} => {
            simple(Simple::Finite, "G'(1) ≤ 1 is not confirmed")?;
            Shown::Draws(false)
        }
        SegmentRule::Contraction {} => {
            simple(Simple::Contraction, "-F'(H(0)) < 1 is not confirmed")?;
            Shown::Draws(false)
        }
        SegmentRule::Clear { cover } => {
            Region::quiet(family, unit, t).confirm("cover", cover)?;
            Shown::Draws(false)
        }
        SegmentRule::Steep {} => {
            let steep = CHECKER.holds(&Region::steep(family, t), &cell);
            Refusal::unless(steep, "H'(c) > 1 is not confirmed")?;
            Shown::Draws(true)
        }
        SegmentRule::Witness { x } => {
            simple(
                Simple::Witness(x.value()?),
                "x is not confirmed as a witness",
            )?;
            Shown::Draws(true)
        }
        SegmentRule::Continuous {
            draws,
            bracket,
            start,
            beyond,
            edge,
            strip,
            rest,
        } => {
            let (transition, start) = (bracketed(draws, bracket)?, start.value()?);
            Refusal::unless(
                !start.is_negative() && start < 1,
                "`start` is not in [0, 1)",
            )?;
            transition.check_corner(CHECKER)?;
            transition.beyond().confirm("beyond", beyond)?;
            transition.slope_edge(&start).confirm("edge", edge)?;
            transition.slope_strip(&start).confirm("strip", strip)?;
            match start.is_zero() {
                true => Refusal::unless(rest.is_empty(), "`rest` has nothing to cover")?,
                false => transition.quiet(&unit[0], &start).confirm("rest", rest)?,
            }
            change(Kind::Continuous, transition)
        }
        SegmentRule::Jump {
            draws,
            bracket,
            window,
            touch,
            edge,
            strip,
            left,
            right,
        } => {
            let transition = bracketed(draws, bracket)?;
            let (window, touch) = (Exact::pair(window)?, touch.value()?);
            let ordered = 0 < window[0] && window[0] < touch && touch < window[1] && window[1] < 1;
            Refusal::unless(ordered, "0 < w₀ < w* < w₁ < 1 does not hold")?;
            transition.check_touch(&touch, CHECKER)?;
            transition.jump_edge(&window).confirm("edge", edge)?;
            transition.jump_strip(&window).confirm("strip", strip)?;
            transition
                .quiet(&unit[0], &window[0])
                .confirm("left", left)?;
            transition
                .quiet(&window[1], &unit[1])
                .confirm("right", right)?;
            change(Kind::Jump, transition)
        }
    })
}
