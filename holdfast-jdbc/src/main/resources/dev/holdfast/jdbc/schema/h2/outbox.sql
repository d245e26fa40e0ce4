-- The outbox of Holdfast for H2: one row for each job that has yet to reach Redis.
CREATE TABLE IF NOT EXISTS holdfast_outbox (
    id          BIGINT GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    nonce       BIGINT NOT NULL,
    destination VARCHAR(750) NOT NULL,
    order_hash  BIGINT,
    parcel      VARBINARY NOT NULL,
    created_at  TIMESTAMP WITH TIME ZONE NOT NULL,
    failures    INTEGER DEFAULT 0 NOT NULL,
    retry_at    TIMESTAMP WITH TIME ZONE,
    last_error  VARCHAR(1000)
);

CREATE INDEX IF NOT EXISTS holdfast_outbox_order ON holdfast_outbox (order_hash, id);

-- The queues and topics that relays have served. Never delete a row while a relay may have work in hand.
CREATE TABLE IF NOT EXISTS holdfast_outbox_routes (
    destination   VARCHAR(750) PRIMARY KEY,
    marker_prefix VARCHAR(32) NOT NULL
);
