# shellcheck shell=bash
# Completion of loam in bash. The program says what may come next, and fails where that is a file.
_loam() {
    # Bash splits a word at '=', and loam wants it whole.
    local line=${COMP_LINE:0:COMP_POINT} words word="" offers name
    # shellcheck disable=SC2162 # A backslash keeps a name with a space in one piece.
    read -a words <<<"$line"
    if [[ $line != *[[:space:]] || $line == *\\[[:space:]] ]]; then
        word=${words[-1]}
        unset 'words[-1]'
    fi
    COMPREPLY=()
    if ! offers=$(LOAM_COMPLETE=$word "${1/#\~/$HOME}" "${words[@]:1}" 2>/dev/null); then
        compopt -o default
        return
    fi
    while IFS=$'\t' read -r name _; do
        [[ -z $name ]] || COMPREPLY+=("${name#"${word%"$2"}"}")
    done <<<"$offers"
    if [[ ${COMPREPLY[0]:-} == *= ]]; then
        compopt -o nospace
    fi
}
complete -F _loam loam
