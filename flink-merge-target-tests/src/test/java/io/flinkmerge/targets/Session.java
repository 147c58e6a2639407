package io.flinkmerge.targets;

import org.apache.flink.runtime.minicluster.MiniCluster;
import org.apache.flink.runtime.testutils.InMemoryReporter;
import org.apache.flink.table.api.ExplainDetail;
import org.apache.flink.table.api.TableEnvironment;
import org.apache.flink.table.api.TableResult;
import org.apache.flink.types.Row;
import org.apache.flink.types.RowKind;
import org.apache.flink.util.CloseableIterator;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

/** A user's SQL session. */
record Session(TableEnvironment tables, MiniCluster cluster, InMemoryReporter metrics) {

    Session set(String option, String value) {
        tables.getConfig().set(option, value);
        return this;
    }

    /** Turns on checkpoints that come only when a test asks, and allows one restart. */
    Session withManualCheckpoints() {
        return set("execution.checkpointing.interval", "10000 d").withOneRestart();
    }

    Session withOneRestart() {
        return set("restart-strategy.type", "fixed-delay")
                .set("restart-strategy.fixed-delay.attempts", "1")
                .set("restart-strategy.fixed-delay.delay", "0 ms");
    }

    /** Runs statements one after another, each to its end. */
    Session run(String... statements) throws Exception {
        for (String statement : statements) {
            tables.executeSql(statement).await(Job.PATIENCE.toSeconds(), TimeUnit.SECONDS);
        }
        return this;
    }

    Job start(String insert) {
        return watch(tables.executeSql(insert));
    }

    Job watch(TableResult started) {
        return new Job(started.getJobClient().orElseThrow().getJobID(), cluster, metrics);
    }

    /** The rows that the query's changelog leaves, with their values as text between bars. */
    List<String> rows(String query) throws Exception {
        List<String> rows = new ArrayList<>();
        try (CloseableIterator<Row> changes = tables.executeSql(query).collect()) {
            changes.forEachRemaining(
                    row -> {
                        if (row.getKind() == RowKind.INSERT
                                || row.getKind() == RowKind.UPDATE_AFTER) {
                            rows.add(text(row));
                        } else {
                            rows.remove(text(row));
                        }
                    });
        }
        return rows;
    }

    private static String text(Row row) {
        return IntStream.range(0, row.getArity())
                .mapToObj(i -> String.valueOf(row.getField(i)))
                .collect(Collectors.joining("|"));
    }

    String explain(String statement) {
        return tables.explainSql(statement, ExplainDetail.JSON_EXECUTION_PLAN);
    }

    /** The innermost message of the statement's failure, which is the one a SQL client shows. */
    String refusal(String statement) {
        Throwable failure = catchThrowable(() -> explain(statement));
        assertThat(failure).as("the failure of %s", statement).isNotNull();
        while (failure.getCause() != null) {
            failure = failure.getCause();
        }
        return failure.getMessage();
    }
}
