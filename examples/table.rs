//! A table of draw probabilities, on all cores and with a limit on its time.
//!
//!     cargo run --release --example table

use std::time::Duration;

use kjump::{Cancel, Law, Request};

fn main() -> kjump::Result<()> {
    let cancel = Cancel::default();
    let request = Request::new().law(Law::parse("binary(p)")?).k(1..=3);
    let plan = request
        .over("p", "0.5..0.9:0.1")
        .cancel(&cancel)
        .outcomes()?;
    std::thread::spawn(move || {
        std::thread::sleep(Duration::from_secs(10));
        cancel.request("ten seconds have passed");
    });
    let table = plan.run()?;
    for (case, answer) in table.rows {
        let values = Vec::from_iter(case.values());
        println!("k = {:?}, {values:?}: {}", case.k(), answer.value.draw);
    }
    for left in table.ending.left {
        println!("left at {}: {}", left.place, left.reason);
    }
    Ok(())
}
