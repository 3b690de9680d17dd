#!/usr/bin/env bash
# shellcheck source=tests/install/common.bash
source "$(dirname "$0")/common.bash"

# A repository of the sources as they are now, committed or not.
git init --quiet --bare --initial-branch=main stampede.git
snapshot=(git -C "$here/../.." --git-dir="$scratch/stampede.git" --work-tree=.)
"${snapshot[@]}" add --all
"${snapshot[@]}" -c user.name=test -c user.email=test@example.invalid -c commit.gpgsign=false \
  commit --quiet --message=snapshot

try_consumer -DSTAMPEDE_URL="file://$scratch/stampede.git"
[[ ! -e consumer/_deps/stampede-build/stampede ]] # the library is all that is built
