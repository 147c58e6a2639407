package io.flinkmerge.datastream;

import io.flinkmerge.rejects.RejectReason;
import io.flinkmerge.rejects.Rejection;
import io.flinkmerge.spec.MergeSpec;
import io.flinkmerge.testing.Specs;

import org.apache.flink.api.common.functions.OpenContext;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.metrics.Counter;
import org.apache.flink.runtime.testutils.InMemoryReporter;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.datastream.SingleOutputStreamOperator;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.functions.sink.legacy.RichSinkFunction;
import org.apache.flink.streaming.api.functions.sink.legacy.SinkFunction;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.runtime.typeutils.InternalTypeInfo;
import org.apache.flink.types.Row;
import org.apache.flink.types.RowKind;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

import static org.assertj.core.api.Assertions.assertThat;

/**
 * Runs a merge over events that are made inside the job, so that a huge one exists only once, and
 * checks that the counters account for every event. One job runs at a time.
 *
 * @param rows each key's last row
 */
record AccountedJob(Map<Object, Row> rows, List<Rejection> rejections, Map<String, Long> counters) {

    static final InMemoryReporter METRICS = InMemoryReporter.create();

    private static volatile AccountedJob running;

    interface Events extends Serializable {
        RowData at(int place);
    }

    /** No watermark comes before the end of the input. */
    static AccountedJob run(Configuration config, MergeSpec spec, int count, Events events)
            throws Exception {
        StreamExecutionEnvironment env = StreamExecutionEnvironment.getExecutionEnvironment(config);
        env.setParallelism(1).getConfig().enableObjectReuse();
        DataStream<RowData> input =
                env.fromSequence(0, count - 1)
                        .map(
                                place -> events.at(place.intValue()),
                                InternalTypeInfo.of(spec.schema()));
        SingleOutputStreamOperator<RowData> merged = Merge.ofRowData(spec).apply(input);
        merged.addSink(new Target(spec));
        merged.getSideOutput(Rejection.TAG).addSink(new Rejects()).name("rejects");
        AccountedJob job = new AccountedJob(new HashMap<>(), new ArrayList<>(), new HashMap<>());
        running = job;
        env.execute();
        running = null;
        job.checkAccounts(count);
        return job;
    }

    List<RejectReason> reasons() {
        return rejections.stream().map(Rejection::reason).toList();
    }

    private void checkAccounts(long events) {
        assertThat(
                        counters.get("eventsApplied")
                                + counters.get("eventsUnchanged")
                                + counters.get("eventsRejected"))
                .isEqualTo(events);
        assertThat(counters.get("eventsRejected"))
                .isEqualTo(rejections.stream().filter(each -> !each.applied()).count());
        for (RejectReason reason : RejectReason.values()) {
            assertThat(counters.get("reason." + reason + ".events"))
                    .isEqualTo(Collections.frequency(reasons(), reason));
        }
    }

    private static final class Target extends RichSinkFunction<RowData> {
        private static final long serialVersionUID = 1L;

        private final MergeSpec spec;
        private transient Function<RowData, Row> decoder;

        Target(MergeSpec spec) {
            this.spec = spec;
        }

        @Override
        public void open(OpenContext context) {
            decoder = Specs.decoder(spec.checked());
        }

        @Override
        public void invoke(RowData change, Context context) {
            Row row = decoder.apply(change);
            row.setKind(RowKind.INSERT);
            running.rows().put(row.getField(0), row);
        }

        /** The merge is chained to this, so it has finished and its metrics still exist. */
        @Override
        public void finish() {
            METRICS.getMetricsByIdentifiers(getRuntimeContext().getJobInfo().getJobId())
                    .forEach(
                            (name, metric) -> {
                                if (metric instanceof Counter counter) {
                                    running.counters()
                                            .put(
                                                    name.replaceFirst(".*\\.merge\\.", ""),
                                                    counter.getCount());
                                }
                            });
        }
    }

    private static final class Rejects implements SinkFunction<Rejection> {
        private static final long serialVersionUID = 1L;

        @Override
        public void invoke(Rejection rejection, Context context) {
            running.rejections().add(rejection);
        }
    }
}
