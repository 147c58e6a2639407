package io.flinkmerge.table.internal.delegate.preload;

import org.apache.flink.api.connector.source.Source;
import org.apache.flink.api.connector.source.SourceEvent;
import org.apache.flink.api.connector.source.SourceSplit;
import org.apache.flink.api.connector.source.SplitEnumerator;
import org.apache.flink.api.connector.source.SplitEnumeratorContext;

import org.jspecify.annotations.Nullable;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;

/**
 * Runs a connector's enumerator afresh for each attempt at a scan.
 *
 * <p>A regional failover restarts the readers and keeps their enumerator, which would never hand
 * out again the splits that it gave away before the last checkpoint. So the connector's enumerator
 * is closed when readers fail, and a new one is created when the first of them is back.
 */
final class RescanningEnumerator<S extends SourceSplit> implements SplitEnumerator<S, Boolean> {

    /** Which readers restart when one of them fails. */
    enum Failover {
        /** In a streaming job, where the exchange by key puts them all in one region. */
        ALL_READERS,
        /** In a batch job, where a failed reader gives back every split that it ever had. */
        ONE_READER
    }

    private final Source<?, S, ?> source;
    private final SplitEnumeratorContext<S> context;
    private final Failover failover;
    private final @Nullable String missingTable;
    private @Nullable ScanAttempt<S> attempt;

    RescanningEnumerator(
            Source<?, S, ?> source,
            SplitEnumeratorContext<S> context,
            Failover failover,
            @Nullable String missingTable) {
        this.source = source;
        this.context = context;
        this.failover = failover;
        this.missingTable = missingTable;
    }

    /** Waits for a reader: none comes if the scan had finished, and the target is left alone. */
    @Override
    public void start() {}

    @Override
    public void addReader(int subtask) {
        attempt().addReader(subtask);
    }

    @Override
    public void handleSplitRequest(int subtask, @Nullable String host) {
        attempt().enumerator().handleSplitRequest(subtask, host);
    }

    @Override
    public void handleSourceEvent(int subtask, SourceEvent event) {
        attempt().enumerator().handleSourceEvent(subtask, event);
    }

    @Override
    public void addSplitsBack(List<S> splits, int subtask) {
        if (failover == Failover.ONE_READER) {
            attempt().enumerator().addSplitsBack(splits, subtask);
            return;
        }
        try {
            close();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public Boolean snapshotState(long checkpointId) {
        return true;
    }

    @Override
    public void close() throws IOException {
        ScanAttempt<S> ending = attempt;
        attempt = null;
        if (ending != null) {
            ending.close();
        }
    }

    private ScanAttempt<S> attempt() {
        if (attempt == null) {
            attempt = new ScanAttempt<>(source, context, missingTable);
            attempt.enumerator().start();
        }
        return attempt;
    }
}
