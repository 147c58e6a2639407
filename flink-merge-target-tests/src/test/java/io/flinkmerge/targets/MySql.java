package io.flinkmerge.targets;

import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.ConditionEvaluationResult;
import org.junit.jupiter.api.extension.ExecutionCondition;
import org.junit.jupiter.api.extension.ExtensionContext;

import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.PrintStream;
import java.sql.SQLException;
import java.util.UUID;

import static java.nio.charset.StandardCharsets.UTF_8;

/**
 * Gives each test an empty database on the MySQL or MariaDB server that {@code .ci/mariadb} starts.
 */
final class MySql implements BeforeEachCallback, AfterEachCallback {

    private static final String VARIABLE = "FLINK_MERGE_MYSQL_URL";
    private static final @Nullable String SERVER = System.getenv(VARIABLE);

    private final String name = "test_" + UUID.randomUUID().toString().replace("-", "");

    /** Skips a class of tests, and says so, if there is no server. */
    static final class Required implements ExecutionCondition {

        @Override
        public ConditionEvaluationResult evaluateExecutionCondition(ExtensionContext context) {
            if (SERVER != null) {
                return ConditionEvaluationResult.enabled(VARIABLE + " is set");
            }
            String reason =
                    "Skipping %s, which needs MySQL or MariaDB. Run it with: .ci/mariadb mvn verify"
                            .formatted(context.getDisplayName());
            // The build sends System.err to a file.
            new PrintStream(new FileOutputStream(FileDescriptor.err), true, UTF_8).println(reason);
            return ConditionEvaluationResult.disabled(reason);
        }
    }

    @Override
    public void beforeEach(ExtensionContext context) throws SQLException {
        server().execute("CREATE DATABASE " + name);
    }

    @Override
    public void afterEach(ExtensionContext context) throws SQLException {
        server().execute("DROP DATABASE " + name);
    }

    /** Connects to no database. */
    JdbcDatabase server() {
        return new JdbcDatabase(SERVER);
    }

    String name() {
        return name;
    }

    /** Through the driver named {@code mysql} or {@code mariadb}. */
    JdbcDatabase database(String driver) {
        String url = SERVER.replaceFirst("^jdbc:\\w+:", "jdbc:" + driver + ":");
        return new JdbcDatabase(url.replaceFirst("/(\\?|$)", "/" + name + "$1"));
    }
}
