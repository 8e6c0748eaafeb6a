# shellcheck shell=bash disable=SC2154,SC2034
# Traces of extreme shapes, and those past a limit.

# The statistics, and the summary with a picture. It sets peak, and seconds to the processors' time, for both together.
measure_extreme() {
  local first most timed=(/usr/bin/time -o "$work/time" -f '%U+%S %M')
  "$build/tests/write-extreme" "$@" >"$work/trace"
  measure "${timed[@]}" "$cli" stats --no-cache --by path --json "$work/trace" 2>/dev/null
  [ $(($(add_up count <"$work/out") + $(add_up incomplete <"$work/out"))) -ge "$3" ] || disagree "Spans of $* are missing."
  first=$seconds most=$peak
  measure "${timed[@]}" "$cli" render --no-cache -o "$work/extreme.png" "$work/trace" 2>/dev/null
  seconds=$(calculate 2 "$first + $seconds") peak=$((peak > most ? peak : most))
}

# A cache's misses make even linear work grow a little faster than its size.
measure_extremes() {
  local format shape small small_peak
  for format in go nettrace chrome tracing tslog initcall; do
    printf '\n%s: a million spans / 100,000\n' $format
    for shape in deep unended threads names; do
      measure_extreme $format $shape 100000
      small=$seconds small_peak=$peak
      measure_extreme $format $shape 1000000
      report "$shape, in time" "$(calculate 1 "$seconds / $small")" x '<=' 15 "$seconds s, $small s"
      report "$shape, in peak RSS" "$(calculate 1 "$peak / $small_peak")" x '<=' 10 "$peak MB, $small_peak MB"
    done
  done
}

# measure_refusal WHAT WORDS, of the trace on standard input.
measure_refusal() {
  local status=0
  cat >"$work/trace"
  "${timed[@]}" "$cli" stats --no-cache "$work/trace" >/dev/null 2>"$work/said" || status=$?
  if [ $status != 1 ] || ! grep -q "$2" "$work/said"; then disagree "$1 is not refused by its limit."; fi
  read -r seconds peak < <(tail -n 1 "$work/time")
  report "$1" "$seconds" s '<=' 10
  report "and its peak RSS" "$(calculate 0 "$peak * 1024 / 1e6")" MB '<=' 2000
}

repeat() { head -c "$2" /dev/zero | tr '\0' "$1"; }

measure_refusals() {
  local format event='[{"ph":"i","ts":1},{"ph":"i","ts":2,"name":'
  printf '\nRefusals\n'
  for format in go nettrace chrome tracing; do
    measure_refusal "5 million open spans of $format" 4,000,000 < <("$build/tests/write-extreme" $format unended 5000000)
  done
  measure_refusal "JSON nested 100 million deep" 512 < <(echo -n "$event"; repeat '[' 100000000)
  measure_refusal "a JSON string of 500 MB" 'MiB' < <(echo -n "$event\""; repeat x 500000000)
  measure_refusal "a line of 500 MB" '16 MB' < <(printf 'a 1\nb 2\n'; repeat x 500000000)
  measure_refusal "26 million TSLOG records" 25,000,000 < <("$build/tests/write-extreme" tslog deep 13000000)
  measure_refusal "a Go header and 4 GB of zeros, in gzip" '500 to 1' < <(
    printf 'go 1.26 trace\0\0\0' | gzip
    head -c 100000000 /dev/zero | gzip >"$work/zeros"
    for _ in $(seq 40); do cat "$work/zeros"; done)
}
