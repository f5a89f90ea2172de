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
      pull request's target, and "none" compares with nothing.
    default: auto
  fail-on:
    description: The least severity that fails the step (error, warning or never).
    default: error
  strict:
    description: Fail when a part of the configuration could not be read (true or false).
    default: "false"
  engine:
    description: Whose rules to read by (auto, tofu or terraform).
    default: auto
  fetch-modules:
    description: >-
      Fetch registry and Git modules first with "tofu" or "terraform", which an
      earlier step must install. "none" leaves them unread.
    default: none
  key:
    description: Names the comment. Give each job that uses this action its own.
    default: default
  token:
    description: A token that may write pull request comments.
    default: ${{ github.token }}

runs:
  using: composite
  steps:
    - uses: actions/setup-go@v6
      with:
        go-version: "1.26"
        cache: false
    - name: Build tfknot
      shell: bash
      run: |
        cd "$GITHUB_ACTION_PATH"
        CGO_ENABLED=0 GOWORK=off go build -trimpath -buildvcs=false -o "$RUNNER_TEMP/tfknot-bin/" ./cmd/tfknot
        echo "$RUNNER_TEMP/tfknot-bin" >> "$GITHUB_PATH"
    - name: Check and comment
      shell: bash
      env:
        INPUT_DIRECTORIES: ${{ inputs.directories }}
        INPUT_RECURSIVE: ${{ inputs.recursive }}
        INPUT_EXCLUDE: ${{ inputs.exclude }}
        INPUT_BASE: ${{ inputs.base }}
        INPUT_FAIL_ON: ${{ inputs.fail-on }}
        INPUT_STRICT: ${{ inputs.strict }}
        INPUT_ENGINE: ${{ inputs.engine }}
        INPUT_FETCH_MODULES: ${{ inputs.fetch-modules }}
        INPUT_KEY: ${{ inputs.key }}
        INPUT_TOKEN: ${{ inputs.token }}
      run: bash "$GITHUB_ACTION_PATH/scripts/action.sh"
