# Where the scripts find Rust and put what they build. Sourced from the project's root.

# A shell that was open while rustup ran does not have this on its path yet.
PATH=$PATH:${CARGO_HOME:-${HOME:-}/.cargo}/bin

# GMP cannot be built under a path with a space in it.
case $PWD in
    *' '*) target=${XDG_CACHE_HOME:-${HOME:-}/.cache}/kjump/target-$(pwd | cksum | cut -d ' ' -f 1) ;;
    *) target=$PWD/target ;;
esac
export CARGO_TARGET_DIR="${CARGO_TARGET_DIR:-$target}"
