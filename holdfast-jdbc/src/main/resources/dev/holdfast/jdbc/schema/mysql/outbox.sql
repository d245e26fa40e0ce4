-- The outbox of Holdfast for MySQL and MariaDB: one row for each job that has yet to reach Redis.
CREATE TABLE IF NOT EXISTS holdfast_outbox (
    id          BIGINT NOT NULL AUTO_INCREMENT PRIMARY KEY,
    nonce       BIGINT NOT NULL,
    destination VARCHAR(750) NOT NULL,
    order_hash  BIGINT,
    parcel      LONGBLOB NOT NULL,
    created_at  DATETIME(3) NOT NULL,
    failures    INTEGER DEFAULT 0 NOT NULL,
    retry_at    DATETIME(3),
    last_error  VARCHAR(1000),
    INDEX holdfast_outbox_order (order_hash, id)
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_bin;

-- The queues and topics that relays have served. Never delete a row while a relay may have work in hand.
CREATE TABLE IF NOT EXISTS holdfast_outbox_routes (
    destination   VARCHAR(750) NOT NULL PRIMARY KEY,
    marker_prefix VARCHAR(32) NOT NULL
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_bin;
