package io.flinkmerge.examples;

import io.flinkmerge.datastream.Merge;
import io.flinkmerge.format.MergeJsonDeserializationSchema;
import io.flinkmerge.mode.NullMode;
import io.flinkmerge.rejects.Rejection;
import io.flinkmerge.spec.MergeSpec;

import org.apache.flink.api.common.serialization.DeserializationSchema;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.table.api.DataTypes;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.types.DataType;

import static java.nio.charset.StandardCharsets.UTF_8;

/** Merges JSON messages, in which an absent field keeps its value and a null clears it. */
public final class MessagesJob {

    private MessagesJob() {}

    public static void main(String[] args) throws Exception {
        DataType type =
                DataTypes.ROW(
                        DataTypes.FIELD("id", DataTypes.INT()),
                        DataTypes.FIELD("phone", DataTypes.STRING()),
                        DataTypes.FIELD("sent", DataTypes.ARRAY(DataTypes.STRING())),
                        DataTypes.FIELD("problem", DataTypes.STRING()));

        DeserializationSchema<RowData> format =
                MergeJsonDeserializationSchema.builder(type)
                        .suppliedColumn("sent")
                        .errorColumn("problem")
                        .build();

        MergeSpec spec =
                MergeSpec.builder(type)
                        .primaryKey("id")
                        .suppliedColumn("sent")
                        .errorColumn("problem")
                        .nulls(NullMode.CLEAR)
                        .build();

        StreamExecutionEnvironment env = StreamExecutionEnvironment.getExecutionEnvironment();
        env.setParallelism(1);
        // A connector such as KafkaSource would call the format itself.
        DataStream<RowData> updates =
                env.fromData(
                                "{\"id\": 1, \"phone\": \"555\"}",
                                "{\"id\": 1}",
                                "oops",
                                "{\"id\": 1, \"phone\": null}")
                        .flatMap(
                                (text, out) -> format.deserialize(text.getBytes(UTF_8), out),
                                format.getProducedType());

        var merged = Merge.ofRowData(spec).withUid("phones").apply(updates);
        merged.map(row -> row.getInt(0) + ": " + (row.isNullAt(1) ? "no phone" : row.getString(1)))
                .print();
        merged.getSideOutput(Rejection.TAG).map(Rejection::reason).print();
        env.execute("Messages");
    }
}
