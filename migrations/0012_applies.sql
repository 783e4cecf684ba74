-- The latest apply that a repository's CI reported, of each root module in each workspace.
CREATE TABLE applies (
    repository_id bigint NOT NULL REFERENCES repositories ON DELETE CASCADE,
    module text NOT NULL,
    workspace text NOT NULL,
    commit text NOT NULL,
    -- Whether a scan has counted it. It then says nothing about a later release.
    is_counted boolean NOT NULL DEFAULT false,
    reported_at timestamptz NOT NULL DEFAULT clock_timestamp(),
    PRIMARY KEY (repository_id, module, workspace)
);

-- When a soak ends. From then on `scan_key` is out of date.
ALTER TABLE repositories ADD scan_key_expires_at timestamptz;

-- A scan must say which pull requests may still merge by themselves.
UPDATE repositories SET scan_key = NULL;
