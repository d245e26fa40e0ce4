package dev.holdfast.system.transfer;

/** What a process does. */
enum Role {
    PRODUCER,
    RELAY,
    WORKER
}
