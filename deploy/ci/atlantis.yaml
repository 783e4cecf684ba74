# For the server's repos.yaml, with one workflow and one secret for each repository.
# Atlantis needs regrade on its PATH, and REGRADE_URL and the secret in its environment.
repos:
  - id: github.com/acme/infra
    workflow: infra

workflows:
  infra:
    plan:
      steps:
        - init
        - plan
        # Only regrade's own pull requests are reported.
        - run: |
            case "$HEAD_BRANCH_NAME" in regrade/*)
              "terraform$ATLANTIS_TERRAFORM_VERSION" show -json "$PLANFILE" |
                REGRADE_TOKEN="$REGRADE_SECRET_OF_INFRA" regrade report - \
                  --module "$REPO_REL_DIR" --workspace "$WORKSPACE" --commit "$HEAD_COMMIT" ;;
            esac
