//! The one driver for branch and bound.
//!
//! A search is a list of parts, in order. Each round gives every open part to a [`Step`], and puts
//! what that returns in its place. So the parts always make up the whole, and as the search goes
//! breadth first, no hard spot takes the budget from the rest.

use super::budget::Budget;

pub enum Part<Open, Done> {
    Open(Open),
    Done(Done),
}

pub type Parts<S> = Vec<Part<<S as Step>::Open, <S as Step>::Done>>;

pub trait Step {
    type Open;
    type Done;
    /// Why the whole search is given up.
    type Stop;

    fn budget(&self) -> &Budget;

    /// What takes the place of an open part. The `later` ones are those after it in this round.
    fn examine(
        &mut self,
        open: Self::Open,
        later: &[Part<Self::Open, Self::Done>],
    ) -> Result<Parts<Self>, Self::Stop>;

    /// Looks over all the parts before a round, and may drop or join some. False ends the search.
    fn review(&mut self, _parts: &mut Parts<Self>) -> Result<bool, Self::Stop> {
        Ok(true)
    }

    /// Whether the parts that are open must stay so.
    fn is_over(&self) -> bool {
        self.budget().exhausted().is_some()
    }
}

/// Examines `parts` until none is open, or the step ends the search.
pub fn branch<S: Step>(step: &mut S, mut parts: Parts<S>) -> Result<Parts<S>, S::Stop> {
    while step.review(&mut parts)? && !step.is_over() && parts.iter().any(|p| p.open().is_some()) {
        let mut round = std::mem::take(&mut parts).into_iter();
        while let Some(part) = round.next() {
            match part {
                Part::Open(open) if !step.is_over() => {
                    parts.extend(step.examine(open, round.as_slice())?);
                }
                part => parts.push(part),
            }
        }
    }
    Ok(parts)
}

impl<Open, Done> Part<Open, Done> {
    pub fn open(&self) -> Option<&Open> {
        match self {
            Self::Open(open) => Some(open),
            Self::Done(_) => None,
        }
    }
}

impl<T> Part<T, T> {
    pub fn either(&self) -> &T {
        let (Self::Open(part) | Self::Done(part)) = self;
        part
    }
}
