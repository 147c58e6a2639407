package io.flinkmerge.mode;

import org.apache.flink.annotation.PublicEvolving;

/**
 * What happens when a strategy or a clause fails, or meets a bad value such as invalid JSON. {@link
 * #FAIL} also fails the job on a value that a {@code partial-jdbc} target refuses.
 */
@PublicEvolving
public enum ErrorPolicy {
    /**
     * Reports the failure and merges the event's other columns. A failed strategy takes the
     * incoming value; invalid JSON never replaces a stored object; a failed clause changes nothing.
     */
    KEEP_INCOMING,

    /** Reports the failure and leaves the row as it was. */
    REJECT,

    /** Fails the job, naming the key and the column. */
    FAIL
}
