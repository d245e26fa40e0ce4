-- The inbox of Holdfast for PostgreSQL: one row for each effect that has been committed.
CREATE TABLE IF NOT EXISTS holdfast_inbox (
    effect     VARCHAR(255) COLLATE "C" NOT NULL,
    job_key    VARCHAR(255) COLLATE "C" NOT NULL,
    expires_at TIMESTAMPTZ NOT NULL,
    format     SMALLINT NOT NULL,
    PRIMARY KEY (effect, job_key)
);

CREATE INDEX IF NOT EXISTS holdfast_inbox_expiry ON holdfast_inbox (expires_at);
