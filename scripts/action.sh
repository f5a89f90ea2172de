#!/usr/bin/env bash
# The last step of action.yml: turns the action's inputs into one `tfknot comment`.
set -euo pipefail

# Only tfknot gets the token; the engine that fetches modules does not.
token=$INPUT_TOKEN
unset INPUT_TOKEN

# What to read, which finding the roots and checking them must agree on.
scope=("--engine=$INPUT_ENGINE" "--recursive=$INPUT_RECURSIVE")
while read -r glob; do
  if [[ -n $glob ]]; then scope+=("--exclude=$glob"); fi
done <<<"$INPUT_EXCLUDE"
scope+=(--)
while read -r dir; do
  if [[ -n $dir ]]; then scope+=("$dir"); fi
done <<<"$INPUT_DIRECTORIES"

case $INPUT_FETCH_MODULES in
  none | false | "") ;;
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
    echo "::error title=tfknot::fetch-modules is none, tofu or terraform"
    exit 2
    ;;
esac

base=$INPUT_BASE
if [[ $base == auto ]]; then
  base=none
  # A pull request is checked out merged into its target, which is then the first
  # parent. The commit object names that parent even in a clone of depth 1.
  if [[ $GITHUB_EVENT_NAME == pull_request && $(git rev-parse HEAD) == "$GITHUB_SHA" ]]; then
    base=$(git cat-file commit HEAD | sed -n '2s/^parent //p')
  elif [[ $GITHUB_EVENT_NAME != pull_request_target ]]; then
    base=$(jq -r '.pull_request.base.sha // .merge_group.base_sha // "none"' "$GITHUB_EVENT_PATH")
  fi
  if [[ $base != none ]] && ! git cat-file -e "$base" 2>/dev/null; then
    # If this fails, tfknot says what is missing and how to get it.
    git fetch --quiet --no-tags --depth=1 origin "$base" || true
  fi
fi
if [[ $base == none ]]; then base=; fi

GITHUB_TOKEN=$token exec tfknot comment "--key=$INPUT_KEY" "--base=$base" \
  "--fail-on=$INPUT_FAIL_ON" "--strict=$INPUT_STRICT" "${scope[@]}"
