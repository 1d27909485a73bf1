# shellcheck shell=bash
# Sourced by the other scripts: checks the toolchain, and defines how they build.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
build_cache=${XDG_CACHE_HOME:-$HOME/.cache}/weighbridge-build

# Outside the checkout, so that a fresh clone reuses the compiled dependencies.
export CARGO_TARGET_DIR=${CARGO_TARGET_DIR:-$build_cache/target}

check_toolchain() {
  local min_version version libraries
  min_version=$(sed -n 's/^rust-version = "\(.*\)"/\1/p' "$root/Cargo.toml")
  version=$(rustc --version 2>/dev/null | cut -d ' ' -f 2) || true
  printf '%s\n' "$min_version" "${version:-0}" | sort --version-sort --check=quiet || {
    echo "error: Rust $min_version or later is required, found ${version:-none}. See https://rustup.rs" >&2
    exit 2
  }
  # runtime/wasm/build.rs uses the wasm32v1-none target, or builds it from rust-src.
  libraries=$(rustc --print sysroot)/lib/rustlib
  [[ -d $libraries/wasm32v1-none || -d $libraries/src/rust/library ]] || rustup component add rust-src >&2
}
check_toolchain

# Always the whole workspace in release mode: any other selection changes features and builds
# the dependencies again.
cargo_workspace() {
  local command=$1
  shift
  # For the linker and jemalloc. Debian's g++ brings the C library's headers.
  type -P cc >/dev/null || install_programs g++
  install_programs make
  # Cargo compares modification times, so it would treat another checkout's newer build as fresh.
  if [[ $(cat "$CARGO_TARGET_DIR/checkout" 2>/dev/null) != "$root" ]]; then
    find "$root"/{fuzz,node,pallets,runtime} \( -name lib.rs -o -name build.rs \) -exec touch {} +
    mkdir -p "$CARGO_TARGET_DIR"
    echo "$root" >"$CARGO_TARGET_DIR/checkout"
  fi
  cargo "$command" --manifest-path "$root/Cargo.toml" --locked --release --workspace "$@"
}

# Sets $node. Quiet once the node exists, so that its output is the command's own.
# shellcheck disable=SC2120 # Only some callers choose features.
build_node() {
  node=$CARGO_TARGET_DIR/release/weighbridge-node
  if [[ -x $node ]]; then cargo_workspace build --quiet "$@"; else cargo_workspace build "$@"; fi
}

# Installs each program that is missing from the Debian package of its name.
install_programs() {
  local program missing=() as_root=()
  for program in "$@"; do
    type -P "$program" >/dev/null || missing+=("$program")
  done
  ((${#missing[@]})) || return 0
  command -v apt-get >/dev/null || {
    echo "error: install these with your package manager: ${missing[*]}" >&2
    exit 2
  }
  ((EUID == 0)) || as_root=(sudo)
  "${as_root[@]}" apt-get update -qq >&2
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}" >&2
}
