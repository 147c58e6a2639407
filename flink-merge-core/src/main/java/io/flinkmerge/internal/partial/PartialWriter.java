package io.flinkmerge.internal.partial;

import org.apache.flink.table.data.RowData;

import org.jspecify.annotations.Nullable;

import java.io.IOException;
import java.util.List;

/** One subtask's connection to a {@link PartialTarget}. A column is its place in a written row. */
public interface PartialWriter extends AutoCloseable {

    /**
     * A write that left the target as it was.
     *
     * @param index its place in the batch
     * @param message the target's own words, which may quote values
     */
    record Refusal(int index, String message) {}

    /** The columns about which {@link #objection} can have anything to say. */
    int[] checkedColumns() throws IOException;

    /** Why the target would refuse the row's value in this column, without quoting the value. */
    @Nullable String objection(RowData row, int column) throws IOException;

    /**
     * Makes every write that the target accepts. No two writes have the same key.
     *
     * @throws IOException if the target fails for another reason than a row's content
     */
    List<Refusal> write(List<RowWrite> batch) throws IOException;

    /** The row that the target holds under the key of the given one. */
    @Nullable RowData read(RowData row) throws IOException;

    /** Says that no write follows. A writer that is closed without it may undo its writes. */
    void finish() throws IOException;

    @Override
    void close();
}
