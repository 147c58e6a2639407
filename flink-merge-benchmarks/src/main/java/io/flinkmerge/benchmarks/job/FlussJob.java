package io.flinkmerge.benchmarks.job;

import io.flinkmerge.benchmarks.workload.Events;
import io.flinkmerge.benchmarks.workload.Workload;

import org.apache.flink.table.api.TableEnvironment;
import org.apache.flink.table.data.RowData;
import org.apache.flink.util.Preconditions;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;

/**
 * Fluss's partial update, whose changelog of whole rows the same job reads back. Fluss writes the
 * columns that an INSERT lists, NULLs too, so each family has a producer of its own. Nothing orders
 * the producers against each other, so they leave the time as it was loaded.
 */
final class FlussJob extends Job {
    private static final String TABLE = "fluss.fluss.wide";
    private static final int SILENT_SECONDS = 3;
    private static final int LONGEST_LEAD = 100_000;
    private static final int PACING_STEP = 1_024;

    /** The cheapest changelog: no old rows, no compression, and large fetches. */
    private static final Map<String, String> OPTIONS =
            Map.of(
                    "bucket.num",
                    "1",
                    "client.scanner.log.fetch.max-bytes-for-bucket",
                    "16mb",
                    "sink.distribution-mode",
                    "NONE",
                    "table.changelog.image",
                    "WAL",
                    "table.log.arrow.compression.type",
                    "NONE");

    FlussJob(Trial trial, Cluster cluster) {
        super(rigOf(trial), cluster);
    }

    @Override
    RunningJob submit() throws Exception {
        String address = Servers.startFluss(cluster.newFolder("fluss"));
        TableEnvironment tables = cluster.tables();
        // Both are refused until the coordinator has learnt of the tablet server.
        Servers.retry(
                () ->
                        tables.executeSql(
                                "CREATE CATALOG fluss WITH ('type' = 'fluss', 'bootstrap.servers' = '%s')"
                                        .formatted(address)));
        Servers.retry(() -> Tables.createKeyed(tables, TABLE, workload, OPTIONS));
        Tables.createKeyed(tables, "target", workload, Tables.GENERATED);
        cluster.watch(tables.executeSql("INSERT INTO %s SELECT * FROM target".formatted(TABLE)))
                .awaitEnd();

        Tables.createEvents(tables, rig);
        String readBack =
                "INSERT INTO target SELECT * FROM %s /*+ OPTIONS('scan.startup.mode' = 'earliest') */"
                        .formatted(TABLE);
        Preconditions.checkState(
                !tables.explainSql(readBack).contains("ChangelogNormalize"),
                "Flink would slow Fluss with a copy of the rows in state.");
        return cluster.watch(
                Tables.insertEvents(tables, rig, TABLE).addInsertSql(readBack).execute());
    }

    @Override
    boolean isLoaded() {
        return rig.rowsOut() > workload.keys();
    }

    /** The changelog never ends, so it is read until it falls silent. */
    @Override
    void finish(RunningJob job) throws Exception {
        job.await(() -> rig.producers().stream().allMatch(feed -> feed.emitted() == feed.size()));
        Reading before;
        do {
            Reading start = Reading.of(rig);
            job.await(() -> start.age() >= SILENT_SECONDS);
            before = start;
        } while (rig.rowsOut() > before.rowsOut());
    }

    /** Nothing else holds the writers back, and a reader that lags would not pay for its rows. */
    private static RowData paced(RowData event, long number) {
        Rig rig = Rig.current();
        while (number % PACING_STEP == 0
                && rig.feed(Rig.TARGET).size() + rig.eventsIn() - rig.rowsOut() > LONGEST_LEAD
                && !Thread.currentThread().isInterrupted()) {
            LockSupport.parkNanos(Duration.ofMillis(10).toNanos());
        }
        return event;
    }

    private static Rig rigOf(Trial trial) {
        Events events = new Events(trial.workload());
        long size = trial.scenario().events() / Workload.FAMILIES;
        List<Feed> producers =
                IntStream.range(0, Workload.FAMILIES)
                        .mapToObj(
                                family ->
                                        new Feed(
                                                size,
                                                i -> paced(events.updateOfFamily(family, i), i)))
                        .toList();
        return Rig.install(trial, producers, new Feed(trial.workload().keys(), events::event));
    }
}
