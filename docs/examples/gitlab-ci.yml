# Add to .gitlab-ci.yml, and point TFKNOT_PROJECT at your copy of tfknot.
# The project needs a masked, unprotected variable GITLAB_TOKEN with the api scope.

# Without these rules, tfknot would get a merge request pipeline to itself, and "Pipelines must succeed"
# would let a request merge whose tests fail. With them, jobs that have no rules run beside it.
# A job that has its own `rules` or `only` must allow merge request pipelines too.
workflow:
  rules:
    - if: $CI_PIPELINE_SOURCE == "push" && $CI_COMMIT_BRANCH && $CI_OPEN_MERGE_REQUESTS
      when: never
    - when: always

tfknot:
  # .post exists whatever stages the project names, and with no needs the job starts at once.
  # GitLab makes no pipeline of .post jobs alone: if this is a merge request's only job, name another stage.
  stage: .post
  needs: []
  image: golang:1.26
  interruptible: true
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
  variables:
    TFKNOT_PROJECT: your-group/tfknot
    TFKNOT_CACHE_DIR: $CI_PROJECT_DIR/.tfknot-cache
  cache:
    key: tfknot
    paths: [.tfknot-cache]
    when: always
  script:
    - server=$CI_SERVER_PROTOCOL://gitlab-ci-token:$CI_JOB_TOKEN@${CI_SERVER_URL#*://}
    - git clone --quiet --depth 1 "$server/$TFKNOT_PROJECT.git" /tmp/tfknot
    - go install -C /tmp/tfknot ./cmd/tfknot
    # A merged results pipeline checks out a merge with the target; others, the branch itself.
    - base=${CI_MERGE_REQUEST_TARGET_BRANCH_SHA:-$CI_MERGE_REQUEST_DIFF_BASE_SHA}
    - git cat-file -e "$base" || git fetch --quiet --depth 1 origin "$base"
    - tfknot comment --recursive --fetch --base "$base"
