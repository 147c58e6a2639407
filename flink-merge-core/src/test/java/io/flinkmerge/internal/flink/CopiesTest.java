package io.flinkmerge.internal.flink;

import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.api.common.typeutils.TypeSerializer;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.graph.StreamGraph;
import org.apache.flink.types.Row;

import org.junit.jupiter.api.Test;

import static org.assertj.core.api.Assertions.assertThat;

class CopiesTest {

    private final StreamExecutionEnvironment env =
            StreamExecutionEnvironment.createLocalEnvironment(1);
    private final Row row = Row.of(1);
    private final DataStream<Row> rows = env.fromData(Types.ROW(Types.INT), row);

    @Test
    void onlyTheOneReaderGetsTheRecordItselfAndItStaysChained() {
        DataStream<Row> spared = Copies.ofNone(rows).map(each -> each, rows.getType());
        DataStream<Row> other = rows.map(each -> each, rows.getType());
        StreamGraph graph = env.getStreamGraph();

        assertThat(inputOf(spared, graph).copy(row)).isSameAs(row);
        assertThat(inputOf(other, graph).copy(row)).isEqualTo(row).isNotSameAs(row);
        assertThat(graph.getJobGraph().getNumberOfVertices()).isOne();
    }

    @Test
    void recordsOfAnotherClassAreStillCopied() {
        DataStream<Row> reader =
                Copies.ofAllBut(String.class, rows).map(each -> each, rows.getType());

        assertThat(inputOf(reader, env.getStreamGraph()).duplicate().copy(row))
                .isEqualTo(row)
                .isNotSameAs(row);
    }

    private static TypeSerializer<Row> inputOf(DataStream<Row> operator, StreamGraph graph) {
        @SuppressWarnings("unchecked")
        TypeSerializer<Row> serializer =
                (TypeSerializer<Row>)
                        graph.getStreamNode(operator.getId()).getTypeSerializersIn()[0];
        return serializer;
    }
}
