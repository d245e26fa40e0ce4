package dev.holdfast.testkit;

import dev.holdfast.Holdfast;
import java.util.List;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.ParameterContext;
import org.junit.jupiter.api.extension.ParameterResolutionException;
import org.junit.jupiter.api.extension.ParameterResolver;
import org.junit.jupiter.api.extension.TestExecutionExceptionHandler;

/**
 * Gives each test a {@link HoldfastKit} of its own, on JUnit 5 and 6. A test and its {@code @BeforeEach} and {@code
 * @AfterEach} methods take the kit, or its {@link Holdfast}, as a parameter. If the test fails, what its handlers threw
 * is added to its failure.
 *
 * <p>Each test gets a throwaway server, unless the configuration parameter {@value #URL} names one. Set that as a
 * system property or in {@code junit-platform.properties}.
 */
@SuppressWarnings("exports") // Were JUnit required transitively, no module could compile against the kit without it.
public final class HoldfastExtension implements ParameterResolver, TestExecutionExceptionHandler, AfterEachCallback {
    /** The configuration parameter that names a running server. */
    public static final String URL = "holdfast.testkit.url";

    private static final ExtensionContext.Namespace OWN = ExtensionContext.Namespace.create(HoldfastExtension.class);

    /** For JUnit to call. */
    public HoldfastExtension() {}

    @Override
    public boolean supportsParameter(ParameterContext parameter, ExtensionContext context) {
        Class<?> type = parameter.getParameter().getType();
        return type == HoldfastKit.class || type == Holdfast.class;
    }

    @Override
    public Object resolveParameter(ParameterContext parameter, ExtensionContext context) {
        if (context.getTestMethod().isEmpty()) {
            throw new ParameterResolutionException("Each test has its own kit, so "
                    + parameter.getDeclaringExecutable().getName()
                    + " cannot take one. Take it in the test, or in a @BeforeEach method.");
        }
        HoldfastKit kit = context.getStore(OWN).get(HoldfastKit.class, HoldfastKit.class);
        if (kit == null) {
            kit = context.getConfigurationParameter(URL).map(HoldfastKit::on).orElseGet(HoldfastKit::start);
            context.getStore(OWN).put(HoldfastKit.class, kit);
        }
        return parameter.getParameter().getType() == Holdfast.class ? kit.holdfast() : kit;
    }

    @Override
    public void handleTestExecutionException(ExtensionContext context, Throwable failure) throws Throwable {
        HoldfastKit kit = context.getStore(OWN).get(HoldfastKit.class, HoldfastKit.class);
        for (JobRun run : kit == null ? List.<JobRun>of() : kit.firstFailures()) {
            run.failure()
                    .filter(cause -> !cause.equals(failure))
                    .ifPresent(cause -> failure.addSuppressed(new Exception(run.job() + " failed.", cause)));
        }
        throw failure;
    }

    @Override
    public void afterEach(ExtensionContext context) {
        HoldfastKit kit = context.getStore(OWN).remove(HoldfastKit.class, HoldfastKit.class);
        if (kit != null) {
            kit.close();
        }
    }
}
