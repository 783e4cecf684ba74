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
      # Findings give status 1, and appear under code scanning. Only an error fails the job.
      - run: regrade check --format sarif >regrade.sarif || [ $? = 1 ]
      - uses: github/codeql-action/upload-sarif@v4
        with:
          sarif_file: regrade.sarif
