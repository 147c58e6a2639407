package io.flinkmerge.internal.row;

import io.flinkmerge.internal.cell.Cell;
import io.flinkmerge.internal.cell.CellCodec;
import io.flinkmerge.internal.cell.CellPieces;
import io.flinkmerge.internal.spec.CheckedSpec;
import io.flinkmerge.internal.spec.Column;
import io.flinkmerge.internal.strategy.IdSet;
import io.flinkmerge.internal.strategy.InvalidBytesException;

import org.apache.flink.table.data.GenericRowData;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.types.logical.ArrayType;

import org.jspecify.annotations.Nullable;

import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;

/**
 * Turns a row's plain ids into values of the BITMAP and HLL columns that they feed, before it is
 * encoded. From there on an id is like any other value of those columns.
 */
final class PlainIds {

    private record Feed(int column, IdSet set, Column ids, CellCodec codec) {}

    private final List<Feed> feeds = new ArrayList<>();
    private final RowData.FieldGetter[] getters;

    PlainIds(CheckedSpec spec) {
        getters =
                spec.columns().stream()
                        .map(column -> RowData.createFieldGetter(column.type(), column.position()))
                        .toArray(RowData.FieldGetter[]::new);
        for (Column column : spec.columns()) {
            if (column.strategy() instanceof IdSet set && set.idColumn() != null) {
                Column ids = spec.column(set.idColumn());
                feeds.add(new Feed(column.position(), set, ids, CellCodec.of(ids.type())));
            }
        }
    }

    /** The row with its ids in their sets. */
    RowData addedTo(RowData row) {
        if (feeds.isEmpty()) {
            return row;
        }
        GenericRowData added = new GenericRowData(row.getRowKind(), getters.length);
        for (int column = 0; column < getters.length; column++) {
            added.setField(column, getters[column].getFieldOrNull(row));
        }
        for (Feed feed : feeds) {
            Object ids = added.getField(feed.ids.position());
            if (ids != null) {
                byte[] value = valueOf(feed, feed.codec.toCell(ids));
                added.setField(feed.column, union(feed.set, value, added.getBinary(feed.column)));
            }
        }
        return added;
    }

    /** A row that supplies ids supplies their sets, whether or not it names them. */
    void supplySets(boolean[] supplied) {
        for (Feed feed : feeds) {
            supplied[feed.column] |= supplied[feed.ids.position()];
        }
    }

    /** The positions of the sets whose columns of ids a list names. */
    IntStream setsFedBy(Collection<String> named) {
        return feeds.stream()
                .filter(feed -> named.contains(feed.ids.name()))
                .mapToInt(Feed::column);
    }

    private static byte[] valueOf(Feed feed, Cell ids) {
        return feed.ids.type() instanceof ArrayType array
                ? feed.set.valueOf(
                        ids.children().stream().filter(Objects::nonNull).toList(),
                        array.getElementType())
                : feed.set.valueOf(List.of(ids), feed.ids.type());
    }

    private static byte[] union(IdSet set, byte[] ids, byte @Nullable [] sent) {
        if (sent == null) {
            return ids;
        }
        try {
            CellPieces union = set.union(Cell.of(ids), Cell.of(sent));
            return union == null ? ids : union.toCell().bytes();
        } catch (InvalidBytesException reportedByTheFold) {
            return sent;
        }
    }
}
