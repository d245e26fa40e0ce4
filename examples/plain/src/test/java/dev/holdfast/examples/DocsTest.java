package dev.holdfast.examples;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Keeps the docs true: their Java is quoted from the examples, which the build compiles and runs. */
class DocsTest {
    private static final Path ROOT = Path.of("../..");
    private static final List<String> EXAMPLES = List.of(
            "examples/plain/src/main/java/dev/holdfast/examples",
            "examples/plain/src/test/java/dev/holdfast/examples",
            "examples/spring/src/main/java/dev/holdfast/orders",
            "testing/spring/src/test/java/dev/holdfast/quickstart");
    private static final Pattern JAVA_BLOCK = Pattern.compile("```java\n(.*?)```", Pattern.DOTALL);
    private static final Pattern LOCAL_LINK = Pattern.compile("]\\(([^):#]+)(#[^)]*)?\\)");
    private static final Pattern SECTION_LINK = Pattern.compile("]\\(([^):#]*#[^)]*)\\)");
    private static final Pattern HEADING = Pattern.compile("^#+ (.*)$", Pattern.MULTILINE);
    private static final Pattern EXAMPLE_COMMAND = Pattern.compile("scripts/example ([a-z-]+)");

    static Stream<Path> pages() {
        return Stream.concat(filesIn(ROOT).stream(), filesIn(ROOT.resolve("docs")).stream())
                .filter(file -> file.toString().endsWith(".md"));
    }

    @ParameterizedTest
    @MethodSource("pages")
    void everyJavaBlockIsPartOfAnExample(Path page) {
        String examples = EXAMPLES.stream()
                .flatMap(folder -> filesIn(ROOT.resolve(folder)).stream())
                .map(DocsTest::read)
                .collect(Collectors.joining());

        assertThat(found(JAVA_BLOCK, page))
                .filteredOn(block -> !withoutSpace(examples).contains(withoutSpace(block)))
                .isEmpty();
    }

    @ParameterizedTest
    @MethodSource("pages")
    void everyLinkAndExampleExists(Path page) {
        assertThat(found(LOCAL_LINK, page))
                .allSatisfy(link -> assertThat(page.resolveSibling(link)).exists());
        assertThat(found(EXAMPLE_COMMAND, page)).isSubsetOf(Examples.ALL.keySet());
    }

    @ParameterizedTest
    @MethodSource("pages")
    void everyLinkToASectionFindsItsHeading(Path page) {
        assertThat(found(SECTION_LINK, page)).allSatisfy(link -> {
            String[] parts = link.split("#", 2);
            Path target = parts[0].isEmpty() ? page : page.resolveSibling(parts[0]);
            assertThat(found(HEADING, target)).map(DocsTest::anchorOf).contains(parts[1]);
        });
    }

    @Test
    void theReadmeListsEveryPage() {
        List<String> links = found(LOCAL_LINK, ROOT.resolve("README.md"));

        assertThat(filesIn(ROOT.resolve("docs")))
                .isNotEmpty()
                .allMatch(page -> links.contains("docs/" + page.getFileName()));
    }

    private static List<String> found(Pattern pattern, Path page) {
        return pattern.matcher(read(page))
                .results()
                .map(match -> match.group(1))
                .toList();
    }

    private static String anchorOf(String heading) {
        return heading.toLowerCase(Locale.ROOT).replaceAll("[^\\w -]", "").replace(' ', '-');
    }

    private static String withoutSpace(String code) {
        return code.replaceAll("\\s", "");
    }

    private static List<Path> filesIn(Path folder) {
        try (Stream<Path> files = Files.list(folder)) {
            return files.filter(Files::isRegularFile).sorted().toList();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static String read(Path file) {
        try {
            return Files.readString(file);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
