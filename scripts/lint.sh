#!/usr/bin/env bash
# Lints the files named, or all of them. Usage: lint.sh BUILD_FOLDER [FILE...]
set -euo pipefail
cd "$(dirname "$0")/.."

build=$1
shift
files=("$@")
if ((${#files[@]} == 0)); then
    mapfile -t files < <(find run .ci apps bench examples include scripts src tests web \
        \( -name node_modules -o -path web/package/src/generated -o -path tests/release1 \) -prune -o -type f -print | sort)
fi

matching() {
    printf '%s\n' "${files[@]}" | grep -E "$1" || true
}

matching '\.(c|h|cpp)$' | xargs -r clang-format --dry-run --Werror
matching '(\.(ba)?sh|^run|^\.ci/run)$' | xargs -r shellcheck --external-sources
matching '\.py$' | xargs -r flake8 --max-line-length 120
matching '\.py$' | xargs -r mypy --strict --ignore-missing-imports --cache-dir "$build/mypy" --no-error-summary
scripts/check_includes.sh
scripts/check_cycles.py "$build"

# in_web PATTERN PROGRAM ARGUMENT...: runs one of web/package.json's programs on the files of web/ that match.
in_web() {
    matching "^web/.*$1" | sed 's|^web/||' | (cd web && xargs -r "node_modules/.bin/$2" "${@:3}")
}

in_web '\.(m?js|ts|css|html)$' prettier --log-level warn --check
in_web '\.(m?js|ts)$' eslint --max-warnings 0
for project in $(matching '^web/.*tsconfig\.json$'); do
    web/node_modules/.bin/tsc --strict --noEmit --project "$project"
done

# Each public header must stand alone, as C99 and as C++.
for header in $(matching '^include/.*\.h$'); do
    source="#include \"$header\""
    cc -x c -std=c99 -Wall -Wextra -Wpedantic -Werror -fsyntax-only - <<<"$source"
    c++ -x c++ -std=c++11 -Wall -Wextra -Wpedantic -Werror -fsyntax-only - <<<"$source"
done

matching '\.(c|cpp)$' | xargs -r -n 4 -P "$(getconf _NPROCESSORS_ONLN)" clang-tidy --quiet -p "$build" 2>&1 |
    sed '/^[0-9]* warnings\? generated\.$/d'
echo "Lint is clean."
