CREATE TABLE repositories (
    id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    forge text NOT NULL,
    -- The forge's own id, which survives a rename.
    external_id text NOT NULL,
    name text NOT NULL,
    web_url text,
    installation_id bigint,
    added_at timestamptz NOT NULL DEFAULT now(),
    -- When the forge last spoke of it.
    seen_at timestamptz NOT NULL DEFAULT now(),
    -- Removed, archived or suspended. The row stays, so that what people ignored is still known if it comes back.
    is_gone boolean NOT NULL DEFAULT false,
    -- A digest of the webhook that regrade registered.
    hook_key text,
    -- What people asked for in comments: ignored versions, requested upgrades, applied first stages.
    instructions jsonb NOT NULL DEFAULT '{}',
    scanned_commit text,
    scanned_at timestamptz,
    -- A digest of all that a scan's result depends on. Null when the scan should be repeated regardless.
    scan_key text,
    -- As host/namespace/type, so that new releases are noticed without a clone.
    providers text[] NOT NULL DEFAULT '{}',
    -- Whether its settings ask for reviews of people's pull requests.
    is_reviewed boolean NOT NULL DEFAULT false,
    settings_error text,
    error text,
    UNIQUE (forge, external_id)
);

-- What the latest scan found on the default branch.
CREATE TABLE findings (
    repository_id bigint NOT NULL REFERENCES repositories ON DELETE CASCADE,
    rule text NOT NULL,
    outcome text NOT NULL,
    file text NOT NULL,
    line integer NOT NULL,
    message text NOT NULL,
    remedy text
);
CREATE INDEX ON findings (repository_id);

CREATE TABLE deliveries (
    forge text NOT NULL,
    id text NOT NULL,
    received_at timestamptz NOT NULL DEFAULT now(),
    PRIMARY KEY (forge, id)
);

-- Comments that hold commands, so that each is obeyed once.
CREATE TABLE commands (
    repository_id bigint NOT NULL REFERENCES repositories ON DELETE CASCADE,
    comment_id bigint NOT NULL,
    -- The pull request's head when the comment arrived.
    head_commit text,
    -- Kept before it is posted.
    reply text,
    is_answered boolean NOT NULL DEFAULT false,
    received_at timestamptz NOT NULL DEFAULT now(),
    PRIMARY KEY (repository_id, comment_id)
);

-- regrade's pull requests, as far as they count against the limits.
CREATE TABLE pulls (
    repository_id bigint NOT NULL REFERENCES repositories ON DELETE CASCADE,
    branch text NOT NULL,
    -- Null while its place is only reserved.
    number bigint,
    is_open boolean NOT NULL DEFAULT true,
    opened_at timestamptz NOT NULL DEFAULT now(),
    UNIQUE (repository_id, number)
);

-- Stands in for the date of a release where its source gives none.
CREATE TABLE releases (
    provider text NOT NULL,
    version text NOT NULL,
    first_seen_at timestamptz NOT NULL DEFAULT now(),
    PRIMARY KEY (provider, version)
);

-- One upgrade of one commit, proved and offered on a branch.
CREATE TABLE runs (
    id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    repository_id bigint NOT NULL REFERENCES repositories ON DELETE CASCADE,
    branch text NOT NULL,
    base_commit text NOT NULL,
    -- A digest of the diff and of how it is proved.
    fingerprint text NOT NULL,
    -- Null where it is not about one provider, or moves no version.
    provider text,
    target text,
    modules text[] NOT NULL,
    title text NOT NULL,
    verdict text NOT NULL,
    is_draft boolean NOT NULL,
    description text NOT NULL,
    diff text NOT NULL,
    -- Why it is not offered yet.
    waiting text,
    -- Null until the branch is pushed and its pull request is open.
    head_commit text,
    pull_number bigint,
    pull_url text,
    error text,
    created_at timestamptz NOT NULL DEFAULT now(),
    UNIQUE (repository_id, branch, base_commit, fingerprint)
);

CREATE TABLE proofs (
    run_id bigint NOT NULL REFERENCES runs ON DELETE CASCADE,
    module text NOT NULL,
    level text NOT NULL,
    passed boolean NOT NULL,
    tool text,
    valid_before boolean,
    "limit" text,
    errors jsonb NOT NULL,
    -- Addresses, actions and attribute names. Never a value.
    plan_summary jsonb,
    PRIMARY KEY (run_id, module)
);
