#!/usr/bin/env bash
# usage: run-programs.sh ARCH PROGRAM.f90...
#
# Builds each self-checking program for a GPU with the `ferry` on PATH, optimised
# and not, and runs it. It passes if it succeeds and its last word is PASS. A
# first line "! FLAGS: ..." gives a program flags of its own.
set -uo pipefail

arch=$1
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

passes() {
  local flags
  read -ra flags < <(sed -n '1s/^! FLAGS://p' "$1")
  ferry flang -fopenmp -fopenmp-version=52 "--offload-arch=$arch" "$2" "${flags[@]}" \
    -module-dir "$scratch" "$1" -o "$scratch/program" &&
    OMP_TARGET_OFFLOAD=MANDATORY timeout 300 "$scratch/program" | tee "$scratch/output" &&
    [[ $(awk 'NF { last = $NF } END { print last }' "$scratch/output") == PASS ]]
}

passed=0
for program in "${@:2}"; do
  verdict=ok
  for level in -O0 -O2; do
    if ! passes "$program" $level >"$scratch/log" 2>&1; then
      verdict="FAILED at $level"
      break
    fi
  done
  printf '%s: %s\n' "$program" "$verdict"
  if [[ $verdict == ok ]]; then
    passed=$((passed + 1))
  else
    tail -n 10 "$scratch/log" | sed 's/^/    /'
  fi
done
printf '%d of %d passed on %s\n' $passed $(($# - 1)) "$arch"
((passed > 0 && passed == $# - 1))
