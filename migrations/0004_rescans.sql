-- Lets several processes share one timer.
CREATE TABLE rescans (
    forge text PRIMARY KEY,
    started_at timestamptz NOT NULL
);
