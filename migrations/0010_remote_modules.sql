-- How far each remote module that a root calls is on its way to the newest release.
ALTER TABLE roots ADD COLUMN remote_modules jsonb NOT NULL DEFAULT '[]';
