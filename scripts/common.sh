# What the scripts share. Source it from a script in this folder.

cd "$(dirname "${BASH_SOURCE[0]}")/.." || exit
target=${CARGO_TARGET_DIR:-$PWD/target}

heading() { printf '\n== %s\n' "$*"; }

# apt_install PACKAGE...
apt_install() {
  command -v apt-get >/dev/null || {
    echo "Please install these, and run this again: $*" >&2
    exit 1
  }
  local as_root=()
  [ "$(id -u)" = 0 ] || as_root=(sudo)
  "${as_root[@]}" apt-get update -qq
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "$@"
}

# need PROGRAM:PACKAGE...   Installs the Debian package of each program that is missing.
need() {
  local pair missing=()
  for pair; do command -v "${pair%%:*}" >/dev/null || missing+=("${pair#*:}"); done
  [ ${#missing[@]} = 0 ] || apt_install "${missing[@]}"
}

# Installs Open MPI, and the libclang with which the `mpi` crate reads its header. `--workspace` needs both.
need_mpi() {
  need mpirun:openmpi-bin
  [ -f "$(mpicc --showme:incdirs 2>/dev/null | cut -d ' ' -f 1)/mpi.h" ] || apt_install libopenmpi-dev
  [ -n "${LIBCLANG_PATH:-}" ] || compgen -G '/usr/lib*/llvm*/lib*/libclang.so' >/dev/null ||
    compgen -G '/usr/lib*/libclang.so' >/dev/null || apt_install libclang-dev
}

# Installs Mesa's software adapter, unless there is a Vulkan driver already.
need_vulkan() {
  compgen -G '/usr/share/vulkan/icd.d/*.json' >/dev/null || apt_install libvulkan1 mesa-vulkan-drivers
}

# python_with ARGUMENT...   Puts a private Python on the PATH, and has pip install these into it.
python_with() {
  need python3:python3
  python3 -c 'import ensurepip' 2>/dev/null || apt_install python3-venv
  [ -x "$target/venv/bin/pip" ] || python3 -m venv --clear "$target/venv"
  # PyO3 is compiled again whenever the PATH changes.
  [[ $PATH == "$target/venv/bin:"* ]] || PATH=$target/venv/bin:$PATH
  pip install --quiet --disable-pip-version-check "$@"
}

# Makes the development build, and puts the Python package of it on the PYTHONPATH.
build_python_package() {
  need_mpi
  # With all targets the features are those of `cargo test`, so that nothing is compiled twice.
  cargo build --locked --workspace --all-targets
  export PYTHONPATH=$target/python
  rm -rf "$PYTHONPATH"
  mkdir "$PYTHONPATH"
  cp -r crates/volery-py/python/volery "$PYTHONPATH"
  ln -s "$target/debug/libvolery_py.so" "$PYTHONPATH/volery/_native.abi3.so"
}
