package dev.holdfast.spring.internal.test;

import dev.holdfast.testkit.HoldfastKit;
import org.springframework.test.context.TestContext;
import org.springframework.test.context.TestExecutionListener;

/** Clears the kit after each test, since tests share their application. */
public final class KitCleaner implements TestExecutionListener {

    @Override
    public void afterTestMethod(TestContext test) {
        if (test.hasApplicationContext() && test.getApplicationContext().containsBean(KitConfiguration.KIT)) {
            test.getApplicationContext().getBean(HoldfastKit.class).clear();
        }
    }
}
