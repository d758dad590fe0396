# Add this to .gitlab-ci.yml, and set LOOPCAST_REPOSITORY to your copy of loopcast's repository.
loopcast:
  stage: test
  image: golang:1.26
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
    # GitLab shows a merge request's report only beside one from its target branch. That one is empty.
    - if: $CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH
  variables:
    GIT_DEPTH: "0" # the review needs the merge base
    LOOPCAST_REPOSITORY: https://gitlab.example.com/your-group/loopcast.git
  script:
    - tools=$(mktemp -d)
    - git clone --quiet --depth 1 "$LOOPCAST_REPOSITORY" "$tools/source"
    - go build -C "$tools/source" -o "$tools/loopcast" ./cmd/loopcast
    # Only a merged results pipeline has a source branch's commit that is not the checkout.
    - >-
      "$tools/loopcast" review
      --base "${CI_MERGE_REQUEST_DIFF_BASE_SHA:-HEAD}" --head "${CI_MERGE_REQUEST_SOURCE_BRANCH_SHA:-HEAD}"
      --format gitlab -o gl-code-quality-report.json --fail-on race
  artifacts:
    when: always
    reports:
      codequality: gl-code-quality-report.json
