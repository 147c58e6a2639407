package io.flinkmerge.internal.flink;

import io.flinkmerge.internal.row.Event;

import org.apache.flink.api.common.typeutils.TypeSerializer;
import org.apache.flink.core.memory.DataInputView;
import org.apache.flink.core.memory.DataInputViewStreamWrapper;
import org.apache.flink.core.memory.DataOutputViewStreamWrapper;
import org.apache.flink.runtime.io.disk.iomanager.IOManager;
import org.apache.flink.util.IOUtils;
import org.apache.flink.util.function.ThrowingConsumer;

import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.File;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;
import java.util.Queue;

/** Files of sorted events in Flink's temporary folders, which are merged into one order. */
final class SortedRuns implements AutoCloseable {
    private static final int MAX_OPEN_FILES = 128;
    private static final int BUFFER_BYTES = 32 << 10;

    /** Passes events on in their order. */
    interface Source extends ThrowingConsumer<SortedEvent.Sink, Exception> {}

    private final TypeSerializer<Event> serializer;
    private final IOManager disk;
    private final List<File> files = new ArrayList<>();

    SortedRuns(TypeSerializer<Event> serializer, IOManager disk) {
        this.serializer = serializer;
        this.disk = disk;
    }

    boolean isEmpty() {
        return files.isEmpty();
    }

    void add(Source events) throws Exception {
        File file = disk.createChannel().getPathFile();
        files.add(file);
        try (DataOutputViewStreamWrapper out =
                new DataOutputViewStreamWrapper(
                        new BufferedOutputStream(new FileOutputStream(file), BUFFER_BYTES))) {
            events.accept(
                    event -> {
                        out.writeBoolean(true);
                        event.write(serializer, out);
                    });
            out.writeBoolean(false);
        }
    }

    void drain(SortedEvent.Sink sink) throws Exception {
        while (files.size() > MAX_OPEN_FILES) {
            add(longer -> mergeOldest(MAX_OPEN_FILES, longer));
        }
        mergeOldest(files.size(), sink);
    }

    private void mergeOldest(int count, SortedEvent.Sink sink) throws Exception {
        List<DataInputViewStreamWrapper> inputs = new ArrayList<>();
        Queue<Head> heads = new PriorityQueue<>(Comparator.comparing(Head::event));
        try {
            for (File file : files.subList(0, count)) {
                DataInputViewStreamWrapper in =
                        new DataInputViewStreamWrapper(
                                new BufferedInputStream(new FileInputStream(file), BUFFER_BYTES));
                inputs.add(in);
                readNext(in, heads);
            }
            for (Head head = heads.poll(); head != null; head = heads.poll()) {
                sink.accept(head.event());
                readNext(head.rest(), heads);
            }
        } finally {
            IOUtils.closeAllQuietly(inputs);
        }
        deleteOldest(count);
    }

    private void readNext(DataInputView in, Queue<Head> heads)
            throws IOException, InterruptedException {
        if (Thread.interrupted()) {
            throw new InterruptedException();
        } else if (in.readBoolean()) {
            heads.add(new Head(SortedEvent.read(serializer, in), in));
        }
    }

    private void deleteOldest(int count) {
        files.subList(0, count).forEach(File::delete);
        files.subList(0, count).clear();
    }

    @Override
    public void close() {
        deleteOldest(files.size());
    }

    private record Head(SortedEvent event, DataInputView rest) {}
}
