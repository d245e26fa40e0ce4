/** Transfers between accounts, through an outbox, a queue and an inbox, while every kind of process is killed. */
package dev.holdfast.system.transfer;
