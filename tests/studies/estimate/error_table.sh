#!/bin/sh
# Prints a Markdown table of `estimate` beside `run`. Usage: error_table.sh STAMPEDE SCENARIO...
set -eu
stampede=$1
shift
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

echo '| Scenario | Verdict | Failed | Lowest hit ratio | Peak queries a second | Excess queries | Recovery, s | Notes |'
echo '|---|---|--:|--:|--:|--:|--:|---|'
for scenario in "$@"; do
  "$stampede" estimate "$scenario" >"$work/estimate.csv" 2>"$work/notes"
  "$stampede" run "$scenario" --out "$work/run" >/dev/null 2>&1 || [ $? -eq 3 ]
  awk -F, -v name="$(basename "$scenario" .toml)" '
    function one(value, form) { return value == "" ? "-" : sprintf(form, value) }
    function both(metric, form) { return one(estimated[metric], form) " / " one(simulated[metric], form) }
    function note(word) { notes = notes (notes ? ", " : "") word }
    FILENAME ~ /estimate.csv$/ { estimated[$1] = $2 }
    FILENAME ~ /summary.csv$/ { simulated[$1] = $2 }
    /estimate leaves out/ { note("leaves out") }
    /too small/ { note("too small") }
    /tipping point/ { note("tipping point") }
    END {
      verdict = estimated["verdict"] == simulated["verdict"] ? "both " simulated["verdict"] : both("verdict", "%s")
      print "| " name, verdict, both("failed_ratio", "%.3f"), both("hit_ratio_min", "%.3f"), both("db_peak_per_s", "%.0f"),
        both("excess_db_queries", "%.0f"), both("recovery_s", "%g"), notes " |"
    }' OFS=' | ' "$work/estimate.csv" "$work/run/summary.csv" "$work/notes"
done
