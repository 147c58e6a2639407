package io.flinkmerge.jdbc.internal.access;

import io.flinkmerge.jdbc.internal.dialect.Dialect;
import io.flinkmerge.jdbc.internal.dialect.Dialect.Failure;

import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

import java.io.IOException;
import java.io.InterruptedIOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Savepoint;

import static java.util.Objects.requireNonNull;

/**
 * One connection to a table. It connects when first used, and again when the connection is lost.
 */
final class Session implements AutoCloseable {

    private static final Logger LOG = LoggerFactory.getLogger(Session.class);
    private static final long FIRST_PAUSE_MILLIS = 100;
    private static final long LONGEST_PAUSE_MILLIS = 10_000;

    /** When the effects of a piece of work become final. */
    enum Commit {
        /** For reading. */
        EACH_STATEMENT,
        EACH_WORK,
        /** All the work is one transaction, so a lost connection is a failure. */
        AT_FINISH
    }

    /** Statements that take effect together, and may be run again if they did not. */
    interface Work<T> {
        T run(Connection connection, MatchedTable table) throws SQLException;
    }

    /** The database did not accept the content of some row, and the work has been undone. */
    static final class RefusedException extends Exception {

        private static final long serialVersionUID = 1L;

        final boolean duplicate;

        RefusedException(String message, boolean duplicate) {
            super(message, null, false, false);
            this.duplicate = duplicate;
        }
    }

    private final DeclaredTable declared;
    private final Dialect dialect;
    private final ClassLoader classLoader;
    private final Commit commit;
    private final int maxRetries;
    private @Nullable Connection connection;
    private @Nullable MatchedTable table;

    Session(DeclaredTable declared, ClassLoader classLoader, Commit commit, int maxRetries) {
        this.declared = declared;
        this.dialect = declared.database().dialect();
        this.classLoader = classLoader;
        this.commit = commit;
        this.maxRetries = maxRetries;
    }

    MatchedTable table() throws IOException {
        return table != null ? table : readCatalog();
    }

    /** Reads the table's description anew. */
    MatchedTable readCatalog() throws IOException {
        try {
            boolean connected = connection != null;
            table = run((open, known) -> connected ? declared.match(open) : known);
            return table;
        } catch (RefusedException e) {
            throw new IOException(e.getMessage());
        }
    }

    <T> T run(Work<T> work) throws IOException, RefusedException {
        for (int retries = 0; ; retries++) {
            Savepoint start = null;
            try {
                Connection open = connect();
                start = commit == Commit.AT_FINISH ? open.setSavepoint() : null;
                T result = work.run(open, requireNonNull(table));
                if (commit == Commit.EACH_WORK) {
                    open.commit();
                } else if (start != null) {
                    open.releaseSavepoint(start);
                }
                return result;
            } catch (SQLException e) {
                Failure failure = dialect.classify(e);
                boolean canGoOn = undo(start, failure);
                if (canGoOn && (failure == Failure.REFUSAL || failure == Failure.DUPLICATE)) {
                    throw new RefusedException(
                            String.valueOf(e.getMessage()), failure == Failure.DUPLICATE);
                } else if (!canGoOn || failure == Failure.FATAL || retries == maxRetries) {
                    throw failure(e);
                }
                LOG.warn(
                        "Table {}: trying again after error {}.", declared.name(), e.getSQLState());
                pause(retries);
            }
        }
    }

    void finish() throws IOException {
        try {
            if (commit == Commit.AT_FINISH && connection != null) {
                connection.commit();
            }
        } catch (SQLException e) {
            throw failure(e);
        }
    }

    /** The server undoes what has not been committed. */
    @Override
    public void close() {
        Connection closing = connection;
        connection = null;
        try {
            if (closing != null) {
                closing.close();
            }
        } catch (SQLException e) {
            LOG.debug("The connection was lost already.", e);
        }
    }

    private Connection connect() throws SQLException {
        if (connection != null) {
            return connection;
        }
        Connection fresh = declared.database().connect(classLoader);
        try {
            long timeout = declared.database().timeout().toMillis();
            fresh.setNetworkTimeout(Runnable::run, (int) Math.min(timeout, Integer.MAX_VALUE));
            table = declared.match(fresh);
            dialect.prepareSession(fresh, table.fields());
            // At a stricter level MySQL locks the gaps around missing keys, and subtasks deadlock.
            fresh.setTransactionIsolation(Connection.TRANSACTION_READ_COMMITTED);
            fresh.setAutoCommit(commit == Commit.EACH_STATEMENT);
            if (commit == Commit.AT_FINISH) {
                dialect.checkConstraintsAtOnce(fresh);
            }
            connection = fresh;
            return fresh;
        } finally {
            if (connection == null) {
                fresh.close();
            }
        }
    }

    /** Returns false if earlier work has been lost with it. */
    private boolean undo(@Nullable Savepoint start, Failure failure) {
        if (connection == null) {
            return true;
        }
        try {
            if (commit == Commit.AT_FINISH) {
                if (start != null) {
                    connection.rollback(start);
                    connection.releaseSavepoint(start);
                }
                return start != null;
            } else if (failure == Failure.PASSING) {
                close();
            } else if (commit == Commit.EACH_WORK) {
                connection.rollback();
            }
            return true;
        } catch (SQLException lost) {
            close();
            return commit != Commit.AT_FINISH;
        }
    }

    /** Without a cause, since SQL clients show only the innermost message. */
    private IOException failure(SQLException error) {
        IOException failure =
                new IOException("Table " + declared.name() + ": " + error.getMessage());
        failure.addSuppressed(error);
        return failure;
    }

    private static void pause(int retries) throws InterruptedIOException {
        try {
            Thread.sleep(
                    Math.min(LONGEST_PAUSE_MILLIS, FIRST_PAUSE_MILLIS << Math.min(retries, 10)));
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new InterruptedIOException("Interrupted before trying the database again.");
        }
    }
}
