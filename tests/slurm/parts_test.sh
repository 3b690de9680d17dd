#!/usr/bin/env bash
# Splits one comparison with GNU parallel and with a Slurm of two nodes, and checks that each gives the tables
# of a plain run. It needs root, for Slurm's daemons. They get a network of their own, with only loopback.
#
# usage: tests/slurm/parts_test.sh PROGRAM
set -euo pipefail

if [[ ${1:-} != --isolated ]]; then
  exec unshare --net "$0" --isolated "$(realpath "${1:?usage: $0 PROGRAM}")"
fi
stampede=$2
scratch=$(mktemp -d)
daemons=()

finish() {
  local status=$?
  ((status == 0)) || tail -n 20 "$scratch"/*.log "$scratch"/*/*/slurm-*.out >&2 || true
  ((${#daemons[@]} == 0)) || kill "${daemons[@]}" 2>/dev/null || true
  wait
  rm -rf "$scratch"
}
trap finish EXIT

fail() {
  echo "FAILED: $*" >&2
  exit 1
}

# wait_until WHAT COMMAND...
wait_until() {
  local deadline=$((SECONDS + 180))
  until "${@:2}"; do
    ((SECONDS < deadline)) || fail "gave up waiting until $1"
    sleep 0.5
  done
}

start_daemon() {
  "$@" >>"$scratch/$1.log" 2>&1 &
  daemons+=($!)
}

nodes_are_idle() { [[ $(sinfo --noheader --states=idle --format=%D 2>/dev/null) == 2 ]]; }
queue_is_empty() { local jobs && jobs=$(squeue --noheader) && [[ -z $jobs ]]; }

start_slurm() {
  local host
  host=$(hostname -s)
  ip link set lo up
  ip address add 127.0.0.2/8 dev lo # with only 127.0.0.1, getaddrinfo finds no address family in use
  mkdir "$scratch/state" "$scratch/spool"
  (umask 077 && head -c 128 /dev/urandom >"$scratch/munge.key")
  export SLURM_CONF=$scratch/slurm.conf
  cat >"$SLURM_CONF" <<EOF
ClusterName=test
SlurmctldHost=$host(127.0.0.1)
SlurmUser=root
AuthType=auth/munge
AuthInfo=socket=$scratch/munge.sock
StateSaveLocation=$scratch/state
SlurmdSpoolDir=$scratch/spool/%n
SlurmctldPidFile=$scratch/slurmctld.pid
SlurmdPidFile=$scratch/%n.pid
ProctrackType=proctrack/pgid
TaskPlugin=task/none
MpiDefault=none
MailProg=/bin/true
SelectType=select/cons_tres
SlurmdParameters=config_overrides
ReturnToService=2
NodeName=n1 NodeHostname=$host NodeAddr=127.0.0.1 Port=17001 CPUs=1
NodeName=n2 NodeHostname=$host NodeAddr=127.0.0.1 Port=17002 CPUs=1
PartitionName=all Nodes=ALL Default=YES State=UP
EOF
  start_daemon munged --foreground --force --key-file="$scratch/munge.key" --socket="$scratch/munge.sock" \
    --pid-file="$scratch/munged.pid" --seed-file="$scratch/munge.seed"
  wait_until "munged listens" test -S "$scratch/munge.sock"
  start_daemon slurmctld -D -c
  start_daemon slurmd -D -N n1
  start_daemon slurmd -D -N n2
  wait_until "both nodes are idle" nodes_are_idle
}

same_tables_in() {
  local table
  for table in runs.csv comparison.csv series.csv findings.csv comparison.md; do
    cmp "plain/$table" "$1/$table" || fail "$table differs in $1"
  done
}

# The names hold characters that mean something to a shell, or in a file name for sbatch.
mkdir "$scratch/Ann's \$work"
cd "$scratch/Ann's \$work"
cat >"a join.toml" <<'EOF'
duration = "12s"
workload = [{ rate = 2000, keys = 5000 }]
cache = { nodes = 4, capacity = 500 }
event = [{ at = "2s", action = "join", nodes = 2 }]
EOF
study=(compare "a join.toml" --repeat 3 --vary 'cache.partitioner=modulo,{ kind = "ring", vnodes = 40 }'
  --set "event.1.name=it's \$(echo grown); \`echo twice\`")
"$stampede" "${study[@]}" --out plain >/dev/null

seq 4 | HOME=$scratch parallel --quote --halt now,fail=1 \
  "$stampede" "${study[@]}" --out parallel --jobs 1 --part {}/4 >/dev/null
"$stampede" "${study[@]}" --out parallel >"$scratch/parallel.log"
grep -q "Reused 6 of 6 runs" "$scratch/parallel.log" || fail "GNU parallel left runs undone"
same_tables_in parallel
echo "ok: GNU parallel"

start_slurm
out='on slurm 100%j'
"$stampede" "${study[@]}" --out "$out" --on slurm --tasks 4
wait_until "the jobs are done" queue_is_empty
[[ $(cat "$out"/slurm-*_*.out | grep -c "of 4 is saved") == 4 ]] || fail "not every task saved its part"
grep -q "Reused 6 of 6 runs" "$out"/slurm-*.out || fail "the tables were not gathered from the array's runs"
same_tables_in "$out"
echo "ok: Slurm"
