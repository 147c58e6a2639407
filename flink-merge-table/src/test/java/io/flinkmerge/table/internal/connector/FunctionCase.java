package io.flinkmerge.table.internal.connector;

import io.flinkmerge.datastream.Merge;
import io.flinkmerge.datastream.MergeFunction;
import io.flinkmerge.rejects.Rejection;
import io.flinkmerge.spec.MergeSpecBuilder;
import io.flinkmerge.table.MergeOptions;
import io.flinkmerge.table.internal.clause.WhenOption;
import io.flinkmerge.table.testing.CaseTable;
import io.flinkmerge.table.testing.TestTable;

import org.apache.flink.api.common.serialization.SerializerConfigImpl;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.streaming.api.operators.KeyedProcessOperator;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.apache.flink.streaming.util.KeyedOneInputStreamOperatorTestHarness;
import org.apache.flink.table.api.DataTypes;
import org.apache.flink.table.types.logical.utils.LogicalTypeParser;
import org.apache.flink.types.Row;

import com.fasterxml.jackson.databind.JsonNode;

import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Runs the steps of a conformance case through {@code MergeFunction}, with the case's options. */
public final class FunctionCase implements AutoCloseable {

    private final KeyedOneInputStreamOperatorTestHarness<String, Row, Row> harness;
    private long watermark = Long.MIN_VALUE;

    public FunctionCase(JsonNode test) throws Exception {
        List<String> key = CaseTable.texts(test.get("key"));
        MergeFunction<String, Row, Row> function = Merge.ofRows(specOf(test).build()).asFunction();
        harness =
                new KeyedOneInputStreamOperatorTestHarness<>(
                        new KeyedProcessOperator<>(function),
                        row -> key.stream().map(row::getField).toList().toString(),
                        Types.STRING);
        harness.setup(function.getProducedType().createSerializer(new SerializerConfigImpl()));
        harness.open();
    }

    private static MergeSpecBuilder specOf(JsonNode test) {
        ClassLoader classLoader = FunctionCase.class.getClassLoader();
        Map<String, String> options = new HashMap<>();
        test.get("options").forEachEntry((name, value) -> options.put(name, value.asText()));
        String type = "ROW<" + new CaseTable(test).columns() + ">";
        MergeSpecBuilder spec =
                SpecOptions.read(
                        DataTypes.of(LogicalTypeParser.parse(type, classLoader)),
                        CaseTable.texts(test.get("key")).toArray(String[]::new),
                        new TableOptions(options),
                        classLoader);
        String when = options.get(MergeOptions.WHEN.key());
        if (when != null) {
            WhenOption.compile(when, spec.build().checked(), new Configuration(), classLoader)
                    .forEach(spec::when);
        }
        return test.findValue("kinds") == null ? spec : spec.updatingInput();
    }

    /** Sends an event as an INSERT would, with the given column list if there is one. */
    public void send(Row event, List<String> listed) throws Exception {
        Row sent = event;
        if (listed != null) {
            sent = Row.withNames(event.getKind());
            for (String name : listed) {
                sent.setField(name, event.getField(name));
            }
        }
        harness.processElement(new StreamRecord<>(sent));
    }

    public void advanceWatermark(long time) throws Exception {
        if (time > watermark) {
            watermark = time;
            harness.processWatermark(time);
        }
    }

    /** Ends the input, and writes all the output. */
    public void finish(TestTable target, TestTable rejects) throws Exception {
        advanceWatermark(Long.MAX_VALUE);
        harness.extractOutputValues().forEach(target::add);
        if (harness.getSideOutput(Rejection.TAG) != null) {
            for (StreamRecord<Rejection> record : harness.getSideOutput(Rejection.TAG)) {
                Row row = Row.withNames();
                row.setField("reason", record.getValue().reason().name());
                rejects.add(row);
            }
        }
    }

    @Override
    public void close() throws Exception {
        harness.close();
    }
}
