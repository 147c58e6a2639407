package io.flinkmerge.examples;

import io.flinkmerge.datastream.Merge;
import io.flinkmerge.spec.MergeSpec;

import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.types.Row;

import org.jspecify.annotations.Nullable;

import java.util.Map;

import static io.flinkmerge.spec.MergeClause.whenMatched;
import static io.flinkmerge.spec.MergeClause.whenNotMatched;

/** Keeps stock levels with MERGE clauses, in a keyed function. */
public final class StockJob {

    /** A move of stock, and also an item's level. */
    public record Stock(String item, @Nullable Integer count, @Nullable String op) {}

    private StockJob() {}

    public static void main(String[] args) throws Exception {
        StreamExecutionEnvironment env = StreamExecutionEnvironment.getExecutionEnvironment();
        env.setParallelism(1);
        DataStream<Stock> moves =
                env.fromData(
                        new Stock("lamp", 5, null),
                        new Stock("lamp", -2, null),
                        new Stock("lamp", null, "drop"));

        MergeSpec spec =
                MergeSpec.builder(Stock.class)
                        .primaryKey("item")
                        .eventColumns("op")
                        .when(
                                whenMatched()
                                        .and((s, t) -> "drop".equals(s.getField("op")))
                                        .thenDelete())
                        .when(whenMatched().thenUpdate(Map.of("count", StockJob::sum)))
                        .when(whenNotMatched().thenInsertAll())
                        .build();

        moves.keyBy(Stock::item).process(Merge.ofObjects(spec, Stock.class).asFunction()).print();

        env.execute("stock");
    }

    private static int sum(Row move, Row level) {
        return Math.addExact(move.<Integer>getFieldAs("count"), level.<Integer>getFieldAs("count"));
    }
}
