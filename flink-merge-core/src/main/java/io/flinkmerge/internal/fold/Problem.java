package io.flinkmerge.internal.fold;

import io.flinkmerge.rejects.RejectReason;

/**
 * Why an event was not applied as sent.
 *
 * @param summary holds no values of the row, so that it can be logged
 * @param detail the summary and any such values
 */
public record Problem(RejectReason reason, String summary, String detail) {

    Problem(RejectReason reason, String summary) {
        this(reason, summary, summary);
    }

    Problem and(Problem other) {
        return new Problem(reason, summary + "; " + other.summary, detail + "; " + other.detail);
    }
}
