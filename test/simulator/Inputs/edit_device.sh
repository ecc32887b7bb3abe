#!/usr/bin/env bash
# edit_device.sh OBJECT ARCH SED-SCRIPT OUTPUT
# Copies an object file with its device IR edited, and fails if nothing changes.
set -euo pipefail
object=$1 arch=$2 script=$3 output=$4

llvm-offload-binary "$object" "--image=file=$output.bc,arch=$arch"
opt -S "$output.bc" -o "$output.before.ll"
sed -E "$script" "$output.before.ll" >"$output.after.ll"
not cmp -s "$output.before.ll" "$output.after.ll"
llvm-as "$output.after.ll" -o "$output.bc"
triple=$(sed -n 's/^target triple = "\(.*\)"/\1/p' "$output.after.ll")
llvm-offload-binary -o "$output.packed" "--image=file=$output.bc,triple=$triple,arch=$arch,kind=openmp"
llvm-objcopy --update-section ".llvm.offloading=$output.packed" "$object" "$output"
