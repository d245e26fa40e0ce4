package dev.holdfast.cli.command;

import java.util.ArrayList;
import java.util.List;

/** Word of Ctrl-C or SIGTERM. A command that does not listen is simply ended by them. */
public final class StopSignal {
    private final List<Runnable> listeners = new ArrayList<>();
    private boolean raised;

    /** Runs {@code listener} at the signal, and from now on keeps the process alive until the command has returned. */
    public synchronized void listen(Runnable listener) {
        listeners.add(listener);
        if (raised) {
            listener.run();
        }
    }

    /** Tells the listeners, and returns whether there were any. */
    public synchronized boolean raise() {
        raised = true;
        listeners.forEach(Runnable::run);
        return !listeners.isEmpty();
    }

    /** Returns whether the signal has come. */
    public synchronized boolean isRaised() {
        return raised;
    }
}
