# shellcheck shell=bash disable=SC2154,SC2034
# The window's figures, for whatever is in $work/trace.

measure_first_picture() {
  rm -rf "$XDG_CACHE_HOME"
  # shellcheck disable=SC2016
  "${display[@]}" sh -c 'for _ in 1 2 3 4 5 6 7 8 9; do
      rm -rf "$XDG_CACHE_HOME/spanlight"
      echo "$(STARTED_NS=$(date +%s%N) "$0/bare-window") $(STARTED_NS=$(date +%s%N) "$0/timed-window" --page timeline "$1")"
    done' "$build/tests" "$work/trace" >"$work/starts"
  local bare ours
  bare=$(column 1 "$work/starts") ours=$(column 2 "$work/starts")
  report "first picture of spans / bare window" "$(calculate 2 "$ours / $bare")" x '<=' 1.5 "$ours ms, $bare ms"
}

# For a file that must be sorted before the pages can show it.
measure_preview() {
  # shellcheck disable=SC2016
  "${display[@]}" sh -c 'for _ in 1 2 3 4 5 6 7 8 9; do
      rm -rf "$XDG_CACHE_HOME/spanlight"
      echo "$(STARTED_NS=$(date +%s%N) "$0/bare-window") $(AWAITED="only the beginning" STARTED_NS=$(date +%s%N) "$0/timed-overview" "$1")"
    done' "$build/tests" "$work/trace" >"$work/starts"
  local bare ours
  bare=$(column 1 "$work/starts") ours=$(column 2 "$work/starts")
  report "picture of its beginning / bare window" "$(calculate 2 "$ours / $bare")" x '<=' 1.5 "$ours ms, $bare ms"
}

measure_overview() {
  # shellcheck disable=SC2016
  "${display[@]}" sh -c 'for _ in 1 2 3 4 5 6 7 8 9; do
      echo $(STARTED_NS=$(date +%s%N) "$0/bare-window") $(for text in "About this trace|" "Over time|"; do
        rm -rf "$XDG_CACHE_HOME/spanlight"
        AWAITED=$text STARTED_NS=$(date +%s%N) "$0/timed-overview" "$1"
      done)
    done' "$build/tests" "$work/trace" >"$work/starts"
  local bare page findings
  bare=$(column 1 "$work/starts") page=$(column 2 "$work/starts") findings=$(column 3 "$work/starts")
  report "first picture of the Overview / bare window" "$(calculate 2 "$page / $bare")" x '<=' 1.5 "$page ms, $bare ms"
  report "its first findings / bare window" "$(calculate 2 "$findings / $bare")" x '<=' 4 "$findings ms"
}

# It takes the seconds that stats needs. Only an Overview of the whole trace says what its shares are of.
measure_whole_overview() {
  local opening ms
  rm -rf "$XDG_CACHE_HOME"
  for opening in first second; do
    # shellcheck disable=SC2016
    ms=$("${display[@]}" sh -c 'AWAITED="Shares are of" STARTED_NS=$(date +%s%N) "$0/timed-overview" "$1"' "$build/tests" "$work/trace")
    tell "the findings of all, at a $opening opening / stats" "$(calculate 2 "$ms / 1000 / $1")" x "$ms ms, $1 s"
  done
}

measure_workloads() {
  local stats list estimate cpu
  /usr/bin/time -o "$work/time" -f %U+%S "$cli" stats --no-cache --by workload "$work/trace" &>/dev/null
  stats=$(calculate 2 "$(cat "$work/time")")
  rm -rf "$XDG_CACHE_HOME"
  "${display[@]}" "$build/tests/timed-workloads" "$work/trace" >"$work/rows"
  read -r _ _ _ cpu <"$work/rows"
  report "CPU of the first reading with Workloads / stats" "$(calculate 1 "$cpu / $stats")" x '<=' 3 "$cpu s, $stats s"
  read -r list estimate _ cpu < <(sed -n 2p "$work/rows")
  report "another row, until its spans are listed" "$list" ms '<=' 100
  report "the same until Breakdown has an estimate" "$estimate" ms '<=' 500
  report "its CPU until it rests / stats" "$(calculate 2 "$cpu / $stats")" x '<=' 1 "$cpu s"
  read -r _ _ estimate _ < <(sed -n 3p "$work/rows")
  report "a row that was already seen" "$estimate" ms '<=' 17
  read -r list _ < <(sed -n 4p "$work/rows")
  report "a brush, until its spans are listed" "$list" ms '<=' 100
  report "half the trace as a range, until its figures" "$(sed -n 5p "$work/rows")" ms '<=' 100
  read -r _ _ _ cpu < <("${display[@]}" "$build/tests/timed-workloads" "$work/trace")
  report "CPU of the second opening / stats" "$(calculate 2 "$cpu / $stats")" x '<=' 0.25 "$cpu s"
  rm -rf "$XDG_CACHE_HOME"
  "$cli" index "$work/trace" &>/dev/null
  read -r _ _ _ cpu < <("${display[@]}" "$build/tests/timed-workloads" "$work/trace")
  report "CPU of an opening after index / stats" "$(calculate 2 "$cpu / $stats")" x '<=' 0.25 "$cpu s"
}

measure_scrolling() {
  local n_segments n_decoded
  measure "${display[@]}" "${timed[@]}" "$build/tests/timed-window" --page timeline "$work/trace"
  read -r n_segments n_decoded <"$work/out"
  [ "$n_decoded" -ge "$((n_segments * 9 / 10))" ] || { echo "The window did not decode the trace." >&2; exit 1; }
  report "peak RSS of the window, scrolled end to end" "$peak" MB '<=' 400 "$n_segments segments in $seconds s"
}

use_window() { SCREEN=1920x1080 "${display[@]}" "${timed[@]}" "$build/tests/timed-use" "$@"; }

# Three frames at 60 Hz are 50 ms.
report_stall() { report "longest stall while $1" "$2" ms '<=' 50; }

# It leaves the trace's index in the cache.
measure_openings() {
  local first second stall n_first n_second
  measure use_window open "$work/trace"
  read -r first stall n_first <"$work/out"
  report_stall loading "$stall"
  read -r second _ n_second < <(use_window open "$work/trace")
  [[ $n_first -gt 0 && $n_first = "$n_second" ]] || disagree "The two openings count different regions."
  report "second opening, until all is final / first" "$(calculate 3 "$second / $first")" x '<=' 0.1 "$second ms, $first ms"
}

measure_frames() {
  local bare worst overall
  bare=$(use_window bare)
  read -r worst overall < <(use_window pan "$work/trace")
  bare=$(calculate 1 "($bare + $(use_window bare)) / 2")
  report "p99 of frames at the worst zoom - bare window" "$(calculate 1 "$worst - $bare")" ms '<=' 4 \
    "$worst ms, $bare ms; $overall ms over all zooms"
}

measure_use() {
  local jump decoding searching regrouping
  use_window use "$work/trace" >"$work/out"
  read -r jump decoding searching regrouping <"$work/out"
  report "a jump, until full detail / its decoding" "$(calculate 2 "$jump / $decoding")" x '<=' 2 "$jump ms, $decoding ms"
  report_stall searching "$searching"
  report_stall regrouping "$regrouping"
  report "peak RSS of the window, with several queries" "$(calculate 0 "$(column 2 "$work/time") * 1024 / 1e6")" MB '<=' 400
}

# The window's own search, of a trace that it has read. The peer runs between the searches, while the window is idle.
measure_search() {
  local stats rare all n_all log=rows=12
  [ -n "$has_go" ] || log='rows=/./'
  measure "${display[@]}" "${timed[@]}" "$build/tests/timed-search" "$work/trace" "$cli" "$log"
  stats=$(cut -d' ' -f1 "$work/out" | median) rare=$(cut -d' ' -f2 "$work/out" | median)
  all=$(cut -d' ' -f4 "$work/out" | median) n_all=$(cut -d' ' -f5 "$work/out" | median)
  report "a search in the window / stats" "$(calculate 2 "$rare / $stats")" x '<=' 1.2 \
    "$rare s for $(cut -d' ' -f3 "$work/out" | median) matches, $stats s"
  report "one that matches everything / stats" "$(calculate 2 "$all / $stats")" x '<=' 1.2 "$all s for $n_all matches"
  report "one for KEY=VALUE / stats" "$(calculate 2 "$(column 6 "$work/out") / $stats")" x '<=' 3 "$(column 7 "$work/out") events"
  report "one for a track / stats" "$(calculate 2 "$(column 8 "$work/out") / $stats")" x '<=' 3 "$(column 9 "$work/out") matches"
  report "peak RSS of the window, searching" "$peak" MB '<=' 400
  measure "${timed[@]}" "$cli" stats --filter 'dur>=0' "$work/trace"
  report "peak RSS of stats --filter, matching everything" "$peak" MB '<=' 200 "$seconds s"
  measure "${timed[@]}" "$cli" export -o "$work/spans.csv" --filter 'storage.read' "$work/trace"
  report "peak RSS of export" "$peak" MB '<=' 200 "$seconds s for $(($(wc -c <"$work/spans.csv") / 1000000)) MB"
  rm "$work/spans.csv"
}
