package io.flinkmerge.jdbc.internal.access;

import io.flinkmerge.internal.database.DatabaseSession;
import io.flinkmerge.internal.database.DatabaseTarget.Delivery;
import io.flinkmerge.jdbc.internal.access.Session.Commit;

import java.io.IOException;
import java.util.concurrent.atomic.AtomicInteger;

/** The transactions of one subtask on one table. */
public final class TableSession implements DatabaseSession {

    private final Session session;
    private final AtomicInteger untriedRefusals = new AtomicInteger();
    private boolean needsLedger;

    public TableSession(
            DeclaredTable table, ClassLoader classLoader, Delivery delivery, int maxRetries) {
        Commit commit = delivery == Delivery.ALL_OR_NOTHING ? Commit.AT_FINISH : Commit.EACH_WORK;
        this.session = new Session(table, classLoader, commit, maxRetries);
        this.needsLedger = delivery == Delivery.EXACTLY_ONCE;
    }

    @Override
    public <T> T transact(Work<T> work) throws IOException {
        return session.run(
                connection -> {
                    LedgerTable ledger = new LedgerTable(connection, session.table());
                    if (needsLedger) {
                        connection.setAutoCommit(true);
                        ledger.prepare();
                        connection.setAutoCommit(false);
                        needsLedger = false;
                    }
                    T result =
                            work.run(
                                    new TableTransaction(
                                            session, connection, ledger, untriedRefusals));
                    if (ledger.isHalfReplaced()) {
                        connection.rollback();
                    }
                    return result;
                });
    }

    @Override
    public void finish() throws IOException {
        session.finish();
    }

    /** It follows a transaction, which has read the table's name. */
    @Override
    public String statementToForget(String writer) {
        return LedgerTable.statementToForget(session.table(), writer);
    }

    @Override
    public void close() {
        session.close();
    }
}
