# shellcheck shell=bash disable=SC2154,SC2034
# What all parts of the benchmark measure and report with.

n_missed=0
timed=(/usr/bin/time -o "$work/time" -f '%e %M')
display=("$here/../gui/with-display")

say() { echo "… $*" >&2; }
calculate() { awk "BEGIN { printf \"%.$1f\", $2 }"; }
median() { sort -n | awk '{ values[NR] = $1 } END { print values[int((NR + 1) / 2)] }'; }
add_up() { sed -n "s/.*\"$1\": \([0-9]*\).*/\1/p" | awk '{ n += $1 } END { printf "%d", n }'; }
get_first_key() { sed -n '0,/"key"/s/.*"key": "\([^"]*\)".*/\1/p'; }
heading() { printf '\n%s, %s MB\n' "$1" "$(($(du -sb "$work/trace" | cut -f1) / 1000000))"; }
column() { cut -d' ' -f"$1" "$2" | median; }
disagree() { echo "$1" >&2; exit 1; }

# report WHAT VALUE UNIT RELATION TARGET [REMARK]
report() {
  local verdict=met
  awk "BEGIN { exit !($2 $4 $5) }" || { verdict=MISSED; n_missed=$((n_missed + 1)); }
  printf '  %-46s %7s %-2s  %-6s (%s %s)  %s\n' "$1" "$2" "$3" "$verdict" "$4" "$5" "${6:-}"
}

# tell WHAT VALUE UNIT REMARK, for a figure without a target.
tell() { printf '  %-46s %7s %-2s  %s\n' "$@"; }

# Runs a command with an empty cache and its output in $work/out, and sets seconds and peak (in MB).
measure() {
  rm -rf "$XDG_CACHE_HOME"
  "$@" >"$work/out"
  read -r seconds peak <"$work/time"
  peak=$(calculate 0 "$peak * 1024 / 1e6")
}

# Sets seconds to the median of the runs, and peak to their most.
measure_stats() {
  local times=() most=0
  for _ in $(seq "$1"); do
    measure "${timed[@]}" "$cli" stats --by workload "$work/trace"
    times+=("$seconds")
    most=$((peak > most ? peak : most))
  done
  grep -qE '^(RAFT|checkout) ' "$work/out"
  seconds=$(printf '%s\n' "${times[@]}" | median) peak=$most
  report "peak RSS of stats --by workload" "$peak" MB '<=' 200 "$seconds s"
}
