//! The `kjump` command.

// MPFR allocates for every number, and this also replaces the `malloc` that it calls.
#[cfg(feature = "mimalloc")]
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    kjump::run_cli(std::env::args_os().skip(1).collect()).into()
}
