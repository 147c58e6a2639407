package io.flinkmerge.internal.flink;

import org.apache.flink.api.java.tuple.Tuple2;
import org.apache.flink.core.fs.CloseableRegistry;
import org.apache.flink.core.fs.FSDataInputStream;
import org.apache.flink.runtime.state.AsyncSnapshotCallable;
import org.apache.flink.runtime.state.CheckpointStateOutputStream;
import org.apache.flink.runtime.state.CheckpointStreamFactory;
import org.apache.flink.runtime.state.CheckpointedStateScope;
import org.apache.flink.runtime.state.KeyGroupRange;
import org.apache.flink.runtime.state.KeyGroupRangeOffsets;
import org.apache.flink.runtime.state.KeyGroupsStateHandle;
import org.apache.flink.runtime.state.KeyedStateHandle;
import org.apache.flink.runtime.state.SnapshotResult;
import org.apache.flink.runtime.state.StreamStateHandle;
import org.apache.flink.util.function.ThrowingConsumer;

import java.io.BufferedInputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.RunnableFuture;

import static java.util.Objects.requireNonNull;

/**
 * Bytes for each key group that a snapshot holds beside the state backend's, and that follow their
 * group when the job is rescaled. Flink would write them while the task waits; here they are
 * written in the snapshot's asynchronous part.
 */
public final class RawKeyedState {

    /** Starts each group, and tells it from the timers that Flink may have put there instead. */
    private static final long MARK = 0x666c_6d72_6765_0002L;

    private static final long NO_BYTES = -1;

    /** What a snapshot is to hold. Its methods are called on another thread. */
    public interface Content {

        /** Writes the bytes of a key group, which is given by its place among the subtask's. */
        void write(int group, OutputStream out) throws IOException;

        boolean has(int group);

        /** Is called once, whether or not anything was written. */
        void release();
    }

    private RawKeyedState() {}

    /** Whether the handles hold what a {@link Content} wrote. */
    static boolean isOurs(Collection<KeyedStateHandle> handles) throws IOException {
        for (KeyedStateHandle handle : handles) {
            for (long offset : offsetsIn(handle)) {
                try (FSDataInputStream in = ((KeyGroupsStateHandle) handle).openInputStream()) {
                    in.seek(offset);
                    return new DataInputStream(in).readLong() == MARK;
                }
            }
        }
        return false;
    }

    /** Hands the start of each group's bytes to a reader, which must know where they end. */
    public static void read(
            Collection<KeyedStateHandle> handles, ThrowingConsumer<InputStream, IOException> reader)
            throws IOException {
        if (!isOurs(handles)) {
            return;
        }
        for (KeyedStateHandle handle : handles) {
            try (FSDataInputStream in = ((KeyGroupsStateHandle) handle).openInputStream()) {
                for (long offset : offsetsIn(handle)) {
                    in.seek(offset + Long.BYTES);
                    reader.accept(new BufferedInputStream(in));
                }
            }
        }
    }

    static RunnableFuture<SnapshotResult<KeyedStateHandle>> write(
            Content content,
            KeyGroupRange range,
            CheckpointStreamFactory storage,
            CloseableRegistry task)
            throws IOException {
        return new AsyncSnapshotCallable<SnapshotResult<KeyedStateHandle>>() {
            @Override
            protected SnapshotResult<KeyedStateHandle> callInternal() throws IOException {
                CheckpointStateOutputStream out =
                        storage.createCheckpointStateOutputStream(CheckpointedStateScope.EXCLUSIVE);
                // The registry closes it on a failure, which removes its file.
                snapshotCloseableRegistry.registerCloseable(out);
                long[] offsets = new long[range.getNumberOfKeyGroups()];
                Arrays.fill(offsets, NO_BYTES);
                for (int group = 0; group < offsets.length; group++) {
                    if (content.has(group)) {
                        offsets[group] = out.getPos();
                        new DataOutputStream(out).writeLong(MARK);
                        content.write(group, out);
                    }
                }
                if (!snapshotCloseableRegistry.unregisterCloseable(out)) {
                    throw new IOException("The snapshot was cancelled.");
                }
                StreamStateHandle bytes = requireNonNull(out.closeAndGetHandle());
                return SnapshotResult.of(
                        new KeyGroupsStateHandle(new KeyGroupRangeOffsets(range, offsets), bytes));
            }

            @Override
            protected void cleanupProvidedResources() {
                content.release();
            }
        }.toAsyncSnapshotFutureTask(task);
    }

    private static List<Long> offsetsIn(KeyedStateHandle handle) {
        List<Long> offsets = new ArrayList<>();
        for (Tuple2<Integer, Long> group : ((KeyGroupsStateHandle) handle).getGroupRangeOffsets()) {
            if (group.f1 != NO_BYTES) {
                offsets.add(group.f1);
            }
        }
        return offsets;
    }
}
