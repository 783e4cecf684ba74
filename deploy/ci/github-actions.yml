# Copy to .github/workflows/regrade.yml, and add the steps that install regrade and sign in to your cloud.
name: regrade plan

# `pull_request` would check out a merge commit, and a plan belongs to the branch's own.
on:
  push:
    branches: ["regrade/**"]
  # Run it on the default branch once a `first` stage is applied.
  workflow_dispatch:

permissions:
  contents: read
  id-token: write

jobs:
  plan:
    runs-on: ubuntu-latest
    strategy:
      fail-fast: false
      matrix:
        include:
          - { module: envs/app, workspace: default }
    env:
      REGRADE_URL: https://regrade.example.com
      MODULE: ${{ matrix.module }}
      TF_WORKSPACE: ${{ matrix.workspace }}
      DEFAULT_BRANCH: ${{ github.event.repository.default_branch }}
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0
      - uses: hashicorp/setup-terraform@v3
        with:
          terraform_wrapper: false
      - name: Plan the branch and its base, and report
        shell: bash
        run: |
          plan() {
            terraform -chdir="$1" init -input=false >&2 &&
              terraform -chdir="$1" plan -input=false -lock=false -out="$RUNNER_TEMP/plan" >&2 &&
              terraform -chdir="$1" show -json "$RUNNER_TEMP/plan"
          }
          git worktree add --detach "$RUNNER_TEMP/base" "$(git merge-base HEAD "origin/$DEFAULT_BRANCH")"
          base=()
          plan "$RUNNER_TEMP/base/$MODULE" >"$RUNNER_TEMP/base.json" && base=(--base "$RUNNER_TEMP/base.json")
          plan "$MODULE" | regrade report - --module "$MODULE" "${base[@]}"
