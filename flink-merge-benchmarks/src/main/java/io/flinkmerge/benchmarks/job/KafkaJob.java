package io.flinkmerge.benchmarks.job;

import io.flinkmerge.benchmarks.workload.Events;
import io.flinkmerge.benchmarks.workload.Workload;

import org.apache.flink.table.api.TableEnvironment;
import org.apache.flink.table.functions.ScalarFunction;

import java.util.List;
import java.util.Map;

/**
 * A whole job from a topic of JSON messages, which is filled first, to upsert-kafka: merge-json and
 * a merge table, or Flink's format and {@code GROUP BY}.
 */
public final class KafkaJob extends Job {
    private static final String COUNTED = "(SELECT * FROM messages WHERE COUNTED(id))";
    private static final Map<String, String> WHOLE_TOPIC =
            Map.of(
                    "connector",
                    "kafka",
                    "scan.startup.mode",
                    "earliest-offset",
                    "scan.bounded.mode",
                    "latest-offset");

    private String address = "";

    /** Counts the messages that the job has taken. */
    public static final class Counted extends ScalarFunction {
        private static final long serialVersionUID = 1L;

        public boolean eval(Long id) {
            Rig.current().feed(0).count();
            return true;
        }

        @Override
        public boolean isDeterministic() {
            return false;
        }
    }

    KafkaJob(Trial trial, Cluster cluster) {
        super(rigOf(trial), cluster);
    }

    @Override
    RunningJob submit() throws Exception {
        address = Servers.startKafka(cluster.newFolder("kafka"));
        fillTopic();

        TableEnvironment tables = cluster.tables();
        tables.createTemporarySystemFunction("COUNTED", Counted.class);
        Map<String, String> target =
                topic(
                        "rows",
                        Map.of(
                                "connector",
                                "upsert-kafka",
                                "key.format",
                                "json",
                                "value.format",
                                "json"));
        String columns = "id BIGINT, " + Tables.values(workload);
        String query;
        if (trial.contender().usesMerge()) {
            columns += ", merge_supplied ARRAY<STRING>, merge_error STRING";
            Tables.create(tables, "messages", columns, wholeTopic("events", "merge-json"));
            Tables.create(
                    tables,
                    "target",
                    columns,
                    Scenario.union(
                            SqlJob.mergeOptions(trial, target), Map.of("merge.primary-key", "id")));
            query = "SELECT * FROM " + COUNTED;
        } else {
            Tables.create(tables, "messages", columns, wholeTopic("events", "json"));
            Tables.createKeyed(tables, "target", workload, target);
            query = SqlJob.aggregate(tables, workload, COUNTED);
        }
        return cluster.watch(tables.executeSql("INSERT INTO target " + query));
    }

    @Override
    void finish(RunningJob job) throws Exception {
        job.awaitEnd();
        TableEnvironment tables = cluster.tables();
        Tables.create(tables, "written", Tables.columns(workload), wholeTopic("rows", "json"));
        readBack(tables, "written");
    }

    /** A message has only the fields that its event supplies. */
    private void fillTopic() throws Exception {
        TableEnvironment tables = cluster.tables();
        // One subtask keeps the order. The rest only makes the filling quick.
        tables.getConfig().set("parallelism.default", "1").set("pipeline.object-reuse", "true");
        Map<String, String> options =
                Map.of(
                        "connector", "kafka",
                        "format", "json",
                        "json.encode.ignore-null-fields", "true");
        Tables.create(tables, "events", Tables.columns(workload), Tables.GENERATED);
        Tables.create(tables, "messages", Tables.columns(workload), topic("events", options));
        cluster.watch(tables.executeSql("INSERT INTO messages SELECT * FROM events")).awaitEnd();
    }

    private Map<String, String> wholeTopic(String name, String format) {
        return topic(name, Scenario.union(WHOLE_TOPIC, Map.of("format", format)));
    }

    private Map<String, String> topic(String name, Map<String, String> options) {
        return Scenario.union(
                options, Map.of("topic", name, "properties.bootstrap.servers", address));
    }

    /** The events are all there before the job, so the producer's feed only counts. */
    private static Rig rigOf(Trial trial) {
        Workload workload = trial.workload();
        Feed events =
                new Feed(workload.keys() + trial.scenario().events(), new Events(workload)::event);
        return Rig.install(trial, List.of(Feed.empty()), events);
    }
}
