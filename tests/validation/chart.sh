#!/bin/sh
# Draws the chart of docs/validation.md, from the results that recordings.sh leaves.
# Usage: tests/validation/chart.sh > docs/images/tipping-point.svg
set -eu
cd "$(dirname "$0")/../.."
LC_ALL=C awk -F, '
  function x(seconds) { return 50 + 9 * seconds }
  function y(percent) { return 250 - 2.1 * percent }
  function label(left, top, text, style) { printf "<text x=\"%d\" y=\"%d\" %s>%s</text>\n", left, top, style, text }
  BEGIN {
    print "<svg xmlns=\"http://www.w3.org/2000/svg\" viewBox=\"0 0 720 285\" font-family=\"sans-serif\" font-size=\"13\">"
    print "<rect width=\"720\" height=\"285\" fill=\"white\"/>"
    label(x(0), 22, "Hit ratio on real servers (dots) and in the simulator (lines)", "font-weight=\"bold\"")
    for (percent = 0; percent <= 100; percent += 25) {
      printf "<path d=\"M%d %dH%d\" stroke=\"#ddd\"/>\n", x(0), y(percent), x(60)
      label(x(0) - 6, y(percent) + 4, percent "%", "text-anchor=\"end\"")
    }
    for (second = 0; second <= 60; second += 10) label(x(second), 270, second " s", "text-anchor=\"middle\"")
    printf "<path d=\"M%d %dV%d\" stroke=\"#888\" stroke-dasharray=\"4\"/>\n", x(30), y(0), y(100)
    label(x(30) - 6, y(0) - 8, "flush", "text-anchor=\"end\"")
  }
  FNR == 1 { series++; for (i = 1; i <= NF; i++) at[$i] = i; next }
  {
    last[series] = y(100 * $at["hits"] / $at["requests"])
    path[series] = path[series] sprintf(series % 2 ? "M%.1f %.1fh0" : FNR == 2 ? "M%.1f %.1f" : "L%.1f %.1f",
                                        x($at["time_s"] + 0.5), last[series])
  }
  END {
    for (i = 1; i <= 4; i++) {
      colour = i <= 2 ? "#d55e00" : "#0072b2"
      printf "<path d=\"%s\" fill=\"none\" stroke=\"%s\" stroke-linecap=\"round\" stroke-width=\"%s\"/>\n",
        path[i], colour, i % 2 ? 5 : 1.2
      if (i % 2) label(x(60) + 8, last[i] + 4, (i == 1 ? 10 : 11) " connections", "fill=\"" colour "\"")
    }
    print "</svg>"
  }' tests/data/cluster/metastable-edge-10/observed.csv out/validation/metastable-edge-10/timeseries.csv \
  tests/data/cluster/metastable-edge-11/observed.csv out/validation/metastable-edge-11/timeseries.csv
