//! The progress bar. It appears after a second, and only on a terminal.

use std::time::Duration;

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressFinish, ProgressStyle};

const DELAY: Duration = Duration::from_secs(1);

/// A bar that [`show`] draws, until it is finished.
pub fn progress_bar() -> ProgressBar {
    ProgressBar::hidden().with_finish(ProgressFinish::AndClear)
}

pub fn show(bar: &ProgressBar, done: u64, total: u64) {
    if bar.is_finished() || bar.elapsed() < DELAY {
        return;
    }
    if bar.length().is_none() {
        let template = match total {
            0 | 1 => "{spinner} {elapsed}",
            _ => "{wide_bar} {human_pos}/{human_len} {elapsed}",
        };
        bar.set_style(
            ProgressStyle::with_template(template).unwrap_or_else(|_| ProgressStyle::default_bar()),
        );
        bar.set_length(total);
        bar.set_draw_target(ProgressDrawTarget::stderr());
    }
    bar.set_position(done);
    bar.tick();
}
