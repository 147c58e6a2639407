package io.flinkmerge.internal.strategy;

import io.flinkmerge.internal.cell.Cell;
import io.flinkmerge.internal.cell.CellWriter;
import io.flinkmerge.internal.cell.MapCells;
import io.flinkmerge.internal.cell.RowEditor;
import io.flinkmerge.strategy.JsonMode;

import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.LogicalTypeRoot;
import org.apache.flink.table.types.logical.MapType;
import org.apache.flink.table.types.logical.RowType;

import org.jspecify.annotations.Nullable;

import java.util.Collections;
import java.util.List;
import java.util.SortedMap;

import static java.util.Objects.requireNonNull;

/** MERGE_JSON for maps, which merge like JSON objects, and for rows, whose NULLs are absent. */
final class StructureMerger implements ColumnMerger {

    private final int cell;
    private final LogicalType type;
    private final JsonMode mode;

    StructureMerger(int cell, LogicalType type, JsonMode mode) {
        this.cell = cell;
        this.type = type;
        this.mode = mode;
    }

    @Override
    public void merge(Cell incoming, RowEditor row) {
        row.set(cell, merge(type, row.before().valueOrNull(cell), incoming));
    }

    private Cell merge(LogicalType structure, @Nullable Cell stored, Cell patch) {
        CellWriter out = new CellWriter();
        if (structure instanceof MapType map) {
            MapCells.write(mergeMaps(map, stored, patch), out);
        } else {
            out.writeNested(mergeRows((RowType) structure, stored, patch));
        }
        return requireNonNull(out.firstCell());
    }

    private SortedMap<@Nullable Cell, @Nullable Cell> mergeMaps(
            MapType map, @Nullable Cell stored, Cell patch) {
        SortedMap<@Nullable Cell, @Nullable Cell> entries = MapCells.read(stored);
        List<@Nullable Cell> patched = patch.children();
        for (int i = 0; i < patched.size(); i += 2) {
            Cell key = patched.get(i);
            Cell value = patched.get(i + 1);
            if (value != null) {
                entries.put(key, mergeMember(map.getValueType(), entries.get(key), value));
            } else if (mode == JsonMode.MERGE_PATCH) {
                entries.remove(key);
            } else {
                entries.put(key, null);
            }
        }
        return entries;
    }

    private List<@Nullable Cell> mergeRows(RowType row, @Nullable Cell stored, Cell patch) {
        List<@Nullable Cell> fields = patch.children();
        List<@Nullable Cell> storedFields =
                stored == null ? Collections.nCopies(fields.size(), null) : stored.children();
        for (int i = 0; i < fields.size(); i++) {
            Cell value = fields.get(i);
            Cell old = storedFields.get(i);
            fields.set(i, value == null ? old : mergeMember(row.getTypeAt(i), old, value));
        }
        return fields;
    }

    private Cell mergeMember(LogicalType member, @Nullable Cell stored, Cell patch) {
        boolean merges =
                mode != JsonMode.OVERRIDE
                        && member.isAnyOf(LogicalTypeRoot.MAP, LogicalTypeRoot.ROW);
        return merges ? merge(member, stored, patch) : patch;
    }
}
