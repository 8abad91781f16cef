//! What the user has defined so far.

use std::sync::Arc;

use crate::kernel::expr::{Definition, Name, shown};

/// The definitions that a text may use.
#[derive(Clone, Debug, Default)]
pub struct Definitions {
    /// A constant is one without parameters. Each tells whether it uses k.
    pub(super) known: Vec<(Arc<Definition>, bool)>,
    /// While one is read: its name and those of the later ones, and its parameters.
    pub(super) pending: Vec<Name>,
    pub(super) parameters: Vec<Name>,
    /// Whether any name that is called is taken for a function, which is enough to typeset a text.
    pub(super) is_open: bool,
}

impl Definitions {
    pub fn find(&self, name: &str) -> Option<&Definition> {
        let found = self.known.iter().find(|(own, _)| own.name == name);
        found.map(|(own, _)| &**own)
    }

    /// The name that `word` has here, which is a local one if it is a parameter.
    pub(super) fn parameter(&self, word: &str) -> Option<Name> {
        self.parameters
            .iter()
            .find(|own| shown(own) == word)
            .cloned()
    }
}
