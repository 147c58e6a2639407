package io.flinkmerge.internal.json;

import org.jspecify.annotations.Nullable;

/** A language of updates that name their paths. */
public interface PathUpdates {

    /** The document that an update starts from, read only if the update does not replace it. */
    interface Stored {

        /** Null if there is none. */
        @Nullable JsonValue read() throws JsonException;
    }

    /** The JSON values that are updates in this language, in words. */
    String expected();

    /** Whether the value is one of those, be it well formed or not. */
    boolean takes(JsonValue update);

    /**
     * Returns the updated document.
     *
     * @param maxSize the bytes that the update may add beyond its own
     * @throws JsonException if any part of the update is malformed or cannot apply
     */
    JsonValue apply(Stored stored, JsonValue update, long maxSize) throws JsonException;

    /**
     * What {@link #apply} may read or change of a stored document.
     *
     * @throws JsonException if the update is malformed
     */
    Reach reach(JsonValue update) throws JsonException;
}
