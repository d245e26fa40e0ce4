package dev.holdfast.internal.relay;

import dev.holdfast.HoldfastException;
import java.util.Map;
import java.util.concurrent.CompletableFuture;

/**
 * Parcels whose markers have been reserved. See {@link RelayTarget} for the order of the steps. The futures complete on a
 * network thread, so wait for them, and chain nothing to them that blocks.
 */
public interface RelayBatch {

    /**
     * Adds the parcels, each in one step with its marker, and skips those that had been added before. Call it once.
     *
     * @return by marker, why each parcel that must be offered again was not accepted. Once a parcel fails, so do all the
     *     later ones with its order key.
     */
    CompletableFuture<Map<String, HoldfastException>> send();

    /** Drops the markers of the parcels that were accepted. Call it only once their deletion has been committed. */
    CompletableFuture<Void> release();
}
