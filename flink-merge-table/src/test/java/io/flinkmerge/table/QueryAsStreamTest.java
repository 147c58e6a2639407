package io.flinkmerge.table;

import io.flinkmerge.datastream.Merge;
import io.flinkmerge.spec.MergeSpec;

import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.graph.StreamNode;
import org.apache.flink.table.api.Table;
import org.apache.flink.table.api.bridge.java.StreamTableEnvironment;

import org.junit.jupiter.api.Test;

import static org.assertj.core.api.Assertions.assertThat;

/** A query's result as the input of a merge in Java. */
class QueryAsStreamTest {

    @Test
    void theStepThatConvertsItRunsOnce() {
        StreamExecutionEnvironment env = StreamExecutionEnvironment.createLocalEnvironment(1);
        StreamTableEnvironment tables = StreamTableEnvironment.create(env);
        tables.executeSql("CREATE TABLE s (k INT, v INT) WITH ('connector' = 'datagen')");
        Table query = tables.from("s");
        MergeSpec spec =
                MergeSpec.builder(query.getResolvedSchema().toPhysicalRowDataType())
                        .primaryKey("k")
                        .build();

        Merge.ofRows(spec).apply(tables.toChangelogStream(query));

        assertThat(env.getStreamGraph().getStreamNodes())
                .extracting(StreamNode::getOperatorName)
                .containsOnlyOnce("TableToDataStream");
    }
}
