//! The expression language: one tree and one parser for laws, expressions, claims and ranges.

mod build;
mod definition;
mod eval;
mod exact;
mod form;
mod fraction;
mod grammar;
mod identities;
mod names;
mod normal_form;
mod phrase;
mod polynomial;
mod print;
mod sturm;
mod tree;
mod walk;

pub use build::CHAIN;
pub use definition::shown;
pub use eval::{Elementary, Scope, evaluate, past_magnitude};
pub use exact::POWER_BITS;
pub use form::Form;
pub use grammar::{Grammar, Names, expected, number, subscripted};
pub use identities::{applied, as_plain, plain, resolved, shift, simplified};
pub use names::{
    CONNECTIVES, EXTREMES, FUNCTIONS, RELATIONS, SUBSCRIPTED, brief, is_built_in, may_be_defined,
    meaning, no_value, spelling,
};
pub(crate) use phrase::phrase;
pub use phrase::{Phrase, Piece};
pub use polynomial::Polynomial;
pub use sturm::Roots;
pub use tree::{
    Binding, Claim, Declaration, Definition, Expr, Extreme, Function, Name, Operator, Relation,
    Symbol, Term, Use,
};
