#!/bin/bash
# console.sh PAGE: runs each "$ " line of the page's console examples in the working directory. The lines below a command
# have to be in its output. One that ends in " ..." is cut short. In a block that is marked "console sample"
# they depend on the machine, and the command only has to succeed.
set -euo pipefail
commands=0
while IFS= read -r line; do
    if [[ $line == '```'* ]]; then
        kind=$line
    elif [[ $line == '$ '* ]]; then
        while [[ $line == *\\ ]] && IFS= read -r more; do line+=$'\n'$more; done
        echo "$line"
        output=$(bash -c "${line#'$ '}" 2>&1 </dev/null) || [[ $? == 66 ]] || {
            echo "$output" >&2
            exit 1
        }
        ((++commands))
    elif [[ $kind != *sample && $output != *"${line% ...}"* ]]; then
        printf '%s has the line\n%s\nbut the output is\n%s\n' "$1" "$line" "$output" >&2
        exit 1
    fi
done < <(awk '/^```console/, /^```$/' "$1")
((commands > 0))
