package io.flinkmerge.internal.database;

import io.flinkmerge.internal.database.Draft.Fate;
import io.flinkmerge.internal.row.Event;

import org.jspecify.annotations.Nullable;

import java.io.IOException;
import java.util.List;

/** Records, in each transaction, what it has done. */
public interface Journal {

    /** For deliveries that have no ledger. */
    Journal NONE = new Journal() {};

    /** Counts the step into the next transaction. False if an earlier job has applied its event. */
    default boolean admits(Step step) {
        return true;
    }

    /** Whether there are steps to record, if only skipped ones. */
    default boolean hasNews() {
        return false;
    }

    default void write(Transaction transaction, List<Fate> fates) throws IOException {}

    /** Whether the last {@link #write} took effect, although its transaction seemed to fail. */
    default boolean wasCommitted(Transaction transaction) throws IOException {
        return false;
    }

    default void committed() {}

    /** Whether an earlier attempt has applied the event, after the checkpoint that holds it. */
    default boolean hasApplied(Event logged) {
        return false;
    }

    /** Takes what that attempt has noted of the step, if anything. */
    default Notes.@Nullable Note noteOf(Step step) {
        return null;
    }

    /** Lets go of the notes that a completed checkpoint has made needless. */
    default void checkpointHolds(long[] done) {}

    /** Shows other runs now and then that this one lives. */
    default void showLife(long now) throws IOException {}

    /** Says that no step follows. The next transaction records that. */
    default void finish() {}
}
