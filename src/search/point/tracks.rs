//! The outcomes on a fine grid, whose rows share the search for ℓ.
//!
//! A row's track depends only on its value and on the step, and so not on which thread came first.

use std::sync::Arc;

use super::outcomes::{Outcomes, SPARE_BITS};
use crate::kernel::arith::{Big, Double, Enclosure, Fast, Signed};
use crate::kernel::expr::{Binding, Declaration, Expr};
use crate::kernel::game::{GameFamily, GameKey, Track};
use crate::kernel::{Budget, Effort, Memo};
use crate::language::Number;
use crate::search::Question;

/// The rows on a track. A shorter one is tried where ℓ is no simple root on a longer one.
const ROWS: [u32; 3] = [64, 32, 8];
/// On a coarser grid, few tracks exist.
const LONGEST_STEP: f64 = 1.0 / 128.0;
/// At a higher precision, the search for ℓ is a small part of a row.
const MOST_BITS: u32 = 256;
/// Boxes for the search on one track.
const BOXES: u64 = 40;
/// log₂ of the least H(0) that double-doubles, and the guess of ℓ, can take.
const LEAST_FLOOR: f64 = -400.0;

/// A game, the rows on a track, and its place among such tracks.
type Key = (GameKey, u32, i64);

/// The tracks of one law on one grid.
#[derive(Default)]
pub struct Tracks(Memo<Key, Option<Arc<Track>>>);

impl Tracks {
    /// The outcomes, if the one variable of `question` is its law's, and has a track to their digits.
    pub fn outcomes(&self, question: Question, game: GameKey, step: f64) -> Option<Outcomes> {
        let [
            Declaration::Value(Binding {
                name,
                value: Expr::Number(t),
            }),
        ] = question.variables
        else {
            return None;
        };
        let family = || GameFamily {
            law: question.law.clone(),
            parameter: name.clone(),
            k: game.1,
            play: game.0,
        };
        let (digits, precision) = (question.options.digits, question.options.precision());
        let needed = Number::bits_for(digits);
        let bits = precision.for_point(needed);
        if step > LONGEST_STEP || bits > MOST_BITS || precision.highest() < MOST_BITS {
            return None;
        }
        let steps = t.to_f64() / step;
        let track = ROWS.into_iter().find_map(|rows| {
            let place = (steps / f64::from(rows)).floor();
            self.0.get((game, rows, place as i64), || {
                let ends = [-0.25, f64::from(rows) + 0.25];
                let [from, to] =
                    ends.map(|end| Fast::point((place * f64::from(rows) + end) * step));
                track(&family(), from.hull(&to)).map(Arc::new)
            })
        })?;
        let goal = f64::from(needed + SPARE_BITS);
        let [lose, win, draw] = match precision.is_hardware(bits) {
            true => (track.outcomes(&Double::from_rational(t, bits), goal)?)
                .map(|x| Number::of(&x, digits)),
            false => (track.outcomes(&Big::around(t, bits), goal)?).map(|x| Number::new(x, digits)),
        };
        let is_decided = lose.is_decided() && win.is_decided() && draw.is_decided();
        is_decided.then_some(Outcomes { lose, win, draw })
    }
}

fn track(family: &GameFamily, range: Fast) -> Option<Track> {
    let is_ordinary = family.at(&range).floor().log_magnitude() > LEAST_FLOOR;
    is_ordinary.then(|| Track::new(family, range, Effort::new(&Budget::new(BOXES), true)))?
}
