# Copy to .github/workflows/regrade-check.yml, and add a step that installs regrade.
name: regrade check

on: [push, pull_request]

permissions:
  contents: read
  security-events: write

jobs:
  check:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0
      # All findings appear under code scanning. Only an error fails this step.
      - run: regrade check --format sarif --fail-on never >regrade.sarif
      - uses: github/codeql-action/upload-sarif@v4
        with:
          sarif_file: regrade.sarif
      # A pull request fails for what it adds.
      - if: github.event_name == 'pull_request'
        run: regrade check --base "origin/$GITHUB_BASE_REF"
