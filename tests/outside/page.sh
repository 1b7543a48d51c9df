#!/bin/bash
# page.sh HEDDLE FOLDER: opens the page of heddle profile in Chromium, and checks what that makes of it.
set -euo pipefail
heddle=$1 source=$(dirname "$(realpath "$0")")/../cli/reductions.cu
cd "$2"
"$heddle" nvcc "$source" -o reductions
"$heddle" profile --gpu --html page.html ./reductions 2>/dev/null
# The page allows no script, so a copy without that rule measures it. Any script of the source's would run there too.
{
    grep -v Content-Security-Policy page.html
    cat <<'END'
<script>
const row = [...document.querySelectorAll("tr")].find(row => row.innerText.includes("// divergent"));
document.body.dataset.found = JSON.stringify([
    document.title, document.scripts.length, [...row.cells].slice(0, -1).map(cell => cell.innerText).join("|"),
    row.lastChild.innerText.includes('</table><scr' + 'ipt>document.title = "ran"</scr' + 'ipt> &amp;'),
    getComputedStyle(row).backgroundColor != "rgba(0, 0, 0, 0)" && row.nextElementSibling.innerText.includes("17%"),
    [...document.querySelectorAll("rect")].filter(bar => bar.getBoundingClientRect().width > 0).length >= 5,
    [...document.querySelectorAll("rect title")].some(title => title.textContent.endsWith("<b>first</b>")),
]).replaceAll('"', "");
</script>
END
} >measured.html
# Its sandbox does not start as root, or in most containers.
chromium --headless --no-sandbox --disable-gpu --disable-background-networking --user-data-dir="$PWD/browser" \
    --dump-dom "file://$PWD/measured.html" 2>/dev/null | grep -o 'data-found="[^"]*"' | tee found.txt
grep -qF '[./reductions,1,17%||||141|0||16,true,true,true,true]' found.txt
