package dev.holdfast.system.rig;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** How the tests' processes are started. */
public final class Jvm {
    /** These make a short-lived JVM start sooner and take less from its neighbours. */
    private static final List<String> OPTIONS =
            List.of("-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-XX:-UsePerfData", "-Xmx256m");

    private Jvm() {}

    /** Returns the start of a command, to which a class path and a main class must be added. */
    public static List<String> command() {
        List<String> command = new ArrayList<>();
        command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
        command.addAll(OPTIONS);
        return command;
    }
}
