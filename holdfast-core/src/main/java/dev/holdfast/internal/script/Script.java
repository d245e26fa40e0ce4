package dev.holdfast.internal.script;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * A Lua script from this module's resources. A line {@code --#include path} stands for that file, the first time it is
 * named. Each {@code declare("name", ...)} names the next key that the script expects. Checks of the user's
 * permissions are added at the start and for each line {@code --#permit}, as {@link PermissionChecks} describes.
 */
public final class Script {
    private static final String ROOT = "/dev/holdfast/lua/";
    private static final String INCLUDE = "--#include ";
    private static final Pattern DECLARED_KEY = Pattern.compile("^declare\\(\"(\\w+)\"", Pattern.MULTILINE);
    private static final Map<String, Script> LOADED = new ConcurrentHashMap<>();

    private final byte[] source;
    private final byte[] sha;
    private final List<String> keyNames;
    private final boolean writes;
    private final boolean usesHistory;

    private Script(String path) {
        List<String> lines = new ArrayList<>();
        Set<String> included = new HashSet<>();
        append(path, included, lines);
        this.writes = !lines.get(0).startsWith("#!lua flags=no-writes");
        String text = withPermissionChecks(lines, writes);
        this.source = text.getBytes(UTF_8);
        this.sha = sha1(source);
        this.keyNames =
                DECLARED_KEY.matcher(text).results().map(key -> key.group(1)).toList();
        this.usesHistory = included.contains("common/history");
    }

    /** Returns a script by its path without the ending, such as {@code queue/enqueue}. */
    public static Script named(String path) {
        Script script = LOADED.get(path);
        return script != null ? script : LOADED.computeIfAbsent(path, Script::new);
    }

    /** Returns the declared keys in order, given the key that each name stands for. */
    public List<byte[]> keys(UnaryOperator<String> keyOf) {
        return keyNames.stream().map(keyOf).map(key -> key.getBytes(UTF_8)).toList();
    }

    /**
     * Returns the keys of a call.
     *
     * @param keyOf gives the key that each declared name stands for
     * @param foreign the keys that other programs fill, if the call serves any
     */
    public List<byte[]> keys(UnaryOperator<String> keyOf, List<byte[]> foreign) {
        return withHistory(
                Stream.concat(keys(keyOf).stream(), foreign.stream()).toList(),
                keyOf.apply("history").getBytes(UTF_8));
    }

    /** Returns the keys of a call: these, and after them the history if this script uses it. */
    public List<byte[]> withHistory(List<byte[]> keys, byte[] history) {
        return usesHistory ? Stream.concat(keys.stream(), Stream.of(history)).toList() : keys;
    }

    public byte[] source() {
        return source;
    }

    public byte[] sha() {
        return sha;
    }

    public boolean writes() {
        return writes;
    }

    private static String withPermissionChecks(List<String> lines, boolean writes) {
        PermissionChecks checks = new PermissionChecks(lines);
        int flagLines = lines.get(0).startsWith("#!") ? 1 : 0;
        List<String> all = new ArrayList<>(lines.subList(0, flagLines));
        append("common/permissions", new HashSet<>(), all);
        if (writes) {
            all.add(checks.refuseAtStart());
        } else {
            all.add(checks.findAtStart());
            append("common/name_denied", new HashSet<>(), all);
        }
        for (String line : lines.subList(flagLines, lines.size())) {
            all.add(line.startsWith(PermissionChecks.DIRECTIVE) ? checks.refuseAt(line) : line);
        }
        return String.join("\n", all);
    }

    private static void append(String path, Set<String> included, List<String> lines) {
        if (!included.add(path)) {
            return;
        }
        for (String line : read(path).lines().toList()) {
            if (line.startsWith(INCLUDE)) {
                append(line.substring(INCLUDE.length()), included, lines);
            } else if (line.startsWith(PermissionChecks.DIRECTIVE)
                    || !(line.isBlank() || line.stripLeading().startsWith("--"))) {
                lines.add(line);
            }
        }
    }

    private static String read(String path) {
        try (InputStream in = Script.class.getResourceAsStream(ROOT + path + ".lua")) {
            if (in == null) {
                throw new IllegalStateException("The resource " + ROOT + path + ".lua is missing from the class path.");
            }
            return new String(in.readAllBytes(), UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static byte[] sha1(byte[] source) {
        try {
            return HexFormat.of()
                    .formatHex(MessageDigest.getInstance("SHA-1").digest(source))
                    .getBytes(US_ASCII);
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException("Every Java platform has SHA-1.", e);
        }
    }
}
