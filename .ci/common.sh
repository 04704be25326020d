# Each check starts with this: it runs in the project's root, stops at its first failure, and ends
# by printing its time.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."
trap '[ $? = 0 ] && result=ok || result=FAILED; echo "==== ${0##*/}: $result in $SECONDS s"' EXIT

export CMAKE_GENERATOR=Ninja
cores=$(getconf _NPROCESSORS_ONLN)

# sources PATTERN...: the project's files, committed or not, one a line.
sources() {
    git -c core.quotePath=false ls-files --cached --others --exclude-standard -- "$@"
}

# Prints a command's output only if it fails.
quietly() {
    local output
    output=$("$@" 2>&1) || { echo "$output"; return 1; }
}

need_node_modules() {
    scripts/need nodejs npm
    [ node_modules/.package-lock.json -nt package-lock.json ] ||
        quietly npm ci --prefer-offline --no-audit --no-fund
}
