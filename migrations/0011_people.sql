-- The tasks that people have accepted. A task's id covers its code, so a row counts for nothing once that changes.
CREATE TABLE acceptances (
    id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    repository_id bigint NOT NULL REFERENCES repositories ON DELETE CASCADE,
    pull_number bigint NOT NULL,
    task text NOT NULL,
    user_id bigint NOT NULL,
    login text NOT NULL,
    -- Null for a tick.
    reason text,
    accepted_at timestamptz NOT NULL DEFAULT now(),
    UNIQUE (repository_id, pull_number, task)
);

-- The ids of those of its tasks that its verdict counts as accepted. `manual` and `review` include them.
ALTER TABLE runs ADD accepted text[] NOT NULL DEFAULT '{}';

-- What webhooks said of ticks, until regrade has seen them in the description.
CREATE TABLE ticks (
    id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    repository_id bigint NOT NULL REFERENCES repositories ON DELETE CASCADE,
    pull_number bigint NOT NULL,
    tick jsonb NOT NULL,
    received_at timestamptz NOT NULL DEFAULT now()
);
CREATE INDEX ON ticks (repository_id, pull_number);

-- What regrade wrote on its pull requests, to tell that from what people wrote.
CREATE TABLE written (
    repository_id bigint NOT NULL REFERENCES repositories ON DELETE CASCADE,
    pull_number bigint NOT NULL,
    -- The latest few of each, newest first. A write may have failed, or a browser may have saved an older text.
    titles text[] NOT NULL,
    descriptions text[] NOT NULL,
    draft jsonb NOT NULL DEFAULT '{}',
    written_at timestamptz NOT NULL DEFAULT now(),
    PRIMARY KEY (repository_id, pull_number)
);
INSERT INTO written
    SELECT repository_id, pull_number,
           (array_agg(title ORDER BY created_at DESC) FILTER (WHERE modules <> '{}'))[1:6],
           (array_agg(description || E'\n---\n\nComment `/regrade help` to see what regrade can do here.\n'
                      ORDER BY modules = '{}', created_at DESC))[1:6],
           jsonb_build_object('left_as', (array_agg(is_draft ORDER BY created_at DESC) FILTER (WHERE modules <> '{}'))[1])
    FROM runs WHERE pull_number IS NOT NULL GROUP BY 1, 2 HAVING bool_or(modules <> '{}');

ALTER TABLE heads DROP is_drafted;

-- Whether regrade has yet to find out how it was closed, and to say what follows from that.
ALTER TABLE pulls ADD is_newly_closed boolean NOT NULL DEFAULT false;
-- Whether a person closed its pull request, and nobody has asked for that again.
ALTER TABLE runs ADD is_declined boolean NOT NULL DEFAULT false;

-- Commands may have been given before regrade found the repository.
ALTER TABLE repositories ALTER swept_at SET DEFAULT '2000-01-01';

-- Whether its commands were passed on to be carried out.
ALTER TABLE commands ADD is_begun boolean NOT NULL DEFAULT false;
