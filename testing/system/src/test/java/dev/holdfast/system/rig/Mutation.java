package dev.holdfast.system.rig;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.holdfast.Holdfast;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;

/**
 * A bug that is put into one of Holdfast's scripts on purpose. Workers find the changed copy first on their class path,
 * so the library needs no hook for it.
 *
 * @param script a path such as {@code queue/rescue}
 */
public record Mutation(String script, String original, String replacement) {
    void writeTo(Path classPathRoot) {
        String resource = "dev/holdfast/lua/" + script + ".lua";
        try (InputStream in = Holdfast.class.getResourceAsStream("/" + resource)) {
            assertThat(in).as("the resource %s", resource).isNotNull();
            String source = new String(in.readAllBytes(), UTF_8);
            assertThat(source).as("%s, which is to be broken", resource).containsOnlyOnce(original);
            Path copy = classPathRoot.resolve(resource);
            Files.createDirectories(copy.getParent());
            Files.writeString(copy, source.replace(original, replacement));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
