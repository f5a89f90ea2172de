#!/usr/bin/env bash
# The last step of action.yml: turns the action's inputs into its output and one `tfknot comment`.
set -euo pipefail

# Only tfknot gets the token; the engine that fetches modules does not.
token=$INPUT_TOKEN
unset INPUT_TOKEN

# What to read, which finding the roots and checking them must agree on.
scope=("--engine=$INPUT_ENGINE" "--recursive=$INPUT_RECURSIVE")
while read -r glob; do
  if [[ -n $glob ]]; then scope+=("--exclude=$glob"); fi
done <<<"$INPUT_EXCLUDE"
while read -r name; do
  if [[ -n $name ]]; then scope+=("--env=$name"); fi
done <<<"${INPUT_ENV-}"
while read -r path; do
  if [[ -n $path ]]; then scope+=("--allow-path=$path"); fi
done <<<"${INPUT_ALLOW_PATHS-}"
scope+=(--)
while read -r dir; do
  if [[ -n $dir ]]; then scope+=("$dir"); fi
done <<<"$INPUT_DIRECTORIES"

fetch=()
case $INPUT_FETCH_MODULES in
  none | false | "") ;;
  tfknot)
    fetch+=(--fetch)
    while read -r host; do
      if [[ -n $host ]]; then fetch+=("--fetch-host=$host"); fi
    done <<<"${INPUT_FETCH_HOSTS-}"
    ;;
  tofu | terraform)
    # A root that is broken, or whose modules cannot be had, is named in the report below.
    { tfknot check --format=json "${scope[@]}" || true; } |
      jq -r '.roots[] | select(.unread != []) | .dir' |
      while IFS= read -r dir; do
        "$INPUT_FETCH_MODULES" "-chdir=${dir%$'\r'}" get </dev/null ||
          echo "::warning title=tfknot::$INPUT_FETCH_MODULES get failed, so some modules stay unread"
      done
    ;;
  *)
    echo "::error title=tfknot::fetch-modules is none, tfknot, tofu or terraform"
    exit 2
    ;;
esac
flags=("--fail-on=$INPUT_FAIL_ON" "--strict=$INPUT_STRICT" ${fetch[@]+"${fetch[@]}"})
if [[ ${INPUT_FIRST_APPLY-false} != false ]]; then flags+=("--first-apply=$INPUT_FIRST_APPLY"); fi

shallow() { [[ $(git rev-parse --is-shallow-repository) == true ]]; }

# If a fetch fails, tfknot says what is missing and how to get it. A full clone must not become shallow.
fetch_commit() {
  if git cat-file -e "$1" 2>/dev/null; then
    return
  elif shallow; then
    git fetch --quiet --no-tags --depth=1 origin "$1" || true
  else
    git fetch --quiet --no-tags origin "$1" || true
  fi
}

# Prints the commit at which HEAD left a branch, given that branch's tip.
fork_point() {
  local tip=$1 more
  for more in --deepen=50 --deepen=1000 --unshallow; do
    if git merge-base "$tip" HEAD 2>/dev/null; then return; fi
    if ! shallow || ! git fetch --quiet --no-tags "$more" origin "$tip" "$(git rev-parse HEAD)"; then break; fi
  done
  if ! git merge-base "$tip" HEAD 2>/dev/null; then
    echo "::warning title=tfknot::Cannot find where this branch began, so it is compared with the target's tip. Check out with fetch-depth: 0." >&2
    echo "$tip"
  fi
}

base=$INPUT_BASE
if [[ $base == auto ]]; then
  base=none
  if [[ $GITHUB_EVENT_NAME == pull_request && $(git rev-parse HEAD) == "${GITHUB_SHA-}" ]]; then
    # A pull request is checked out merged into its target, which is then the first
    # parent. The commit object names that parent even in a clone of depth 1.
    base=$(git cat-file commit HEAD | sed -n '2s/^parent //p')
    fetch_commit "$base"
  elif [[ $GITHUB_EVENT_NAME != pull_request_target ]]; then
    # The branch itself is checked out, and lacks what the target has gained since.
    tip=$(jq -r '.pull_request.base.sha // .merge_group.base_sha // ""' "$GITHUB_EVENT_PATH")
    if [[ -n $tip ]]; then
      fetch_commit "$tip"
      base=$(fork_point "$tip")
    fi
  fi
fi
if [[ $base == none ]]; then base=; fi

# If this fails, the output stays unset. An empty list would say that nothing needs a plan.
if [[ -n ${GITHUB_OUTPUT-} ]]; then
  if roots=$(tfknot roots --format=json "--base=$base" ${fetch[@]+"${fetch[@]}"} "${scope[@]}" | jq -ce '[.roots[].dir]'); then
    echo "roots=$roots" >>"$GITHUB_OUTPUT"
  else
    echo "::warning title=tfknot::Cannot list the roots to plan, so the roots output is not set"
  fi
fi

# Code scanning compares with the target by itself, and knows an alert by its line, which a base could move.
if [[ -n ${INPUT_SARIF_FILE-} ]]; then
  exec tfknot check --format=sarif "${flags[@]}" "${scope[@]}" >"$INPUT_SARIF_FILE"
fi

if [[ ${INPUT_ROOTS-} == true && -n $base ]]; then flags+=(--roots); fi
GITHUB_TOKEN=$token exec tfknot comment "--key=$INPUT_KEY" "--base=$base" "${flags[@]}" "${scope[@]}"
