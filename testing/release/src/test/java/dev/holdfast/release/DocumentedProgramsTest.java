package dev.holdfast.release;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.platform.engine.discovery.DiscoverySelectors.selectClass;

import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;
import org.junit.platform.launcher.listeners.SummaryGeneratingListener;
import org.junit.platform.launcher.listeners.TestExecutionSummary;

/** The programs that the last release's docs quote, compiled against that release, pass their own tests on this one. */
class DocumentedProgramsTest {
    @TempDir
    static Path classes;

    private static LastRelease release;

    @BeforeAll
    static void compile() throws IOException {
        release = LastRelease.get();
        release.compile(
                release.files(
                        ".java",
                        "examples/src/main",
                        "examples/src/test/java/dev/holdfast/examples/ExamplesTest.java",
                        "examples/src/test/java/dev/holdfast/examples/ReminderTest.java",
                        "examples-spring/src/main",
                        "examples-spring/src/test/java/dev/holdfast/orders/OrderServiceTest.java",
                        "spring-tests/src/test/java/dev/holdfast/quickstart"),
                classes);
    }

    @Test
    void theExamplesPrintWhatTheyPromised() throws IOException {
        assertPasses("dev.holdfast.examples.ExamplesTest");
    }

    @Test
    void aTestThatUsesTheTestKitPasses() throws IOException {
        assertPasses("dev.holdfast.examples.ReminderTest");
    }

    @Test
    void theSpringQuickStartRunsItsJob() throws IOException {
        assertPasses("dev.holdfast.quickstart.MailApplicationTest");
    }

    @Test
    void theSpringExampleRunsWithItsOwnSettings() throws IOException {
        assertPasses("dev.holdfast.orders.OrderServiceTest", release.resolve("examples-spring/src/main/resources"));
    }

    private static void assertPasses(String testClass, Path... resources) throws IOException {
        List<URL> path = new ArrayList<>(List.of(classes.toUri().toURL()));
        for (Path folder : resources) {
            path.add(folder.toUri().toURL());
        }
        SummaryGeneratingListener listener = new SummaryGeneratingListener();
        Thread thread = Thread.currentThread();
        ClassLoader thisRelease = thread.getContextClassLoader();
        // It is not closed, since Spring keeps a test's application until the JVM exits.
        thread.setContextClassLoader(new URLClassLoader(path.toArray(URL[]::new), thisRelease));
        try {
            LauncherFactory.create()
                    .execute(
                            LauncherDiscoveryRequestBuilder.request()
                                    .selectors(selectClass(testClass))
                                    .build(),
                            listener);
        } finally {
            thread.setContextClassLoader(thisRelease);
        }

        TestExecutionSummary summary = listener.getSummary();
        StringWriter failures = new StringWriter();
        summary.printFailuresTo(new PrintWriter(failures));
        assertThat(summary.getTotalFailureCount()).as("%s", failures).isZero();
        assertThat(summary.getTestsSucceededCount()).isPositive().isEqualTo(summary.getTestsFoundCount());
    }
}
