# How everything is built for WebAssembly. All modules share these flags and one folder, and so one build of the engine.

cd "$(dirname "${BASH_SOURCE[0]}")/.." || exit

readonly TARGET=wasm32-unknown-unknown
readonly BUILT=target/wasm/$TARGET/site
# The toolchain to take from conda-forge where rustup cannot add the target.
readonly SPARE_RUST=1.96.0
readonly SPARE_HOME=$PWD/target/wasm-toolchain

fail() {
  echo "$(basename "$0"): $1" >&2
  exit 1
}

has_target() {
  [ -d "$(rustc --print target-libdir --target $TARGET)" ]
}

find_toolchain() {
  has_target && return
  if [ ! -d "$SPARE_HOME/lib/rustlib/$TARGET" ]; then
    rustup target add $TARGET && has_target && return
    command -v micromamba >/dev/null || fail "Rust's target $TARGET is missing, and rustup could not add it"
    echo "rustup could not add $TARGET; taking Rust $SPARE_RUST from conda-forge" >&2
    micromamba create --quiet --yes --prefix "$SPARE_HOME" --channel conda-forge --no-deps \
      "rust=$SPARE_RUST" "rust-std-$(rustc --print host-tuple)=$SPARE_RUST" "rust-std-$TARGET=$SPARE_RUST"
  fi
  PATH=$SPARE_HOME/bin:$PATH
}

# build_module PACKAGE [CARGO_ARGUMENT...]   Leaves its module in $BUILT.
build_module() {
  # Panic messages name source files, and a module should not tell where those were on this machine.
  local flags=(
    -Ctarget-feature=+simd128
    # The step forces its own inlining, and more of it elsewhere only swells the download.
    -Cllvm-args=-inline-threshold=5
    -Cllvm-args=-inlinehint-threshold=100
    "--remap-path-prefix=${CARGO_HOME:-$HOME/.cargo}=cargo"
    "--remap-path-prefix=$(rustc --print sysroot)=rust"
  )
  VOLERY_SCHEMA=$schema CARGO_ENCODED_RUSTFLAGS=$(IFS=$'\x1f' && echo "${flags[*]}") \
    cargo rustc --locked --package "$@" --lib --crate-type cdylib \
    --profile site --target $TARGET --target-dir target/wasm
}

schema=${VOLERY_SCHEMA:-$(cargo run --quiet --locked --package volery-studio --example schema)}
find_toolchain
[ -d node_modules/binaryen ] || npm ci --no-audit --no-fund
