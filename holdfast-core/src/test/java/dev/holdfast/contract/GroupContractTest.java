package dev.holdfast.contract;

import dev.holdfast.Group;
import dev.holdfast.Holdfast;
import java.util.List;

class GroupContractTest extends SourceContract {

    @Override
    Group<String> open(Holdfast holdfast) {
        return holdfast.topic("orders", String.class).group("order-workers");
    }

    @Override
    void add(List<String> payloads) {
        redis.holdfast().topic("orders", String.class).publishAll(payloads);
    }
}
