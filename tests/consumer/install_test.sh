#!/bin/bash
# Installs a build, and uses its command and its library from outside the tree.
set -euo pipefail
build=$1
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
cp -r "$(dirname "$0")" "$folder/source"
cd "$folder"

cmake --install "$build" --prefix "$folder/prefix"
cmake -S source -B build -DCMAKE_PREFIX_PATH="$folder/prefix"
cmake --build build
build/consumer
prefix/bin/hadal render consumer.png -o again.png
cmp consumer.png again.png
