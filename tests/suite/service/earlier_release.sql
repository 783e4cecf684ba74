-- Rows in the schema of release 0.1.0, after a scan of a repository with the roots `good` and `bad`.
INSERT INTO public.repositories (id, forge, external_id, name, web_url, installation_id, added_at, seen_at, is_gone, hook_key, instructions, scanned_commit, scanned_at, scan_key, providers, is_reviewed, settings_error, error, module_calls, source_url, swept_at) OVERRIDING SYSTEM VALUE VALUES (1, 'command-line', '/srv/infra', '/srv/infra', NULL, NULL, '2026-12-30 04:19:24.553732+00', '2026-12-30 04:19:50.767537+00', false, NULL, '{}', '1412956aa3a547ef8add30bc9aaed06d6e3921a8', '2026-12-30 04:19:50.898831+00', 'f53f7083cc661c21d0ddf39c8ceed2fa45a0dd569a3d740b07ac59493e279555', '{registry.terraform.io/hashicorp/random}', false, NULL, NULL, '[]', NULL, '2026-12-30 04:19:24.553732+00');
INSERT INTO public.cause_counts (repository_id, provider, cause, state, roots) VALUES (1, 'hashicorp/random', 'Terraform says `Reference to undeclared input variable`', 'failed', 1);
INSERT INTO public.inventories (repository_id, inventory) VALUES (1, '{"due": {"regrade/random-3--bad": {"fate": null, "concern": null}, "regrade/random-3--good": {"fate": null, "concern": null}}, "roots": [{"dir": "bad", "tool": "Terraform", "calls": [], "state": "current", "required_version": null}, {"dir": "good", "tool": "Terraform", "calls": [], "state": "current", "required_version": null}], "usages": [[{"dir": "bad", "state": "ready", "causes": [], "run_id": null, "series": "3", "target": "3.9.0", "version": "3.1.0", "provider": "hashicorp/random"}, "regrade/random-3--bad"], [{"dir": "good", "state": "ready", "causes": [], "run_id": null, "series": "3", "target": "3.9.0", "version": "3.1.0", "provider": "hashicorp/random"}, "regrade/random-3--good"]], "obstacles": {}, "reviewers": []}');
INSERT INTO public.runs (id, repository_id, branch, base_commit, fingerprint, provider, target, modules, title, verdict, is_draft, description, diff, waiting, head_commit, pull_number, pull_url, error, created_at, manual, is_merging) OVERRIDING SYSTEM VALUE VALUES (1, 1, 'regrade/random-3--bad', '1412956aa3a547ef8add30bc9aaed06d6e3921a8', 'ee793c00b63abe09d70692517e1f43ee4bb6d49aa5e78c8cdc39fc0ff264dc73', 'hashicorp/random', '3.9.0', '{bad}', 'Upgrade hashicorp/random 3.1.0 → 3.9.0 in bad', 'Not proved: `validate` fails with or without this change.', true, '**Not proved: `validate` fails with or without this change.**

## What changed

The version:

- `bad/main.tf:5` hashicorp/random 3.9.0 is available: `3.1.0` becomes `3.9.0`.

## What needs a person

Nothing in the code.

## Proof

Checked on top of `1412956` with Terraform 1.15.5.

| Module | Before | After |
|---|---|---|
| `bad` | invalid | not proved: it fails `validate` before the upgrade too |

In `bad`:

- `bad/main.tf:11: Reference to undeclared input variable: An input variable with the name "missing" has not been declared. This variable can be declared with a variable "missing" {} block. (also before the upgrade)`
', '--- a/bad/main.tf
+++ b/bad/main.tf
@@ -2,7 +2,7 @@
   required_providers {
     random = {
       source  = "hashicorp/random"
-      version = "3.1.0"
+      version = "3.9.0"
     }
   }
 }
', NULL, 'a21747b7c9a33fc59e0524eedccab362cc94b3fb', NULL, NULL, NULL, '2026-12-30 04:19:26.209432+00', 0, false);
INSERT INTO public.runs (id, repository_id, branch, base_commit, fingerprint, provider, target, modules, title, verdict, is_draft, description, diff, waiting, head_commit, pull_number, pull_url, error, created_at, manual, is_merging) OVERRIDING SYSTEM VALUE VALUES (2, 1, 'regrade/random-3--good', '1412956aa3a547ef8add30bc9aaed06d6e3921a8', '0d8a61aa449fbc32fc8d130a324e6cceb3d22fc2078af27c29ca057c3657d865', 'hashicorp/random', '3.9.0', '{good}', 'Upgrade hashicorp/random 3.1.0 → 3.9.0 in good', 'Valid, with the same planned values for 1 of 1 resource. No plan on the real state was made.', false, '**Valid, with the same planned values for 1 of 1 resource. No plan on the real state was made.**

## What changed

The version:

- `good/main.tf:5` hashicorp/random 3.9.0 is available: `3.1.0` becomes `3.9.0`.

## What needs a person

Nothing in the code.

## Proof

Checked on top of `1412956` with Terraform 1.15.5.

| Module | Before | After |
|---|---|---|
| `good` | valid | valid, with the same planned values; compared 1 of 1 resource |
', '--- a/good/main.tf
+++ b/good/main.tf
@@ -2,7 +2,7 @@
   required_providers {
     random = {
       source  = "hashicorp/random"
-      version = "3.1.0"
+      version = "3.9.0"
     }
   }
 }
', NULL, '33761f54748e7c57eda921f32b380d242bd29fda', NULL, NULL, NULL, '2026-12-30 04:19:29.182978+00', 0, false);
INSERT INTO public.proofs (run_id, module, level, passed, tool, valid_before, "limit", errors, plan_summary, workspace, comparison) VALUES (1, 'bad', 'validate', false, 'Terraform 1.15.5', false, NULL, '[{"file": "bad/main.tf", "line": 11, "detail": "An input variable with the name \"missing\" has not been declared. This variable can be declared with a variable \"missing\" {} block.", "summary": "Reference to undeclared input variable", "is_preexisting": true}]', NULL, 'default', NULL);
INSERT INTO public.proofs (run_id, module, level, passed, tool, valid_before, "limit", errors, plan_summary, workspace, comparison) VALUES (2, 'good', 'compare', true, 'Terraform 1.15.5', true, NULL, '[]', NULL, 'default', '{"compared": 1, "stand_ins": [], "differences": [], "not_compared": [], "variable_file": null, "invented_variables": []}');
INSERT INTO public.proposals (repository_id, run_id, provider, series, verdict, is_offered, roots) VALUES (1, 1, 'hashicorp/random', '3', 'failed', true, 1);
INSERT INTO public.proposals (repository_id, run_id, provider, series, verdict, is_offered, roots) VALUES (1, 2, 'hashicorp/random', '3', 'ready', true, 1);
INSERT INTO public.roots (repository_id, dir, state, tool, required_version, calls) VALUES (1, 'bad', 'failed', 'Terraform', NULL, '{}');
INSERT INTO public.roots (repository_id, dir, state, tool, required_version, calls) VALUES (1, 'good', 'ready', 'Terraform', NULL, '{}');
INSERT INTO public.standings (repository_id, digest, state, roots, failed, manual, blocked, review, ready, waiting, unknown, ignored, current, findings) VALUES (1, '6272255fe83560e53779eac9', 'failed', 2, 1, 0, 0, 0, 1, 0, 0, 0, 0, 2);
INSERT INTO public.tasks (repository_id, kind, urgency, title, detail, roots, run_id, reviewers, since) VALUES (1, 'failed', 1, 'Upgrade hashicorp/random 3.1.0 → 3.9.0 in bad', 'Not proved: `validate` fails with or without this change.', 1, 1, '{}', '2026-12-30 04:19:26.209432+00');
INSERT INTO public.usages (repository_id, dir, provider, version, series, target, state, causes, run_id) VALUES (1, 'bad', 'hashicorp/random', '3.1.0', '3', '3.9.0', 'failed', '{"Terraform says `Reference to undeclared input variable`"}', 1);
INSERT INTO public.usages (repository_id, dir, provider, version, series, target, state, causes, run_id) VALUES (1, 'good', 'hashicorp/random', '3.1.0', '3', '3.9.0', 'ready', '{}', 2);
INSERT INTO public.version_counts (repository_id, provider, series, state, roots) VALUES (1, 'hashicorp/random', '3', 'failed', 1);
INSERT INTO public.version_counts (repository_id, provider, series, state, roots) VALUES (1, 'hashicorp/random', '3', 'ready', 1);
SELECT pg_catalog.setval('public.repositories_id_seq', 2, true);
SELECT pg_catalog.setval('public.runs_id_seq', 2, true);
