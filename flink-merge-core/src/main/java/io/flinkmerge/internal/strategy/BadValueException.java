package io.flinkmerge.internal.strategy;

import io.flinkmerge.rejects.RejectReason;

/**
 * A working strategy met a value that it cannot merge, or not all of. The merger has left the
 * column in a usable state, so nothing overwrites it. The message holds none of the value.
 */
public abstract class BadValueException extends Exception {

    private static final long serialVersionUID = 1L;

    BadValueException(String problem) {
        super(problem, null, false, false);
    }

    /** The reason under which the event is reported. */
    public abstract RejectReason reason();

    /** What went wrong, in words that are the same for every event. */
    public String summary(Strategy strategy, String column) {
        return strategy + " failed on column '" + column + "'";
    }
}
