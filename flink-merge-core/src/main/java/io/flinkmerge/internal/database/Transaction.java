package io.flinkmerge.internal.database;

import org.apache.flink.table.data.RowData;

import org.jspecify.annotations.Nullable;

import java.io.IOException;
import java.util.BitSet;
import java.util.List;

/**
 * An open transaction, in which every constraint is checked at once. A column is its place in a
 * written row. An {@link IOException} means that the database is at fault, and not a row.
 */
public interface Transaction {

    /** Statements that a row can make fail. */
    interface Attempt {
        void run() throws IOException, RefusedException;
    }

    /** The database does not accept some key or row. The message holds no undeclared column. */
    final class RefusedException extends Exception {
        private static final long serialVersionUID = 1L;

        private final boolean curable;

        public RefusedException(String message, boolean curable) {
            super(message, null, false, false);
            this.curable = curable;
        }

        /**
         * Whether a write to another row could cure it, as with a duplicate or a missing parent.
         */
        public boolean isCurable() {
            return curable;
        }
    }

    /** Runs the statements under a savepoint. If they are refused, undoes them and says why. */
    @Nullable RefusedException attempt(Attempt statements) throws IOException;

    /**
     * Locks and reads rows, in an order that all writers share.
     *
     * @param keys rows of which only the key columns are read
     * @param columns the columns to read beside the key. The others are NULL in the result.
     * @return for each key in turn its row, with the key as the table spells it, or null
     */
    List<@Nullable RowData> lock(List<RowData> keys, BitSet columns)
            throws IOException, RefusedException;

    /** Makes the writes in any order. Each has another key, which {@link #lock} has been given. */
    void write(List<RowWrite> writes) throws IOException, RefusedException;

    /** Throws unless the table takes such a write at all, so that a refusal is the row's fault. */
    void checkAccepts(RowWrite.Kind kind) throws IOException;

    /** Why the table would refuse the row's value or NULL in this column, without quoting it. */
    @Nullable String objection(RowData row, int column) throws IOException;

    /**
     * Whether two updates of a row that set this column may be sent as one, because nothing could
     * tell: {@link #objection} knows all that would refuse the first, and the value is stored as it
     * is sent.
     */
    boolean combinesUpdatesOf(int column);

    /**
     * Whether the table stores the sent row's value or NULL in this column as the other row has it.
     */
    boolean holdsAs(RowData sent, RowData stored, int column);

    /** Whether deleting a row can change others of the table, as a cascade or a trigger may. */
    boolean deletesReachOtherRows();

    /**
     * Whether no constraint or trigger of the table could tell in which order different rows are
     * written, or how often each is updated.
     */
    boolean showsOnlyFinalRows();

    Ledger ledger();
}
