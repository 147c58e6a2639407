package io.flinkmerge.benchmarks.job;

import io.flinkmerge.benchmarks.workload.Events;

import org.apache.flink.table.data.RowData;
import org.apache.flink.table.functions.LookupFunction;

import org.jspecify.annotations.Nullable;

import java.io.InterruptedIOException;
import java.util.Collection;
import java.util.List;

/** A target that takes 2 ms for one key. It has every key, except in a checking run. */
public final class SlowLookup extends LookupFunction {
    private static final long serialVersionUID = 1L;
    private static final long MILLIS = 2;

    private transient @Nullable Events rows;

    @Override
    public Collection<RowData> lookup(RowData key) throws InterruptedIOException {
        Trial trial = Rig.current().trial();
        if (rows == null) {
            rows = new Events(trial.workload());
        }
        try {
            Thread.sleep(MILLIS);
        } catch (InterruptedException cancelled) {
            Thread.currentThread().interrupt();
            throw new InterruptedIOException();
        }
        return trial.check() ? List.of() : List.of(rows.fullRow(key.getLong(0), 0));
    }
}
