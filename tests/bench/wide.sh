# shellcheck shell=bash disable=SC2154,SC2034
# Every command on every format, against the plainest command on the same file.

# Prints the milliseconds of the faster of two runs, or nothing if the format has no such answer.
time_command() {
  local start
  for _ in 1 2; do
    start=$(date +%s%N)
    "$cli" "$@" >/dev/null 2>&1 || return 0
    echo $((($(date +%s%N) - start) / 1000000 + 1))
  done | sort -n | head -n 1
}

# Prints a title, the most times that it may take, and its arguments.
list_commands() {
  cat <<END
info|1.5|info
findings|3|findings
spans|2|spans
hist|2|hist
top|3|top
folded|3|folded
explain|6|explain --key KEY
critical-path|6|critical-path --key KEY
compare|3|compare $work/trace
events --count|3|events --count
events --filter|3|events --filter category=absent
events --json|15|events --json
export|5|export -o $work/spans.csv
render|10|render -o $work/picture.png
END
}

# measure_narrow MILLISECONDS-OF-STATS KEY: every command on a thousandth of the trace's time.
measure_narrow() {
  local title arguments ms middle
  "$cli" index "$work/trace" &>/dev/null
  middle=$("$cli" info --json "$work/trace" 2>/dev/null | sed -n 's/.*"duration_ns": \([0-9]*\).*/\1/p')
  while IFS='|' read -r title _ arguments; do
    read -r -a arguments <<<"$arguments"
    [ "$title" = info ] || arguments+=(--from "$((middle / 2))ns" --to "$((middle / 2 + middle / 1000))ns") title+=" of a thousandth"
    ms=$(time_command "${arguments[@]/#KEY/$2}" "$work/trace")
    [ -z "$ms" ] || report "with an index: $title / stats" "$(calculate 2 "$ms / $1")" x '<=' 0.1 "$ms ms"
  done < <(echo 'stats||stats --by workload'; list_commands | grep -v ^compare)
}

# measure_commands TITLE, for whatever is in $work/trace.
measure_commands() {
  local plain=stats base key title most arguments ms
  heading "$1"
  rm -rf "$XDG_CACHE_HOME"
  base=$(time_command stats --no-cache "$work/trace")
  [ -n "$base" ] || plain=top base=$(time_command top --no-cache "$work/trace")
  key=$("$cli" $plain --json "$work/trace" 2>/dev/null | get_first_key)
  tell $plain "$base" ms ""
  while IFS='|' read -r title most arguments; do
    read -r -a arguments <<<"$arguments"
    ms=$(time_command "${arguments[@]/#KEY/$key}" --no-cache "$work/trace")
    [ -z "$ms" ] || report "$title / $plain" "$(calculate 2 "$ms / $base")" x '<=' "$most" "$ms ms"
  done < <(list_commands)

  if [ -f "$work/trace" ]; then
    zstd -q -1 -c "$work/trace" >"$work/trace.zst"
    ms=$(time_command $plain --no-cache "$work/trace.zst")
    report "$plain of the file in zstd / $plain" "$(calculate 2 "$ms / $base")" x '<=' 2 "$ms ms"
  fi
  [ $plain != stats ] || measure_narrow "$base" "$key"
}

# At 1000, the files have 100 MB.
measure_wide() {
  local format
  make_trace $(($1 / 10))
  measure_commands "$origin"
  "$build/tests/write-nettrace" server $(($1 * 100000)) >"$work/trace"
  measure_commands "Simulated NetTrace"
  for format in chrome tracing folded perf otlp-json otlp-proto perfetto; do
    write_text $format $(($1 * 100000)) 8
    measure_commands "Simulated $format"
  done
  "$build/tests/write-boot" full 262144 100000 >"$work/trace"
  measure_commands "A full TSLOG buffer"
  "$build/tests/write-boot" journal $(($1 * 100000)) >"$work/trace"
  measure_commands "A journal in JSON"
  rm "$work/trace"
  "$build/tests/write-build" "$work/trace" $(($1 * 5 / 6)) >/dev/null
  measure_commands "A simulated build"
  rm -r "$work/trace"
}
