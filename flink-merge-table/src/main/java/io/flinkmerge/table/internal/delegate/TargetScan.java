package io.flinkmerge.table.internal.delegate;

import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.table.data.RowData;

/** The scan that brings a target's rows into state, or the reason why there can be none. */
public sealed interface TargetScan {

    /**
     * The target cannot be preloaded.
     *
     * @param reason a clause to follow "because", free of secrets
     */
    record Impossible(String reason) implements TargetScan {}

    /** The target can be read to an end. */
    final class Possible implements TargetScan {

        private final Connector connector;
        private final TableContext context;
        private final DelegatedScan scan;

        Possible(Connector connector, TableContext context, DelegatedScan scan) {
            this.connector = connector;
            this.context = context;
            this.scan = scan;
        }

        /**
         * The target's rows, or its changelog with each key in order. A delete may hold only its
         * key, and watermarks mean nothing.
         *
         * <p>The stream ends normally only if the scan was complete. An unfinished scan starts
         * again after any restore, and fails when the job is drained.
         *
         * @param uid the start of the operators' uids
         */
        public DataStream<RowData> read(StreamExecutionEnvironment env, String uid) {
            // A batch job has neither checkpoints nor draining; only a missing topic needs care.
            if (context.isBatch() && !connector.is(Connector.UPSERT_KAFKA)) {
                return scan.read(env, uid);
            }
            return new PreloadEnvironment(env, connector, context).read(scan, uid);
        }
    }
}
