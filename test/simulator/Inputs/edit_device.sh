#!/usr/bin/env bash
# edit_device.sh OBJECT ARCH SED-SCRIPT OUTPUT [PASSES]
# Copies an object file with its device IR edited, and fails if nothing changes.
# The passes run after the edit.
set -euo pipefail
object=$1 arch=$2 script=$3 output=$4 passes=${5:-verify}

llvm-offload-binary "$object" "--image=file=$output.bc,arch=$arch"
opt -S "$output.bc" -o "$output.before.ll"
sed -E "$script" "$output.before.ll" >"$output.after.ll"
not cmp -s "$output.before.ll" "$output.after.ll"
opt -passes="$passes" "$output.after.ll" -o "$output.bc"
triple=$(sed -n 's/^target triple = "\(.*\)"/\1/p' "$output.after.ll")
llvm-offload-binary -o "$output.packed" "--image=file=$output.bc,triple=$triple,arch=$arch,kind=openmp"
llvm-objcopy --update-section ".llvm.offloading=$output.packed" "$object" "$output"
