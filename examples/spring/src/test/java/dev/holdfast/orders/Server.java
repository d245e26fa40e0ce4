package dev.holdfast.orders;

import dev.holdfast.testsupport.LocalDatabase;

/** The database servers that the order service is tried on. */
enum Server {
    POSTGRESQL,
    MYSQL;

    LocalDatabase start() {
        return this == POSTGRESQL ? LocalDatabase.postgres() : LocalDatabase.mySql();
    }
}
