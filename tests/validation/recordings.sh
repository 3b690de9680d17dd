#!/bin/sh
# Replays recordings of real servers, and prints how far the simulator is from each as a Markdown table.
# Usage: tests/validation/recordings.sh [FOLDER]
# Each folder inside FOLDER holds a scenario.toml and an observed.csv. Results go to out/validation/.
set -eu
root=$(dirname "$0")/../..
echo '| Recording | Hit ratio, mean error | Worst second | Queries, real | Error | Longest queue, real | Simulated | Verdict |'
echo '|---|--:|--:|--:|--:|--:|--:|---|'
for observed in "${1:-$root/tests/data/cluster}"/*/observed.csv; do
  folder=$(dirname "$observed")
  name=$(basename "$folder")
  out=$root/out/validation/$name
  "$root/build/stampede" run "$folder/scenario.toml" --out "$out" >/dev/null
  LC_ALL=C awk -F, -v name="$name" -v verdict="$(sed -n 's/^verdict,//p' "$out/summary.csv")" '
    FNR == 1 { side = side ? "simulated" : "real"; for (i = 1; i <= NF; i++) at[$i] = i; next }
    {
      hits[side, FNR] = 100 * $at["hits"] / $at["requests"]
      queries[side] += $at["db_queries"]
      if ($at["db_queue_max"] > queue[side]) queue[side] = $at["db_queue_max"]
    }
    side == "simulated" {
      gap = hits["real", FNR] - hits[side, FNR]
      if (gap < 0) gap = -gap
      if (gap > worst) worst = gap
      gaps += gap
    }
    END {
      printf "| %s | %.2f | %.2f | %d | %+.2f%% | %d | %d | %s |\n", name, gaps / (FNR - 1), worst, queries["real"],
        100 * (queries["simulated"] / queries["real"] - 1), queue["real"], queue["simulated"], verdict
    }' "$observed" "$out/timeseries.csv"
done
