package dev.holdfast.benchmarks.scenario;

import dev.holdfast.benchmarks.contender.BullMq;
import dev.holdfast.benchmarks.contender.HoldfastGroup;
import dev.holdfast.benchmarks.contender.HoldfastQueue;
import dev.holdfast.benchmarks.contender.RawStream;
import dev.holdfast.benchmarks.contender.SpringListener;
import dev.holdfast.benchmarks.measure.Effort;
import dev.holdfast.benchmarks.measure.Race;
import dev.holdfast.benchmarks.measure.RedisProbe;
import dev.holdfast.server.LocalServer;

/** What the scenarios share: one server, and the contenders on it. */
public record Rig(Effort effort, LocalServer server, RedisProbe redis, BullMq bullMq, RawStream stream) {

    HoldfastQueue holdfast() {
        return new HoldfastQueue(server.url());
    }

    HoldfastGroup holdfastGroup() {
        return new HoldfastGroup(server.url(), stream);
    }

    SpringListener spring() {
        return new SpringListener(server.url(), stream);
    }

    Race race() {
        return new Race(redis, effort);
    }
}
