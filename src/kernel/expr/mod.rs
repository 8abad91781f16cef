//! The expression language: one tree and one parser for laws, expressions, claims and ranges.

mod build;
mod eval;
mod exact;
mod fraction;
mod grammar;
mod identities;
mod names;
mod normal_form;
mod polynomial;
mod print;
mod sturm;
mod tree;
mod walk;

pub use build::CHAIN;
pub use eval::{Elementary, Scope, evaluate, past_magnitude};
pub use grammar::{Grammar, expected, number, subscripted};
pub use identities::{applied, as_plain, plain, resolved, shift, simplified};
pub use names::{
    CONNECTIVES, FUNCTIONS, RELATIONS, SUBSCRIPTED, brief, is_built_in, meaning, no_value, spelling,
};
pub use polynomial::Polynomial;
pub use sturm::Roots;
pub use tree::{
    Binding, Claim, Declaration, Expr, Function, Name, Operator, Relation, Symbol, Term,
};
