-- One root's result at one step of a proof.
CREATE TABLE results (
    repository_id bigint NOT NULL REFERENCES repositories ON DELETE CASCADE,
    -- The scan or command that is to resume from it. Empty for a result that holds for as long as its key does.
    round text NOT NULL,
    -- A digest of all that went into it.
    key text NOT NULL,
    -- The same for each attempt to prove one root's upgrade, whatever its files hold.
    subject text NOT NULL,
    proof text NOT NULL,
    made_at timestamptz NOT NULL DEFAULT now(),
    PRIMARY KEY (repository_id, round, key)
);

-- Once a command has given way to other work: the replies to the comment's lines before it.
ALTER TABLE commands ADD COLUMN answers text[];
