package dev.holdfast.internal.redis;

import dev.holdfast.HoldfastException;
import dev.holdfast.RedisUnavailableException;
import java.util.Comparator;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Makes a client's {@link Setup}s, and knows which of them have deferred tasks. */
public final class Setups {
    private static final Logger LOG = LoggerFactory.getLogger(Setups.class);

    private final Transport transport;
    private final boolean mayDefer;
    private final Set<Setup> unfinished = ConcurrentHashMap.newKeySet();

    Setups(Transport transport, boolean mayDefer) {
        this.transport = transport;
        this.mayDefer = mayDefer;
    }

    /** Returns a setup. {@code subject} names what it is for, as in "queue 'emails'". */
    public Setup create(String subject) {
        return new Setup(this, transport, subject, false);
    }

    /** Returns a setup that keeps the JVM alive while it has deferred tasks, as a worker does. */
    public Setup createKeepingJvmAlive(String subject) {
        return new Setup(this, transport, subject, true);
    }

    /** Returns why some setup is not done. A refusal comes before an outage, since it will not pass by itself. */
    public Optional<HoldfastException> problem() {
        return problems().min(Comparator.comparing(Setups::isOutage));
    }

    boolean mayDefer() {
        return mayDefer;
    }

    Optional<HoldfastException> outage() {
        return unfinished.isEmpty()
                ? Optional.empty()
                : problems().filter(Setups::isOutage).findAny();
    }

    void add(Setup setup) {
        unfinished.add(setup);
    }

    synchronized void remove(Setup setup) {
        if (unfinished.remove(setup) && unfinished.isEmpty()) {
            LOG.info("Redis answers, and Holdfast has caught up.");
        }
    }

    private Stream<HoldfastException> problems() {
        return unfinished.stream().flatMap(setup -> setup.problem().stream());
    }

    static boolean isOutage(HoldfastException failure) {
        return failure instanceof RedisUnavailableException;
    }
}
