#!/usr/bin/env bash
# Sets Ferry up on Debian 12 and builds it into build/.
set -euo pipefail
caller=$PWD
cd "$(dirname "$0")"

usage() {
  cat <<'END'
usage: ./build.sh [build|demo|test|gpu [ARCH] [FOLDER...]|bench [ARGUMENT...]|packages [PACKAGE...]]

  build     install missing Debian packages, then build build/ (the default)
  demo      build, translate a small module, and run an offloaded program on
            the CPU device and on the simulated GPU
  test      build, then run the unit tests and the lit suite
  gpu       build, then run the self-checking Fortran programs, and those in
            each FOLDER, on this machine's GPU; ARCH is as in sm_90 or gfx90a
  bench     build, then measure Ferry beside the stock tools
  packages  only install what is missing, and any further PACKAGEs

With LLVM_ROOT set to the prefix of another LLVM 22, Debian's is not installed.
END
}

llvm_packages=(clang-22 clang-tools-22 flang-22 libmlir-22-dev liboffload-22-dev
  libomp-22-dev lld-22 llvm-22-dev llvm-22-tools mlir-22-tools)
build_packages=(cmake libclc-22 ninja-build)
test_packages=(dpkg-dev file g++ gdb make python3)

say() { printf '==> %s\n' "$*"; }

show() {
  printf '$ %s\n' "$*"
  "$@"
}

fail() {
  printf 'build.sh: error: %s\n' "$*" >&2
  exit 1
}

install_packages() {
  local wanted=("${build_packages[@]}" "$@") missing=() package as_root=()
  [[ -n ${LLVM_ROOT:-} ]] || wanted+=("${llvm_packages[@]}")
  if ! command -v dpkg-query >/dev/null; then
    say "This is not Debian, so nothing is installed. Ferry needs: ${wanted[*]}"
    return
  fi
  for package in "${wanted[@]}"; do
    [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed* ]] ||
      missing+=("$package")
  done
  ((${#missing[@]})) || return 0

  say "Installing ${missing[*]}"
  if ((EUID != 0)); then
    command -v sudo >/dev/null || fail "there is no sudo; as root, run: apt-get install ${missing[*]}"
    as_root=(sudo)
  fi
  "${as_root[@]}" apt-get update -qq
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get install -y -qq --no-install-recommends "${missing[@]}"
}

build() {
  install_packages "$@"
  say "Building build/"
  [[ -f build/build.ninja || -f build/Makefile ]] ||
    cmake -S . -B build -G Ninja --log-level=WARNING
  cmake --build build
}

demo() {
  local ferry=build/bin/ferry
  mkdir -p build/demo
  say "Translating a module. Its map types and its launch:"
  show $ferry mlir-translate --mlir-to-llvmir docs/demo/increment.mlir -o build/demo/increment.ll
  grep -E '^@.offload_maptypes|call .*@__tgt_target_kernel' build/demo/increment.ll
  say "Building a Fortran program for the CPU device, and running it:"
  show $ferry flang -fopenmp -fopenmp-targets=x86_64-pc-linux-gnu docs/demo/saxpy.f90 \
    -o build/demo/saxpy
  show env OMP_TARGET_OFFLOAD=MANDATORY build/demo/saxpy
  say "Building it for an NVIDIA GPU, and running it on the simulated one:"
  show $ferry --simulate flang -fopenmp --offload-arch=sm_90 -O2 docs/demo/saxpy.f90 \
    -o build/demo/saxpy-simulated
  show env OMP_TARGET_OFFLOAD=MANDATORY build/demo/saxpy-simulated
  say "Done. To use Ferry: export PATH=\"$PWD/build/bin:\$PATH\""
}

run_tests() {
  local status=0
  ctest --test-dir build --output-on-failure --exclude-regex '^lit$' || status=$?
  cmake --build build --target check-lit || status=$?
  return $status
}

run_on_gpu() {
  local bindir found arch folder programs
  bindir=${LLVM_ROOT:+$LLVM_ROOT/bin}
  found=$("${bindir:-$(llvm-config-22 --bindir)}/offload-arch" 2>/dev/null) || true
  [[ -n $found ]] ||
    fail "this machine has no NVIDIA or AMD GPU with a driver; ./build.sh test uses the simulated one"
  arch=${found%%$'\n'*}
  if [[ ${1:-} == sm_* || ${1:-} == gfx* ]]; then
    arch=$1
    shift
  fi
  mapfile -t programs < <(grep -l '%runs-on-gpus' test/fortran/*.f90)
  for folder in "$@"; do
    [[ $folder == /* ]] || folder=$caller/$folder
    compgen -G "$folder/*.f90" >/dev/null || fail "there is no .f90 file in $folder"
    programs+=("$folder"/*.f90)
  done
  build
  say "Running ${#programs[@]} programs on $arch"
  PATH="$PWD/build/bin:$PATH" FERRY_OPTIONS='' test/device-link/run-programs.sh "$arch" "${programs[@]}"
}

case ${1:-build} in
build) build ;;
demo)
  build
  demo
  ;;
test)
  build "${test_packages[@]}"
  run_tests
  ;;
gpu)
  install_packages
  run_on_gpu "${@:2}"
  ;;
bench)
  build python3
  PATH="$PWD/build/bin:$PATH" python3 test/bench/bench.py "${@:2}"
  ;;
packages) install_packages "${@:2}" ;;
-h | --help | help) usage ;;
*)
  usage >&2
  exit 1
  ;;
esac
