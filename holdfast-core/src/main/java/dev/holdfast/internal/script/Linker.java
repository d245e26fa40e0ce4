package dev.holdfast.internal.script;

import static java.util.stream.Collectors.joining;

import dev.holdfast.internal.script.LuaFile.Line;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Matcher;

/**
 * Makes one text of an entry script and the modules that it imports.
 *
 * <p>Redis keeps nothing between calls, so each call builds every function again, and that can cost more than its work.
 * The linker therefore leaves out the functions that a script cannot come to, and turns {@code Store.open} into
 * {@code MODULES[3].open}, where {@code MODULES} builds a module at its first use. Each module is a block of its own, so
 * Lua's limits on locals and upvalues hold for each file and not for their sum.
 */
final class Linker {
    private static final String PRELUDE = "lib/prelude";
    private static final String PERMISSIONS = "lib/permissions";

    /** A linked script, which declares the keys that it can come to. */
    record Linked(List<Line> lines, boolean writes, KeyLayout declared) {
        String text() {
            return lines.stream().map(Line::text).collect(joining("\n"));
        }
    }

    private final Function<String, Optional<String>> sources;
    private final Map<String, LuaFile> files = new LinkedHashMap<>();
    private final List<String> modules = new ArrayList<>();
    private final List<Line> output = new ArrayList<>();
    private final LuaFile script;
    private final CallGraph graph;

    private Linker(String path, Function<String, Optional<String>> sources) {
        this.sources = sources;
        this.script = load(named(path), false);
        KeyLayout layout = script.keyLayout == null ? KeyLayout.NONE : KeyLayout.parse(read(script.keyLayout));
        this.graph = new CallGraph(script, files, layout);
    }

    /** {@code sources} gives the text of a file by its path without the ending. */
    static Linked link(String path, Function<String, Optional<String>> sources) {
        return new Linker(path, sources).link();
    }

    private Linked link() {
        boolean writes = script.flags == null || !script.flags.contains("no-writes");
        KeyLayout declared = graph.usedKeys();
        if (script.flags != null) {
            write(script.flags);
        }
        // A script that imports nothing is sent as it is.
        if (!script.imports.isEmpty()) {
            write(declared.toLua());
            writeModulesAndPrelude(writes);
        }
        writeCode(script);
        return new Linked(output, writes, declared);
    }

    private void writeModulesAndPrelude(boolean writes) {
        LuaFile permissions = new LuaFile(PERMISSIONS, read(named(PERMISSIONS)), false);
        LuaFile prelude = new LuaFile(PRELUDE, read(named(PRELUDE)), false);
        Set<String> commands = graph.commandsAtStart();
        commands.add("TIME");
        String start = ScriptCommands.askFor(commands);
        output.addAll(permissions.lines.stream()
                .filter(line -> !(writes && line.owner().equals("redisForReader")))
                .toList());
        write((writes
                        ? "do local refusal = checkPermissions(%s) if refusal then return refusal end end"
                        : "local redis = redisForReader(%s)")
                .formatted(start));
        output.addAll(prelude.lines);

        List<LuaFile> used = files.values().stream()
                .filter(file -> !file.equals(script) && graph.reaches(file, LuaFile.TOP_LEVEL))
                .toList();
        used.forEach(module -> modules.add(module.path));
        write("local MODULES = {" + "nil, ".repeat(used.size()) + "}");
        write("setmetatable(MODULES, {__index = function(_, wanted)");
        used.forEach(this::writeModule);
        write("end})");
    }

    private void writeModule(LuaFile module) {
        int number = modules.indexOf(module.path) + 1;
        String exports = module.exports.stream()
                .filter(name -> graph.reaches(module, name))
                .map(name -> name + " = " + name)
                .collect(joining(", "));
        write("if wanted == " + number + " then");
        writeCode(module);
        write("MODULES[wanted] = {" + exports + "} return MODULES[wanted] end");
    }

    private void writeCode(LuaFile file) {
        for (Line line : graph.linesOf(file)) {
            String text = CallGraph.PERMIT
                    .matcher(line.text())
                    .replaceAll(permit -> "checkPermissions(%s)"
                            .formatted(ScriptCommands.askFor(graph.commandsOfPermit(file, line, permit.group(1)))));
            Matcher token = CallGraph.TOKEN.matcher(text);
            String linked = token.replaceAll(found -> Matcher.quoteReplacement(resolve(file, token)));
            output.add(new Line(line.place(), line.owner(), linked));
        }
    }

    private String resolve(LuaFile file, Matcher token) {
        Line imported = file.imports.get(token.group("name"));
        return imported == null
                ? token.group()
                : "MODULES[" + (modules.indexOf(imported.text()) + 1) + "]." + token.group("field");
    }

    private void write(String text) {
        output.add(new Line(script.path + ".lua", LuaFile.TOP_LEVEL, text));
    }

    private LuaFile load(Line reference, boolean isModule) {
        LuaFile file = new LuaFile(reference.text(), read(reference), isModule);
        files.put(file.path, file);
        for (Line imported : file.imports.values()) {
            if (!files.containsKey(imported.text())) {
                load(imported, true);
            }
        }
        return file;
    }

    private String read(Line reference) {
        return sources.apply(reference.text())
                .orElseThrow(() -> reference.error("The resource " + reference.text() + ".lua is missing."));
    }

    private static Line named(String path) {
        return new Line("The class path", LuaFile.TOP_LEVEL, path);
    }
}
