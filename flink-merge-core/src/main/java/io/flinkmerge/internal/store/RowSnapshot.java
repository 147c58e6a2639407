package io.flinkmerge.internal.store;

import io.flinkmerge.internal.flink.CacheMemory;
import io.flinkmerge.internal.flink.RawKeyedState;
import io.flinkmerge.internal.row.Key;
import io.flinkmerge.internal.row.StoredRow;
import io.flinkmerge.internal.state.StoredRowSerializer;

import org.apache.flink.api.common.typeutils.TypeSerializer;
import org.apache.flink.api.common.typeutils.TypeSerializerSnapshot;
import org.apache.flink.core.memory.DataInputView;
import org.apache.flink.core.memory.DataInputViewStreamWrapper;
import org.apache.flink.core.memory.DataOutputView;
import org.apache.flink.core.memory.DataOutputViewStreamWrapper;

import org.jspecify.annotations.Nullable;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The rows that the cache held and the state backend did not when a snapshot began. They are
 * written beside the backend's state while the task goes on, and override it on a restore.
 *
 * <p>A key group's bytes are the layout of its rows, their number, and the rows.
 */
public final class RowSnapshot implements RawKeyedState.Content {

    private static final int BUFFER_SIZE = 256 << 10;

    /** Takes a key's row, or null if the key has none. */
    public interface Reader {
        void accept(Key key, @Nullable StoredRow row) throws IOException;
    }

    private final CacheMemory memory;
    private final List<List<CachedRow>> pages;
    private final int epoch;
    private final StoredRowSerializer serializer;
    private final IntUnaryOperator groupOfHash;
    private final int groups;
    private final Consumer<RowSnapshot> onRelease;
    private final int placesPerPage;

    /** For each key group, where its rows are among the pages. Found on first use. */
    private int @Nullable [][] places;

    private ByteBuffer buffer = ByteBuffer.allocate(0);
    private int written;
    private volatile int groupsWritten;

    RowSnapshot(
            CacheMemory memory,
            List<List<CachedRow>> pages,
            int epoch,
            StoredRowSerializer serializer,
            IntUnaryOperator groupOfHash,
            int groups,
            Consumer<RowSnapshot> onRelease) {
        this.memory = memory;
        this.pages = pages;

        this.epoch = epoch;
        this.serializer = serializer;
        this.groupOfHash = groupOfHash;
        this.groups = groups;
        this.onRelease = onRelease;
        this.placesPerPage = pages.stream().mapToInt(List::size).max().orElseThrow();
    }

    /** Reads one key group. Its rows have the layout of the job that wrote them. */
    public static void read(InputStream bytes, ClassLoader classLoader, Reader reader)
            throws IOException {
        DataInputView in = new DataInputViewStreamWrapper(bytes);
        TypeSerializer<StoredRow> serializer =
                TypeSerializerSnapshot.<StoredRow>readVersionedSnapshot(in, classLoader)
                        .restoreSerializer();
        for (int left = in.readInt(); left > 0; left--) {
            CachedRow.read(in, (StoredRowSerializer) serializer, reader);
        }
    }

    @Override
    public boolean has(int group) {
        return placesOf(group).length > 0;
    }

    @Override
    public void write(int group, OutputStream bytes) throws IOException {
        int[] rows = placesOf(group);
        DataOutputView out = new DataOutputViewStreamWrapper(bytes);
        TypeSerializerSnapshot.writeVersionedSnapshot(out, serializer.snapshotConfiguration());
        out.writeInt(rows.length);
        for (written = 0; written < rows.length; ) {
            memory.whileOpen(() -> fillBuffer(rows));
            out.write(buffer.array(), 0, buffer.position());
        }
        groupsWritten = group + 1;
    }

    /** Whether the entry's key group is done. Groups are written in their order. */
    boolean hasWritten(CachedRow entry) {
        return groupOfHash.applyAsInt(entry.keyHash()) < groupsWritten;
    }

    @Override
    public void release() {
        onRelease.accept(this);
    }

    private void fillBuffer(int[] rows) {
        int first = rowAt(rows[written]).size();
        buffer =
                buffer.capacity() < first
                        ? ByteBuffer.allocate(Math.max(first, BUFFER_SIZE))
                        : buffer.clear();
        while (written < rows.length && rowAt(rows[written]).copyTo(buffer)) {
            written++;
        }
    }

    private CachedRow rowAt(int place) {
        return pages.get(place / placesPerPage).get(place % placesPerPage);
    }

    private int[] placesOf(int group) {
        if (places == null) {
            List<IntStream.Builder> found =
                    Stream.generate(IntStream::builder).limit(groups).toList();
            for (int i = 0; i < pages.size(); i++) {
                int page = i;
                memory.whileOpen(() -> findRows(page, found));
            }
            places = found.stream().map(each -> each.build().toArray()).toArray(int[][]::new);
        }
        return places[group];
    }

    private void findRows(int page, List<IntStream.Builder> found) {
        List<CachedRow> entries = pages.get(page);
        for (int i = 0; i < entries.size(); i++) {
            CachedRow entry = entries.get(i);
            if (entry.wasDirtyAfter(epoch)) {
                found.get(groupOfHash.applyAsInt(entry.keyHash())).add(page * placesPerPage + i);
            }
        }
    }
}
