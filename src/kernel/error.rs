//! The one error type. An error is always the input's fault or the system's: a question that
//! could not be decided is a result, not an error.

use std::fmt;

use unicode_width::UnicodeWidthStr;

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

/// A message that names the cause, with hints at a fix and the place in a text.
///
/// It displays as all of them together.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error {
    kind: ErrorKind,
    message: String,
    hints: Vec<String>,
    span: Option<Box<TextSpan>>,
    /// Whether the law is valid on another part of the same range.
    is_partial: bool,
}

/// The place in a text at which it cannot be read.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct TextSpan {
    /// The whole text.
    pub text: String,
    /// The number of characters before the place.
    pub start: usize,
}

/// The result of anything that can meet bad input.
pub type Result<T, E = Error> = std::result::Result<T, E>;

impl Error {
    /// What went wrong.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }

    /// The cause.
    pub fn message(&self) -> &str {
        &self.message
    }

    /// What to do about it.
    pub fn hints(&self) -> &[String] {
        &self.hints
    }

    /// Where, if the fault lies in a text.
    pub fn span(&self) -> Option<&TextSpan> {
        self.span.as_deref()
    }

    pub(crate) fn new(kind: ErrorKind, message: impl Into<String>) -> Self {
        Self {
            kind,
            message: message.into(),
            hints: Vec::new(),
            span: None,
            is_partial: false,
        }
    }

    pub(crate) fn hint(mut self, hint: impl Into<String>) -> Self {
        self.hints.push(hint.into());
        self
    }

    pub(crate) fn at(self, text: String, start: usize) -> Self {
        let span = Some(Box::new(TextSpan { text, start }));
        Self { span, ..self }
    }

    pub(crate) fn of_kind(self, kind: ErrorKind) -> Self {
        Self { kind, ..self }
    }

    pub(crate) fn input(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::Input, message)
    }

    pub(crate) fn invalid_law(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::InvalidLaw, message)
    }

    pub(crate) fn domain(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::Domain, message)
    }

    pub(crate) fn limit(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::Limit, message)
    }

    /// The same error, with where it happened in front.
    pub(crate) fn within(self, place: impl fmt::Display) -> Self {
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

impl std::error::Error for Error {}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.message)?;
        for (i, hint) in self.hints.iter().enumerate() {
            write!(f, "{} {hint}", if i == 0 { ':' } else { ';' })?;
        }
        self.span().map_or(Ok(()), |span| write!(f, "\n{span}"))
    }
}

/// The text around the place, with a mark under it.
impl fmt::Display for TextSpan {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        const CONTEXT: usize = 36;
        let first = self.start.saturating_sub(CONTEXT);
        let visible = |c: char| if c.is_control() { ' ' } else { c };
        let mut rest = self.text.chars().skip(first).map(visible);
        let dots = |is_cut: bool| if is_cut { "..." } else { "" };
        let mut before = dots(first > 0).to_owned();
        before.extend(rest.by_ref().take(self.start - first));
        let after = String::from_iter(rest.by_ref().take(CONTEXT)) + dots(rest.next().is_some());
        let (indent, column) = (" ".repeat(before.width()), self.start + 1);
        write!(f, "    {before}{after}\n    {indent}^ column {column}")
    }
}
