-- An organisation of `bench.size` repositories, with 5 root modules and 50 findings for each on average.
-- The sums are made by the service's own `summarise`.
SELECT setseed(0.5);

INSERT INTO repositories (forge, external_id, name, web_url, source_url, scanned_commit, scanned_at, scan_key, providers)
SELECT 'seeded', n, name, 'https://forge.invalid/' || name, 'https://forge.invalid/' || name || '/blob/' || md5(name) || '/',
       md5(name), now() - random() * interval '1 hour', md5(name) || md5(name), '{registry.terraform.io/hashicorp/aws}'
FROM generate_series(1, current_setting('bench.size')::int) n,
     format('org-%s/team-%s/infra-%s', n % 23, n % 7, left(md5(n::text), 10)) name;

-- From 1 to 18 root modules, each with 2 or 3 of 30 providers. hashicorp/aws is in 70% of the repositories.
CREATE TEMPORARY TABLE used AS
SELECT r.id AS repository_id, 'environments/stack-' || root AS dir, provider, (r.id + root / 4) % 4 AS lag,
       CASE WHEN root % 3 = 0 AND r.id % 5 = 0 THEN 'current'
            ELSE ('{current,current,current,current,current,current,ready,ready,review,manual,blocked,failed,waiting,waiting,unknown,ignored}'::state[])
                 [1 + abs(hashtext(r.id || provider || root / 6)) % 16] END AS state
FROM repositories r, generate_series(1, ('{1,1,2,2,3,4,5,6,8,18}'::int[])[1 + r.id % 10]) root,
     unnest(ARRAY[CASE WHEN r.id / 10 % 10 < 7 THEN 'hashicorp/aws' ELSE 'hashicorp/google' END, 'acme/common-' || r.id % 3,
                  CASE WHEN root % 2 = 1 THEN 'acme/rare-' || r.id % 25 END]) provider
WHERE provider IS NOT NULL AND forge = 'seeded';

-- Three earlier runs for each repository, and one for each upgrade that is due.
INSERT INTO runs (repository_id, branch, base_commit, fingerprint, provider, target, modules, title, verdict, is_draft, description,
                  diff, waiting, head_commit, pull_number, pull_url)
SELECT repository_id, 'regrade/' || provider || '-6', md5(provider), kind, provider, '6.46.0', modules,
       'Upgrade ' || provider || ' 5.100.0 → 6.46.0', 'Valid, with the same planned values for 14 of 14 resources.', false,
       repeat(E'### What changed\n\n- `main.tf:12` The block `versioning` became a resource of its own.\n\n', 20),
       repeat(E'--- a/main.tf\n+++ b/main.tf\n@@ -1,40 +1,40 @@\n' || repeat(E'   bucket = var.name\n-  acl = "private"\n+  tags = {}\n', 20), 5),
       CASE WHEN kind = 'waiting' THEN 'the organisation may have 20 pull requests open' END,
       CASE WHEN kind <> 'waiting' THEN md5(provider) END, CASE WHEN kind <> 'waiting' THEN 7 END, 'https://forge.invalid/pull/7'
FROM (SELECT id AS repository_id, 'hashicorp/aws' AS provider, 'earlier ' || n AS kind, '{environments/stack-1}'::text[] AS modules
      FROM repositories, generate_series(1, 3) n WHERE forge = 'seeded'
      UNION ALL
      SELECT repository_id, provider, min(state)::text, array_agg(dir) FROM used
      WHERE state IN ('failed', 'manual', 'review', 'ready', 'waiting') GROUP BY 1, 2) due;

INSERT INTO proofs (run_id, module, level, passed, tool, errors, plan_summary)
SELECT id, module, 'plan', true, 'Terraform 1.15.5', '[]', plan
FROM runs, unnest(modules) module,
     (SELECT jsonb_build_object('from_empty_state', false, 'change', 8, 'outputs', '[]'::jsonb, 'changes',
                                jsonb_agg(jsonb_build_object('action', 'change', 'address', 'aws_s3_bucket.b' || n, 'attributes', '["tags"]'::jsonb))) AS plan
      FROM generate_series(1, 8) n) plans;

INSERT INTO proposals
SELECT repository_id, id, provider, '6', replace(fingerprint, 'waiting', 'ready')::verdict, waiting IS NULL, cardinality(modules)
FROM runs WHERE fingerprint NOT LIKE 'earlier%';

INSERT INTO usages
SELECT u.repository_id, dir, u.provider, s.series || '.12.0', s.series, '6.46.0', state,
       CASE WHEN state IN ('current', 'ready') THEN '{}' ELSE ARRAY[format('The rule `seeded/%s-%s`', state, u.repository_id % 20)] END, run_id
FROM used u LEFT JOIN proposals USING (repository_id, provider),
     LATERAL (SELECT CASE state WHEN 'current' THEN 6 WHEN 'unknown' THEN NULL ELSE 5 - lag END::text AS series) s
ORDER BY 1;

INSERT INTO roots
SELECT repository_id, dir, min(state), 'Terraform 1.9.8', '>= 1.5.0', '{modules/network,"terraform-aws-modules/vpc/aws 5.1.0"}'
FROM used GROUP BY 1, 2 ORDER BY 1;

INSERT INTO tasks
SELECT repository_id, state, array_position('{failed,manual,blocked,review}', state), 'Upgrade ' || provider || ' 5.100.0 → 6.46.0',
       '`main.tf:12` The value of `acl` is not a literal, so it is left alone.', count(*), min(run_id), '{platform}',
       now() - random() * interval '60 days'
FROM usages WHERE state <= 'review' GROUP BY repository_id, provider, state;

-- A fifth are of one rule, and a few of 1,000 others have most of the rest.
INSERT INTO rules SELECT 'seeded/rule-' || n, 'hashicorp/aws', '6.0.0', 'required', repeat('The argument `acl` became a resource. ', 4)
FROM generate_series(0, 999) n;
INSERT INTO findings
SELECT repository_id, CASE WHEN n <= 2 THEN 'regrade/outdated-provider'
                           ELSE 'seeded/rule-' || floor(1000 * (abs(hashtext(repository_id || ' ' || n)) % 1000 / 1000.0) ^ 3) END,
       ('{rewritten,rewritten,rewritten,rewritten,note,review,manual}'::text[])[1 + floor(random() * 7)], dir || '/main.tf', n * 10,
       'The block `versioning` of `aws_s3_bucket.logs` became a resource of its own.', 'Read the plan before you merge.'
FROM roots, generate_series(1, 10) n;

ANALYZE;
SELECT count(summarise(id, '')) FROM repositories WHERE forge = 'seeded';

-- Each repository fell behind or caught up once a week.
UPDATE shifts SET day = day - 90;
INSERT INTO shifts SELECT current_date - week * 7 - (id % 7)::int, id, 0, 1 - week % 2 * 2
FROM repositories, generate_series(0, 11) week WHERE forge = 'seeded';

INSERT INTO rollouts SELECT DISTINCT repository_id, provider, '{6}'::text[] FROM proposals WHERE repository_id % 6 = 3;
INSERT INTO pauses SELECT DISTINCT repository_id, provider, true FROM proposals WHERE repository_id % 6 = 0;
INSERT INTO actions (repository_id, actor, action, subject) SELECT repository_id, 'someone (seeded)', 'start', provider FROM proposals;

-- A job for each run, and five more for each repository.
INSERT INTO attempts (repository_id, job, key, status, error, run_ids, started_at, finished_at)
SELECT repository_id, jsonb_build_object('kind', 'scan', 'repository_id', repository_id), 'repository:' || repository_id || ':scan',
       CASE WHEN is_failed THEN 'failed' ELSE 'done' END, CASE WHEN is_failed THEN 'cannot fetch main' END, run_ids,
       now() - interval '1 minute', now()
FROM (SELECT repository_id, ARRAY[id] AS run_ids, false AS is_failed FROM runs
      UNION ALL SELECT id, '{}', n = 5 AND id % 50 = 0 FROM repositories, generate_series(1, 5) n WHERE forge = 'seeded') jobs;
INSERT INTO log_lines (attempt_id, at, level, text)
SELECT id, started_at + n * interval '1 second', CASE WHEN n % 3 = 1 THEN 'step' ELSE 'output' END, 'validating `environments/stack-1`'
FROM attempts, generate_series(1, CASE WHEN id % 100 = 0 THEN 60 ELSE 2 END) n;
