//! Joins the candidates for an extremum into places.

use rug::Rational;

use super::extremum::{Candidate, FEW};
use super::terrain::Terrain;
use crate::kernel::arith::{Big, Enclosure};
use crate::kernel::proof::extremum::{Leaf, is_unbroken};
use crate::kernel::proof::function::Patch;
use crate::kernel::{Cell, Result};

/// More places than this are reported as one box.
const MAX_PLACES: usize = 16;

/// Candidates that count as one place.
pub struct Cluster<'a> {
    pub hull: Vec<Big>,
    pub members: Vec<&'a Candidate>,
}

/// A bracket for each range and, for an interval, one for its end.
pub type Brackets = (Vec<[Rational; 2]>, Option<[Rational; 2]>);

impl Terrain<'_> {
    /// In increasing order. Places that are the same to the digits asked for are one.
    pub fn clusters<'a>(&self, candidates: &[&'a Candidate]) -> Result<Vec<Cluster<'a>>> {
        // Many candidates cost one evaluation for each piece of the range.
        let is_few = candidates.len() <= FEW;
        let mut singles = Vec::new();
        for members in candidates.chunk_by(|a, b| !is_few && a.piece == b.piece) {
            let cells = members.iter().map(|member| &member.patch.cell);
            let patch = Patch {
                cell: cells.fold(members[0].patch.cell.clone(), Cell::hull),
                floor: members[0].patch.floor,
            };
            singles.push(Cluster {
                hull: self.place(members[0].piece, &patch)?,
                members: members.to_vec(),
            });
        }
        let corner =
            |cluster: &Cluster| Vec::from_iter(cluster.hull.iter().map(Big::rational_ends));
        singles.sort_by_cached_key(corner);
        let is_near =
            |(a, b): (&Big, &Big)| a.intersect(b).is_some() || self.question.is_sharp(&a.hull(b));
        let mut clusters: Vec<Cluster> = Vec::new();
        for mut next in singles {
            while let Some(i) = clusters
                .iter()
                .position(|other| other.hull.iter().zip(&next.hull).all(is_near))
            {
                next = clusters.remove(i).join(next);
            }
            clusters.push(next);
            if clusters.len() > MAX_PLACES {
                clusters = Vec::from_iter(clusters.into_iter().reduce(Cluster::join));
            }
        }
        clusters.sort_by_cached_key(corner);
        Ok(clusters)
    }

    /// A place as a certificate states it. It is an interval if its `level` members make one up.
    pub fn brackets(&self, cluster: &Cluster, level: &[&Candidate]) -> Option<Brackets> {
        let members = Some(&cluster.members).filter(|members| members.len() <= FEW)?;
        let bracket = |one: &Candidate, patch: &Patch, axis| {
            self.piece(one.piece)
                .bracket(patch, axis, self.bits(&one.patch))
        };
        let hull = |all: &mut dyn Iterator<Item = Option<[Rational; 2]>>| {
            all.reduce(|a, b| a.zip(b).map(|([a, b], [c, d])| [a.min(c), b.max(d)]))?
        };
        let leaves: Vec<Leaf> = level
            .iter()
            .map(|one| (one.piece, one.patch.clone()))
            .collect();
        if cluster.hull.len() > 1 || !is_unbroken(self.division.pieces(), &Vec::from_iter(&leaves))
        {
            let side = |axis| hull(&mut members.iter().map(|one| bracket(one, &one.patch, axis)));
            return Some((
                (0..cluster.hull.len()).map(side).collect::<Option<_>>()?,
                None,
            ));
        }
        // Each end reaches from that of the level members over the others beyond it.
        let [at, to] = [0, 1].map(|end| {
            let key = |one: &Candidate| (one.piece, one.patch.side(0)[end].clone());
            let keys = level.iter().map(|one| key(one));
            let last = if end == 0 { keys.min() } else { keys.max() }?;
            let beyond = members.iter().filter(|one| {
                if end == 0 {
                    key(one) <= last
                } else {
                    key(one) >= last
                }
            });
            hull(&mut beyond.map(|one| bracket(one, &one.patch.face(0, end), 0)))
        });
        Some((vec![at?], Some(to?)))
    }
}

impl Cluster<'_> {
    pub fn join(mut self, other: Self) -> Self {
        self.hull = self
            .hull
            .iter()
            .zip(&other.hull)
            .map(|(a, b)| a.hull(b))
            .collect();
        self.members.extend(other.members);
        self
    }
}
