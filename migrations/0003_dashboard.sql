-- What the dashboard shows. Pages add up small sums that are kept for each repository, so that any set of
-- repositories, and so any person's, costs the same.

-- Both are gravest first.
CREATE TYPE state AS ENUM ('failed', 'manual', 'blocked', 'review', 'ready', 'waiting', 'unknown', 'ignored', 'current');
CREATE TYPE verdict AS ENUM ('destroys', 'failed', 'manual', 'review', 'unproved', 'ready');

-- Links to a file of the scanned commit start with this.
ALTER TABLE repositories ADD source_url text;
-- Its organisation or group.
ALTER TABLE repositories ADD parent text GENERATED ALWAYS AS (left(name, -strpos(reverse(name), '/'))) STORED;

CREATE FUNCTION url_path(path text) RETURNS text LANGUAGE sql STABLE RETURN CASE
    WHEN path ~ '^[A-Za-z0-9/._-]*$' THEN path
    ELSE replace(regexp_replace(encode(convert_to(path, 'UTF8'), 'hex'), '(..)', '%\1', 'g'), '%2f', '/')
END;

-- What the latest scan saw. With the runs, it gives the four tables that follow.
CREATE TABLE inventories (
    repository_id bigint PRIMARY KEY REFERENCES repositories ON DELETE CASCADE,
    inventory jsonb NOT NULL
);

CREATE TABLE roots (
    repository_id bigint NOT NULL REFERENCES repositories ON DELETE CASCADE,
    dir text NOT NULL,
    state state NOT NULL,
    tool text NOT NULL,
    required_version text,
    calls text[] NOT NULL
);
CREATE INDEX ON roots (repository_id);

-- One provider in one root module.
CREATE TABLE usages (
    repository_id bigint NOT NULL REFERENCES repositories ON DELETE CASCADE,
    dir text NOT NULL,
    provider text NOT NULL,
    version text,
    series text,
    target text,
    state state NOT NULL,
    causes text[] NOT NULL,
    run_id bigint
);
CREATE INDEX ON usages (repository_id);
CREATE INDEX ON usages (provider, state, repository_id);

-- The latest run of each branch that is due, or has an open pull request.
CREATE TABLE proposals (
    repository_id bigint NOT NULL REFERENCES repositories ON DELETE CASCADE,
    run_id bigint NOT NULL,
    provider text,
    -- The target's. Null where no version moves.
    series text,
    verdict verdict NOT NULL,
    is_offered boolean NOT NULL,
    roots integer NOT NULL
);
CREATE INDEX ON proposals (repository_id);
CREATE INDEX ON proposals (run_id);

-- What needs a person.
CREATE TABLE tasks (
    repository_id bigint NOT NULL REFERENCES repositories ON DELETE CASCADE,
    kind text NOT NULL,
    urgency smallint NOT NULL,
    title text NOT NULL,
    detail text NOT NULL,
    roots integer NOT NULL,
    run_id bigint,
    reviewers text[] NOT NULL,
    since timestamptz NOT NULL
);
CREATE INDEX ON tasks (repository_id);

-- The sums, which `summarise` keeps.
CREATE TABLE standings (
    repository_id bigint PRIMARY KEY REFERENCES repositories ON DELETE CASCADE,
    -- Of what was last written, so that an unchanged repository costs no write.
    digest text NOT NULL,
    state state,
    roots integer NOT NULL,
    failed integer NOT NULL,
    manual integer NOT NULL,
    blocked integer NOT NULL,
    review integer NOT NULL,
    ready integer NOT NULL,
    waiting integer NOT NULL,
    unknown integer NOT NULL,
    ignored integer NOT NULL,
    current integer NOT NULL,
    findings integer NOT NULL
);

CREATE TABLE version_counts (
    repository_id bigint NOT NULL REFERENCES repositories ON DELETE CASCADE,
    provider text NOT NULL,
    series text,
    state state NOT NULL,
    roots integer NOT NULL
);
CREATE INDEX ON version_counts (repository_id);
CREATE INDEX ON version_counts (provider, repository_id);

CREATE TABLE cause_counts (
    repository_id bigint NOT NULL REFERENCES repositories ON DELETE CASCADE,
    provider text NOT NULL,
    cause text NOT NULL,
    state state NOT NULL,
    roots integer NOT NULL
);
CREATE INDEX ON cause_counts (repository_id);
CREATE INDEX ON cause_counts (provider);

CREATE TABLE finding_counts (
    repository_id bigint NOT NULL REFERENCES repositories ON DELETE CASCADE,
    rule text NOT NULL,
    findings integer NOT NULL,
    manual integer NOT NULL
);
CREATE INDEX ON finding_counts (repository_id);
CREATE INDEX ON finding_counts (rule);
CREATE INDEX ON findings (rule, repository_id) INCLUDE (outcome);
CREATE INDEX ON findings (outcome, repository_id);

-- By how much a repository's standing changed on a day. The trend is today's, less the changes since.
CREATE TABLE shifts (
    day date NOT NULL,
    repository_id bigint NOT NULL REFERENCES repositories ON DELETE CASCADE,
    roots integer NOT NULL,
    current integer NOT NULL,
    PRIMARY KEY (repository_id, day)
);

CREATE FUNCTION summarise(repository bigint, new_digest text) RETURNS void LANGUAGE plpgsql AS $$
DECLARE
    old standings;
    new standings;
BEGIN
    DELETE FROM standings WHERE repository_id = repository RETURNING * INTO old;
    DELETE FROM version_counts WHERE repository_id = repository;
    DELETE FROM cause_counts WHERE repository_id = repository;
    DELETE FROM finding_counts WHERE repository_id = repository;
    INSERT INTO standings
        SELECT repository, new_digest,
               CASE WHEN (SELECT coalesce(error, settings_error) FROM repositories WHERE id = repository) IS NULL
                    THEN min(state) ELSE 'failed' END,
               count(*), count(*) FILTER (WHERE state = 'failed'), count(*) FILTER (WHERE state = 'manual'),
               count(*) FILTER (WHERE state = 'blocked'), count(*) FILTER (WHERE state = 'review'),
               count(*) FILTER (WHERE state = 'ready'), count(*) FILTER (WHERE state = 'waiting'),
               count(*) FILTER (WHERE state = 'unknown'), count(*) FILTER (WHERE state = 'ignored'),
               count(*) FILTER (WHERE state = 'current'),
               (SELECT count(*) FROM findings WHERE repository_id = repository)
        FROM roots WHERE repository_id = repository
        RETURNING * INTO new;
    INSERT INTO version_counts
        SELECT repository, provider, series, state, count(*) FROM usages WHERE repository_id = repository GROUP BY 2, 3, 4;
    INSERT INTO cause_counts
        SELECT repository, provider, cause, min(state), count(*) FROM usages, unnest(causes) AS cause
        WHERE repository_id = repository AND state <> 'current' GROUP BY 2, 3;
    INSERT INTO finding_counts
        SELECT repository, rule, count(*), count(*) FILTER (WHERE outcome = 'manual') FROM findings
        WHERE repository_id = repository GROUP BY 2;
    INSERT INTO shifts
        SELECT (now() AT TIME ZONE 'UTC')::date, repository, new.roots - coalesce(old.roots, 0), new.current - coalesce(old.current, 0)
        WHERE (new.roots, new.current) <> (coalesce(old.roots, 0), coalesce(old.current, 0))
        ON CONFLICT (repository_id, day) DO UPDATE
        SET roots = shifts.roots + excluded.roots, current = shifts.current + excluded.current;
END
$$;

-- A copy of the catalog, made anew by each process, so that rules are searched and sorted as any table is.
CREATE TABLE rules (
    id text PRIMARY KEY,
    provider text NOT NULL,
    since text,
    stage text,
    why text NOT NULL
);

CREATE TABLE rollouts (
    repository_id bigint NOT NULL REFERENCES repositories ON DELETE CASCADE,
    provider text NOT NULL,
    -- Those that were due when it was started. A later one needs a rollout of its own.
    series text[] NOT NULL,
    is_paused boolean NOT NULL,
    changed_at timestamptz NOT NULL DEFAULT now(),
    PRIMARY KEY (repository_id, provider)
);

-- Each attempt at a job that did some work, or failed.
CREATE TABLE attempts (
    id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    -- Null for the listing of a forge.
    repository_id bigint REFERENCES repositories ON DELETE CASCADE,
    job jsonb NOT NULL,
    -- The same for every attempt at one job.
    key text NOT NULL,
    status text NOT NULL DEFAULT 'running',
    error text,
    run_ids bigint[] NOT NULL DEFAULT '{}',
    started_at timestamptz NOT NULL,
    finished_at timestamptz
);
CREATE INDEX ON attempts (repository_id);
CREATE INDEX ON attempts (status) WHERE status <> 'done';
CREATE INDEX ON attempts (key) WHERE status IN ('running', 'failed');

CREATE TABLE log_lines (
    attempt_id bigint NOT NULL REFERENCES attempts ON DELETE CASCADE,
    position bigint GENERATED ALWAYS AS IDENTITY,
    at timestamptz NOT NULL,
    level text NOT NULL,
    -- Null where it is about the whole repository.
    branch text,
    text text NOT NULL,
    PRIMARY KEY (attempt_id, position)
);

-- What people did on the dashboard.
CREATE TABLE actions (
    id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    repository_id bigint REFERENCES repositories ON DELETE CASCADE,
    actor text NOT NULL,
    action text NOT NULL,
    subject text NOT NULL,
    at timestamptz NOT NULL DEFAULT now()
);
CREATE INDEX ON actions (repository_id);

CREATE TABLE sessions (
    id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    -- A digest of the cookie.
    key text NOT NULL UNIQUE,
    -- The next three are null for the admin token.
    forge text,
    login text,
    -- The person's token for the forge, encrypted with a key that only the cookie gives.
    sealed_token bytea,
    -- When the forge last said what they may read.
    checked_at timestamptz NOT NULL DEFAULT now(),
    asked_at timestamptz NOT NULL DEFAULT now(),
    expires_at timestamptz NOT NULL DEFAULT now() + interval '8 hours'
);

CREATE TABLE grants (
    session_id bigint NOT NULL REFERENCES sessions ON DELETE CASCADE,
    repository_id bigint NOT NULL REFERENCES repositories ON DELETE CASCADE,
    can_write boolean NOT NULL,
    PRIMARY KEY (session_id, repository_id)
);
