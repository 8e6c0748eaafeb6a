# shellcheck shell=bash disable=SC2154,SC2034
# Following a trace as it is written, and opening several as one.

# It takes the seconds for which the writer goes on.
measure_following() {
  local rate=20000000 writer latest
  printf '\nSimulated, written at 20 MB a second for %d s\n' "$1"
  : >"$work/trace"
  "$build/tests/write-trace" $((rate * $1)) 256 26 $rate >>"$work/trace" 2>"$work/written" &
  writer=$!
  measure "${display[@]}" "${timed[@]}" "$build/tests/timed-follow" "$work/trace"
  wait $writer
  report "peak RSS of the window, on all pages" "$peak" MB '<=' 400
  # The first is left out, as the window is still starting. Of several that came in one frame, the earliest is timed.
  awk 'NR == FNR { bytes[NR] = $1; time[NR] = $2; next }
       { while (bytes[at] < size + ($2 - size) / ($1 - shown)) at++
         if (FNR > 1) print int(($3 - time[at]) / 1000); shown = $1; size = $2 }' \
    "$work/written" "$work/out" | sort -n >"$work/delays"
  latest=$(tail -n 1 "$work/delays")
  report "longest time from a flush until it is shown" "$latest" ms '<=' 1000 \
    "the median of $(wc -l <"$work/delays") is $(median <"$work/delays") ms"
  rm "$work/trace"
}

# It takes the megabytes of each.
measure_several() {
  local i n_each=0
  printf '\nSimulated, twenty traces of %d MB\n' "$1"
  mkdir "$work/nodes"
  for i in $(seq 20); do
    "$build/tests/write-trace" $(($1 * 1000000)) $((240 + i)) 26 >"$work/nodes/n$i.trace"
    n_each=$((n_each + $("$cli" stats --no-cache --json "$work/nodes/n$i.trace" | add_up count)))
  done
  measure "${timed[@]}" "$cli" stats --json "$work/nodes"
  [ "$(add_up count <"$work/out")" = $n_each ] || disagree "The traces together have other regions than each alone."
  report "peak RSS of stats" "$peak" MB '<=' 200 "$seconds s"
  measure "${display[@]}" "${timed[@]}" "$build/tests/timed-follow" "$work/nodes"
  report "peak RSS of the window, on all pages" "$peak" MB '<=' 400 "$seconds s"
  rm -r "$work/nodes"
}
