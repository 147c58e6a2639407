package io.flinkmerge.benchmarks.job;

import io.flinkmerge.benchmarks.report.Measurement;
import io.flinkmerge.benchmarks.report.Metric;
import io.flinkmerge.benchmarks.workload.Column;
import io.flinkmerge.benchmarks.workload.Events;
import io.flinkmerge.benchmarks.workload.PlainRows;
import io.flinkmerge.benchmarks.workload.Workload;
import io.flinkmerge.table.MergeInto;

import org.apache.flink.table.api.TableEnvironment;
import org.apache.flink.table.data.GenericRowData;
import org.apache.flink.table.data.RowData;
import org.apache.flink.types.RowKind;

import java.util.List;
import java.util.Map;
import java.util.StringJoiner;

/**
 * Times a batch {@code MERGE INTO}, or the {@code FULL JOIN} that gives the same table. Half of the
 * source rows match a target row, and a tenth of those delete it.
 */
final class BatchMerge {
    private static final String MERGE =
            """
            MERGE INTO target %s t USING events s ON t.id = s.id
            WHEN MATCHED AND MOD(s.c0, 10) = 0 THEN DELETE
            WHEN MATCHED THEN UPDATE SET c0 = t.c0 + s.c0, c1 = s.c1
            WHEN NOT MATCHED THEN INSERT *
            """;

    private static final String FULL_JOIN =
            """
            INSERT INTO target
            SELECT COALESCE(t.id, s.id), %s, CASE WHEN t.id IS NULL THEN s.ts ELSE t.ts END
            FROM target t FULL JOIN events s ON t.id = s.id
            WHERE t.id IS NULL OR s.id IS NULL OR MOD(s.c0, 10) <> 0
            """;

    private BatchMerge() {}

    static Measurement run(Trial trial, Cluster cluster) throws Exception {
        Workload workload = trial.workload();
        Events generator = new Events(workload);
        long keys = workload.keys();
        long changes = trial.scenario().events();
        Feed source =
                new Feed(
                        changes,
                        i ->
                                generator.fullRow(
                                        i % 2 == 0 ? i * keys / changes : keys + i, keys + i));
        Feed target = new Feed(keys, generator::event);
        Rig rig = Rig.install(trial, List.of(source), target);
        boolean merge = trial.contender() == Contender.MERGE;
        if (trial.check() && merge) {
            // MERGE writes only what changes, whereas the join writes the whole new table.
            target.all().forEach(rig.written()::write);
        }

        TableEnvironment tables = cluster.tables();
        Tables.createEvents(tables, rig);
        Tables.createKeyed(tables, "target", workload, Tables.GENERATED);
        RunningJob job =
                cluster.watch(
                        merge
                                ? MergeInto.execute(tables, MERGE.formatted(hintOf(trial)))
                                : tables.executeSql(
                                        FULL_JOIN.formatted(
                                                Tables.forEachValue(
                                                        workload, BatchMerge::joinedValue))));
        Reading start = Reading.of(rig);
        job.awaitEnd();
        Reading end = Reading.of(rig);
        if (trial.check()) {
            return rig.compareWith(expected(workload, generator, source, target));
        }
        return trial.measured(
                Map.of(
                        Metric.SECONDS, end.secondsSince(start),
                        Metric.CPU_SECONDS, end.cpuSecondsSince(start),
                        Metric.ROWS_PER_EVENT, (double) end.rowsOut() / changes));
    }

    private static String hintOf(Trial trial) {
        StringJoiner options = new StringJoiner(", ", "/*+ OPTIONS(", ") */").setEmptyValue("");
        trial.scenario()
                .mergeOptions()
                .forEach((key, value) -> options.add("'" + key + "' = '" + value + "'"));
        return options.toString();
    }

    private static String joinedValue(Column column) {
        String name = column.name();
        String matched =
                switch (name) {
                    case "c0" -> "WHEN s.id IS NOT NULL THEN t.c0 + s.c0";
                    case "c1" -> "WHEN s.id IS NOT NULL THEN s.c1";
                    default -> "";
                };
        return "CASE WHEN t.id IS NULL THEN s.%s %s ELSE t.%s END".formatted(name, matched, name);
    }

    private static PlainRows expected(
            Workload workload, Events generator, Feed source, Feed target) {
        PlainRows rows = new PlainRows(workload);
        target.all().forEach(rows::write);
        source.all()
                .map(
                        change ->
                                change.getLong(0) < target.size()
                                        ? matched(generator, change)
                                        : change)
                .forEach(rows::write);
        return rows;
    }

    private static RowData matched(Events generator, RowData change) {
        GenericRowData row = (GenericRowData) generator.event(change.getLong(0));
        row.setField(1, row.getLong(1) + change.getLong(1));
        row.setField(2, change.getString(2));
        row.setRowKind(change.getLong(1) % 10 == 0 ? RowKind.DELETE : RowKind.UPDATE_AFTER);
        return row;
    }
}
