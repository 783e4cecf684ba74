-- `asked` is null in the rows of release 0.1.0, which are proved again.
ALTER TABLE proofs
    ADD asked text,
    ADD failure text,
    ADD tests jsonb NOT NULL DEFAULT '[]',
    ADD stops jsonb NOT NULL DEFAULT '[]';
UPDATE proofs SET asked = 'plan', stops = jsonb_build_array(jsonb_build_object('reason', 'awaits_plan', 'detail', "limit"))
WHERE level = 'none' AND "limit" = 'no plan of this commit has been made or reported';

ALTER TABLE runs
    -- How many rewrites have a named risk.
    ADD review integer NOT NULL DEFAULT 0,
    -- The proofs that the verdict was drawn from. Null where reported and awaited plans add nothing to the run's own.
    ADD shown jsonb,
    -- What the proofs of later commits on its pull request must know of regrade's edit.
    ADD edit jsonb NOT NULL DEFAULT '{}';

-- The branches whose verdict is about a commit that regrade did not propose. Each push to one is proved.
CREATE TABLE heads (
    repository_id bigint NOT NULL REFERENCES repositories ON DELETE CASCADE,
    branch text NOT NULL,
    commit text NOT NULL,
    -- Whether the verdict that was last shown made the pull request a draft.
    is_drafted boolean NOT NULL,
    PRIMARY KEY (repository_id, branch)
);

-- As its settings last said.
ALTER TABLE repositories ADD has_auto_merge boolean NOT NULL DEFAULT false;

-- The verdict on the branch's tip, which may be a later commit than the run's.
ALTER TABLE proposals ADD evidence text;

-- Nothing is ready until the next scan has looked at it again.
UPDATE repositories SET scan_key = NULL;
UPDATE proposals SET verdict = 'unproved', evidence = 'Not proved yet.' WHERE verdict = 'ready';
UPDATE usages SET state = 'review', causes = '{It is not proved}' WHERE state = 'ready';
UPDATE roots SET state = 'review' WHERE state = 'ready';
SELECT summarise(repository_id, '') FROM standings WHERE ready > 0;
