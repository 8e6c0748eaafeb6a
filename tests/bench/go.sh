# shellcheck shell=bash disable=SC2154,SC2034
# The figures of Go traces, and their peers.

# Go's reader is internal to Go, so an overlay makes the peer's source appear inside GOROOT.
build_go_programs() {
  local main
  command -v go >/dev/null || return 1
  main=$(go env GOROOT)/src/internal/trace/baseline/main.go
  echo "{\"Replace\": {\"$main\": \"$here/go-baseline/reader.go\"}}" >"$work/overlay.json"
  (cd "$work" && go build -trimpath -overlay overlay.json -o go-reader "$main") &&
    (cd "$here/go-workload" && go build -trimpath -buildvcs=false -o "$work/kvdemo" .)
}

make_trace() {
  if [ -n "$has_go" ]; then
    GOMAXPROCS=8 "$work/kvdemo" -o "$work/trace" -fast -clients 256 -ranges 200 -size "$1"
  else
    "$build/tests/write-trace" "$(($1 * 1000000))" 256 26 >"$work/trace"
  fi
}

# A region that began is complete or incomplete, so the peer's count must lie between ours.
check_against_peer() {
  "$cli" stats --json "$work/trace" | sed -n 's/.*"count": \([0-9]*\).*"incomplete": \([0-9]*\).*/\1 \2/p' |
    awk -v begun="$1" '{ low += $1; high += $1 + $2 } END { exit !(low > 0 && low <= begun && begun <= high) }' ||
    { echo "Spanlight and Go's reader disagree on the number of regions." >&2; exit 1; }
}

time_stats() { measure "${timed[@]}" "$cli" stats --no-cache --by workload "$@"; }
count_events() { "$cli" events --count --json --no-cache "$1" 2>/dev/null | add_up count; }

# All run by turns. Two programs of one thread, side by side, show what the machine's two cores are worth.
measure_speed() {
  local round ours one pair floor net n_go n_net
  "$build/tests/write-nettrace" server "$((megabytes * 500000))" >"$work/net"
  sync "$work/net" "$work/trace"
  for round in $(seq "$1"); do
    time_stats --jobs 2 "$work/trace"
    ours=$seconds
    mv "$work/out" "$work/answer"
    time_stats --jobs 1 "$work/trace"
    one=$seconds
    cmp "$work/out" "$work/answer"
    "$cli" stats --no-cache --by workload --jobs 1 "$work/trace" >/dev/null &
    time_stats --jobs 1 "$work/trace"
    pair=$seconds
    wait $!
    time_stats --jobs 2 "$work/net" 2>/dev/null
    net=$seconds
    measure "${timed[@]}" "$build/tests/go-floor" "$work/trace"
    echo "$ours $one $pair $net $seconds $round"
  done >"$work/speeds"
  ours=$(column 1 "$work/speeds") one=$(column 2 "$work/speeds") pair=$(column 3 "$work/speeds")
  net=$(column 4 "$work/speeds") floor=$(column 5 "$work/speeds")
  n_go=$(cat "$work/out") n_net=$(count_events "$work/net")
  rm "$work/net"

  if [ -n "$has_go" ]; then
    measure "${timed[@]}" "$work/go-reader" "$work/trace"
    check_against_peer "$(cut -d' ' -f1 "$work/out")"
    report "Go's own reader / stats --by workload" "$(calculate 1 "$seconds / $ours")" x '>=' 16 "$seconds s, $ours s"
  fi
  report "one thread / two" "$(calculate 2 "$one / $ours")" x '>=' 1.7 \
    "$one s, $ours s; two programs get $(calculate 2 "2 * $one / $pair") x"
  report "events a second, NetTrace / Go" "$(calculate 2 "$n_net / $net / ($n_go / $ours)")" x '>=' 0.33 \
    "$(calculate 1 "$n_net / $net / 1e6") and $(calculate 1 "$n_go / $ours / 1e6") million"
  tell "one thread / decoding every number once" "$(calculate 1 "$one / $floor")" x "$one s, $floor s"
}

# Each is timed until it could show the whole trace. The peer then serves its pages on this computer alone.
measure_go_tool() {
  local start tool theirs their_peak ours
  make_trace "$((megabytes / 50))"
  heading "$origin"
  tool=$(go tool -n trace)
  start=$(date +%s.%N)
  BROWSER=true "$tool" -http=127.0.0.1:0 "$work/trace" >"$work/said" 2>&1 &
  until grep -q 'listening on' "$work/said"; do
    kill -0 $!
    sleep 0.05
  done
  theirs=$(calculate 2 "$(date +%s.%N) - $start")
  their_peak=$(awk '/^VmHWM/ { printf "%d", $2 * 1024 / 1e6 }' /proc/$!/status)
  kill $!
  measure use_window open "$work/trace"
  ours=$(calculate 2 "$(column 1 "$work/out") / 1000")
  tell "go tool trace / the window, in time" "$(calculate 1 "$theirs / $ours")" x "$theirs s, $ours s"
  tell "and in peak RSS" "$(calculate 1 "$their_peak / $peak")" x "$their_peak MB, $peak MB"
}

# The larger trace runs between the runs of the smaller.
measure_growth() {
  local large
  make_trace 1000
  mv "$work/trace" "$work/small"
  make_trace 10000
  heading "$origin"
  sync "$work/small" "$work/trace"
  for _ in 1 2 3; do
    time_stats "$work/small"
    echo -n "$seconds "
    time_stats "$work/trace"
    echo "$seconds"
  done >"$work/growth"
  large=$(column 2 "$work/growth") seconds=$(column 1 "$work/growth")
  report "time for 10 GB / for 1 GB" "$(calculate 1 "$large / $seconds")" x '<=' 11 \
    "$large s, $seconds s; the sizes are as $(calculate 2 "$(wc -c <"$work/trace") / $(wc -c <"$work/small")") to 1"
  rm "$work/small"
}

# The runs alternate, so that a change in the machine's speed touches all alike.
measure_flames() {
  local value stats
  rm -f "$work"/flame-*
  for _ in 1 2 3; do
    measure "${timed[@]}" "$cli" stats --by workload "$work/trace"
    echo "$seconds" >>"$work/flame-stats"
    for value in wall cpu scheduler; do
      measure "${timed[@]}" "$cli" render --view flame --value "$value" -o "$work/flame.png" "$work/trace" 2>/dev/null
      echo "$seconds $peak" >>"$work/flame-$value"
    done
  done
  stats=$(median <"$work/flame-stats")
  for value in wall cpu scheduler; do
    seconds=$(median <"$work/flame-$value")
    report "a flame graph of $value / stats" "$(calculate 2 "$seconds / $stats")" x '<=' 2 \
      "$seconds s in $(cut -d' ' -f2 "$work/flame-$value" | median) MB, $stats s"
  done
}

# The peer is stats of each trace, in alternating runs.
measure_comparison() {
  local stats most=0 sums=() times=()
  mv "$work/trace" "$work/other"
  make_trace "$megabytes"
  for _ in 1 2 3; do
    measure "${timed[@]}" "$cli" stats --by workload "$work/other"
    stats=$seconds
    measure "${timed[@]}" "$cli" stats --by workload "$work/trace"
    sums+=("$(calculate 2 "$stats + $seconds")")
    measure "${timed[@]}" "$cli" compare --by workload "$work/other" "$work/trace"
    times+=("$seconds")
    most=$((peak > most ? peak : most))
  done
  grep -qE '^(RAFT|checkout) ' "$work/out"
  rm "$work/other"
  stats=$(printf '%s\n' "${sums[@]}" | median) seconds=$(printf '%s\n' "${times[@]}" | median)
  report "compare two such / their two stats" "$(calculate 2 "$seconds / $stats")" x '<=' 1.2 "$seconds s, $stats s"
  report "peak RSS of compare" "$most" MB '<=' 300
}

# The slice begins and ends inside the trace.
check_slice() {
  local duration
  duration=$("$cli" info --json "$work/trace" | sed -n 's/.*"duration_ns": \([0-9]*\).*/\1/p')
  "$cli" slice -o "$work/slice" --from "$((duration / 2))ns" --to "$((duration / 2 + 1000))ns" "$work/trace" >/dev/null
  mv "$work/slice" "$work/trace"
  "$work/go-reader" "$work/trace" >"$work/out"
  check_against_peer "$(cut -d' ' -f1 "$work/out")"
  echo "  Go's own reader accepts a slice of $(($(wc -c <"$work/trace") / 1000000)) MB: $(cat "$work/out")"
}
