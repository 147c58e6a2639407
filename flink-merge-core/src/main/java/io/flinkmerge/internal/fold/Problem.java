package io.flinkmerge.internal.fold;

import io.flinkmerge.rejects.RejectReason;

import java.util.function.Supplier;

/** Why an event was not applied as sent. */
public final class Problem {

    private final RejectReason reason;
    private final String summary;
    private final Supplier<String> detail;

    public Problem(RejectReason reason, String summary) {
        this(reason, summary, summary);
    }

    public Problem(RejectReason reason, String summary, String detail) {
        this(reason, summary, () -> detail);
    }

    /** A problem whose detail is dear to make, and is made only if the rejects are read. */
    public Problem(RejectReason reason, String summary, Supplier<String> detail) {
        this.reason = reason;
        this.summary = summary;
        this.detail = detail;
    }

    public RejectReason reason() {
        return reason;
    }

    /** Holds no values of the row, so that it can be logged. */
    public String summary() {
        return summary;
    }

    /** The summary, and the values that explain it. */
    public String detail() {
        return detail.get();
    }

    Problem and(Problem other) {
        return summary.equals(other.summary)
                ? this
                : new Problem(
                        reason,
                        summary + "; " + other.summary,
                        () -> detail() + "; " + other.detail());
    }
}
