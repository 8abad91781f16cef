//! Where draws begin for Poisson laws, and the slope of the draw probability just beyond.
//!
//!     cargo run --release --example critical

use kjump::{Game, Law, Options, Play};

fn main() -> kjump::Result<()> {
    let (law, options) = (
        Law::parse("poisson(lambda)")?,
        Options::default().digits(25)?,
    );
    for k in 1..=4 {
        let answer = Game::new(law.clone(), k, Play::Normal)?.transitions(None, &options)?;
        for transition in &answer.value.list {
            println!("k = {k}: draws {} λ = {}", transition.draws, transition.at);
        }
        for left in &answer.left {
            println!("k = {k}: undecided on {:?}: {}", left.region, left.reason);
        }
    }
    let slope = kjump::evaluate(
        "diff(nd_2, lambda)",
        &law,
        &[("lambda", "ncrit_2 + 1e-9")],
        &options,
    )?;
    println!("nd_2 starts with a slope of {}", slope.value);
    Ok(())
}
