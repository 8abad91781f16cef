# Where the scripts find Rust and put what they build. Sourced from the project's root.

# Where rustup puts cargo. It comes first, since a distribution's cargo may be too old.
cargo_bin=${CARGO_HOME:-${HOME:-}/.cargo}/bin
PATH=$cargo_bin:$PATH

# GMP cannot be built under a path with a space in it.
case $PWD in
    *' '*) target=${XDG_CACHE_HOME:-${HOME:-}/.cache}/kjump/target-$(pwd | cksum | cut -d ' ' -f 1) ;;
    *) target=$PWD/target ;;
esac
export CARGO_TARGET_DIR="${CARGO_TARGET_DIR:-$target}"
