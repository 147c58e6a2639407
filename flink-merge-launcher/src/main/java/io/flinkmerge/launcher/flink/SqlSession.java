package io.flinkmerge.launcher.flink;

import org.apache.flink.api.common.JobID;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.ReadableConfig;
import org.apache.flink.table.api.DataTypes;
import org.apache.flink.table.api.ExplainDetail;
import org.apache.flink.table.api.ResultKind;
import org.apache.flink.table.api.StatementSet;
import org.apache.flink.table.api.TableEnvironment;
import org.apache.flink.table.api.internal.StatementSetImpl;
import org.apache.flink.table.api.internal.TableEnvironmentInternal;
import org.apache.flink.table.catalog.Column;
import org.apache.flink.table.catalog.ResolvedSchema;
import org.apache.flink.table.client.cli.SqlCompleter;
import org.apache.flink.table.client.cli.parser.SqlClientSyntaxHighlighter;
import org.apache.flink.table.client.gateway.Executor;
import org.apache.flink.table.client.gateway.SingleSessionManager;
import org.apache.flink.table.client.gateway.StatementResult;
import org.apache.flink.table.data.GenericRowData;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.data.StringData;
import org.apache.flink.table.gateway.api.operation.OperationHandle;
import org.apache.flink.table.gateway.api.session.SessionEnvironment;
import org.apache.flink.table.gateway.rest.util.SqlGatewayRestAPIVersion;
import org.apache.flink.table.gateway.service.context.DefaultContext;
import org.apache.flink.table.gateway.service.context.SessionContext;
import org.apache.flink.table.gateway.service.operation.OperationExecutor;
import org.apache.flink.table.gateway.service.result.ResultFetcher;
import org.apache.flink.table.gateway.service.session.Session;
import org.apache.flink.table.operations.ModifyOperation;
import org.apache.flink.table.resource.ResourceManager;

import org.jline.reader.Completer;
import org.jline.reader.Highlighter;
import org.jspecify.annotations.Nullable;

import java.net.URI;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/**
 * The session of Flink's SQL client, called directly. The client's own executor reaches it through
 * a REST gateway, which opens a port and turns every exception into text.
 */
public final class SqlSession implements AutoCloseable {
    private static final ResolvedSchema TEXT =
            ResolvedSchema.of(Column.physical("result", DataTypes.STRING()));

    private final SingleSessionManager manager;
    private final Session session;
    private final SessionContext context;
    private final BorrowedClassLoader classLoader;

    public SqlSession(Configuration options) {
        manager = new SingleSessionManager(new DefaultContext(options, List.of()));
        session =
                manager.openSession(
                        SessionEnvironment.newBuilder()
                                .setSessionEndpointVersion(
                                        SqlGatewayRestAPIVersion.getDefaultVersion())
                                .build());
        context = session.createExecutor().getSessionContext();
        classLoader = new BorrowedClassLoader(context.getUserClassloader());
    }

    public void addJar(Path jar) {
        String sql = "ADD JAR '" + jar.toString().replace("'", "''") + "'";
        session.createExecutor().configureSession(OperationHandle.create(), sql).close();
    }

    /** A copy of the session's options. */
    public Configuration options() {
        return Configuration.fromMap(session.getSessionConfig());
    }

    /** Whether BEGIN STATEMENT SET has come and its END has not. */
    public boolean isInsideStatementSet() {
        return context.isStatementSetState();
    }

    public void discardStatementSet() {
        context.disableStatementSet();
    }

    /** Executes a statement that Flink's parser takes. The overrides hold for it alone. */
    public SqlResult execute(String sql, Configuration overrides) {
        long start = System.currentTimeMillis();
        OperationExecutor executor =
                new OperationExecutor(context, overrides) {
                    // Flink would give each statement a class loader of its own, whose classes
                    // do not fit those of the session's catalogs.
                    @Override
                    public TableEnvironmentInternal getTableEnvironment(
                            ResourceManager copy, Configuration custom) {
                        return super.getTableEnvironment(
                                context.getSessionState().resourceManager, custom);
                    }
                };
        IgnoredMerges.refuseIn(sql, executor::getTableEnvironment);
        return new SqlResult(executor.executeStatement(OperationHandle.create(), sql), start);
    }

    /** Executes what is planned in the session's environment, or adds it to the open set. */
    public SqlResult execute(
            Function<TableEnvironment, StatementSet> plan, Configuration overrides) {
        StatementSet set = plan.apply(session.createExecutor(overrides).getTableEnvironment());
        List<ModifyOperation> operations = ((StatementSetImpl<?>) set).getOperations();
        operations.forEach(IgnoredMerges::refuseHints);
        JobID job = null;
        if (isInsideStatementSet()) {
            operations.forEach(context::addStatementSetOperation);
        } else {
            job = set.execute().getJobClient().orElseThrow().getJobID();
        }
        return new SqlResult(
                ResultFetcher.fromResults(
                        OperationHandle.create(), TEXT, List.of(), job, ResultKind.SUCCESS),
                0);
    }

    public SqlResult explain(
            Function<TableEnvironment, StatementSet> plan, ExplainDetail... details) {
        long start = System.currentTimeMillis();
        String text = plan.apply(session.createExecutor().getTableEnvironment()).explain(details);
        List<RowData> rows = List.of(GenericRowData.of(StringData.fromString(text)));
        return new SqlResult(
                ResultFetcher.fromResults(OperationHandle.create(), TEXT, rows), start);
    }

    public Completer completer() {
        return new SqlCompleter(new EditorSupport());
    }

    public Highlighter highlighter() {
        return new SqlClientSyntaxHighlighter(new EditorSupport());
    }

    @Override
    public void close() {
        classLoader.close();
        manager.closeSession(session.getSessionHandle());
        manager.stop();
    }

    /** The client's completer and highlighter want its whole executor, and only read from it. */
    private final class EditorSupport implements Executor {

        @Override
        public ReadableConfig getSessionConfig() {
            return options();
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
        public void configureSession(String sql) {
            throw new UnsupportedOperationException();
        }

        @Override
        public StatementResult executeStatement(String sql) {
            throw new UnsupportedOperationException();
        }

        @Override
        public String deployScript(@Nullable String script, @Nullable URI uri) {
            throw new UnsupportedOperationException();
        }

        @Override
        public void close() {}
    }
}
