package dev.holdfast.system.rig;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** The folder that a test shares with its workers. */
record Workspace(Path folder) {
    Path ledger(int worker) {
        return folder.resolve("worker-" + worker + ".ledger");
    }

    Path log(int worker) {
        return folder.resolve("worker-" + worker + ".log");
    }

    /** Returns a folder that comes before Holdfast on every worker's class path. */
    Path overrides() {
        return folder.resolve("overrides");
    }

    void openGate(int task) {
        try {
            Files.createFile(gate(task));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    void awaitGate(int task) throws InterruptedException {
        while (!Files.exists(gate(task))) {
            Thread.sleep(10);
        }
    }

    private Path gate(int task) {
        return folder.resolve("gate-" + task);
    }
}
