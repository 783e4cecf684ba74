-- Whether a provider's rollout is paused in a repository, whether or not anything is due there. A row stays once its pause is
-- lifted: its time says which group pauses have been applied to the repository.
CREATE TABLE pauses (
    repository_id bigint NOT NULL REFERENCES repositories ON DELETE CASCADE,
    provider text NOT NULL,
    is_paused boolean NOT NULL,
    changed_at timestamptz NOT NULL DEFAULT now(),
    PRIMARY KEY (repository_id, provider)
);
CREATE INDEX ON pauses (provider) WHERE is_paused;

INSERT INTO pauses SELECT repository_id, provider, true, changed_at FROM rollouts WHERE is_paused;
DELETE FROM rollouts WHERE is_paused;
ALTER TABLE rollouts DROP is_paused;

-- Pauses that also cover the repositories that come later.
CREATE TABLE group_pauses (
    provider text NOT NULL,
    -- In lower case. Empty for every repository.
    "group" text NOT NULL,
    actor text NOT NULL,
    -- These three are null for the admin token. A person's pause covers only what they may write to.
    forge text,
    user_id bigint,
    login text,
    paused_at timestamptz NOT NULL DEFAULT now(),
    PRIMARY KEY (provider, "group", actor)
);

-- The forge's own id of the person. Sessions that lack it ask the forge before their next action.
ALTER TABLE sessions ADD user_id bigint;
UPDATE sessions SET checked_at = least(checked_at, now() - interval '3 minutes') WHERE forge IS NOT NULL;

-- The first repository that was seen under each name. What the operator grants to the name is for that one alone.
CREATE TABLE names (
    forge text NOT NULL,
    -- In lower case.
    name text NOT NULL,
    repository_id bigint NOT NULL REFERENCES repositories ON DELETE CASCADE,
    PRIMARY KEY (forge, name)
);
INSERT INTO names
    SELECT DISTINCT ON (1, 2) forge, lower(name), id FROM repositories ORDER BY 1, 2, is_gone, seen_at DESC;

-- What the operator's configuration has to call a repository.
CREATE FUNCTION granted_name(r repositories) RETURNS text LANGUAGE sql STABLE RETURN CASE
    WHEN EXISTS (SELECT FROM names n WHERE n.forge = r.forge AND n.name = lower(r.name) AND n.repository_id = r.id)
        -- On plain git the name is the id.
        OR r.name = r.external_id
    THEN r.name
    ELSE r.name || '#' || r.external_id
END;

CREATE FUNCTION record_name() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    INSERT INTO names VALUES (NEW.forge, lower(NEW.name), NEW.id) ON CONFLICT DO NOTHING;
    -- A link with the old name would lead to whichever repository takes that next.
    IF TG_OP = 'UPDATE' THEN
        UPDATE repositories SET source_url = NEW.web_url || substr(source_url, length(OLD.web_url) + 1)
        WHERE id = NEW.id AND starts_with(source_url, OLD.web_url || '/');
        UPDATE runs SET pull_url = overlay(pull_url PLACING NEW.name FROM strpos(pull_url, '/' || OLD.name || '/') + 1
                                           FOR length(OLD.name))
        WHERE repository_id = NEW.id AND strpos(pull_url, '/' || OLD.name || '/') > 0;
    END IF;
    RETURN NULL;
END
$$;
CREATE TRIGGER added AFTER INSERT ON repositories FOR EACH ROW EXECUTE FUNCTION record_name();
CREATE TRIGGER renamed AFTER UPDATE OF name ON repositories FOR EACH ROW WHEN (OLD.name <> NEW.name)
    EXECUTE FUNCTION record_name();
