package io.flinkmerge.internal.loading;

import io.flinkmerge.internal.processor.Reports;
import io.flinkmerge.internal.row.Event;
import io.flinkmerge.internal.row.Key;
import io.flinkmerge.internal.spec.CheckedSpec;

import org.apache.flink.api.common.functions.RuntimeContext;
import org.apache.flink.metrics.Counter;
import org.apache.flink.metrics.MetricGroup;
import org.apache.flink.util.FlinkRuntimeException;
import org.apache.flink.util.IOUtils;
import org.apache.flink.util.TimeUtils;

import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;

/**
 * Runs lookups on threads of its own, with a timeout and retries. Threads are started as they are
 * needed, and each takes as many of the waiting keys as one call may have.
 *
 * <p>Its methods are for the task's thread, which must not ask for more keys while it is
 * {@linkplain #isFull() full}.
 */
public final class LookupPool implements AutoCloseable {

    private static final Logger LOG = LoggerFactory.getLogger(LookupPool.class);

    /** A checkpoint waits for all pending keys, so they are few. */
    private static final int MIN_PENDING = 256;

    static final int MAX_PENDING = 2048;

    /** Another thread, and so another connection, is opened only for this many keys. */
    private static final int KEYS_PER_NEW_THREAD = 16;

    private static final long FIRST_BACKOFF_MILLIS = 250;
    private static final int MAX_DOUBLINGS = 5;
    private static final long TIMEOUT_CHECK_MILLIS = 50;
    private static final long CLOSE_MILLIS = 5000;

    /**
     * What the target has for a key.
     *
     * @param row null if it has nothing
     */
    public record Answer(Key key, @Nullable Event row) {}

    /** One try at the keys of some events. */
    private record Call(List<Event> events, int failures, long startedAt) {}

    private final CheckedSpec spec;
    private final TargetLookup<?, ?> target;
    private final RuntimeContext context;
    private final BlockingQueue<Event> requests = new LinkedBlockingQueue<>();
    private final BlockingQueue<Answer> answers = new LinkedBlockingQueue<>();
    private final List<Worker> workers = new ArrayList<>();
    private final AtomicInteger idleWorkers = new AtomicInteger();
    private final AtomicInteger retries = new AtomicInteger();
    private final Counter keysLookedUp;
    private final int concurrency;
    private final int maxPending;
    private final int keysPerCall;
    private volatile @Nullable RuntimeException failure;
    private int pending;

    public LookupPool(CheckedSpec spec, TargetLookup<?, ?> target, RuntimeContext context) {
        int maxKeys = Math.max(1, target.lookup().maxKeys());
        this.spec = spec;
        this.target = target;
        this.context = context;
        this.concurrency =
                Math.max(1, Math.min(spec.lookupConcurrency(), target.lookup().maxConcurrency()));
        this.maxPending =
                (int) Math.max(MIN_PENDING, Math.min(MAX_PENDING, 2L * concurrency * maxKeys));
        this.keysPerCall = Math.max(1, Math.min(maxKeys, maxPending / concurrency));
        MetricGroup metrics = Reports.metricGroup(context);
        this.keysLookedUp = metrics.counter("keysLookedUp");
        metrics.gauge("lookupsPending", () -> pending);
        metrics.gauge("lookupRetries", retries::get);
    }

    public boolean isFull() {
        return pending >= maxPending;
    }

    public boolean isEmpty() {
        return pending == 0;
    }

    /** Asks for the row with the event's key, which is whole and not pending already. */
    public void request(Event event) {
        pending++;
        requests.add(event);
        int unclaimed = requests.size() - idleWorkers.get() * keysPerCall;
        if (workers.isEmpty()
                || (workers.size() < concurrency
                        && unclaimed >= Math.min(keysPerCall, KEYS_PER_NEW_THREAD))) {
            workers.add(startWorker(null));
        }
    }

    /** An answer that has come, if any. */
    public @Nullable Answer poll() {
        return taken(answers.poll());
    }

    /** Waits for the next answer. A key must be pending. */
    public Answer await() throws InterruptedException {
        while (true) {
            check();
            Answer answer = taken(answers.poll(TIMEOUT_CHECK_MILLIS, TimeUnit.MILLISECONDS));
            if (answer != null) {
                return answer;
            }
        }
    }

    /** Gives up on calls that have timed out, and throws if a lookup has failed for good. */
    public void check() {
        long overdue = System.nanoTime() - spec.lookupTimeout().toNanos();
        for (int i = 0; i < workers.size(); i++) {
            Worker worker = workers.get(i);
            Call call = worker.current.get();
            // A driver may ignore the interrupt, so its thread is left behind.
            if (call != null
                    && call.startedAt() - overdue < 0
                    && worker.current.compareAndSet(call, null)) {
                worker.stop();
                String limit = TimeUtils.formatWithHighestUnit(spec.lookupTimeout());
                Call next =
                        retry(
                                call,
                                new TimeoutException(
                                        "no answer within 'merge.lookup.timeout' = '"
                                                + limit
                                                + "'"));
                workers.set(i, startWorker(next));
            }
        }
        RuntimeException failed = failure;
        if (failed != null) {
            throw failed;
        }
    }

    @Override
    public void close() {
        workers.forEach(Worker::stop);
        long deadline = System.currentTimeMillis() + CLOSE_MILLIS;
        try {
            for (Worker worker : workers) {
                worker.thread.join(Math.max(1, deadline - System.currentTimeMillis()));
            }
        } catch (InterruptedException cancelled) {
            Thread.currentThread().interrupt();
        }
    }

    private @Nullable Answer taken(@Nullable Answer answer) {
        if (answer != null) {
            pending--;
            keysLookedUp.inc();
        }
        return answer;
    }

    private Worker startWorker(@Nullable Call first) {
        Worker worker = new Worker(first);
        worker.thread.start();
        return worker;
    }

    /** The next try of a call that has failed; null if that was the last. */
    private @Nullable Call retry(Call call, Throwable cause) {
        int failures = call.failures() + 1;
        if (failures <= spec.lookupMaxRetries()) {
            retries.incrementAndGet();
            LOG.warn("A lookup in the target failed, and is tried again: {}", cause.toString());
            return new Call(call.events(), failures, 0);
        }
        Throwable root = cause;
        while (root.getCause() != null) {
            root = root.getCause();
        }
        RuntimeException failed =
                new FlinkRuntimeException(
                        String.format(
                                "A lookup in the target failed, and so did its %d retries"
                                        + " ('merge.lookup.max-retries'): %s",
                                spec.lookupMaxRetries(), root));
        // As a cause it would be the innermost message, which is all that SQL clients show.
        failed.addSuppressed(cause);
        failure = failed;
        return null;
    }

    /** A thread with a copy of the lookup. */
    private final class Worker {

        /**
         * The call in progress. Whoever takes it out, this thread or a timeout, decides its fate.
         */
        final AtomicReference<@Nullable Call> current = new AtomicReference<>();

        final Thread thread;
        private volatile boolean stopped;
        private TargetLookup.@Nullable Reader reader;

        Worker(@Nullable Call first) {
            thread =
                    new Thread(
                            () -> run(first),
                            "Lookup for " + context.getTaskInfo().getTaskNameWithSubtasks());
            thread.setDaemon(true);
        }

        void stop() {
            stopped = true;
            thread.interrupt();
        }

        private void run(@Nullable Call first) {
            try {
                for (Call next = first; !stopped; ) {
                    next = attempt(next == null ? take() : next);
                }
            } catch (InterruptedException stop) {
                LOG.debug("A lookup thread was stopped.");
            } finally {
                Thread.interrupted();
                closeReader();
            }
        }

        private Call take() throws InterruptedException {
            List<Event> events = new ArrayList<>();
            idleWorkers.incrementAndGet();
            try {
                events.add(requests.take());
            } finally {
                idleWorkers.decrementAndGet();
            }
            requests.drainTo(events, keysPerCall - 1);
            return new Call(events, 0, 0);
        }

        /** Returns the next try, if there is to be one. */
        private @Nullable Call attempt(Call planned) throws InterruptedException {
            if (planned.failures() > 0) {
                Thread.sleep(
                        FIRST_BACKOFF_MILLIS << Math.min(planned.failures() - 1, MAX_DOUBLINGS));
            }
            Call call = new Call(planned.events(), planned.failures(), System.nanoTime());
            current.set(call);
            try {
                if (reader == null) {
                    reader = target.open(spec, context);
                }
                List<@Nullable Event> rows = reader.read(call.events());
                if (claim(call)) {
                    for (int i = 0; i < rows.size(); i++) {
                        answers.add(new Answer(call.events().get(i).key(), rows.get(i)));
                    }
                }
                return null;
            } catch (Throwable cause) {
                closeReader();
                return claim(call) ? retry(call, cause) : null;
            }
        }

        private boolean claim(Call call) {
            if (!current.compareAndSet(call, null)) {
                stopped = true;
            }
            return !stopped;
        }

        private void closeReader() {
            IOUtils.closeQuietly(reader);
            reader = null;
        }
    }
}
