-- The inbox of Holdfast for H2: one row for each effect that has been committed.
CREATE TABLE IF NOT EXISTS holdfast_inbox (
    effect     VARCHAR(255) NOT NULL,
    job_key    VARCHAR(255) NOT NULL,
    expires_at TIMESTAMP WITH TIME ZONE NOT NULL,
    format     SMALLINT NOT NULL,
    PRIMARY KEY (effect, job_key)
);

CREATE INDEX IF NOT EXISTS holdfast_inbox_expiry ON holdfast_inbox (expires_at);
