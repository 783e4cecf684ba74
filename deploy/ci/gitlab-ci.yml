# Add to .gitlab-ci.yml. The image needs terraform and regrade, and the job your cloud's credentials.
regrade-plan:
  # A branch pipeline: one for merged results plans another commit than the branch's own.
  rules:
    - if: $CI_COMMIT_BRANCH =~ /^regrade\//
    # Run it on the default branch once a `first` stage is applied.
    - if: $CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH
      when: manual
      allow_failure: true
  parallel:
    matrix:
      - MODULE: envs/app
        TF_WORKSPACE: [default]
  variables:
    REGRADE_URL: https://regrade.example.com
  id_tokens:
    REGRADE_TOKEN:
      aud: https://regrade.example.com
  script:
    - terraform -chdir="$MODULE" init -input=false
    - terraform -chdir="$MODULE" plan -input=false -lock=false -out=regrade.tfplan
    - terraform -chdir="$MODULE" show -json regrade.tfplan | regrade report - --module "$MODULE" --commit "$CI_COMMIT_SHA"
