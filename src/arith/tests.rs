//! Tests of the tiers against each other.
