# Add to .gitlab-ci.yml, and point TFKNOT_REPOSITORY at your copy of tfknot.
# The project needs a masked, unprotected variable GITLAB_TOKEN with the api scope.
tfknot:
  image: golang:1.26
  interruptible: true
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
  variables:
    TFKNOT_REPOSITORY: https://gitlab-ci-token:$CI_JOB_TOKEN@$CI_SERVER_FQDN/your-group/tfknot.git
  script:
    - git clone --quiet --depth 1 "$TFKNOT_REPOSITORY" /tmp/tfknot
    - go install -C /tmp/tfknot ./cmd/tfknot
    # A merged results pipeline checks out a merge with the target; others, the branch itself.
    - base=${CI_MERGE_REQUEST_TARGET_BRANCH_SHA:-$CI_MERGE_REQUEST_DIFF_BASE_SHA}
    - git cat-file -e "$base" || git fetch --quiet --depth 1 origin "$base"
    - tfknot comment --recursive --base "$base"
