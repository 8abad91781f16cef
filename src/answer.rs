//! What a question returns: all that was certified, and what is left.

/// A result, complete if nothing is [`left`](Self::left).
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Answer<T> {
    /// What was certified. Its bounds hold even if the answer is not complete.
    pub value: T,
    /// What could not be decided.
    pub left: Vec<Left>,
}

/// A region in which a question stays open.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Left {
    /// Each variable's name, and exact text for its lower and upper bound.
    pub region: Vec<(String, [String; 2])>,
    /// Why, and the option that may help.
    pub reason: String,
}

impl<T> Answer<T> {
    /// Whether the whole question was decided.
    pub fn is_complete(&self) -> bool {
        self.left.is_empty()
    }

    pub(crate) fn map<U>(self, f: impl FnOnce(T) -> U) -> Answer<U> {
        let (value, left) = (f(self.value), self.left);
        Answer { value, left }
    }
}
