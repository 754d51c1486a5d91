# shellcheck shell=bash
# Bash completion for haloflow. The program says what may come next, from its own option tables; paths are
# found here. What was typed is only ever passed as arguments. It works without the bash-completion package.

# Adds the paths that start with $1. $2 is "folders", or "files" and then any endings that they must have.
_haloflow_paths() {
    local words word
    read -r -a words <<<"$2"
    [[ $2 == none ]] && return
    compopt -o filenames 2>/dev/null
    if [[ $2 == files ]]; then
        mapfile -t -O "${#COMPREPLY[@]}" COMPREPLY < <(compgen -f -- "$1")
        return
    fi
    mapfile -t -O "${#COMPREPLY[@]}" COMPREPLY < <(compgen -d -- "$1")
    for word in "${words[@]}"; do
        [[ $word == .* ]] || continue
        mapfile -t -O "${#COMPREPLY[@]}" COMPREPLY < <(compgen -f -X "!*$word" -- "$1")
    done
}

_haloflow() {
    local IFS=$' \t\n' program=${COMP_WORDS[0]} typed=${2-${COMP_WORDS[COMP_CWORD]}} answer
    local before=("${COMP_WORDS[@]:1:COMP_CWORD-1}")
    [[ $program == \~/* ]] && program=$HOME${program:1}
    if [[ ${COMP_WORDS[COMP_CWORD]} == [=:] ]]; then
        before+=("${COMP_WORDS[COMP_CWORD]}")
        typed=
    fi
    COMPREPLY=()
    mapfile -t answer < <("$program" --complete "${before[@]}" "$typed" 2>/dev/null)
    ((${#answer[@]})) || return 0
    COMPREPLY=("${answer[@]:1}")
    _haloflow_paths "$typed" "${answer[0]}"
    return 0
}

complete -F _haloflow haloflow
