package io.flinkmerge.jdbc.internal.connector;

import io.flinkmerge.jdbc.internal.access.KeyRange;
import io.flinkmerge.jdbc.internal.access.TableScan;

import org.apache.flink.api.connector.source.SplitEnumerator;
import org.apache.flink.api.connector.source.SplitEnumeratorContext;
import org.apache.flink.util.FlinkRuntimeException;

import org.jspecify.annotations.Nullable;

import java.sql.SQLException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Divides the table, and gives each reader that asks the next range. */
final class RangeEnumerator implements SplitEnumerator<KeyRange, Optional<List<KeyRange>>> {

    /** More than one, so that a subtask that starts late or runs slowly takes fewer. */
    private static final int RANGES_PER_READER = 4;

    /** A smaller range is not worth its own query. */
    private static final int LEAST_ROWS = 1000;

    private final RangeSource source;
    private final SplitEnumeratorContext<KeyRange> context;
    private final Set<Integer> asking = new LinkedHashSet<>();
    private final Deque<KeyRange> unassigned = new ArrayDeque<>();
    private boolean divided;

    RangeEnumerator(
            RangeSource source,
            SplitEnumeratorContext<KeyRange> context,
            @Nullable List<KeyRange> restored) {
        this.source = source;
        this.context = context;
        if (restored != null) {
            unassigned.addAll(restored);
            divided = true;
        }
    }

    @Override
    public void start() {
        if (!divided) {
            ClassLoader userCode = Thread.currentThread().getContextClassLoader();
            int readers = context.currentParallelism();
            context.callAsync(() -> divide(readers, userCode), this::onDivided);
        }
    }

    @Override
    public void handleSplitRequest(int subtask, @Nullable String host) {
        asking.add(subtask);
        assign();
    }

    @Override
    public void addSplitsBack(List<KeyRange> ranges, int subtask) {
        asking.remove(subtask);
        unassigned.addAll(ranges);
    }

    @Override
    public void addReader(int subtask) {}

    @Override
    public Optional<List<KeyRange>> snapshotState(long checkpointId) {
        return divided ? Optional.of(List.copyOf(unassigned)) : Optional.empty();
    }

    @Override
    public void close() {}

    private List<KeyRange> divide(int readers, ClassLoader userCode) throws SQLException {
        try (TableScan scan = new TableScan(source.table(), userCode)) {
            return source.ranges() > 0
                    ? scan.divide(source.ranges(), 1)
                    : scan.divide(readers == 1 ? 1 : readers * RANGES_PER_READER, LEAST_ROWS);
        }
    }

    private void onDivided(List<KeyRange> ranges, @Nullable Throwable failure) {
        if (failure != null) {
            throw new FlinkRuntimeException("Cannot scan table " + source.table().name(), failure);
        }
        unassigned.addAll(ranges);
        divided = true;
        assign();
    }

    private void assign() {
        if (!divided) {
            return;
        }
        asking.retainAll(context.registeredReaders().keySet());
        for (int subtask : asking) {
            if (unassigned.isEmpty()) {
                context.signalNoMoreSplits(subtask);
            } else {
                context.assignSplit(unassigned.remove(), subtask);
            }
        }
        asking.clear();
    }
}
