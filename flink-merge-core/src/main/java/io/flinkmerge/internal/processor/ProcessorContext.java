package io.flinkmerge.internal.processor;

import io.flinkmerge.internal.output.HeldChange;
import io.flinkmerge.internal.row.ChangeEvents;
import io.flinkmerge.internal.row.Key;
import io.flinkmerge.internal.store.RowHandle;

import org.jspecify.annotations.Nullable;

import java.io.IOException;

/** The time and the holding of output that a driver supplies to its {@link KeyProcessor}. */
public interface ProcessorContext {

    /** The processing time. */
    long now();

    /** The processing time that a changed row is stored with. */
    default long rowTime() {
        return now();
    }

    /**
     * Has {@link KeyProcessor#onTimer} called for the key at a processing time, or when the input
     * ends if that is sooner. The timer is checkpointed.
     */
    void setTimer(Key key, long time) throws IOException;

    /**
     * The latest processing time by which all that was sent has been read; the greatest at the end.
     */
    long caughtUpTo();

    /**
     * For how many milliseconds a {@code -U} waits for its {@code +U}, once the input has caught
     * up.
     */
    default long retractionWait() {
        return ChangeEvents.RETRACTION_WAIT_MILLIS;
    }

    /** Whether the key's changes must be held back, whatever they are. */
    boolean holdsBack(Key key) throws IOException;

    /** The change that is held back for the key, if there is one. */
    @Nullable HeldChange held(RowHandle row) throws IOException;

    /** Keeps a change that is new or has grown, and has it emitted when it is due. */
    void hold(HeldChange change) throws IOException;
}
