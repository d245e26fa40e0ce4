package dev.holdfast.release.mixed;

/** One line of the file to which all processes append, and which so has their events in order. */
record Event(Type type, String process, Task task, long atMillis) {
    enum Type {
        ADDED,
        /** The task's unique key was taken. */
        KEPT,
        STARTED,
        FINISHED
    }

    static Event parse(String line) {
        String[] words = line.split(" ", -1);
        return new Event(Type.valueOf(words[0]), words[1], Task.parse(words[2]), Long.parseLong(words[3]));
    }

    String line() {
        return type + " " + process + " " + task.payload() + " " + atMillis + "\n";
    }
}
