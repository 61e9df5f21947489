# Bash completion for pclc. Commands, options and passes are asked of pclc itself.
# shellcheck shell=bash

_pclc_words() {
    local pclc=$1 command=$2 word=$3 passes
    passes=$("$pclc" passes | cut -d' ' -f1)
    case $word in
    --passes=* | --print-after=* | --stop-after=*)
        compgen -P "${word%"${word##*[=,]}"}" -W "$passes" ;;
    --param=*)
        compgen -P --param= -S = -W "$("$pclc" passes --params | cut -d' ' -f1)" ;;
    -*)
        compgen -P -f -W "$passes"
        compgen -P -fno- -W "$passes"
        # `--backend=x86|llvm` gives a word for each choice, and `--input=FILE` just `--input=`.
        "$pclc" ${command:+"$command"} --help | grep -oE '(^| )--?[A-Za-z][-A-Za-z0-9]*(=[-a-z0-9_|]*)?' |
            awk -F= '!/NAME/ { n = split($2, choices, "|"); if (n == 0) print
                               for (i = 1; i <= n; i++) print $1 "=" choices[i] }' ;;
    *)
        [[ $command != explain ]] || echo "$passes" ;;
    esac
}

_pclc() {
    local pclc=$1 line=${COMP_LINE:0:COMP_POINT} commands command='' words
    local word=${line##* }
    commands=$("$pclc" --help | sed -n '/^Commands/,/^$/s/^  \([a-z]\{1,\}\) .*/\1/p')
    if ((COMP_CWORD > 1)) && grep -qxF -- "${COMP_WORDS[1]}" <<<"$commands"; then
        command=${COMP_WORDS[1]}
    fi
    words=$(_pclc_words "$pclc" "$command" "$word")
    ((COMP_CWORD > 1)) || words+=" $commands"
    mapfile -t COMPREPLY < <(compgen -W "$words" -- "$word")

    if [[ $word == *=* ]]; then
        COMPREPLY=("${COMPREPLY[@]#*=}") # bash starts a new word after `=`
    elif [[ $word != -* && $command != explain ]]; then
        mapfile -t -O "${#COMPREPLY[@]}" COMPREPLY < <(compgen -f -- "$word")
    fi
    [[ ${COMPREPLY[0]-} != *= ]] || compopt -o nospace
}

complete -o default -o filenames -F _pclc pclc
