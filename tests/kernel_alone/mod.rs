//! The kernel as a crate of its own. `cargo test` builds it, and fails if the kernel imports, or calls
//! a method from, any other part of kjump.

#![allow(dead_code, unused_imports)]

#[path = "../../src/kernel/mod.rs"]
mod kernel;
