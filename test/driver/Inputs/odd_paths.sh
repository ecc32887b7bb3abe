#!/bin/bash
# usage: odd_paths.sh INPUTS EMPTY-FOLDER
set -eu
odd="a b;c,d='e' \"é\" {f} \$(g)"
mkdir -p "$2/$odd/temp $odd"
cd "$2/$odd"
export TMPDIR="$PWD/temp $odd"
sed 's/$/\r/' "$1/increment.mlir" >"$odd.mlir"
cp "$1/main.c" "main ${odd/,}.c"

ferry build -g "$PWD/$odd.mlir" "main ${odd/,}.c" -o "$odd"
"./$odd"
ferry run --save-temps "$odd.mlir" "main ${odd/,}.c"

mv -- "$odd.mlir" -dash.mlir
mv "main ${odd/,}.c" @at.c
ferry build -c -- -dash.mlir @at.c
ferry run ./-dash.o @at.o
rmdir "$TMPDIR"
