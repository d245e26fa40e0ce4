package dev.holdfast.release;

import static java.util.stream.Collectors.toSet;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.source.util.JavacTask;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.lang.model.element.Element;
import javax.lang.model.element.ElementKind;
import javax.lang.model.element.Modifier;
import javax.lang.model.element.TypeElement;
import javax.lang.model.util.ElementFilter;
import javax.tools.DiagnosticCollector;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.Test;

/**
 * Covers what the last release's docs name and its examples do not call. A type is documented if the docs show its
 * name as code, or if a documented member takes or returns it. A member is documented if its type is, and the docs
 * show its name.
 */
class DocumentedApiTest {
    private static final Pattern CODE = Pattern.compile("(?s)```.*?```|`[^`]+`");
    private static final Pattern WORD = Pattern.compile("\\w+");
    private static final Pattern HOLDFAST_TYPE = Pattern.compile("dev\\.holdfast[\\w.]*\\w");

    /** These are about the inside, and promise nothing to a program. */
    private static final Set<String> INTERNAL_PAGES = Set.of("architecture.md", "stored-format.md");

    @Test
    void everyDocumentedMemberStillLinks() throws IOException {
        LastRelease release = LastRelease.get();
        Set<String> documented = documentedMembers(release);
        JavacTask thisRelease = (JavacTask)
                ToolProvider.getSystemJavaCompiler().getTask(null, null, null, List.of("-proc:none"), null, null);

        Set<String> missing = new TreeSet<>(documented);
        documented.stream()
                .map(member -> member.substring(0, member.indexOf(' ')))
                .distinct()
                .flatMap(type -> Stream.ofNullable(thisRelease.getElements().getTypeElement(type)))
                .forEach(type -> members(thisRelease, type)
                        .forEach(member -> missing.remove(signature(thisRelease, type, member))));

        assertThat(documented)
                .contains(
                        "dev.holdfast.JobQueue cancel (java.lang.String)boolean",
                        "dev.holdfast.Worker.Builder concurrency (int)dev.holdfast.Worker.Builder",
                        "dev.holdfast.Holdfast static connect (java.lang.String)dev.holdfast.Holdfast");
        assertThat(missing)
                .as("what the last release documented, and this one has changed or removed")
                .isEmpty();
    }

    private static Set<String> documentedMembers(LastRelease release) throws IOException {
        Set<String> words = wordsOfCode(release);
        JavacTask compiler = release.compiler(List.of(), new DiagnosticCollector<>());
        List<TypeElement> types = LastRelease.MODULES.stream()
                .flatMap(module -> typeNames(release, module + "/src/main/java"))
                .flatMap(name -> publicTypes(compiler.getElements().getTypeElement(name)))
                .toList();

        Set<String> members = new TreeSet<>();
        for (int known = -1; known < members.size(); ) {
            known = members.size();
            Set<String> reached = matches(HOLDFAST_TYPE, members.toString()).collect(toSet());
            for (TypeElement type : types) {
                if (reached.contains(type.toString()) || words.contains(nameOf(type))) {
                    members(compiler, type)
                            .filter(member -> words.contains(nameOf(member)))
                            .forEach(member -> members.add(signature(compiler, type, member)));
                }
            }
        }
        return members;
    }

    private static Set<String> wordsOfCode(LastRelease release) throws IOException {
        Set<String> words = new HashSet<>();
        for (Path page : release.files(".md", "README.md", "docs")) {
            if (!INTERNAL_PAGES.contains(page.getFileName().toString())) {
                matches(CODE, Files.readString(page))
                        .flatMap(code -> matches(WORD, code))
                        .forEach(words::add);
            }
        }
        return words;
    }

    private static Stream<String> typeNames(LastRelease release, String folder) {
        return release.files(".java", folder).stream()
                .map(file -> release.resolve(folder).relativize(file).toString())
                .map(file -> file.replace(".java", "").replace('/', '.'))
                .filter(name -> !name.contains(".internal.") && !name.endsWith("package-info"));
    }

    private static Stream<TypeElement> publicTypes(TypeElement type) {
        if (!type.getModifiers().contains(Modifier.PUBLIC)) {
            return Stream.empty();
        }
        return Stream.concat(
                Stream.of(type),
                ElementFilter.typesIn(type.getEnclosedElements()).stream().flatMap(DocumentedApiTest::publicTypes));
    }

    /** The type counts as a member of itself, so that one with no others is checked too. */
    private static Stream<Element> members(JavacTask compiler, TypeElement type) {
        return Stream.<Element>concat(
                        Stream.of(type),
                        compiler.getElements().getAllMembers(type).stream()
                                .filter(member -> !(member instanceof TypeElement)))
                .filter(member -> member.getModifiers().contains(Modifier.PUBLIC)
                        || member.getModifiers().contains(Modifier.PROTECTED));
    }

    /** Returns what the JVM links by: names and erased types, without their annotations. */
    private static String signature(JavacTask compiler, TypeElement type, Element member) {
        if (member.equals(type)) {
            return type + (type.getKind().isInterface() ? " is an interface" : " is a class");
        }
        String erased = compiler.getTypes().erasure(member.asType()).toString().replaceAll("@[\\w.]+ ", "");
        return type + (member.getModifiers().contains(Modifier.STATIC) ? " static " : " ") + nameOf(member) + " "
                + erased;
    }

    private static String nameOf(Element element) {
        Element named = element.getKind() == ElementKind.CONSTRUCTOR ? element.getEnclosingElement() : element;
        return named.getSimpleName().toString();
    }

    private static Stream<String> matches(Pattern pattern, String text) {
        return pattern.matcher(text).results().map(MatchResult::group);
    }
}
