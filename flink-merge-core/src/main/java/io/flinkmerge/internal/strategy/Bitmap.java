package io.flinkmerge.internal.strategy;

import io.flinkmerge.internal.cell.Cell;
import io.flinkmerge.internal.cell.CellPieces;

import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.LogicalTypeFamily;
import org.apache.flink.table.types.logical.LogicalTypeRoot;

import org.jspecify.annotations.Nullable;
import org.roaringbitmap.Container;
import org.roaringbitmap.RoaringBitmap;
import org.roaringbitmap.longlong.Roaring64NavigableMap;

import java.io.ByteArrayOutputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Optional;

import static java.util.Objects.requireNonNull;

/** BITMAP keeps a set of integers as a Roaring bitmap in the portable format. */
record Bitmap(@Nullable String idColumn, int bits) implements IdSet {

    static final Definition DEFINITION =
            Definition.of("BITMAP", (arguments, jsonMode) -> parse(arguments), "rbm32");

    private static Bitmap parse(String text) {
        IdSetArguments arguments =
                IdSetArguments.parse(text, "bits", Integer.SIZE, "BITMAP(user_id, bits = 64)");
        if (arguments.setting() != Integer.SIZE && arguments.setting() != Long.SIZE) {
            throw new IllegalArgumentException("'bits' must be 32 or 64.");
        }
        return new Bitmap(arguments.idColumn(), arguments.setting());
    }

    @Override
    public @Nullable String unmetNeedOfId(LogicalType id) {
        if (!id.is(LogicalTypeFamily.INTEGER_NUMERIC)) {
            return "integers. HLL counts ids of any type";
        }
        return id.is(LogicalTypeRoot.BIGINT) && !isWide() ? "32-bit ids. Add 'bits = 64'" : null;
    }

    @Override
    public byte[] valueOf(List<Cell> ids, LogicalType id) {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (DataOutputStream out = new DataOutputStream(bytes)) {
            if (isWide()) {
                Roaring64NavigableMap.bitmapOf(ids.stream().mapToLong(Cell::asLong).toArray())
                        .serializePortable(out);
            } else {
                RoaringBitmap.bitmapOf(ids.stream().mapToInt(each -> (int) each.asLong()).toArray())
                        .serialize(out);
            }
        } catch (IOException impossible) {
            throw new UncheckedIOException(impossible);
        }
        return bytes.toByteArray();
    }

    @Override
    public @Nullable CellPieces union(@Nullable Cell stored, Cell incoming)
            throws InvalidBytesException {
        RoaringSplice union = new RoaringSplice(isWide(), stored, false, incoming, Container::or);
        return stored == null || union.changes() ? union.result() : null;
    }

    /** The index is the count, and shows that a merge has written and so checked the value. */
    @Override
    public Optional<String> indexForm(LogicalType type) {
        return Optional.of("BITMAP of " + bits + " bits");
    }

    @Override
    public ColumnMerger merger(ColumnSlot column) {
        return (incoming, row) -> {
            Cell stored = row.before().valueOrNull(column.cell());
            Cell count = stored == null ? Cell.ZERO : column.indexIn(row);
            RoaringSplice union =
                    new RoaringSplice(isWide(), stored, count != null, incoming, Container::or);
            if (stored == null || union.changes()) {
                row.splice(column.cell(), union.result());
                if (column.hasIndex()) {
                    long before = count != null ? count.asLong() : count(requireNonNull(stored));
                    row.replace(column.indexCell()).writeLong(before + union.addedIds());
                }
            }
        };
    }

    @Override
    public Optional<ColumnMerger> withdrawal(ColumnSlot column) {
        return Optional.of(Remainder.ofIndexed(column, this::without));
    }

    private @Nullable Cell without(Cell stored, Cell incoming) throws InvalidBytesException {
        Cell rest =
                new RoaringSplice(isWide(), stored, false, incoming, Container::andNot)
                        .result()
                        .toCell();
        return count(rest) == 0 ? null : rest;
    }

    @Override
    public boolean hasWithdrawal() {
        return true;
    }

    @Override
    public long count(Cell value) throws InvalidBytesException {
        return RoaringReader.count(isWide(), value);
    }

    private boolean isWide() {
        return bits == Long.SIZE;
    }

    @Override
    public String toString() {
        return IdSetArguments.spell("BITMAP", idColumn, isWide() ? "bits = 64" : null);
    }
}
