package io.flinkmerge.table.internal.delegate.preload;

import io.flinkmerge.mode.OutputMode;
import io.flinkmerge.table.internal.delegate.DelegatedTable;
import io.flinkmerge.table.internal.delegate.scan.DelegatedScan;
import io.flinkmerge.table.internal.delegate.sink.DelegatedSink;

import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.table.data.RowData;

import java.util.Optional;

/** The scan that brings a target's rows into state, or the reason why there can be none. */
public sealed interface TargetScan {

    /** Finds out whether, and how, the rows that are in the table now can be read to an end. */
    static TargetScan of(DelegatedTable target) {
        DelegatedTable table = target.asTarget();
        if (new DelegatedSink(table).mode() == OutputMode.APPEND) {
            return impossible(table, "does not take upserts");
        } else if (!table.hasSource()) {
            return impossible(table, "cannot be read");
        } else if (!table.profile().scansInKeyOrder(table)) {
            return impossible(table, "does not keep the order of a key's changes");
        }
        // Connectors that can follow a table, as Paimon does, stop at its end in batch mode.
        DelegatedTable whole =
                table.withOptions(options -> table.profile().configurePreload(options, table))
                        .inBatchMode();
        Optional<DelegatedScan> scan = DelegatedScan.find(whole);
        if (scan.isEmpty()) {
            return impossible(table, "cannot be scanned");
        }
        return scan.get().isBounded()
                ? new Possible(table, scan.get())
                : impossible(table, "cannot be read to an end");
    }

    private static TargetScan impossible(DelegatedTable table, String fault) {
        return new Impossible("connector '" + table.connector() + "' " + fault);
    }

    /**
     * The target cannot be preloaded.
     *
     * @param reason a clause to follow "because", free of secrets
     */
    record Impossible(String reason) implements TargetScan {}

    /** The target can be read to an end. */
    record Possible(DelegatedTable table, DelegatedScan scan) implements TargetScan {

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
            // A batch job has neither checkpoints nor draining; only a missing table needs care.
            return table.isBatch() && table.profile().missingTableException() == null
                    ? scan.read(env, uid)
                    : new PreloadEnvironment(env, table).read(scan, uid);
        }
    }
}
