//! The one error type. An error is always the input's fault or the system's: a question that
//! could not be decided is a result, not an error.

/// What went wrong, for programs that need to tell.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// Text that cannot be read, or a request that makes no sense.
    Input,
    /// Parameters at which the law is not an offspring law with 0 < χ(0) < 1.
    InvalidLaw,
    /// An argument that is proved to lie outside a function's domain.
    Domain,
    /// A request past one of the documented limits.
    Limit,
    /// A file that cannot be read or written.
    Io,
}

/// A message that names the cause and, where there is one, the fix.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{message}")]
pub struct Error {
    kind: ErrorKind,
    message: String,
    /// Whether the law is valid on another part of the same range.
    is_partial: bool,
}

/// The result of anything that can meet bad input.
pub type Result<T, E = Error> = std::result::Result<T, E>;

impl Error {
    /// What went wrong.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }

    pub(crate) fn new(kind: ErrorKind, message: impl Into<String>) -> Self {
        Self {
            kind,
            message: message.into(),
            is_partial: false,
        }
    }

    pub(crate) fn input(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::Input, message)
    }

    pub(crate) fn domain(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::Domain, message)
    }

    pub(crate) fn limit(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::Limit, message)
    }

    /// The same error, with where it happened in front.
    pub(crate) fn within(self, place: impl std::fmt::Display) -> Self {
        let message = format!("{place}: {}", self.message);
        Self { message, ..self }
    }

    pub(crate) fn partial_if(self, is_partial: bool) -> Self {
        Self { is_partial, ..self }
    }

    /// Whether it says that a question has no valid law at all, so that a table may skip its row.
    pub(crate) fn is_without_law(&self) -> bool {
        self.kind == ErrorKind::InvalidLaw && !self.is_partial
    }

    /// Whether it says that a point does not count.
    pub(crate) fn is_without_value(&self) -> bool {
        matches!(self.kind, ErrorKind::InvalidLaw | ErrorKind::Domain)
    }
}
