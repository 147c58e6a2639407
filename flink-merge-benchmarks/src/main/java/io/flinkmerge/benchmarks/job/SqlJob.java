package io.flinkmerge.benchmarks.job;

import io.flinkmerge.benchmarks.workload.Column;
import io.flinkmerge.benchmarks.workload.Workload;

import org.apache.flink.table.api.TableEnvironment;
import org.apache.flink.util.Preconditions;

import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** A merge table, or Flink SQL's own ways to the same rows. */
final class SqlJob extends Job {
    SqlJob(Rig rig, Cluster cluster) {
        super(rig, cluster);
    }

    @Override
    RunningJob submit() {
        TableEnvironment tables = cluster.tables();
        Tables.createEvents(tables, rig);
        if (trial.contender().usesMerge()) {
            Tables.createKeyed(tables, "target", workload, mergeOptions(trial, Tables.GENERATED));
            return cluster.watch(Tables.insertEvents(tables, rig, "target").execute());
        }
        Tables.createKeyed(tables, "target", workload, Tables.GENERATED);
        if (trial.contender() == Contender.SQL_MINIBATCH) {
            tables.getConfig()
                    .set("table.exec.mini-batch.enabled", "true")
                    .set("table.exec.mini-batch.allow-latency", "1s")
                    .set("table.exec.mini-batch.size", "100000");
        }
        String query = workload.updating() ? join(tables) : aggregate(tables, workload, "events");
        return cluster.watch(tables.executeSql("INSERT INTO target " + query));
    }

    /** Returns the options of a merge table. Like its peers, it reads no target unless told to. */
    static Map<String, String> mergeOptions(Trial trial, Map<String, String> target) {
        Map<String, String> options =
                new HashMap<>(trial.scenario().feature().options(trial.workload()));
        options.put("connector", "merge");
        target.forEach((key, value) -> options.put("target." + key, value));
        options.put("merge.preload", "never");
        switch (trial.contender()) {
            case ARRIVAL -> options.put("merge.ordering", "arrival");
            case WATERMARK -> options.put("merge.ordering", "watermark");
            default -> {}
        }
        options.put("merge.on-miss", trial.contender() == Contender.LOOKUP ? "lookup" : "new-row");
        options.putAll(trial.scenario().mergeOptions());
        return options;
    }

    /** Returns the query that folds a table's events. */
    static String aggregate(TableEnvironment tables, Workload workload, String events) {
        tables.createTemporarySystemFunction("JSON_MERGE", JsonMergeAggregate.class);
        // GROUP BY folds in arrival order, so events out of order need an OVER window.
        return workload.outOfOrder()
                ? """
                  SELECT id, %s, ts FROM %s
                  WINDOW w AS (PARTITION BY id ORDER BY ts ROWS UNBOUNDED PRECEDING)
                  """
                        .formatted(
                                Tables.forEachValue(workload, column -> call(column) + " OVER w"),
                                events)
                : "SELECT id, %s, MAX(ts) FROM %s GROUP BY id"
                        .formatted(Tables.forEachValue(workload, SqlJob::call), events);
    }

    private static String call(Column column) {
        String function =
                switch (column.role()) {
                    case NUMBER, TEXT, LIST, TIME -> "LAST_VALUE";
                    case COUNTER -> "SUM";
                    case DOCUMENT -> "JSON_MERGE";
                };
        return function + "(" + column.name() + ")";
    }

    /**
     * A multi-join cannot be a full one. An inner join is the cheapest, and both logs have every
     * key.
     */
    private String join(TableEnvironment tables) {
        boolean multi = trial.contender() == Contender.MULTI_JOIN;
        tables.getConfig()
                .set("table.optimizer.multi-join.enabled", Boolean.toString(multi))
                // The join's key is the sink's, so it needs no second copy of the rows in state.
                .set("table.exec.sink.upsert-materialize", "NONE");
        List<Column> left = workload.part(0, Workload.CHANGE_LOGS);
        String query =
                "SELECT a.id, %s, CAST(NULL AS TIMESTAMP(3)) FROM events0 a JOIN events1 b ON a.id = b.id"
                        .formatted(
                                Tables.forEachValue(
                                        workload,
                                        column ->
                                                (left.contains(column) ? "a." : "b.")
                                                        + column.name()));
        Preconditions.checkState(
                tables.explainSql(query).contains("MultiJoin") == multi,
                "Flink has planned another kind of join.");
        return query;
    }
}
