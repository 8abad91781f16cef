//! What must hold of the three readers on any bytes. Each function panics if it does not, and
//! returns whether the bytes were accepted. The targets in `fuzz/` and the seeded tests call them.

#[cfg(test)]
mod tests;

use rug::Rational;

use crate::kernel::arith::{Big, Enclosure};
use crate::kernel::expr::{Elementary, Expr, evaluate};
use crate::kernel::law::Law;
use crate::kernel::proof::{Certificate, Verification};
use crate::kernel::{Allowance, ErrorKind, Result};
use crate::language::Parser;
use crate::language::law_file::{Hints, LawLayout, read_table};

/// A few hundredths of a second. An input that takes long has found work that the meter misses.
const BRIEF: Allowance = Allowance {
    operations: 300_000,
    bytes: 20_000_000,
};
const BITS: u32 = 64;

/// Expressions, claims, ranges and laws.
pub fn text(bytes: &[u8]) -> bool {
    let (text, parser) = (String::from_utf8_lossy(bytes), Parser::new(Some(3)));
    let read = || {
        let expr = reads_back(&text, |text| parser.expression(text));
        let claim = reads_back(&text, |text| parser.claim(text));
        let law = reads_back(&text, Law::parse);
        expr.iter().for_each(values_agree);
        if let Some(law) = &law {
            let third = |name| (name, Big::around(&Rational::from((1, 3)), BITS));
            let values: Vec<_> = law.variables().into_iter().map(third).collect();
            let _ = (law.check(&values, BITS), law.assumptions());
        }
        parser.values(&text).is_ok() || claim.is_some() || law.is_some()
    };
    BRIEF.step(read).unwrap_or(false)
}

/// Certificates store canonical text, so it must stand for the same tree.
fn reads_back<T: PartialEq + std::fmt::Display>(
    text: &str,
    read: impl Fn(&str) -> Result<T>,
) -> Option<T> {
    let tree = read(text).ok()?;
    match read(&tree.to_string()) {
        Ok(again) => assert!(again == tree, "{tree} reads back as {again}"),
        // Canonical text may have more brackets, and larger exponents.
        Err(error) => assert_eq!(error.kind(), ErrorKind::Limit, "{tree}: {error}"),
    }
    Some(tree)
}

/// The exact value lies in the enclosure, and is what algebra finds.
fn values_agree(expr: &Expr) {
    let x = Rational::from((2, 3));
    let enclosed = |name| (name, Big::around(&x, BITS));
    let values = &Vec::from_iter(expr.variables().into_iter().map(enclosed));
    let enclosure = evaluate(expr, &Elementary { bits: BITS, values });
    let (constant, Some(exact)) = (expr.constant_value(), expr.exact(&|_| Some(x.clone()))) else {
        return;
    };
    assert!(constant.is_none_or(|constant| constant == exact), "{expr}");
    match enclosure {
        Ok(y) => assert!(y.intersect(&Big::around(&exact, BITS)).is_some(), "{expr}"),
        Err(error) => assert_eq!(error.kind(), ErrorKind::Limit, "{expr}: {error}"),
    }
}

/// A law file gives a valid law or an error, in every layout. It counts as accepted if it needs
/// no option.
pub fn law_file(bytes: &[u8]) -> bool {
    let is_valid = |(law, _): (Law, _)| assert_eq!(law.check(&[], BITS), Ok(true), "{law}");
    let read = |layout, columns| {
        read_table(bytes, "the law file", Hints { layout, columns }).map(is_valid)
    };
    let swapped = ["2".into(), "1".into()];
    for layout in [LawLayout::Counts, LawLayout::Observations, LawLayout::Wide] {
        let _ = (read(Some(layout), &[]), read(Some(layout), &swapped));
    }
    read(None, &[]).is_ok()
}

/// A certificate gets a verdict or an error, and is read back as it is written. It counts as
/// accepted if it is proved.
pub fn certificate(bytes: &[u8]) -> bool {
    let Ok(certificate) = Certificate::from_json(&String::from_utf8_lossy(bytes)) else {
        return false;
    };
    let written = certificate.to_json();
    let again = Certificate::from_json(&written).map(|again| again.to_json());
    assert_eq!(again, Ok(written));
    matches!(certificate.verify_on(BRIEF), Ok(Verification::Proved(_)))
}
