# Completes rdmascope and rdmascope-record. Commands, options and choices come from the program's own --help.
_rdmascope() {
    local current=${COMP_WORDS[COMP_CWORD]} previous=${COMP_WORDS[COMP_CWORD - 1]} help commands words
    help=$("$1" --help 2>/dev/null)
    commands=$(sed -n '/^Commands:/,/^$/s/^  \([a-z]\+\) .*/\1/p' <<<"$help")
    if ((COMP_CWORD > 1)) && grep -qxF -- "${COMP_WORDS[1]}" <<<"$commands"; then
        help=$("$1" "${COMP_WORDS[1]}" --help 2>/dev/null)
    fi

    if [[ $current == -* ]]; then
        words=$(grep -oE -- '--[a-z][a-z-]*' <<<"$help" | sort -u)
    elif [[ $previous =~ ^--[a-z-]+$ ]]; then
        words=$(sed -n "s/.*$previous \([a-z0-9]\+|[a-z0-9|]\+\).*/\1/p" <<<"$help" | tr '|' ' ')
    elif ((COMP_CWORD == 1)); then
        words=$commands
    fi
    mapfile -t COMPREPLY < <(compgen -W "${words-}" -- "$current")
}
complete -o default -F _rdmascope rdmascope rdmascope-record
