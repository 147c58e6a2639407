package io.flinkmerge.internal.topology;

import io.flinkmerge.internal.row.Event;
import io.flinkmerge.internal.spec.CheckedSpec;

import org.apache.flink.streaming.api.operators.AbstractStreamOperator;
import org.apache.flink.streaming.api.operators.BoundedMultiInput;
import org.apache.flink.streaming.api.operators.InputSelectable;
import org.apache.flink.streaming.api.operators.InputSelection;
import org.apache.flink.streaming.api.operators.TwoInputStreamOperator;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;

import java.util.BitSet;

/**
 * Spares a batch MERGE the sorting of target rows that no source row can match. It reads the source
 * first and notes its keys' hashes in a bit set of fixed size, which may pass a row too many but
 * never one too few. Both inputs must be partitioned by key.
 */
final class UnmatchedRowFilter extends AbstractStreamOperator<Event>
        implements TwoInputStreamOperator<Event, Event, Event>, BoundedMultiInput, InputSelectable {

    private static final long serialVersionUID = 1L;

    /** 8 MB, in which a million keys let through one unmatched row in 70. */
    private static final int BITS = 1 << 26;

    private final BitSet sourceKeys = new BitSet();
    private boolean sourceEnded;

    /** Whether the specification leaves alone every row that no event matches. */
    static boolean suits(CheckedSpec spec) {
        return spec.isStatement() && !spec.actsOnUnmatchedRows();
    }

    @Override
    public InputSelection nextSelection() {
        return sourceEnded ? InputSelection.SECOND : InputSelection.FIRST;
    }

    @Override
    public void processElement1(StreamRecord<Event> sourceRow) {
        sourceKeys.set(bitOf(sourceRow));
    }

    @Override
    public void processElement2(StreamRecord<Event> targetRow) {
        if (sourceKeys.get(bitOf(targetRow))) {
            output.collect(targetRow);
        }
    }

    @Override
    public void endInput(int inputId) {
        sourceEnded |= inputId == 1;
    }

    private static int bitOf(StreamRecord<Event> record) {
        return record.getValue().key().hashCode() & (BITS - 1);
    }
}
