package io.flinkmerge.table.internal.delegate.preload;

import io.flinkmerge.table.internal.flink.RescanningEnvironment;

import org.apache.flink.api.common.eventtime.Watermark;
import org.apache.flink.api.connector.source.Boundedness;
import org.apache.flink.api.connector.source.ReaderOutput;
import org.apache.flink.api.connector.source.Source;
import org.apache.flink.api.connector.source.SourceEvent;
import org.apache.flink.api.connector.source.SourceReader;
import org.apache.flink.api.connector.source.SourceReaderContext;
import org.apache.flink.api.connector.source.SourceSplit;
import org.apache.flink.api.connector.source.SplitEnumerator;
import org.apache.flink.api.connector.source.SplitEnumeratorContext;
import org.apache.flink.core.io.InputStatus;
import org.apache.flink.core.io.SimpleVersionedSerializer;

import org.jspecify.annotations.Nullable;

import java.util.List;
import java.util.concurrent.CompletableFuture;

/**
 * A bounded source that checkpoints nothing, and so reads everything again after a restore.
 * Resuming would trust each connector to do it exactly, and the JDBC source skips the rest of a
 * split that it had begun.
 */
final class RescanningSource<T, S extends SourceSplit> implements Source<T, S, Boolean> {

    private static final long serialVersionUID = 1L;

    private final Source<T, S, ?> source;
    private final RescanningEnumerator.Failover failover;
    private final @Nullable String missingTable;

    RescanningSource(
            Source<T, S, ?> source,
            RescanningEnumerator.Failover failover,
            @Nullable String missingTable) {
        this.source = source;
        this.failover = failover;
        this.missingTable = missingTable;
    }

    @Override
    public Boundedness getBoundedness() {
        return source.getBoundedness();
    }

    @Override
    public SourceReader<T, S> createReader(SourceReaderContext context) throws Exception {
        return new Reader<>(source.createReader(context));
    }

    @Override
    public SplitEnumerator<S, Boolean> createEnumerator(SplitEnumeratorContext<S> context) {
        return new RescanningEnumerator<>(source, context, failover, missingTable);
    }

    @Override
    public SplitEnumerator<S, Boolean> restoreEnumerator(
            SplitEnumeratorContext<S> context, Boolean placeholder) {
        return createEnumerator(context);
    }

    @Override
    public SimpleVersionedSerializer<S> getSplitSerializer() {
        return source.getSplitSerializer();
    }

    @Override
    public SimpleVersionedSerializer<Boolean> getEnumeratorCheckpointSerializer() {
        return new SimpleVersionedSerializer<>() {
            @Override
            public int getVersion() {
                return 1;
            }

            @Override
            public byte[] serialize(Boolean placeholder) {
                return new byte[0];
            }

            @Override
            public Boolean deserialize(int version, byte[] serialized) {
                return true;
            }
        };
    }

    /** Keeps checkpoints from the reader, which therefore commits no offsets either. */
    private record Reader<T, S extends SourceSplit>(SourceReader<T, S> reader)
            implements SourceReader<T, S> {

        @Override
        public InputStatus pollNext(ReaderOutput<T> output) throws Exception {
            InputStatus status = reader.pollNext(output);
            if (status == InputStatus.END_OF_INPUT) {
                output.emitWatermark(new Watermark(RescanningEnvironment.COMPLETE));
            }
            return status;
        }

        @Override
        public List<S> snapshotState(long checkpointId) {
            return List.of();
        }

        @Override
        public void start() {
            reader.start();
        }

        @Override
        public CompletableFuture<Void> isAvailable() {
            return reader.isAvailable();
        }

        @Override
        public void addSplits(List<S> splits) {
            reader.addSplits(splits);
        }

        @Override
        public void notifyNoMoreSplits() {
            reader.notifyNoMoreSplits();
        }

        @Override
        public void handleSourceEvents(SourceEvent event) {
            reader.handleSourceEvents(event);
        }

        @Override
        public void close() throws Exception {
            reader.close();
        }
    }
}
