package io.flinkmerge.internal.partial;

import io.flinkmerge.internal.cell.CellRowData;
import io.flinkmerge.internal.fold.Fold;
import io.flinkmerge.internal.fold.FoldResult;
import io.flinkmerge.internal.fold.OutputRows;
import io.flinkmerge.internal.row.ChangeEvents;
import io.flinkmerge.internal.row.Event;
import io.flinkmerge.internal.row.EventReader;
import io.flinkmerge.internal.row.Key;
import io.flinkmerge.internal.spec.CheckedSpec;
import io.flinkmerge.spec.MergeSpec;
import io.flinkmerge.spec.MergeSpecBuilder;
import io.flinkmerge.strategy.MergeStrategy;

import org.apache.flink.streaming.runtime.tasks.TestProcessingTimeService;
import org.apache.flink.table.api.DataTypes;
import org.apache.flink.table.data.GenericRowData;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.functions.FunctionContext;
import org.apache.flink.types.RowKind;

import org.jspecify.annotations.Nullable;

import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** One run of a job, with its state in a map. */
final class Attempt implements PartialOutput.Merge {

    final Map<Key, byte[]> state = new HashMap<>();
    final Map<Key, List<Event>> heldEvents = new HashMap<>();
    final List<RowData> rejected = new ArrayList<>();

    private final CheckedSpec spec;
    private final MemoryTable target;
    private final Fold fold;
    private final Function<RowData, Event> encoder;
    final PartialOutput output;

    Attempt(MergeSpecBuilder spec, MemoryTable target) throws Exception {
        this(spec.build().checked(), target, false);
    }

    private Attempt(CheckedSpec spec, MemoryTable target, boolean resumed) throws Exception {
        ClassLoader loader = getClass().getClassLoader();
        this.spec = spec;
        this.target = target;
        this.fold = new Fold(spec, new FunctionContext(null, loader, null));
        this.encoder = EventReader.ofRowData(null).open(spec, loader);
        this.output =
                new PartialOutput(
                        spec,
                        target,
                        fold,
                        this,
                        new HeldEvents(
                                spec,
                                key ->
                                        new MemoryList(
                                                heldEvents.computeIfAbsent(
                                                        key, k -> new ArrayList<>()))),
                        new TestProcessingTimeService(),
                        loader,
                        resumed);
    }

    Attempt restoredFrom(Map<Key, byte[]> checkpoint) throws Exception {
        Attempt next = new Attempt(spec, target, true);
        next.state.putAll(checkpoint);
        return next;
    }

    static RowData row(long id, @Nullable Long a, @Nullable Long b, @Nullable Long n) {
        return GenericRowData.of(id, a, b, n, null);
    }

    static MergeSpecBuilder spec() {
        List<DataTypes.Field> fields =
                Stream.of("id", "a", "b", "n", "version")
                        .map(name -> DataTypes.FIELD(name, DataTypes.BIGINT()))
                        .toList();
        return MergeSpec.builder(DataTypes.ROW(fields))
                .primaryKey("id")
                .strategy("n", MergeStrategy.increment());
    }

    Attempt send(RowData... rows) throws IOException {
        for (RowData row : rows) {
            add(encoder.apply(row));
        }
        return this;
    }

    /** Sends events whose changes are held back. */
    Attempt hold(RowData... rows) throws IOException {
        for (RowData row : rows) {
            Event event = encoder.apply(row);
            FoldResult result = fold.apply(state.get(event.key()), event);
            output.addHeld(event, state.put(event.key(), result.row()), result);
        }
        return this;
    }

    Key key(long id) {
        return encoder.apply(row(id, null, null, null)).key();
    }

    /** Sends a {@code -U} and its {@code +U} as one event. */
    Attempt update(RowData before, RowData after) throws IOException {
        return add(
                new ChangeEvents(spec)
                        .pair(
                                encoder.apply(as(RowKind.UPDATE_BEFORE, before)),
                                encoder.apply(as(RowKind.UPDATE_AFTER, after))));
    }

    /** Says that no {@code +U} is coming for the key. */
    Attempt settle(long id) throws IOException {
        return add(new ChangeEvents(spec).settlement(key(id), Long.MAX_VALUE));
    }

    static RowData as(RowKind kind, RowData row) {
        row.setRowKind(kind);
        return row;
    }

    private Attempt add(Event event) throws IOException {
        byte[] before = state.get(event.key());
        FoldResult result = fold.apply(before, event);
        store(event.key(), result.row());
        output.add(event, before, result);
        return this;
    }

    void flush() throws IOException {
        output.flush();
    }

    Map<Long, List<Long>> output() {
        return state.values().stream()
                .map(new OutputRows(spec)::of)
                .filter(Objects::nonNull)
                .map(row -> MemoryTable.valuesOf(decoded(row.bytes())))
                .collect(Collectors.toMap(row -> row.get(0), row -> row));
    }

    @Override
    public void store(Key key, byte @Nullable [] row) {
        state.compute(key, (same, old) -> row);
    }

    @Override
    public void recount(Event event, FoldResult.Outcome counted, FoldResult result) {
        rejected.add(decoded(event.cells()));
    }

    private RowData decoded(byte[] cells) {
        return new CellRowData(OutputRows.shape(spec.columns()), RowKind.INSERT, cells);
    }
}
