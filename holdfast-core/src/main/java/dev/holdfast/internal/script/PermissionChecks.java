package dev.holdfast.internal.script;

import static java.util.stream.Collectors.joining;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Writes the Lua with which a script asks for its commands before it runs any. Redis does not undo a script that stops
 * at a denied command, and an ACL can change at any time, so every call asks.
 *
 * <p>A script's commands are those whose names it holds in quotes, in its top-level code and in the functions that this
 * code leads to. They are checked at its start. A line {@code --#permit f ZRANK} moves the check of the command
 * {@code ZRANK}, and of what the function {@code f} leads to: it is made at that line, which may be under a condition.
 * A call that does not use a feature then neither pays for its check nor needs its commands. The line must run before
 * the script's first write, in every call that comes to one of those commands.
 *
 * <p>Keys need no check, since Redis refuses a script unless its user may read and write all the keys that it names.
 */
final class PermissionChecks {
    static final String DIRECTIVE = "--#permit ";

    private static final String TOP_LEVEL = "";
    private static final Pattern FUNCTION = Pattern.compile("local function (\\w+)");
    private static final Pattern QUOTED_OR_NAME = Pattern.compile("\"([A-Z]+)\"(?:, \"([A-Z]+)\")?|\\w+");

    /** The names and commands that each function mentions. */
    private final Map<String, Set<String>> mentions = new HashMap<>();

    private final Set<String> checkedLater = new HashSet<>();
    private final Set<String> checkedAtStart;

    /** Takes a script's lines. A function that is not written from the first column counts as part of what holds it. */
    PermissionChecks(List<String> lines) {
        String owner = TOP_LEVEL;
        for (String line : lines) {
            Matcher function = FUNCTION.matcher(line);
            if (line.startsWith(DIRECTIVE)) {
                checkedLater.addAll(namesIn(line));
            } else if (function.lookingAt()) {
                note(function.group(1), line);
                owner = line.endsWith(" end") ? TOP_LEVEL : function.group(1);
            } else {
                note(owner, line);
                owner = line.equals("end") ? TOP_LEVEL : owner;
            }
        }
        for (String name : checkedLater) {
            if (!mentions.containsKey(name) && !ScriptCommands.isCommand(name)) {
                throw new IllegalStateException("A script permits '" + name + "', which is no function or command.");
            }
        }
        this.checkedAtStart = commandsOf(List.of(TOP_LEVEL));
    }

    /** Returns the statement that starts a script that writes. */
    String refuseAtStart() {
        return refuse(checkedAtStart);
    }

    /** Returns the statement that a directive stands for. */
    String refuseAt(String directive) {
        Set<String> commands = commandsOf(namesIn(directive));
        commands.removeAll(checkedAtStart);
        return refuse(commands);
    }

    /** Returns the statement that starts a script that only reads. See {@code common/name_denied.lua}. */
    String findAtStart() {
        return "local deniedCommands do local key = KEYS[1] or \"\" deniedCommands = %s end"
                .formatted(denied(checkedAtStart));
    }

    private static String refuse(Set<String> commands) {
        return "do local key = KEYS[1] or \"\" local names = %s if names ~= \"\" then return permissionError(names) end end"
                .formatted(denied(commands));
    }

    private static String denied(Set<String> commands) {
        return commands.isEmpty()
                ? "\"\""
                : commands.stream()
                        .map(command -> "nameIfDenied(" + ScriptCommands.sampleCall(command) + ")")
                        .collect(joining(" .. "));
    }

    private void note(String owner, String line) {
        Set<String> names = mentions.computeIfAbsent(owner, first -> new HashSet<>());
        for (Matcher found = QUOTED_OR_NAME.matcher(line); found.find(); ) {
            if (found.group(1) != null) {
                String second = Objects.toString(found.group(2), "");
                Stream.of(found.group(1), second, found.group(1) + " " + second)
                        .filter(ScriptCommands::isCommand)
                        .forEach(names::add);
            } else if (!ScriptCommands.isCommand(found.group())) {
                names.add(found.group());
            }
        }
    }

    /** Returns the commands that these functions and commands lead to, other than through what is checked elsewhere. */
    private Set<String> commandsOf(List<String> start) {
        Set<String> commands = new TreeSet<>();
        Set<String> seen = new HashSet<>(checkedLater);
        Deque<String> next = new ArrayDeque<>(start);
        while (!next.isEmpty()) {
            String name = next.pop();
            if (ScriptCommands.isCommand(name)) {
                commands.add(name);
            }
            mentions.getOrDefault(name, Set.of()).stream().filter(seen::add).forEach(next::push);
        }
        return commands;
    }

    private static List<String> namesIn(String directive) {
        return List.of(directive.substring(DIRECTIVE.length()).split(" ", -1));
    }
}
