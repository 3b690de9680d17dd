#!/usr/bin/env bash
# shellcheck source=tests/install/common.bash
source "$(dirname "$0")/common.bash"

cmake --install "$build" --prefix first >/dev/null
mv first prefix # an installation can be moved
try_consumer -DCMAKE_PREFIX_PATH="$scratch/prefix"

[[ $(find prefix/include -type f) == prefix/include/stampede/stampede.hpp ]]
nm --dynamic --defined-only --demangle "$(find prefix -name libstampede.so)" >exported.txt
grep -q 'stampede::v1::Scenario::run' exported.txt
if grep -v 'stampede::v1::' exported.txt; then exit 1; fi
