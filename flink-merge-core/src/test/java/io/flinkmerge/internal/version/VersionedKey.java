package io.flinkmerge.internal.version;

import io.flinkmerge.internal.cell.Cell;
import io.flinkmerge.internal.cell.CellRowData;
import io.flinkmerge.internal.fold.Fold;
import io.flinkmerge.internal.fold.FoldResult;
import io.flinkmerge.internal.fold.FoldResult.Outcome;
import io.flinkmerge.internal.fold.OutputRows;
import io.flinkmerge.internal.fold.Pages;
import io.flinkmerge.internal.fold.Problem;
import io.flinkmerge.internal.row.Event;
import io.flinkmerge.internal.row.Key;
import io.flinkmerge.internal.row.RowLayout;
import io.flinkmerge.internal.row.StoredRow;
import io.flinkmerge.internal.spec.CheckedSpec;
import io.flinkmerge.internal.spec.Column;
import io.flinkmerge.internal.state.StoredRowSerializer;
import io.flinkmerge.mode.Ordering;
import io.flinkmerge.rejects.RejectReason;
import io.flinkmerge.spec.MergeSpecBuilder;
import io.flinkmerge.testing.Specs;

import org.apache.flink.api.common.typeutils.TypeSerializerSnapshot;
import org.apache.flink.api.common.typeutils.TypeSerializerSnapshotSerializationUtil;
import org.apache.flink.core.memory.DataInputDeserializer;
import org.apache.flink.core.memory.DataOutputSerializer;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.functions.FunctionContext;
import org.apache.flink.types.Row;
import org.apache.flink.types.RowKind;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;

/** One key's row under a fold, which can be saved and restored under another specification. */
final class VersionedKey {

    private static final ClassLoader LOADER = VersionedKey.class.getClassLoader();

    private final List<RejectReason> reasons = new ArrayList<>();
    private CheckedSpec spec;
    final AtomicLong clock = new AtomicLong();
    private final Pages pages = Pages.onHeap();
    private Fold fold;
    private Function<Row, Event> encoder;
    private Function<RowData, Row> decoder;
    private byte[] stored;
    private FoldResult last;

    VersionedKey(MergeSpecBuilder builder) throws Exception {
        open(builder);
    }

    private void open(MergeSpecBuilder builder) throws Exception {
        spec = builder.build().checked();
        fold =
                new Fold(
                        new RowLayout(spec),
                        new FunctionContext(null, LOADER, null),
                        key -> pages,
                        spec.stateTtl().isPresent() ? clock::get : null,
                        null);
        encoder = Specs.encoder(spec);
        decoder = Specs.decoder(spec);
    }

    /** A table under version ordering, with a key {@code k} and a version {@code ts}. */
    static MergeSpecBuilder table(String columns) {
        return Specs.keyed(columns + ", ts BIGINT")
                .ordering(Ordering.VERSION)
                .comparisonColumns("ts");
    }

    /** The same, with a strategy for the column {@code v}. */
    static MergeSpecBuilder table(String columns, String strategy) {
        return table(columns).strategy("v", Specs.strategy(strategy));
    }

    /** An event for key 1 that supplies the given names and values. */
    static Row at(long version, Object... namesAndValues) {
        Row event = Specs.named(RowKind.INSERT, namesAndValues);
        event.setField("k", 1);
        event.setField("ts", version);
        return event;
    }

    static Row deleteAt(long version, Object... namesAndValues) {
        Row event = at(version, namesAndValues);
        event.setKind(RowKind.DELETE);
        return event;
    }

    Fold fold() {
        return fold;
    }

    VersionedKey preload(Row row) {
        stored = fold.targetRows().initial(encoder.apply(row));
        return this;
    }

    VersionedKey apply(Row... events) {
        for (Row event : events) {
            last = fold.apply(stored, encoder.apply(event));
            stored = last.row();
            last.problems().forEach(problem -> reasons.add(problem.reason()));
        }
        return this;
    }

    /** Says that no other half follows the retractions of an updating input. */
    VersionedKey settle() {
        Event settlement =
                new RowLayout(spec).changeEvents().settlement(Key.of(new byte[0]), Long.MAX_VALUE);
        last = fold.apply(stored, settlement);
        stored = last.row();
        last.problems().forEach(problem -> reasons.add(problem.reason()));
        return this;
    }

    VersionedKey forget() {
        stored = null;
        reasons.clear();
        return this;
    }

    /** Writes the row and its serializer's snapshot, and reads both as a restored job does. */
    VersionedKey restore(MergeSpecBuilder builder) throws Exception {
        StoredRowSerializer old = new StoredRowSerializer(new RowLayout(spec).layout());
        open(builder);
        if (stored != null) {
            DataOutputSerializer out = new DataOutputSerializer(256);
            TypeSerializerSnapshotSerializationUtil.writeSerializerSnapshot(
                    out, old.snapshotConfiguration());
            old.serialize(old.rowOf(stored, StoredRow.UNTIMED), out);
            DataInputDeserializer in = new DataInputDeserializer(out.getCopyOfBuffer());
            TypeSerializerSnapshot<StoredRow> snapshot =
                    TypeSerializerSnapshotSerializationUtil.readSerializerSnapshot(in, LOADER);
            StoredRowSerializer current = new StoredRowSerializer(new RowLayout(spec).layout());
            stored = current.cellsOf(snapshot.restoreSerializer().deserialize(in));
        }
        return this;
    }

    /** The output's row by column name; null if it holds none. */
    Map<String, Object> row() {
        Cell cells = new OutputRows(new RowLayout(spec)).of(stored);
        if (cells == null) {
            return null;
        }
        Row row =
                decoder.apply(
                        new CellRowData(
                                OutputRows.shape(spec.columns()), RowKind.INSERT, cells.bytes()));
        Map<String, Object> byName = new TreeMap<>();
        for (Column column : spec.columns()) {
            Object value = row.getField(column.position());
            byName.put(
                    column.name(), value instanceof Object[] array ? Arrays.asList(array) : value);
        }
        return byName;
    }

    Object get(String column) {
        return row().get(column);
    }

    byte[] stored() {
        return stored;
    }

    List<RejectReason> reasons() {
        return reasons;
    }

    List<Problem> problems() {
        return last.problems();
    }

    Outcome outcome() {
        return last.outcome();
    }
}
