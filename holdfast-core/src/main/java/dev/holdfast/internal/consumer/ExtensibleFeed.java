package dev.holdfast.internal.consumer;

import java.time.Duration;

/** A feed that can give one job a deadline of its own, as the pull API needs. */
public interface ExtensibleFeed extends Feed {

    @Override
    default ExtensibleFeed ownerOf(Delivery delivery) {
        return this;
    }

    /** Makes a job's lease end {@code lease} from now, and returns whether the delivery still owned it. */
    boolean extend(Delivery delivery, Duration lease);
}
