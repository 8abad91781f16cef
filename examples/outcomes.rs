//! The first player's chances and the fixed points of H, for one law.
//!
//!     cargo run --release --example outcomes

use kjump::{Game, Law, Options, Play};

fn main() -> kjump::Result<()> {
    let game = Game::new(Law::parse("binomial(3, 0.6)")?, 2, Play::Normal)?;
    let options = Options::default().digits(30)?;

    let outcomes = game.outcomes(&options)?.value;
    println!(
        "lose {}\nwin  {}\ndraw {}",
        outcomes.lose, outcomes.win, outcomes.draw
    );

    for point in game.fixed_points(&options)?.value {
        println!(
            "fixed point in [{}, {}], slope {}",
            point.x.lo(),
            point.x.hi(),
            point.slope
        );
    }
    Ok(())
}
