# Add to .gitlab-ci.yml. The image needs regrade. A merge request fails for the findings that it adds.
regrade-check:
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
  variables:
    GIT_DEPTH: 0
  script:
    - regrade check --base "$CI_MERGE_REQUEST_DIFF_BASE_SHA"
