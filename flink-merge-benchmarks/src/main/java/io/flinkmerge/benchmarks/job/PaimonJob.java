package io.flinkmerge.benchmarks.job;

import org.apache.flink.table.api.TableEnvironment;

import java.io.IOException;
import java.util.Map;

/** Paimon's partial update. It writes the table's files and its changelog, which nobody reads. */
final class PaimonJob extends Job {
    private final Map<String, String> options;

    PaimonJob(Rig rig, Cluster cluster) throws IOException {
        super(rig, cluster);
        options =
                Map.ofEntries(
                        Map.entry("connector", "paimon"),
                        Map.entry("path", cluster.newFolder("paimon").toUri().toString()),
                        Map.entry("auto-create", "true"),
                        Map.entry("bucket", "1"),
                        Map.entry("merge-engine", "partial-update"),
                        Map.entry("changelog-producer", "lookup"),
                        // Together these make the changelog several times cheaper than by default.
                        Map.entry("file.format", "avro"),
                        Map.entry("file.compression", "null"),
                        Map.entry("metadata.stats-mode", "none"),
                        Map.entry("lookup.cache-spill-compression", "none"),
                        Map.entry("lookup.cache-max-memory-size", "1 gb"));
    }

    @Override
    RunningJob submit() {
        TableEnvironment tables = cluster.tables();
        Tables.createEvents(tables, rig);
        Tables.createKeyed(tables, "target", workload, options);
        return cluster.watch(Tables.insertEvents(tables, rig, "target").execute());
    }

    @Override
    void finish(RunningJob job) throws Exception {
        job.awaitEnd();
        TableEnvironment tables = cluster.batchTables();
        Tables.createKeyed(tables, "target", workload, options);
        readBack(tables, "target");
    }
}
