package io.flinkmerge.jdbc.internal.connector;

import io.flinkmerge.jdbc.internal.access.DeclaredTable;
import io.flinkmerge.jdbc.internal.access.KeyRange;

import org.apache.flink.api.connector.source.Boundedness;
import org.apache.flink.api.connector.source.Source;
import org.apache.flink.api.connector.source.SourceReader;
import org.apache.flink.api.connector.source.SourceReaderContext;
import org.apache.flink.api.connector.source.SplitEnumerator;
import org.apache.flink.api.connector.source.SplitEnumeratorContext;
import org.apache.flink.core.io.SimpleVersionedSerializer;
import org.apache.flink.table.data.RowData;

import java.util.List;
import java.util.Optional;

/**
 * Reads a whole table, in key ranges that the subtasks take in turn.
 *
 * @param ranges how many to aim at; 0 to go by the parallelism
 * @param resumable whether a checkpoint may fall within a range, whose rows then need an order
 */
record RangeSource(DeclaredTable table, int fetchSize, int ranges, boolean resumable)
        implements Source<RowData, KeyRange, Optional<List<KeyRange>>> {

    @Override
    public Boundedness getBoundedness() {
        return Boundedness.BOUNDED;
    }

    @Override
    public SourceReader<RowData, KeyRange> createReader(SourceReaderContext context) {
        return new RangeReader(this, context);
    }

    @Override
    public SplitEnumerator<KeyRange, Optional<List<KeyRange>>> createEnumerator(
            SplitEnumeratorContext<KeyRange> context) {
        return restoreEnumerator(context, Optional.empty());
    }

    @Override
    public SplitEnumerator<KeyRange, Optional<List<KeyRange>>> restoreEnumerator(
            SplitEnumeratorContext<KeyRange> context, Optional<List<KeyRange>> unassigned) {
        return new RangeEnumerator(this, context, unassigned.orElse(null));
    }

    @Override
    public SimpleVersionedSerializer<KeyRange> getSplitSerializer() {
        return new RangeSerializers.One();
    }

    @Override
    public SimpleVersionedSerializer<Optional<List<KeyRange>>> getEnumeratorCheckpointSerializer() {
        return new RangeSerializers.Unassigned();
    }
}
