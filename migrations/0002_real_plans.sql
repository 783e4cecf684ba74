-- A module has one proof for each workspace.
ALTER TABLE proofs
    ADD COLUMN workspace text NOT NULL DEFAULT 'default',
    ADD COLUMN comparison jsonb,
    DROP CONSTRAINT proofs_pkey,
    ADD PRIMARY KEY (run_id, module, workspace);

ALTER TABLE runs
    -- How many places need a person.
    ADD COLUMN manual integer NOT NULL DEFAULT 0,
    -- Whether regrade has set its pull request to merge.
    ADD COLUMN is_merging boolean NOT NULL DEFAULT false;

-- What the latest scan found, so that the modules' new releases are noticed without a clone.
ALTER TABLE repositories ADD COLUMN module_calls jsonb NOT NULL DEFAULT '[]';

-- The plans that a repository's own CI reported.
CREATE TABLE plans (
    repository_id bigint NOT NULL REFERENCES repositories ON DELETE CASCADE,
    commit text NOT NULL,
    module text NOT NULL,
    workspace text NOT NULL,
    -- Addresses, actions and attribute names. Never a value.
    summary jsonb NOT NULL,
    reported_at timestamptz NOT NULL DEFAULT now(),
    PRIMARY KEY (repository_id, commit, module, workspace)
);
