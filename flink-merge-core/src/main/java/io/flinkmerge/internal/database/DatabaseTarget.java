package io.flinkmerge.internal.database;

import io.flinkmerge.internal.row.KeyForm;

import java.io.Serializable;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;

/** A table whose rows a merge locks, folds into and writes. It has the merge's written columns. */
public interface DatabaseTarget extends Serializable {

    /** A table sink that a merge writes to from its own task, and sends no records. */
    interface Provider {
        DatabaseTarget databaseTarget();
    }

    /** When writes become final. */
    enum Delivery {
        /** After the checkpoint that holds their events, together with the ledger. */
        EXACTLY_ONCE,

        /** At once, and with no ledger. */
        AT_LEAST_ONCE,

        /** At the end of a batch job, and with no ledger. */
        ALL_OR_NOTHING
    }

    Delivery delivery();

    /** By name, the key columns in which the table is known to hold different values equal. */
    Map<String, KeyForm> keyForms();

    /** The parallelism that the merge must have, if the table decides it. */
    Optional<Integer> parallelism();

    /** How many rows one transaction writes at most. */
    int batchSize();

    /**
     * How long an event that needs no checkpoint waits for its batch to fill; zero for no limit.
     */
    Duration batchDelay();

    /** Prepares the writing of one subtask. It connects when it is first used. */
    DatabaseSession open(ClassLoader classLoader);
}
