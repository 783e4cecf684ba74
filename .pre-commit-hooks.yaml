- id: regrade-check
  name: regrade check
  description: Reports outdated providers, and the code that their upgrade would change. Needs regrade on PATH.
  entry: regrade check
  language: system
  files: \.(tf|tofu)(\.json)?$|(^|/)(\.terraform\.lock|terragrunt)\.hcl$
  # A module is read together with its callers.
  pass_filenames: false
