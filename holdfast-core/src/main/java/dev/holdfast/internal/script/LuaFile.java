package dev.holdfast.internal.script;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * One source file, taken apart. Imports, functions and a module's exports each start in the first column:
 *
 * <pre>
 * local Jobs, CatchUp = import("queue/core")
 * local function f() ... end
 * return {f = f}
 * </pre>
 *
 * <p>An import names modules in a folder: {@code CatchUp} is {@code catch_up.lua}.
 */
final class LuaFile {
    /** The owner of the lines that are in no function. */
    static final String TOP_LEVEL = "";

    private static final Pattern IMPORT =
            Pattern.compile("local ((?:[A-Z][a-z]\\w*, )*[A-Z][a-z]\\w*) = import\\(\"([\\w/]+)\"\\)");
    private static final Pattern KEYS = Pattern.compile("--#keys ([\\w/]+)");
    private static final Pattern FUNCTION = Pattern.compile("local function (\\w+)");
    private static final Pattern EXPORT = Pattern.compile("(\\w+) = \\1\\b");

    /** A line of code. It is part of the outermost function that holds it. */
    record Line(String place, String owner, String text) {
        IllegalStateException error(String problem) {
            return new IllegalStateException(place + ": " + problem);
        }
    }

    final String path;
    final List<Line> lines = new ArrayList<>();
    final Set<String> functions = new HashSet<>();
    final List<String> exports = new ArrayList<>();

    /** For each imported name, its line, with the module's path as the text. */
    final Map<String, Line> imports = new LinkedHashMap<>();

    @Nullable
    String flags;

    @Nullable
    Line keyLayout;

    LuaFile(String path, String source, boolean isModule) {
        this.path = path;
        String owner = TOP_LEVEL;
        List<String> texts = source.lines().toList();
        for (int i = 0; i < texts.size(); i++) {
            String place = path + ".lua:" + (i + 1);
            String text = texts.get(i);
            while (text.lastIndexOf("permit(") > text.lastIndexOf(')') && i + 1 < texts.size()) {
                text += " " + texts.get(++i).strip();
            }
            if (isModule && text.startsWith("return {")) {
                readExports(new Line(place, owner, String.join("", texts.subList(i, texts.size()))));
                return;
            }
            Matcher function = FUNCTION.matcher(text);
            if (function.lookingAt()) {
                owner = function.group(1);
                functions.add(owner);
            }
            read(new Line(place, owner, text));
            if (text.equals("end") || (function.lookingAt() && text.endsWith(" end"))) {
                owner = TOP_LEVEL;
            }
        }
        if (isModule) {
            throw new IllegalStateException(path + ".lua: A module must end with return {name = name, ...}.");
        }
    }

    private void read(Line line) {
        Matcher imported = IMPORT.matcher(line.text());
        String code = line.text().strip();
        Matcher keys = KEYS.matcher(line.text());
        if (imported.matches()) {
            for (String name : imported.group(1).split(", ", -1)) {
                String file = name.replaceAll("\\B[A-Z]", "_$0").toLowerCase(Locale.ROOT);
                imports.put(name, new Line(line.place(), TOP_LEVEL, imported.group(2) + "/" + file));
            }
        } else if (keys.matches()) {
            keyLayout = new Line(line.place(), TOP_LEVEL, keys.group(1));
        } else if (code.startsWith("--#") || (!code.startsWith("--") && code.contains("import("))) {
            throw line.error("Write local Name = import(\"folder\") or --#keys path, alone and from the first column.");
        } else if (line.text().startsWith("#!")) {
            flags = line.text();
        } else if (!code.isEmpty() && !code.startsWith("--")) {
            lines.add(line);
        }
    }

    private void readExports(Line table) {
        if (!EXPORT.matcher(table.text()).replaceAll("").matches("return \\{[ ,]*}")) {
            throw table.error("A module must end with return {name = name, ...}.");
        }
        EXPORT.matcher(table.text()).results().forEach(export -> exports.add(export.group(1)));
    }
}
