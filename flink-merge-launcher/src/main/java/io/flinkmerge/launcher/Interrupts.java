package io.flinkmerge.launcher;

import org.jline.utils.Signals;

import java.util.concurrent.atomic.AtomicBoolean;

/**
 * Turns signals into an interrupt of the thread that runs the statements. Left to the JVM, they
 * would start Flink's shutdown hooks, which take the cluster apart beneath the running jobs.
 */
final class Interrupts {
    private static final int AFTER_HUP = 129;
    private static final int AFTER_INT = 130;
    private static final int AFTER_TERM = 143;

    private final Thread thread = Thread.currentThread();
    private final AtomicBoolean pending = new AtomicBoolean();
    private volatile int exitStatus = AFTER_INT;

    void catchSignals() {
        Signals.register("INT", this::interrupt);
        Signals.register("HUP", () -> terminate(AFTER_HUP));
        Signals.register("TERM", () -> terminate(AFTER_TERM));
    }

    /** What Ctrl-C does. A second one, while the first is still pending, does not wait. */
    void interrupt() {
        if (pending.getAndSet(true)) {
            System.exit(exitStatus);
        }
        thread.interrupt();
    }

    private void terminate(int status) {
        exitStatus = status;
        interrupt();
    }

    boolean isPending() {
        return pending.get();
    }

    /** Forgets a Ctrl-C. Returns false if the process was told to end, which stays pending. */
    boolean dismiss() {
        Thread.interrupted();
        boolean dismissible = exitStatus == AFTER_INT;
        pending.set(!dismissible);
        return dismissible;
    }

    int exitStatus() {
        return exitStatus;
    }
}
