package io.flinkmerge.table.internal.delegate.preload;

import io.flinkmerge.internal.flink.Tasks;

import org.apache.flink.api.connector.source.ReaderInfo;
import org.apache.flink.api.connector.source.Source;
import org.apache.flink.api.connector.source.SourceEvent;
import org.apache.flink.api.connector.source.SourceSplit;
import org.apache.flink.api.connector.source.SplitEnumerator;
import org.apache.flink.api.connector.source.SplitEnumeratorContext;
import org.apache.flink.api.connector.source.SplitsAssignment;
import org.apache.flink.metrics.groups.SplitEnumeratorMetricGroup;
import org.apache.flink.util.FlinkRuntimeException;

import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

import java.io.IOException;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.function.BiConsumer;

/**
 * One of a connector's enumerators, and the context that it sees. Once closed, its outstanding
 * calls come to nothing, so that it cannot hand splits to the readers of the next attempt.
 */
final class ScanAttempt<S extends SourceSplit> implements SplitEnumeratorContext<S> {

    private static final Logger LOG = LoggerFactory.getLogger(ScanAttempt.class);

    private final SplitEnumeratorContext<S> context;
    private final SplitEnumerator<S, ?> enumerator;

    /** The simple name of the exception that says the table does not exist yet. */
    private final @Nullable String missingTable;

    private volatile boolean closed;
    private boolean hasAnswer;
    private boolean tableIsMissing;

    ScanAttempt(
            Source<?, S, ?> source,
            SplitEnumeratorContext<S> context,
            @Nullable String missingTable) {
        this.context = context;
        this.missingTable = missingTable;
        try {
            // A copy, because the JDBC source remembers which splits it has handed out.
            ClassLoader userCode = Thread.currentThread().getContextClassLoader();
            this.enumerator = Tasks.copyOf(source, userCode).createEnumerator(this);
        } catch (Exception e) {
            throw new FlinkRuntimeException("Cannot start the scan that preloads the target.", e);
        }
    }

    SplitEnumerator<S, ?> enumerator() {
        return enumerator;
    }

    void addReader(int subtask) {
        if (tableIsMissing) {
            context.signalNoMoreSplits(subtask);
        } else {
            enumerator.addReader(subtask);
        }
    }

    void close() throws IOException {
        closed = true;
        enumerator.close();
    }

    @Override
    public <T> void callAsync(Callable<T> call, BiConsumer<T, Throwable> handler) {
        context.callAsync(unlessClosed(call), whileOpen(handler));
    }

    @Override
    public <T> void callAsync(
            Callable<T> call, BiConsumer<T, Throwable> handler, long delay, long period) {
        context.callAsync(unlessClosed(call), whileOpen(handler), delay, period);
    }

    @Override
    public void runInCoordinatorThread(Runnable action) {
        context.runInCoordinatorThread(
                () -> {
                    if (!closed) {
                        action.run();
                    }
                });
    }

    private <T> Callable<T> unlessClosed(Callable<T> call) {
        return () -> closed ? null : call.call();
    }

    private <T> BiConsumer<T, Throwable> whileOpen(BiConsumer<T, Throwable> handler) {
        return (result, failure) -> {
            if (closed) {
                return;
            }
            // The first call lists the partitions. A table that goes missing later is a failure.
            if (!hasAnswer && saysTableIsMissing(failure)) {
                LOG.info("The target does not exist yet, so there is nothing to preload.");
                tableIsMissing = true;
                context.registeredReaders().keySet().forEach(context::signalNoMoreSplits);
            } else {
                hasAnswer = true;
                handler.accept(result, failure);
            }
        };
    }

    private boolean saysTableIsMissing(@Nullable Throwable failure) {
        return failure != null
                && (failure.getClass().getSimpleName().equals(missingTable)
                        || saysTableIsMissing(failure.getCause()));
    }

    @Override
    public SplitEnumeratorMetricGroup metricGroup() {
        return context.metricGroup();
    }

    @Override
    public void sendEventToSourceReader(int subtask, SourceEvent event) {
        context.sendEventToSourceReader(subtask, event);
    }

    @Override
    public int currentParallelism() {
        return context.currentParallelism();
    }

    @Override
    public Map<Integer, ReaderInfo> registeredReaders() {
        return context.registeredReaders();
    }

    @Override
    public void assignSplits(SplitsAssignment<S> assignment) {
        context.assignSplits(assignment);
    }

    @Override
    public void signalNoMoreSplits(int subtask) {
        context.signalNoMoreSplits(subtask);
    }

    /** Not passed on: a backlog would space out the checkpoints that waiting events depend on. */
    @Override
    public void setIsProcessingBacklog(boolean isProcessingBacklog) {}
}
