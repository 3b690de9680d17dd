# shellcheck shell=bash
# Sourced by each test, whose argument is the build folder. It leaves the test in an empty folder of its own.
set -euo pipefail
here=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
build=$(cd "$1" && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
trap 'echo "failed: $BASH_COMMAND" >&2' ERR
cd "$scratch"

# Builds the consumer with these arguments to CMake, and runs it.
try_consumer() {
  cmake -S "$here/consumer" -B consumer -G Ninja "$@"
  cmake --build consumer --parallel "$(getconf _NPROCESSORS_ONLN)"
  consumer/compare_partitioners "$here/consumer/join.toml" | tee printed.txt
  # From 4 nodes to 5, a remainder moves four keys in five, and a consistent scheme one.
  grep -qx 'modulo moves 0.8 of the keys' printed.txt
  grep -qx 'highest-score moves 0.2 of the keys' printed.txt
}

export build
