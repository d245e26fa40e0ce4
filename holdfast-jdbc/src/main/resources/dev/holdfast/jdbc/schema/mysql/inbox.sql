-- The inbox of Holdfast for MySQL and MariaDB: one row for each effect that has been committed.
-- The keys are binary, since a collation would take keys that differ in case or in trailing spaces for one.
CREATE TABLE IF NOT EXISTS holdfast_inbox (
    effect     VARBINARY(255) NOT NULL,
    job_key    VARBINARY(255) NOT NULL,
    expires_at DATETIME(3) NOT NULL,
    format     SMALLINT NOT NULL,
    PRIMARY KEY (effect, job_key),
    INDEX holdfast_inbox_expiry (expires_at)
) ENGINE = InnoDB;
