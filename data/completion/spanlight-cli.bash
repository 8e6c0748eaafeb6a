# Completion of spanlight and spanlight-cli for Bash. Commands and options come from the programs' own --help.

_spanlight() {
  local cur prev words cword split program=("$1") choices
  _init_completion -s || return

  if [[ $1 == *-cli ]]; then
    if ((cword == 1)); then
      mapfile -t COMPREPLY < <(compgen -W "$("$1" --help | sed -n 's/^  \([a-z][a-z-]*\) .*/\1/p')" -- "$cur")
      return
    fi
    program+=("${words[1]}")
  fi

  case $prev in
    --by) choices='name path workload callsite stack file function line track thread library type label:' ;;
    --kind) choices='region task goroutine state wait gc process unit boot phase' ;;
    --value) choices='cpu samples wall async boot lock channel network syscall scheduler wait assist blocker alloc exceptions' ;;
    --view) choices='timeline flame histogram compare boot' ;;
    --workload) choices='auto root task job under: label: regex:' ;;
    *)
      if [[ $cur != -* ]] || $split; then
        _filedir
        return
      fi
      choices=$("${program[@]}" --help 2>/dev/null | sed -n 's/^  \(-., \)\{0,1\}\(--[a-z-]*\).*/\2/p')
      ;;
  esac
  mapfile -t COMPREPLY < <(compgen -W "$choices" -- "$cur")
  [[ ${COMPREPLY[0]-} != *: ]] || compopt -o nospace
}

complete -F _spanlight spanlight spanlight-cli
