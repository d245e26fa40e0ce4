package dev.holdfast.spring.internal.handler;

import static java.util.Objects.requireNonNull;

import dev.holdfast.spring.JobHandler;
import java.util.List;
import java.util.stream.Stream;
import org.aopalliance.intercept.MethodInterceptor;
import org.aopalliance.intercept.MethodInvocation;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.Advisor;
import org.springframework.aop.Pointcut;
import org.springframework.aop.framework.Advised;
import org.springframework.aop.support.AopUtils;
import org.springframework.aop.support.DefaultPointcutAdvisor;
import org.springframework.aop.support.annotation.AnnotationMatchingPointcut;
import org.springframework.beans.factory.config.SmartInstantiationAwareBeanPostProcessor;
import org.springframework.transaction.interceptor.NoRollbackRuleAttribute;
import org.springframework.transaction.interceptor.RuleBasedTransactionAttribute;
import org.springframework.transaction.interceptor.TransactionAspectSupport;
import org.springframework.transaction.interceptor.TransactionAttribute;
import org.springframework.transaction.interceptor.TransactionAttributeSource;
import org.springframework.transaction.interceptor.TransactionInterceptor;

/**
 * Rolls a {@code @Transactional} handler back whenever its run fails, since the job's next run does the work again.
 * Spring alone would commit after a checked exception, and after a timeout that the method ignores. This adds advice
 * to the bean's proxy just inside its transaction, which leaves the propagation and all other advice as they are.
 */
final class RollbackOnFailure implements SmartInstantiationAwareBeanPostProcessor {
    private static final Pointcut HANDLERS = new AnnotationMatchingPointcut(null, JobHandler.class, true);

    /** A bean in a cycle of dependencies gets its proxy here. */
    @Override
    public Object getEarlyBeanReference(Object bean, String name) {
        return postProcessAfterInitialization(bean, name);
    }

    @Override
    public Object postProcessAfterInitialization(Object bean, String name) {
        if (bean instanceof Advised proxy && Stream.of(proxy.getAdvisors()).noneMatch(RollbackOnFailure::isOurs)) {
            List<Advisor> advisors = List.of(proxy.getAdvisors());
            for (int index = advisors.size() - 1; index >= 0; index--) {
                if (advisors.get(index).getAdvice() instanceof TransactionInterceptor transactions
                        && AopUtils.canApply(HANDLERS, AopUtils.getTargetClass(bean))) {
                    Interceptor rollback =
                            new Interceptor(requireNonNull(transactions.getTransactionAttributeSource()));
                    proxy.addAdvisor(index + 1, new DefaultPointcutAdvisor(HANDLERS, rollback));
                }
            }
        }
        return bean;
    }

    private static boolean isOurs(Advisor advisor) {
        return advisor.getAdvice() instanceof Interceptor;
    }

    private record Interceptor(TransactionAttributeSource attributes) implements MethodInterceptor {

        /** When the application calls the method itself, Spring's rules apply. */
        @Override
        public @Nullable Object invoke(MethodInvocation call) throws Throwable {
            CurrentRun run = CurrentRun.get();
            Class<?> type = AopUtils.getTargetClass(requireNonNull(call.getThis()));
            TransactionAttribute attribute = attributes.getTransactionAttribute(call.getMethod(), type);
            if (run == null
                    || attribute == null
                    || !run.method().equals(AopUtils.getMostSpecificMethod(call.getMethod(), type))) {
                return call.proceed();
            }
            try {
                Object returned = call.proceed();
                run.checkSuccess(returned);
                return returned;
            } catch (Throwable failure) {
                if (!attribute.rollbackOn(failure) && !isExempt(failure, attribute)) {
                    TransactionAspectSupport.currentTransactionStatus().setRollbackOnly();
                }
                throw failure;
            }
        }

        private static boolean isExempt(Throwable failure, TransactionAttribute attribute) {
            return attribute instanceof RuleBasedTransactionAttribute rules
                    && rules.getRollbackRules().stream()
                            .anyMatch(rule -> rule instanceof NoRollbackRuleAttribute && rule.getDepth(failure) >= 0);
        }
    }
}
