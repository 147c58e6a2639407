package io.flinkmerge.launcher;

import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.ReadableConfig;
import org.apache.flink.table.api.config.TableConfigOptions;
import org.apache.flink.table.client.gateway.Executor;
import org.apache.flink.table.client.gateway.SingleSessionManager;
import org.apache.flink.table.client.gateway.StatementResult;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.gateway.api.operation.OperationHandle;
import org.apache.flink.table.gateway.api.results.FetchOrientation;
import org.apache.flink.table.gateway.api.results.ResultSet;
import org.apache.flink.table.gateway.api.session.SessionEnvironment;
import org.apache.flink.table.gateway.rest.util.SqlGatewayRestAPIVersion;
import org.apache.flink.table.gateway.service.context.DefaultContext;
import org.apache.flink.table.gateway.service.operation.OperationExecutor;
import org.apache.flink.table.gateway.service.result.ResultFetcher;
import org.apache.flink.table.gateway.service.session.Session;
import org.apache.flink.util.CloseableIterator;

import org.jspecify.annotations.Nullable;

import java.net.URI;
import java.nio.file.Path;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.NoSuchElementException;

/**
 * The session of Flink's SQL client, called directly. The client's own executor reaches it through
 * a REST gateway, which opens a port and turns every exception into text.
 *
 * <p>Uses Flink's internal API: the SQL client's {@link Executor} and the gateway's {@link
 * Session}.
 */
final class SqlSession implements Executor {
    private static final int FETCH_SIZE = 1000;

    private final SingleSessionManager manager;
    private final Session session;

    SqlSession(Configuration options) {
        manager = new SingleSessionManager(new DefaultContext(options, List.of()));
        session =
                manager.openSession(
                        SessionEnvironment.newBuilder()
                                .setSessionEndpointVersion(
                                        SqlGatewayRestAPIVersion.getDefaultVersion())
                                .build());
    }

    void addJar(Path jar) {
        configureSession("ADD JAR '" + jar.toString().replace("'", "''") + "'");
    }

    boolean isInsideStatementSet() {
        return session.createExecutor().getSessionContext().isStatementSetState();
    }

    /** Returns once a job is submitted, whatever {@code table.dml-sync} says. */
    @Override
    public StatementResult executeStatement(String sql) {
        Configuration overrides = new Configuration();
        List<Token> tokens = Token.scan(sql);
        // A procedure keeps its job to itself, and SET would list the override.
        if (!Token.match(tokens, 0, "CALL") && !Token.match(tokens, 0, "SET")) {
            overrides.set(TableConfigOptions.TABLE_DML_SYNC, false);
        }
        OperationExecutor executor = session.createExecutor(overrides);
        MergeStatements merges = MergeStatements.find(sql);
        ResultFetcher fetcher =
                merges == null
                        ? executor.executeStatement(OperationHandle.create(), sql)
                        : merges.execute(executor);
        ResultSet first = fetcher.fetchResults(0, FETCH_SIZE);
        return new StatementResult(
                first.getResultSchema(),
                new Rows(fetcher, first),
                first.isQueryResult(),
                first.getResultKind(),
                first.getJobID(),
                fetcher.getConverter());
    }

    @Override
    public void configureSession(String sql) {
        session.createExecutor().configureSession(OperationHandle.create(), sql).close();
    }

    @Override
    public ReadableConfig getSessionConfig() {
        return Configuration.fromMap(getSessionConfigMap());
    }

    @Override
    public Map<String, String> getSessionConfigMap() {
        return session.getSessionConfig();
    }

    @Override
    public List<String> completeStatement(String sql, int position) {
        return List.of(
                session.createExecutor()
                        .getTableEnvironment()
                        .getParser()
                        .getCompletionHints(sql, position));
    }

    @Override
    public String deployScript(@Nullable String script, @Nullable URI uri) {
        throw new UnsupportedOperationException("The launcher runs jobs on its own cluster only.");
    }

    @Override
    public void close() {
        manager.closeSession(session.getSessionHandle());
        manager.stop();
    }

    private static final class Rows implements CloseableIterator<RowData> {
        private final ResultFetcher fetcher;
        private ResultSet batch;
        private Iterator<RowData> rows;

        Rows(ResultFetcher fetcher, ResultSet first) {
            this.fetcher = fetcher;
            this.batch = first;
            this.rows = first.getData().iterator();
        }

        @Override
        public boolean hasNext() {
            while (!rows.hasNext() && batch.getResultType() != ResultSet.ResultType.EOS) {
                batch = fetcher.fetchResults(FetchOrientation.FETCH_NEXT, FETCH_SIZE);
                rows = batch.getData().iterator();
            }
            return rows.hasNext();
        }

        @Override
        public RowData next() {
            if (!hasNext()) {
                throw new NoSuchElementException();
            }
            return rows.next();
        }

        @Override
        public void close() {
            fetcher.close();
        }
    }
}
