# shellcheck shell=bash disable=SC2154,SC2034
# The figures of an HTTP server that has no instrumentation.

record_service() {
  say "making $megabytes MB"
  (cd "$here/go-service" && go build -trimpath -buildvcs=false -o "$work/shop" .)
  "$work/shop" -o "$work/trace" -clients 256 -size "$megabytes" >"$work/truth"
  sync "$work/trace"
  heading "$origin, without regions"
}

# It takes the seconds of stats.
measure_second_row() {
  measure "${timed[@]}" "$cli" explain --by workload --key 'main.(*shop).quotePrice' "$work/trace" 2>/dev/null
  "${timed[@]}" "$cli" explain --by workload --key 'main.(*shop).placeOrder' "$work/trace" &>/dev/null
  read -r seconds _ <"$work/time"
  report "with an index: explain of another row / stats" "$(calculate 2 "$seconds / $1")" x '<=' 1 "$seconds s"
}

measure_requests() {
  local stats most=0 findings most_for_findings=0 explain decoding path served inferred
  for _ in 1 2 3; do
    time_stats --json "$work/trace" 2>/dev/null
    echo -n "$seconds "
    most=$((peak > most ? peak : most))
    inferred=$(add_up count <"$work/out")
    measure "${timed[@]}" "$cli" findings --no-cache "$work/trace" 2>/dev/null
    echo -n "$seconds "
    most_for_findings=$((peak > most_for_findings ? peak : most_for_findings))
    grep -q 'contention.*downloadPriceList' "$work/out" || disagree "findings does not name the holder of the lock."
    measure "${timed[@]}" "$cli" explain --no-cache --by workload --key 'main.(*shop).quotePrice' "$work/trace" 2>/dev/null
    echo "$seconds"
  done >"$work/speeds"
  grep -q downloadPriceList "$work/out" || disagree "explain does not name the holder of the lock."
  served=$(sed 's/ count=/"count": /' "$work/truth" | add_up count)
  [ "$inferred" = "$served" ] || disagree "The server counted $served requests, and Spanlight $inferred."
  stats=$(column 1 "$work/speeds") findings=$(column 2 "$work/speeds") explain=$(column 3 "$work/speeds")

  measure "${timed[@]}" "$work/go-reader" "$work/trace"
  report "Go's own reader / stats --by workload" "$(calculate 1 "$seconds / $stats")" x '>=' 16 "$seconds s, $stats s"
  report "peak RSS of stats --by workload" "$most" MB '<=' 200 "$inferred requests"
  report "findings / stats" "$(calculate 2 "$findings / $stats")" x '<=' 3 "$findings s, $stats s"
  report "peak RSS of findings" "$most_for_findings" MB '<=' 200
  report "explain / stats" "$(calculate 2 "$explain / $stats")" x '<=' 3 "$explain s, $stats s"

  "$build/tests/timed-path" "$work/trace" >"$work/paths"
  decoding=$(column 1 "$work/paths") path=$(column 2 "$work/paths")
  report "a request's path / decoding its segment" "$(calculate 2 "$path / $decoding")" x '<=' 3 "$path ms, $decoding ms"
  measure_second_row "$stats"
  measure_overview
  measure_whole_overview "$stats"
  measure_workloads
}
