# shellcheck shell=bash
# Bash completion for heddle. Where it offers nothing, bash completes file names.

_heddle_offer() {
    mapfile -t COMPREPLY < <(compgen "$@" -- "$current")
}

# For a word that cannot be a file.
_heddle_offer_only() {
    compopt +o default 2>/dev/null
    _heddle_offer "$@"
}

_heddle_offer_kinds() {
    local earlier=${current%"${current##*,}"}
    local current=${current##*,}
    _heddle_offer_only -P "$earlier" -W 'out-of-bounds use-after-free unmapped-pointer uninitialized data-race
        barrier-divergence warp-mask stale-data deadlock'
}

# For a command whose options come before a program. $1 lists those with a value, and $2 those without.
_heddle_before_program() {
    local with_value=$1 without_value=$2 option='' i
    for ((i = 2; i < COMP_CWORD; i++)); do
        if [[ $option ]]; then
            # Bash splits --option=value into three words.
            [[ ${COMP_WORDS[i]} == = ]] || option=
        elif [[ " $with_value " == *" ${COMP_WORDS[i]} "* ]]; then
            option=${COMP_WORDS[i]}
        elif [[ ${COMP_WORDS[i]} != -* ]]; then
            return
        fi
    done
    [[ $option && $current == = ]] && current=
    case $option in
    --only | --skip) _heddle_offer_kinds ;;
    --shuffle | --for) _heddle_offer_only -W '' ;;
    '')
        if [[ $current == -* ]]; then
            _heddle_offer_only -W "$with_value $without_value"
        elif [[ $current && $current != [.~]* && $current != */* ]]; then
            compopt -o filenames 2>/dev/null
            _heddle_offer -c -f
        fi
        ;;
    esac
}

_heddle() {
    local current=${COMP_WORDS[COMP_CWORD]}
    COMPREPLY=()
    if ((COMP_CWORD == 1)); then
        if [[ $current == -* ]]; then
            _heddle_offer_only -W '--help --version'
        else
            _heddle_offer_only -W 'cc c++ fortran nvcc hipcc run check profile gdb explain precompile variant cache info'
        fi
        return 0
    fi
    case ${COMP_WORDS[1]} in
    run) _heddle_before_program '' '' ;;
    check) _heddle_before_program '--json --sarif --only --skip --suppressions --shuffle' '' ;;
    profile) _heddle_before_program '--html --trace' --gpu ;;
    precompile) _heddle_before_program '--for --output -o' --run ;;
    explain)
        if [[ $COMP_CWORD -gt 2 && ${COMP_WORDS[2]} == *.cl && $current == -* ]]; then
            _heddle_offer_only -W --block
        else
            _heddle_before_program '' ''
        fi
        ;;
    variant) _heddle_offer_only -W "$([[ $current == -* ]] && echo --context --target --host --nohost)" ;;
    cache) _heddle_offer_only -W "$( ((COMP_CWORD == 2)) && echo show clear)" ;;
    info) _heddle_offer_only -W '' ;;
    esac
    return 0
}

complete -o default -F _heddle heddle
