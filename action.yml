name: tfknot
description: Find Terraform and OpenTofu dependency cycles, and explain them in a pull request comment.
branding:
  icon: refresh-cw
  color: purple

inputs:
  directories:
    description: Folders to check, one a line.
    default: .
  recursive:
    description: Check every root at or below the folders (true or false).
    default: "true"
  exclude:
    description: Globs of folders to skip, one a line.
    default: ""
  base:
    description: >-
      The commit to compare with, so that only new problems fail. "auto" is the
      commit that the pull request builds on, and "none" compares with nothing.
    default: auto
  fail-on:
    description: The least severity that fails the step (error, warning or never).
    default: error
  strict:
    description: Fail when a part of the configuration could not be read (true or false).
    default: "false"
  first-apply:
    description: Also report what stops a plan from an empty state (true or false).
    default: "false"
  engine:
    description: Whose rules to read by (auto, tofu or terraform).
    default: auto
  fetch-modules:
    description: >-
      Who fetches registry and Git modules. "tfknot" needs nothing installed.
      "tofu" and "terraform" run `get`, and an earlier step must install them.
      "none" leaves the modules unread.
    default: none
  fetch-hosts:
    description: The only hosts that tfknot may fetch modules from, one a line. Empty allows all.
    default: ""
  env:
    description: >-
      Environment variables that the configuration may read, through get_env or
      as TF_VAR_, one name or glob a line. A pull request can print or send them.
    default: ""
  allow-paths:
    description: >-
      Files and folders that the configuration may read although they are
      untracked or outside the repository, one a line.
    default: ""
  sarif-file:
    description: Write SARIF to this file in place of a comment. It has old problems too.
    default: ""
  roots:
    description: Add the roots that the change must plan to the comment (true or false).
    default: "false"
  key:
    description: Names the comment. Give each job that uses this action its own.
    default: default
  token:
    description: A token that may write pull request comments.
    default: ${{ github.token }}

outputs:
  roots:
    description: >-
      The folders of the roots that the change must plan, in order, as a JSON
      list for a job matrix. With no base, it has every root.
    value: ${{ steps.check.outputs.roots }}

runs:
  using: composite
  steps:
    # Any Go from 1.21 on fetches the version that tfknot needs, so the job's own is used and left as it is.
    - id: before
      name: Look for Go
      shell: bash
      run: |
        if [[ $(GOTOOLCHAIN=local go env GOTOOLCHAIN 2>/dev/null) ]]; then echo "usable=true"; fi >> "$GITHUB_OUTPUT"
        echo "go=$(command -v go)" >> "$GITHUB_OUTPUT"
        echo "toolchain=${GOTOOLCHAIN-}" >> "$GITHUB_OUTPUT"
    - if: steps.before.outputs.usable != 'true'
      uses: actions/setup-go@v6
      with:
        go-version: "1.26"
        cache: false
    - name: Build tfknot
      shell: bash
      env:
        USABLE: ${{ steps.before.outputs.usable }}
        EARLIER_GO: ${{ steps.before.outputs.go }}
        EARLIER_TOOLCHAIN: ${{ steps.before.outputs.toolchain }}
      run: |
        cd "$GITHUB_ACTION_PATH"
        GOTOOLCHAIN=auto GOFLAGS='' GOOS='' GOARCH='' CGO_ENABLED=0 GOWORK=off \
          go build -trimpath -buildvcs=false -o "$RUNNER_TEMP/tfknot-bin/" ./cmd/tfknot
        echo "$RUNNER_TEMP/tfknot-bin" >> "$GITHUB_PATH"
        if [[ ! $USABLE ]]; then # undo what setup-go did to later steps
          echo "GOTOOLCHAIN=$EARLIER_TOOLCHAIN" >> "$GITHUB_ENV"
          if [[ $EARLIER_GO ]]; then dirname "$EARLIER_GO" >> "$GITHUB_PATH"; fi
        fi
    - id: check
      name: Check and comment
      shell: bash
      env:
        INPUT_DIRECTORIES: ${{ inputs.directories }}
        INPUT_RECURSIVE: ${{ inputs.recursive }}
        INPUT_EXCLUDE: ${{ inputs.exclude }}
        INPUT_BASE: ${{ inputs.base }}
        INPUT_FAIL_ON: ${{ inputs.fail-on }}
        INPUT_STRICT: ${{ inputs.strict }}
        INPUT_FIRST_APPLY: ${{ inputs.first-apply }}
        INPUT_ENGINE: ${{ inputs.engine }}
        INPUT_FETCH_MODULES: ${{ inputs.fetch-modules }}
        INPUT_FETCH_HOSTS: ${{ inputs.fetch-hosts }}
        INPUT_ENV: ${{ inputs.env }}
        INPUT_ALLOW_PATHS: ${{ inputs.allow-paths }}
        INPUT_SARIF_FILE: ${{ inputs.sarif-file }}
        INPUT_ROOTS: ${{ inputs.roots }}
        INPUT_KEY: ${{ inputs.key }}
        INPUT_TOKEN: ${{ inputs.token }}
      run: bash "$GITHUB_ACTION_PATH/scripts/action.sh"
