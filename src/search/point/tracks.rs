//! The outcomes on a fine grid, whose rows share the search for ℓ.
//!
//! A row's track depends only on its value and on the step, and so not on which thread came first.

use std::sync::{Arc, OnceLock};

use super::outcomes::{Outcomes, SPARE_BITS};
use crate::kernel::Memo;
use crate::kernel::arith::{Big, Double, Enclosure, Fast, Signed};
use crate::kernel::expr::{Binding, Declaration, Expr};
use crate::kernel::game::{GameFamily, GameKey, Track};
use crate::language::Number;
use crate::search::Question;

/// The rows on a track. A shorter one is tried where a longer one does not serve, and any shorter would
/// cost more than it saves.
const ROWS: [u32; 2] = [128, 32];
/// A box of the proof of convexity is dearer than a row on its own, so there is one for so many rows.
const ROWS_TO_A_BOX: u32 = 3;
/// On a coarser grid, few tracks exist.
const LONGEST_STEP: f64 = 1.0 / 128.0;
/// At a higher precision, the search for ℓ is a small part of a row.
const MOST_BITS: u32 = 256;
/// log₂ of the least H(0) that double-doubles, and the guess of ℓ, can take.
const LEAST_FLOOR: f64 = -400.0;

/// A track's place among those with so many rows, those rows, and a game.
type Key = (i64, u32, GameKey);

/// The tracks of one law on one grid. A thread waits for one that another is making.
#[derive(Default)]
pub struct Tracks(Memo<Key, Arc<OnceLock<Option<Track>>>>);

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
        let short_t = Double::from_rational(t, bits);
        let steps = short_t.estimate() / step;
        let goal = f64::from(needed + SPARE_BITS);
        let on_track = |rows: u32| {
            let place = (steps / f64::from(rows)).floor();
            let make = || {
                let ends = [-0.25, f64::from(rows) + 0.25];
                let [from, to] =
                    ends.map(|end| Fast::point((place * f64::from(rows) + end) * step));
                track(&family(), from.hull(&to), rows)
            };
            let shared = self.0.get((place as i64, rows, game), Arc::default);
            let track = shared.get_or_init(make).as_ref()?;
            match precision.is_hardware(bits) {
                true => rounded(track.outcomes(&short_t, goal)?, digits),
                false => rounded(track.outcomes(&Big::around(t, bits), goal)?, digits),
            }
        };
        ROWS.into_iter().find_map(on_track)
    }
}

/// The outcomes, if each has its digits.
fn rounded<T: Enclosure>([lose, win, draw]: [T; 3], digits: usize) -> Option<Outcomes> {
    let number = |x: T| Some(Number::of(&x, digits)).filter(Number::is_decided);
    Some(Outcomes {
        lose: number(lose)?,
        win: number(win)?,
        draw: number(draw)?,
    })
}

fn track(family: &GameFamily, range: Fast, rows: u32) -> Option<Track> {
    let is_ordinary = family.at(&range).floor().log_magnitude() > LEAST_FLOOR;
    is_ordinary.then(|| Track::new(family, range, (rows / ROWS_TO_A_BOX).into()))?
}
