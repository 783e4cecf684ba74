#!/usr/bin/env bash
# Reports the speculative plan that HCP Terraform makes of a pull request. Run it in any CI, on regrade's branches:
#
#   hcp-terraform.sh WORKSPACE_ID --module envs/app [--workspace prod]
#
# It needs curl, jq, regrade with its variables, and a TFE_TOKEN with admin access to the workspace.
set -euo pipefail

api() {
  # From a pipe, so that the token is in no process's arguments.
  printf 'Authorization: Bearer %s' "$TFE_TOKEN" |
    curl --fail --silent --show-error --location --globoff --header @- "${TFE_URL:-https://app.terraform.io}/api/v2/$1"
}

commit=$(git rev-parse HEAD)
for _ in {1..180}; do
  run=$(api "workspaces/$1/runs?filter[operation]=plan_only&search[commit]=$commit" | jq '.data[0]')
  case $(jq -r '.attributes.status' <<<"$run") in
    planned_and_finished | policy_soft_failed)
      api "runs/$(jq -r .id <<<"$run")/plan/json-output" | regrade report - --commit "$commit" "${@:2}"
      exit
      ;;
    errored | canceled | force_canceled | discarded) echo "the plan of $commit did not finish" >&2; exit 1 ;;
  esac
  sleep 10
done
echo "there is no plan of $commit after 30 minutes" >&2
exit 1
