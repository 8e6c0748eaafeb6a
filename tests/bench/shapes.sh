# shellcheck shell=bash disable=SC2154,SC2034
# Traces in which one thing is unusually plentiful.

# measure_shape SHAPE MEGABYTES. The first must be the plain one, which sets the seconds for a byte.
measure_shape() {
  local stats per_byte reader key
  "$work/stress" "$1" "$2" "$work/trace"
  sync "$work/trace"
  heading "$origin: $1"
  stats=$(time_command stats --no-cache --by workload "$work/trace")
  per_byte=$(calculate 12 "$stats / $(wc -c <"$work/trace")")
  plain_per_byte=${plain_per_byte:-$per_byte}
  report "stats, for each byte / the plain trace" "$(calculate 1 "$per_byte / $plain_per_byte")" x '<=' 4 "$stats ms"

  measure "${timed[@]}" "$work/go-reader" "$work/trace"
  reader=$seconds
  measure "${timed[@]}" "$cli" top --no-cache --value scheduler "$work/trace" 2>/dev/null
  report "Go's own reader / top --value scheduler" "$(calculate 1 "$reader / $seconds")" x '>=' 8 "$reader s, $seconds s"

  measure "${timed[@]}" "$cli" findings --no-cache "$work/trace" 2>/dev/null
  tell "findings / stats" "$(calculate 1 "1000 * $seconds / $stats")" x "$seconds s, $peak MB"
  key=$("$cli" stats --no-cache --json "$work/trace" 2>/dev/null | get_first_key)
  measure "${timed[@]}" "$cli" explain --no-cache --key "$key" "$work/trace" 2>/dev/null
  tell "explain / stats" "$(calculate 1 "1000 * $seconds / $stats")" x "$seconds s, $peak MB"
  measure use_window open "$work/trace"
  report "peak RSS of the window" "$peak" MB '<=' 400 "$seconds s"
}

# Each slice lasts until a fifth of all have begun after it.
write_crossing() {
  awk -v n="$1" 'BEGIN {
    for (i = 0; i < n; i++)
      printf "%s{\"ph\":\"X\",\"name\":\"f%d\",\"pid\":1,\"tid\":1,\"ts\":%d,\"dur\":%d}\n", i ? "," : "[", i % 20, 5 * i, n
  }' >"$work/trace"
}

# At 1000, the Go traces have 100 MB or more.
measure_shapes() {
  local shape plain_per_byte='' small large
  if [ -n "$has_go" ]; then
    (cd "$here/go-stress" && go build -trimpath -buildvcs=false -o "$work/stress" .)
    for shape in plain names logs unended nests stacks; do
      measure_shape $shape $(($1 / 10))
    done
  fi
  write_crossing $(($1 * 50))
  small=$(time_command explain --no-cache --key f0 "$work/trace")
  write_crossing $(($1 * 500))
  heading "Simulated Chrome slices that cross"
  large=$(time_command explain --no-cache --key f0 "$work/trace")
  report "explain, at ten times the size" "$(calculate 1 "$large / $small")" x '<=' 13 "$large ms, $small ms"
}
