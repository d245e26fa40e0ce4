package dev.holdfast.benchmarks.soak;

import dev.holdfast.Handler;
import dev.holdfast.Holdfast;
import dev.holdfast.Source;
import java.util.function.Function;
import java.util.function.IntConsumer;
import java.util.function.LongSupplier;

/**
 * One feature under a steady load.
 *
 * @param source opens its queue or group, on the connection of whichever worker asks
 * @param send adds the job with this number
 * @param sent how many jobs it has been given
 * @param errors how many jobs were lost, repeated or ended wrongly; it is final once {@code unfinished} is 0
 * @param unfinished how many jobs Redis has yet to see the end of
 */
record Feed(
        String name,
        Function<Holdfast, Source<String>> source,
        IntConsumer send,
        Handler<String> handler,
        LongSupplier sent,
        LongSupplier errors,
        LongSupplier unfinished) {}
