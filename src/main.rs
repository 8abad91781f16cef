//! The `kjump` command.

fn main() -> std::process::ExitCode {
    kjump::run_cli()
}
