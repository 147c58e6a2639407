package io.flinkmerge.table.internal.flink;

import org.apache.flink.runtime.checkpoint.OperatorState;
import org.apache.flink.runtime.jobgraph.OperatorID;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.datastream.DataStreamSink;
import org.apache.flink.streaming.api.graph.StreamGraphHasherV2;
import org.apache.flink.streaming.api.lineage.LineageVertexProvider;
import org.apache.flink.streaming.api.transformations.LegacySinkTransformation;
import org.apache.flink.table.catalog.Column;
import org.apache.flink.table.catalog.ResolvedSchema;
import org.apache.flink.table.catalog.UniqueConstraint;
import org.apache.flink.table.connector.sink.SinkV2Provider;
import org.apache.flink.table.connector.source.LookupTableSource.LookupContext;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.runtime.connector.source.LookupRuntimeProviderContext;

import org.jspecify.annotations.Nullable;

import java.util.List;
import java.util.Optional;

/** The calls that differ between Flink's lines. The build for Flink 1.20 replaces this class. */
public final class Compatibility {

    private Compatibility() {}

    /** Whether this line's JDBC connector can read a column of any type as a STRING. */
    public static boolean jdbcReadsAnyTypeAsText() {
        return true;
    }

    public static ResolvedSchema schema(
            List<Column> columns, @Nullable UniqueConstraint primaryKey) {
        return new ResolvedSchema(columns, List.of(), primaryKey, List.of());
    }

    /** A sink's input as its query sent it. This planner leaves a whole changelog alone. */
    public static DataStream<RowData> withoutMaterializer(DataStream<RowData> rows) {
        return rows;
    }

    static LookupContext lookupContext(int[][] keys) {
        return new LookupRuntimeProviderContext(keys, false);
    }

    static void addMetricVariables(SinkV2Provider provider, DataStreamSink<?> sink) {
        provider.getAdditionalMetricVariables().forEach(sink::addMetricVariable);
    }

    static void addLineage(Object function, LegacySinkTransformation<?> sink) {
        if (function instanceof LineageVertexProvider lineage) {
            sink.setLineageVertex(lineage.getLineageVertex());
        }
    }

    static Optional<String> uidOf(OperatorState saved) {
        return saved.getOperatorUid();
    }

    /** The id under which a savepoint holds the operator with this uid. */
    static OperatorID operatorId(String uid) {
        return new OperatorID(StreamGraphHasherV2.generateUserSpecifiedHash(uid));
    }
}
