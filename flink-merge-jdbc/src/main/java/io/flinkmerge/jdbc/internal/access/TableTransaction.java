package io.flinkmerge.jdbc.internal.access;

import io.flinkmerge.internal.database.Ledger;
import io.flinkmerge.internal.database.RowWrite;
import io.flinkmerge.internal.database.RowWrite.Kind;
import io.flinkmerge.internal.database.Transaction;
import io.flinkmerge.jdbc.internal.access.Session.Fault;
import io.flinkmerge.jdbc.internal.dialect.CatalogTable.Trait;
import io.flinkmerge.jdbc.internal.dialect.Server;
import io.flinkmerge.jdbc.internal.dialect.Values;

import org.apache.flink.table.data.RowData;

import org.jspecify.annotations.Nullable;

import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * A transaction on one table. An upsert would not do for its writes: the database checks the row
 * that it would insert, and so refuses an update that leaves out a NOT NULL column.
 */
final class TableTransaction implements Transaction {

    /** Deletes free unique values for updates, and those for inserts. */
    private static final List<Kind> ORDER = List.of(Kind.DELETE, Kind.UPDATE, Kind.INSERT);

    private final Session session;
    private final Connection connection;
    private final Ledger ledger;
    private final Server server;
    private final Savepoints savepoints;
    private final Trial trial;
    private boolean catalogIsFresh;

    TableTransaction(
            Session session, Connection connection, Ledger ledger, AtomicInteger untriedRefusals) {
        this.session = session;
        this.connection = connection;
        this.ledger = ledger;
        this.server = session.table().dialect().server();
        this.savepoints = new Savepoints(connection, session.table().dialect());
        this.trial = new Trial(connection, session.table(), savepoints, untriedRefusals);
    }

    @Override
    public @Nullable RefusedException attempt(Attempt statements) throws IOException {
        try {
            savepoints.enter();
            try {
                statements.run();
                return null;
            } catch (RefusedException refused) {
                savepoints.undo();
                return refused;
            } finally {
                savepoints.leave();
            }
        } catch (SQLException e) {
            throw new Fault(e);
        }
    }

    @Override
    public List<@Nullable RowData> lock(List<RowData> keys, BitSet columns)
            throws IOException, RefusedException {
        MatchedTable table = session.table();
        BitSet none = new BitSet();
        List<Values> wanted = keys.stream().map(key -> table.valuesOf(key, none)).toList();
        try {
            try {
                return statements().lock(wanted, columns);
            } catch (SQLException e) {
                savepoints.recoverFrom(e);
                if (!statements().cannotTake(table.key(), wanted, savepoints::errorOf)) {
                    throw e;
                }
                trial.refusedKey();
                throw new RefusedException(server.messageOf(e), false);
            }
        } catch (SQLException e) {
            throw new Fault(e);
        }
    }

    @Override
    public void write(List<RowWrite> writes) throws IOException, RefusedException {
        try {
            for (Kind kind : ORDER) {
                write(kind, writes);
            }
        } catch (SQLException e) {
            throw new Fault(e);
        }
    }

    @Override
    public void checkAccepts(Kind kind) throws IOException {
        try {
            trial.check(kind);
        } catch (SQLException e) {
            throw new Fault(e);
        }
    }

    @Override
    public @Nullable String objection(RowData row, int column) throws IOException {
        String objection = session.table().objection(row, column);
        if (objection == null || catalogIsFresh) {
            return objection;
        }
        try {
            // The enum may have gained the label since, or the column may have been widened.
            session.readCatalog();
        } catch (SQLException e) {
            throw new Fault(e);
        }
        catalogIsFresh = true;
        return session.table().objection(row, column);
    }

    @Override
    public boolean combinesUpdatesOf(int column) {
        return session.table().isUnwatched(column);
    }

    @Override
    public boolean holdsAs(RowData sent, RowData stored, int column) {
        return session.table().holdsAs(sent, stored, column);
    }

    @Override
    public boolean deletesReachOtherRows() {
        return session.table().catalog().has(Trait.RUNS_CODE)
                || session.table().catalog().has(Trait.DELETES_SPREAD);
    }

    @Override
    public boolean showsOnlyFinalRows() {
        return session.table().showsOnlyFinalRows();
    }

    @Override
    public Ledger ledger() {
        return ledger;
    }

    private void write(Kind kind, List<RowWrite> writes) throws SQLException, RefusedException {
        List<Values> rows = new ArrayList<>();
        for (RowWrite write : writes) {
            if (write.kind() == kind) {
                BitSet columns = kind == Kind.DELETE ? new BitSet() : write.columns();
                rows.add(session.table().valuesOf(write.row(), columns));
            }
        }
        rows.removeIf(row -> kind == Kind.UPDATE && row.set().isEmpty());
        if (rows.isEmpty()) {
            return;
        }
        try {
            statements().write(kind, rows);
            trial.accepted(kind);
        } catch (SQLException e) {
            savepoints.recoverFrom(e);
            trial.refused(kind, statements().fieldsSetIn(rows), e);
            throw new RefusedException(server.messageOf(e), server.isCurable(e));
        }
    }

    private Statements statements() {
        return new Statements(connection, session.table());
    }
}
