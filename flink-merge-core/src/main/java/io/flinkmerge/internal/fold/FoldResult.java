package io.flinkmerge.internal.fold;

import org.jspecify.annotations.Nullable;

import java.util.List;

/**
 * What became of an event.
 *
 * @param row what to store for the key: null for nothing, and the array that was stored before if
 *     there is no need to write
 * @param problems at most one for each reason
 */
@SuppressWarnings("ArrayRecordComponent")
public record FoldResult(Outcome outcome, byte @Nullable [] row, List<Problem> problems) {

    /** Every event has exactly one outcome. */
    public enum Outcome {
        /** It changed the row or its versions, even if only a part of it did. */
        APPLIED,
        /** It was accepted, and the row already said the same. */
        UNCHANGED,
        /** It asked for nothing: no clause acted on its row, or there was nothing to delete. */
        SKIPPED,
        /** It matched no row, and no clause inserted one. */
        UNMATCHED,
        /** It is a delete, and deletes are ignored. */
        DELETE_IGNORED,
        /** It met a problem and changed nothing. */
        REJECTED;

        public boolean isAccepted() {
            return this == APPLIED || this == UNCHANGED;
        }
    }
}
