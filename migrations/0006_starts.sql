-- Jobs that have started and not yet succeeded. The queue gives back an attempt that a crash cut short, so without
-- this count a job that kills its process would be started for ever.
CREATE TABLE starts (
    -- The same for every attempt at one job.
    key text PRIMARY KEY,
    -- Null for the listing of a forge.
    repository_id bigint,
    -- Still true at the next start if this one crashed.
    is_running boolean NOT NULL DEFAULT true,
    crashes integer NOT NULL DEFAULT 0,
    is_set_aside boolean NOT NULL DEFAULT false,
    -- A digest of what it crashed on, or was refused for.
    basis text,
    started_at timestamptz NOT NULL DEFAULT now()
);
