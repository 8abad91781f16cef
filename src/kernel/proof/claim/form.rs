//! The signs that a form has for every law: facts 1 to 3 of Lemma 13.

use rug::Rational;

use super::signs::Signs;
use crate::kernel::expr::{Form, Symbol, as_plain};
use crate::kernel::{Play, work};

impl Form {
    /// The signs that it can have, as each piece that is a probability lies in [0, 1].
    pub fn signs_of_probabilities(&self) -> Signs {
        let (mut lo, mut hi) = (Rational::new(), Rational::new());
        for (piece, q) in self.pieces() {
            work::combine(&lo, q);
            work::combine(&hi, q);
            match () {
                _ if piece.is_one() => (lo, hi) = (lo + q, hi + q),
                _ if !piece.is_probability() => return Signs::ANY,
                _ if q.is_negative() => lo += q,
                _ => hi += q,
            }
        }
        Signs::between(&lo, &hi)
    }

    /// The signs that a key has for every law: facts 2 and 3.
    pub fn evident_signs(&self) -> Signs {
        let pieces: Vec<_> = self
            .pieces()
            .map(|(piece, q)| (as_plain(piece), piece, q))
            .collect();
        match pieces[..] {
            [] => Signs::ZERO,
            [(_, piece, _)] if piece.is_one() => Signs::POSITIVE,
            [(Some((Symbol::Draw(_), _)), ..)] => Signs::NONNEGATIVE,
            [
                (Some((Symbol::Lose(Play::Normal), _)), ..),
                (Some((Symbol::Chi, 0)), _, q),
            ] if *q == -1 => Signs::POSITIVE,
            _ => Signs::ANY,
        }
    }
}
