# Where the scripts find Rust and put what they build. Sourced from the project's root.

# Where rustup puts cargo. It comes first, since a distribution's cargo may be too old.
cargo_bin=${CARGO_HOME:-${HOME:-}/.cargo}/bin
PATH=$cargo_bin:$PATH

# GMP's build runs a long shell script for each file, which bash is slow to read.
export CONFIG_SHELL="${CONFIG_SHELL:-/bin/sh}"

# GMP cannot be built under a path with a space in it.
case $PWD in
    *' '*) target=${XDG_CACHE_HOME:-${HOME:-}/.cache}/kjump/target-$(pwd | cksum | cut -d ' ' -f 1) ;;
    *) target=$PWD/target ;;
esac
export CARGO_TARGET_DIR="${CARGO_TARGET_DIR:-$target}"
