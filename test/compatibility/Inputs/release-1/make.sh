#!/usr/bin/env bash
# Says how release 1 made the files beside this script. Tests do not run it, and
# the files must never be made again by a later Ferry.
#
#   git worktree add ../release-1 d0738f5 && ../release-1/build.sh
#   make.sh ../release-1/build/bin/ferry
set -euo pipefail
ferry=$(realpath "${1:?usage: make.sh FERRY-OF-RELEASE-1}")
here=$(realpath "$(dirname "$0")")

# Sources are named without a folder, so that the files hold no path.
work=$(mktemp -d)
trap 'rm -r "$work"' EXIT
cp "$here"/sources/* "$work"
cd "$work"

steps=(--ferry-prepare-host --convert-to-llvm --reconcile-unrealized-casts --ferry-optimize)
"$ferry" mlir-opt "${steps[@]}" library.mlir -o "$here/library.mlir"
"$ferry" mlir-opt "${steps[@]}" library.mlir --emit-bytecode -o "$here/library.mlirbc"
"$ferry" --optimize build -O2 -c library.mlir
"$ferry" --optimize flang -O2 -fopenmp -fopenmp-version=52 \
  -fopenmp-targets=x86_64-pc-linux-gnu -c solver.f90
cp library.o solver.o "$here"
