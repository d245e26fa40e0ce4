package dev.holdfast.internal.script;

import static java.util.stream.Collectors.toCollection;

import dev.holdfast.internal.script.LuaFile.Line;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * What a script can come to: functions, keys and commands. A function leads to each function that it names, each key
 * that it names as {@code K.name}, every key if it has {@code K[name]}, and each command that it holds in quotes.
 *
 * <p>Redis does not undo a script that stops at a denied command, and an ACL can change at any time, so every call asks
 * for its commands at its start. {@code permit(Module, Module.f, "ZRANK")} moves the check of what it names, and of what
 * only that leads to, to its own place, which may be under a condition. It gives a refusal or nil. A call that does not
 * use a feature then neither pays for its check nor needs its commands. It must run before the script's first write, in
 * every call that comes to one of those commands. Keys need no check, since Redis refuses a script unless its user may
 * read and write all the keys that it declares.
 */
final class CallGraph {
    static final Pattern PERMIT = Pattern.compile("permit\\(([^)]*)\\)");

    /** Matches commands, other text that is to be passed over, and names. */
    static final Pattern TOKEN = Pattern.compile("\"(?<command>[A-Z]+)\"(?:, \"(?<second>[A-Z]+)\")?"
            + "|\"(?:[^\"\\\\]|\\\\.)*\"|'[^']*'|--.*"
            + "|(?<![\\w.])(?<name>[A-Za-z]\\w*)(?:\\.(?<field>\\w+))?");

    private static final String KEY = "K.";

    private final Map<String, LuaFile> files;
    private final KeyLayout layout;
    private final String start;
    private final Map<String, Set<String>> edges = new HashMap<>();
    private final Set<String> reached;
    private final Set<String> checkedLater = new HashSet<>();

    /** {@code files} has the script and all that it imports, by path. */
    CallGraph(LuaFile script, Map<String, LuaFile> files, KeyLayout layout) {
        this.files = files;
        this.layout = layout;
        this.start = node(script, LuaFile.TOP_LEVEL);
        files.values().forEach(file -> file.lines.forEach(line -> addEdges(file, line)));
        this.reached = walk(List.of(start), any -> true);
        for (LuaFile file : files.values()) {
            for (Line line : linesOf(file)) {
                for (Matcher permit = PERMIT.matcher(line.text()); permit.find(); ) {
                    checkedLater.addAll(permitted(file, line, permit.group(1)));
                }
            }
        }
    }

    /** Returns whether the script can come to a module's function, or with {@code TOP_LEVEL} to any of the module. */
    boolean reaches(LuaFile file, String function) {
        return reached.contains(node(file, function));
    }

    /** Returns the lines of a file that the script can come to. */
    List<Line> linesOf(LuaFile file) {
        return file.lines.stream().filter(line -> reaches(file, line.owner())).toList();
    }

    KeyLayout usedKeys() {
        for (String node : reached) {
            if (node.startsWith(KEY) && !layout.names().contains(node.substring(KEY.length()))) {
                throw new IllegalStateException(start + " Its keys.lua lacks " + node + ".");
            }
        }
        return layout.narrowedTo(name -> reached.contains(KEY + name));
    }

    Set<String> commandsAtStart() {
        return commandsFrom(List.of(start));
    }

    /** Returns the commands that a {@code permit} with these arguments checks. */
    Set<String> commandsOfPermit(LuaFile file, Line line, String arguments) {
        Set<String> commands = commandsFrom(permitted(file, line, arguments));
        commands.removeAll(commandsAtStart());
        return commands;
    }

    private Set<String> commandsFrom(Collection<String> nodes) {
        return walk(nodes, node -> !checkedLater.contains(node)).stream()
                .filter(ScriptCommands::isCommand)
                .collect(toCollection(TreeSet::new));
    }

    private List<String> permitted(LuaFile file, Line line, String arguments) {
        List<String> nodes = new ArrayList<>();
        for (String argument : arguments.split(", *", -1)) {
            if (file.imports.containsKey(argument)) {
                LuaFile module = imported(file, argument);
                module.functions.forEach(function -> nodes.add(node(module, function)));
            } else if (!nodes.addAll(mentions(file, line, argument))) {
                throw line.error(argument + " is permitted, but is no module, function or command.");
            }
        }
        return nodes.stream().filter(reached::contains).toList();
    }

    private void addEdges(LuaFile file, Line line) {
        String code = PERMIT.matcher(line.text()).replaceAll("");
        edges.computeIfAbsent(node(file, line.owner()), first -> new HashSet<>())
                .addAll(mentions(file, line, code));
    }

    private List<String> mentions(LuaFile file, Line line, String code) {
        List<String> nodes = new ArrayList<>();
        for (Matcher token = TOKEN.matcher(code); token.find(); ) {
            String name = Objects.toString(token.group("name"), "");
            String field = token.group("field");
            if (token.group("command") != null) {
                String second = Objects.toString(token.group("second"), "");
                Stream.of(token.group("command"), second, token.group("command") + " " + second)
                        .filter(ScriptCommands::isCommand)
                        .forEach(nodes::add);
            } else if (name.equals("K")) {
                (field != null ? List.of(field) : layout.names()).forEach(key -> nodes.add(KEY + key));
            } else if (file.imports.containsKey(name)) {
                LuaFile module = imported(file, name);
                if (!module.exports.contains(field)) {
                    throw line.error(token.group() + " is none of the exports of " + module.path + ".lua.");
                }
                nodes.addAll(List.of(node(module, field), node(module, LuaFile.TOP_LEVEL)));
            } else if (file.functions.contains(name)) {
                nodes.add(node(file, name));
            }
        }
        return nodes;
    }

    private Set<String> walk(Collection<String> from, Predicate<String> mayEnter) {
        Set<String> seen = new HashSet<>(from);
        for (Deque<String> next = new ArrayDeque<>(from); !next.isEmpty(); ) {
            for (String node : edges.getOrDefault(next.pop(), Set.of())) {
                if (mayEnter.test(node) && seen.add(node)) {
                    next.push(node);
                }
            }
        }
        return seen;
    }

    private LuaFile imported(LuaFile file, String name) {
        return Objects.requireNonNull(
                files.get(Objects.requireNonNull(file.imports.get(name)).text()));
    }

    private static String node(LuaFile file, String function) {
        return file.path + ".lua:" + function;
    }
}
