package io.flinkmerge.table.internal.flink;

import org.apache.flink.api.dag.Transformation;
import org.apache.flink.runtime.checkpoint.OperatorState;
import org.apache.flink.runtime.jobgraph.OperatorID;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.datastream.DataStreamSink;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.graph.StreamGraphHasherV2;
import org.apache.flink.streaming.api.operators.SimpleOperatorFactory;
import org.apache.flink.streaming.api.transformations.LegacySinkTransformation;
import org.apache.flink.streaming.api.transformations.OneInputTransformation;
import org.apache.flink.table.catalog.Column;
import org.apache.flink.table.catalog.ResolvedSchema;
import org.apache.flink.table.catalog.UniqueConstraint;
import org.apache.flink.table.connector.sink.SinkV2Provider;
import org.apache.flink.table.connector.source.LookupTableSource.LookupContext;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.runtime.connector.source.LookupRuntimeProviderContext;
import org.apache.flink.table.runtime.operators.sink.SinkUpsertMaterializer;
import org.apache.flink.table.runtime.operators.sink.StreamRecordTimestampInserter;

import org.jspecify.annotations.Nullable;

import java.util.List;
import java.util.Optional;

/** The calls that differ between Flink's lines, as Flink 1.20 takes them. */
public final class Compatibility {

    private Compatibility() {}

    /** JDBC 3 casts the driver's object to a string, which fails for jsonb and uuid. */
    public static boolean jdbcReadsAnyTypeAsText() {
        return false;
    }

    public static ResolvedSchema schema(
            List<Column> columns, @Nullable UniqueConstraint primaryKey) {
        return new ResolvedSchema(columns, List.of(), primaryKey);
    }

    /**
     * A sink's input as its query sent it. This planner puts a shuffle and a materializer even
     * before a sink that takes a whole changelog, and they would hide retractions from the merge.
     * Operators that no sink reaches are left out of the job.
     */
    @SuppressWarnings("unchecked") // None of the skipped operators changes the type.
    public static DataStream<RowData> withoutMaterializer(DataStream<RowData> rows) {
        Transformation<?> last = rows.getTransformation();
        if (runs(last, StreamRecordTimestampInserter.class)) {
            last = last.getInputs().get(0);
        }
        if (!runs(last, SinkUpsertMaterializer.class)) {
            return rows;
        }
        Transformation<?> shuffle = last.getInputs().get(0);
        return new DataStream<>(
                rows.getExecutionEnvironment(),
                (Transformation<RowData>) shuffle.getInputs().get(0));
    }

    static LookupContext lookupContext(int[][] keys) {
        return new LookupRuntimeProviderContext(keys);
    }

    static void addMetricVariables(SinkV2Provider provider, DataStreamSink<?> sink) {
        // A provider has none.
    }

    static void addLineage(Object function, LegacySinkTransformation<?> sink) {
        // A transformation holds none.
    }

    static Optional<String> uidOf(OperatorState saved) {
        return Optional.empty();
    }

    /** Flink hashes uids only within a graph, so this builds one of a single operator. */
    static OperatorID operatorId(String uid) {
        StreamExecutionEnvironment env = new StreamExecutionEnvironment();
        Transformation<?> operator = env.fromSequence(0, 0).uid(uid).getTransformation();
        env.addOperator(operator);
        return new OperatorID(
                new StreamGraphHasherV2()
                        .traverseStreamGraphAndGenerateHashes(env.getStreamGraph())
                        .get(operator.getId()));
    }

    private static boolean runs(Transformation<?> step, Class<?> operator) {
        return step instanceof OneInputTransformation<?, ?> single
                && single.getOperatorFactory() instanceof SimpleOperatorFactory<?> factory
                && operator.isInstance(factory.getOperator());
    }
}
