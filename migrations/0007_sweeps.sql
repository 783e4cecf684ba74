-- When its comments were last read. A new repository has none that count.
ALTER TABLE repositories ADD swept_at timestamptz NOT NULL DEFAULT '2000-01-01';
ALTER TABLE repositories ALTER swept_at SET DEFAULT now();
