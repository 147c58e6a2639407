package io.flinkmerge.table.internal.delegate;

import org.apache.flink.api.connector.source.ReaderInfo;
import org.apache.flink.api.connector.source.Source;
import org.apache.flink.api.connector.source.SourceEvent;
import org.apache.flink.api.connector.source.SourceSplit;
import org.apache.flink.api.connector.source.SplitEnumerator;
import org.apache.flink.api.connector.source.SplitEnumeratorContext;
import org.apache.flink.api.connector.source.SplitsAssignment;
import org.apache.flink.metrics.groups.SplitEnumeratorMetricGroup;
import org.apache.flink.util.ExceptionUtils;
import org.apache.flink.util.FlinkRuntimeException;
import org.apache.flink.util.InstantiationUtil;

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
 *
 * <p>Uses Flink's internal API: {@link InstantiationUtil}, to copy the source.
 */
final class ScanAttempt<S extends SourceSplit> implements SplitEnumeratorContext<S> {

    private static final Logger LOG = LoggerFactory.getLogger(ScanAttempt.class);

    /** Matched by its simple name, because Kafka's SQL jar relocates the client. */
    private static final String MISSING_TOPIC = "UnknownTopicOrPartitionException";

    private final SplitEnumeratorContext<S> context;
    private final SplitEnumerator<S, ?> enumerator;
    private volatile boolean closed;
    private boolean hasAnswer;
    private boolean topicIsMissing;

    ScanAttempt(Source<?, S, ?> source, SplitEnumeratorContext<S> context) {
        this.context = context;
        try {
            // A copy, because the JDBC source remembers in itself that it has handed out its
            // splits.
            ClassLoader userCode = Thread.currentThread().getContextClassLoader();
            this.enumerator = InstantiationUtil.clone(source, userCode).createEnumerator(this);
        } catch (Exception e) {
            throw new FlinkRuntimeException("Cannot start the scan that preloads the target.", e);
        }
    }

    SplitEnumerator<S, ?> enumerator() {
        return enumerator;
    }

    void addReader(int subtask) {
        if (topicIsMissing) {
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
            // The first call lists the partitions. A topic that goes missing later is a failure.
            if (!hasAnswer && isMissingTopic(failure)) {
                LOG.info("The target's topic does not exist yet, so there is nothing to preload.");
                topicIsMissing = true;
                context.registeredReaders().keySet().forEach(context::signalNoMoreSplits);
            } else {
                hasAnswer = true;
                handler.accept(result, failure);
            }
        };
    }

    private static boolean isMissingTopic(@Nullable Throwable failure) {
        return ExceptionUtils.findThrowable(
                        failure, cause -> cause.getClass().getSimpleName().equals(MISSING_TOPIC))
                .isPresent();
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
