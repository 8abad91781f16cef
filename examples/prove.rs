//! Proves a claim on a range, and checks the certificate as a referee would.
//!
//!     cargo run --release --example prove

use kjump::{Certificate, Law, Options, Verdict, Verification};

fn main() -> kjump::Result<()> {
    let law = Law::parse("poisson(lambda)")?;
    let ranges = [("lambda", "2..5"), ("x", "0..c_2")];
    match kjump::prove("H_2''(x) > 0", &law, &ranges, &Options::default())? {
        Verdict::Proved(certificate) => {
            match Certificate::from_json(&certificate.to_json())?.verify()? {
                Verification::Proved(theorems) => println!("{}", theorems[0].statement),
                other => println!("not confirmed: {other:?}"),
            }
        }
        other => println!("not proved: {other:?}"),
    }
    Ok(())
}
