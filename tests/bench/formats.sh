# shellcheck shell=bash disable=SC2154,SC2034
# The figures of every format but Go.

# The peer is the same command on a tenth of the records, in alternating runs.
measure_boots() {
  local command small large
  "$build/tests/write-boot" full 262144 100000 >"$work/trace"
  "$build/tests/write-boot" full 2621440 100000 >"$work/tenfold"
  heading "A full TSLOG buffer and 100,000 processes, all on the boot path"
  for command in stats folded "render --view boot -o $work/boot.png"; do
    local arguments sizes=() most=0
    read -r -a arguments <<<"$command"
    for _ in 1 2 3 4 5; do
      measure "${timed[@]}" "$cli" "${arguments[@]}" "$work/trace" 2>/dev/null
      small=$seconds most=$((peak > most ? peak : most))
      measure "${timed[@]}" "$cli" "${arguments[@]}" "$work/tenfold" 2>/dev/null
      sizes+=("$small $seconds")
    done
    small=$(printf '%s\n' "${sizes[@]}" | cut -d' ' -f1 | median)
    large=$(printf '%s\n' "${sizes[@]}" | cut -d' ' -f2 | median)
    report "peak RSS of ${arguments[0]}" "$most" MB '<=' 100
    report "${arguments[0]}: ten times the records / these" "$(calculate 1 "$large / $small")" x '<=' 12 "$large s, $small s"
  done
}

# At 1000, that is 100 MB and 1 GB.
measure_journal() {
  local small
  "$build/tests/write-boot" journal $(($1 * 100000)) >"$work/trace"
  measure "${timed[@]}" "$cli" top "$work/trace" 2>/dev/null
  small=$seconds
  mv "$work/out" "$work/answer"
  "$build/tests/write-boot" journal $(($1 * 1000000)) >"$work/trace"
  heading "A journal in JSON"
  measure "${timed[@]}" "$cli" top "$work/trace" 2>/dev/null
  cmp "$work/out" "$work/answer"
  report "peak RSS of top" "$peak" MB '<=' 200
  report "time at ten times the lines / at a tenth" "$(calculate 1 "$seconds / $small")" x '<=' 12 "$seconds s, $small s"
}

# At 1000, that is 500 MB. The peer is FlameGraph's script, if it is on the PATH.
measure_samples() {
  local expected ours
  write_text perf $(($1 * 500000)) 8
  heading "Simulated perf script"
  measure_text perf 3
  report "peak RSS of top" "$peak" MB '<=' 200 "$seconds s"
  command -v stackcollapse-perf.pl >/dev/null || return 0
  ours=$seconds
  measure "${timed[@]}" stackcollapse-perf.pl "$work/trace"
  report "stackcollapse-perf.pl / top" "$(calculate 1 "$seconds / $ours")" x '>=' 20 "$seconds s in $peak MB, $ours s"
}

# At 1000, that is 500 files and 5,000.
measure_build() {
  local expected n_files small=
  for n_files in $(($1 / 2)) $(($1 * 5)); do
    expected=$("$build/tests/write-build" "$work/folder" $n_files)
    small=${seconds:-}
    measure "${timed[@]}" "$cli" stats --json "$work/folder"
    [ "$(add_up count <"$work/out")" = "$expected" ] || disagree "stats counts other spans."
  done
  printf '\nA simulated build of %s files, %s MB\n' "$n_files" "$(du -s --block-size=1000000 "$work/folder" | cut -f1)"
  report "peak RSS of stats" "$peak" MB '<=' 400
  report "time at ten times the files / at a tenth" "$(calculate 1 "$seconds / $small")" x '<=' 12 "$seconds s, $small s"
  rm -r "$work/folder"
}

# Both consumers read the fields of the events that they want, through the public header.
measure_consumers() {
  local rare n_rare
  measure "${timed[@]}" "$build/tests/consumer" "$work/trace" Shop/9
  rare=$seconds n_rare=$(cat "$work/out")
  measure "${timed[@]}" "$build/tests/consumer" "$work/trace"
  [ "$n_rare" -gt 0 ]
  report "a consumer of all callsites / of a rare one" "$(calculate 1 "$seconds / $rare")" x '>' 1 \
    "$seconds s for $(cat "$work/out") events, $rare s for $n_rare"
}

# At 1000, that is 2 GB and 10 million rows.
measure_nettrace() {
  local n_rows=$(($1 * 10000))
  say "simulating NetTrace"
  "$build/tests/write-nettrace" server "$(($1 * 2000000))" >"$work/trace"
  heading "Simulated NetTrace 6, flushed every 4 MB"
  measure_first_picture
  measure_stats 1
  measure_scrolling
  measure_consumers

  "$build/tests/write-nettrace" rows "$n_rows" >"$work/trace"
  heading "$n_rows events, each with a row of metadata"
  measure "${timed[@]}" "$cli" events --count --json "$work/trace" 2>/dev/null
  [ "$(add_up count <"$work/out")" = "$n_rows" ]
  report "peak RSS of events --count" "$peak" MB '<=' 200 "$seconds s"
  measure_scrolling
}

# At 1000, that is a million different stacks.
measure_profiles() {
  local n_stacks=$(($1 * 1000)) opening frame bottom_up callers n_shown ours
  say "simulating a profile"
  "$build/tests/write-profile" "$n_stacks" | gzip -1 >"$work/trace"
  heading "A CPU profile of $n_stacks different stacks, gzipped"
  measure "${display[@]}" "${timed[@]}" "$build/tests/timed-flame" "$work/trace"
  read -r opening frame bottom_up callers n_shown <"$work/out"
  [ "$n_shown" = "$n_stacks" ]
  report "peak RSS of the window, in all three modes" "$peak" MB '<=' 400 \
    "open in $opening ms, a frame in $frame ms, bottom-up in $bottom_up ms, callers in $callers ms"
  command -v go >/dev/null || return 0

  measure "${timed[@]}" "$cli" top "$work/trace" 2>/dev/null
  ours=$seconds
  "${timed[@]}" "$cli" top "$work/trace" &>/dev/null
  read -r seconds _ <"$work/time"
  tell "top with an index / without" "$(calculate 2 "$seconds / $ours")" x "$seconds s"
  go tool pprof -top "$here/../../data/samples/block-go1.15.pb.gz" >/dev/null 2>&1 # Its first run compiles it.
  measure "${timed[@]}" go tool pprof -top -symbolize=none -nodefraction=0 -unit=ns "$work/trace"
  diff <(awk '$1 ~ /ns$/ { printf "%s %s %s\n", $6, $1, $4 }' "$work/out" | sed 's/ns\b//g' | sort) \
    <("$cli" top --json "$work/trace" 2>/dev/null |
      sed -n 's/.*"key": "\(.*\)", "self": \([1-9][0-9]*\), "total": \([0-9]*\).*/\1 \2 \3/p' | sort)
  report "go tool pprof -top / top" "$(calculate 1 "$seconds / $ours")" x '>=' 3 "$seconds s in $peak MB, $ours s"
}

# write_text FORMAT BYTES THREADS. It sets expected to the number of spans or samples. A boot's log has boot after boot.
write_text() {
  if [[ $1 == tslog || $1 == initcall ]]; then
    if [ "$1" = tslog ]; then "$build/tests/write-boot" full 20000 500; else "$build/tests/write-boot" initcall 1; fi >"$work/boot"
    expected=$("$cli" stats --json "$work/boot" 2>/dev/null | add_up count)
    local n_boots=$(($2 / $(wc -c <"$work/boot")))
    head -n $((n_boots * $(wc -l <"$work/boot"))) < <(yes "$work/boot" | xargs cat 2>/dev/null) >"$work/trace"
  else
    expected=$("$build/tests/write-text" "$@" 2>&1 >"$work/trace")
  fi
  sync "$work/trace"
}

# Sets seconds to the median of $2 runs, and peak to their most.
measure_text() {
  local times=() most=0 command=(stats) figure=count
  [ "$1" != folded ] || command=(top) figure=self
  [ "$1" != perf ] || command=(top --value samples) figure=self
  for _ in $(seq "$2"); do
    measure "${timed[@]}" "$cli" "${command[@]}" --json "$work/trace" 2>/dev/null
    times+=("$seconds")
    most=$((peak > most ? peak : most))
  done
  [ "$(add_up $figure <"$work/out")" = "$expected" ] || { echo "The answer for $1 is wrong." >&2; exit 1; }
  seconds=$(printf '%s\n' "${times[@]}" | median) peak=$most
}

# Only the parse is timed, of a text that Node has read.
measure_node() {
  local theirs=() ours=()
  for _ in 1 2 3 4 5 6 7; do
    theirs+=("$(node -e 'const text = require("fs").readFileSync(process.argv[1], "utf8"), start = performance.now();
      JSON.parse(text); console.log(((performance.now() - start) / 1000).toFixed(2))' "$work/trace")")
    measure_text chrome 1
    ours+=("$seconds")
  done
  seconds=$(printf '%s\n' "${ours[@]}" | median) peer=$(printf '%s\n' "${theirs[@]}" | median)
  report "JSON.parse of Node $(node --version) / stats" "$(calculate 1 "$peer / $seconds")" x '>=' 6 "$peer s, $seconds s"
}

# PERFETTO is a command that takes a trace and a query, and prints the answer of Perfetto's trace processor.
measure_perfetto() {
  local ours
  measure_text "$1" 3
  ours=$seconds
  # shellcheck disable=SC2086
  measure "${timed[@]}" $PERFETTO "$work/trace" 'select count(*) n from slice'
  grep -qw "$expected" "$work/out" || disagree "Perfetto counts other slices."
  report "Perfetto's trace processor / stats" "$(calculate 1 "$seconds / $ours")" x '>=' 10 "$seconds s in $peak MB, $ours s"
}

# At 1000, that is 200 MB and 2 GB.
measure_spans() {
  local format small expected
  for format in otlp-json otlp-proto perfetto; do
    write_text $format $(($1 * 200000)) 1
    heading "Simulated $format"
    [ $format != perfetto ] || [ -z "${PERFETTO:-}" ] || measure_perfetto $format
    measure_text $format 3
    small=$seconds
    report "peak RSS" "$peak" MB '<=' 200
    write_text $format $(($1 * 2000000)) 1
    measure_text $format 3
    report "peak RSS at ten times the size" "$peak" MB '<=' 200
    report "time at ten times the size / at this" "$(calculate 1 "$seconds / $small")" x '<=' 13 "$seconds s, $small s"
  done
}

# At 1000, that is 200 MB and 2 GB.
measure_texts() {
  local text format n_threads size=$(($1 / 5)) small expected peer
  for text in chrome:8 chrome:1 chrome-pairs:8 chrome-pairs:1 tracing:8 tracing:1 tracing-closes:8 folded:1 tslog:1 initcall:1; do
    format=${text%:*} n_threads=${text#*:}
    write_text "$format" $((size * 1000000)) "$n_threads"
    heading "$format, threads: $n_threads"
    [ "$text" != chrome:8 ] || ! command -v node >/dev/null || measure_node
    [ "$text" != chrome:8 ] || [ -z "${PERFETTO:-}" ] || measure_perfetto chrome
    measure_text "$format" 3
    small=$seconds
    report "peak RSS" "$peak" MB '<=' $((size / 2 + 50))
    write_text "$format" $((size * 10000000)) "$n_threads"
    measure_text "$format" 1
    report "peak RSS at ten times the size" "$peak" MB '<=' $((size * 5 + 50))
    [ "$text" != chrome:8 ] || measure_preview
    report "time at ten times the size / at this" "$(calculate 1 "$seconds / $small")" x '<=' 13 "$seconds s, $small s"
  done
}
