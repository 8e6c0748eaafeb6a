# shellcheck shell=bash disable=SC2154,SC2034
# How often compare catches a planted fault, and how often it cries wolf, on fresh recordings of two programs.

n_runs=20
gate_source=$here/../../../shared/tools/go-faults/gate

# record PROGRAM FAULT FILE SEED. The fault is none, tail or hang, and strikes 2% of one row's requests.
record() {
  local flags=()
  [ "$2" = none ] || flags=("-$2" 0.02)
  case $1 in
    gate) "$work/gate" -o "$3" -x 5 "${flags[@]}" ;;
    kvdemo) "$work/kvdemo" -o "$3" -duration 2500ms -clients 48 -ranges 64 -seed "$4" "${flags[@]}" ;;
  esac
}

# record_all PROGRAM FOLDER. The kinds take turns, so that a change in the machine favours none.
record_all() {
  local run kind seed=$RANDOM
  for run in $(seq 0 $((n_runs - 1))); do
    for kind in none-a none-b tail hang; do
      mkdir -p "$2/$kind/$((run / 5))"
      record "$1" "${kind%-*}" "$2/$kind/$((run / 5))/$run" $((seed += 1))
    done
  done
}

# The same beside a loop on each core. Those end by themselves if this is interrupted.
record_all_busy() {
  local loops=()
  for _ in $(seq "$(nproc)"); do
    timeout 900 sha256sum /dev/zero &
    loops+=($!)
  done
  record_all "$@"
  kill "${loops[@]}"
  wait "${loops[@]}" || true
}

# judge KIND A B. Prints the kind, the key and the verdict of each row.
judge() {
  "$cli" compare --json --by workload "$2" "$3" 2>/dev/null |
    sed -n "s/^ *{\"key\": \"\([^\"]*\)\", \"verdict\": \"\([a-z]*\)\".*/$1 \1 \2/p"
}

# judge_runs FOLDER_A FOLDER_B. Each run of B meets two of A.
judge_runs() {
  local kind run other
  for kind in none-b tail hang; do
    for run in $(seq 0 $((n_runs - 1))); do
      for other in "$run" $(((run + 1) % n_runs)); do
        judge "$kind" "$1/none-a/$((other / 5))/$other" "$2/$kind/$((run / 5))/$run"
      done
    done
  done
}

# judge_fives FOLDER_A FOLDER_B. Each five of B meet each five of A.
judge_fives() {
  local kind a b
  for kind in none-b tail hang; do
    for a in "$1"/none-a/*; do
      for b in "$2/$kind"/*; do
        judge "$kind" "$a" "$b"
      done
    done
  done
}

# tally CHANGED_KEY. Prints tails caught and planted, the same for hangs, then false alarms and unchanged rows.
tally() {
  awk -v changed="$1" '{ what = $1 != "none-b" && $2 == changed ? $1 : "rest"; all[what]++; slower[what] += $3 == "slower" }
    END { print slower["tail"], all["tail"], slower["hang"], all["hang"], slower["rest"], all["rest"] }'
}

# show_counts TITLE HAS_TARGETS, from a line of tally.
show_counts() {
  local tails n_tails hangs n_hangs alarms n_rows
  read -r tails n_tails hangs n_hangs alarms n_rows
  if [ "$2" = yes ]; then
    report "$1: tails caught" "$(calculate 1 "100 * $tails / $n_tails")" % '>=' 95 "$tails of $n_tails"
    report "$1: hangs caught" "$(calculate 1 "100 * $hangs / $n_hangs")" % '>=' 95 "$hangs of $n_hangs"
    report "$1: false alarms" "$(calculate 1 "100 * $alarms / $n_rows")" % '<' 1 "$alarms of $n_rows rows"
  else
    echo "  $1: $tails of $n_tails tails, $hangs of $n_hangs hangs, $alarms false alarms in $n_rows rows"
  fi
}

# count_verdicts_of PROGRAM CHANGED_KEY
count_verdicts_of() {
  local quiet=$work/$1-quiet busy=$work/$1-busy
  say "recording $1 $((8 * n_runs)) times"
  record_all "$1" "$quiet"
  record_all_busy "$1" "$busy"
  printf '\nVerdicts on %s\n' "$1"
  show_counts "quiet, one run" yes < <(judge_runs "$quiet" "$quiet" | tally "$2")
  show_counts "quiet, five runs" yes < <(judge_fives "$quiet" "$quiet" | tally "$2")
  show_counts "both busy, one run" no < <(judge_runs "$busy" "$busy" | tally "$2")
  show_counts "both busy, five runs" no < <(judge_fives "$busy" "$busy" | tally "$2")
  show_counts "only B busy, one run" no < <(judge_runs "$quiet" "$busy" | tally "$2")
  show_counts "only B busy, five runs" no < <(judge_fives "$quiet" "$busy" | tally "$2")
}

count_verdicts() {
  [ -n "$has_go" ] || disagree "Verdicts are counted on real recordings, which need Go."
  if [ -d "$gate_source" ]; then
    go build -trimpath -o "$work/gate" "$gate_source"/*.go
    count_verdicts_of gate get
  fi
  count_verdicts_of kvdemo 5be0a9173fd2c684
}
