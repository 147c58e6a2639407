package io.flinkmerge.internal.strategy;

import io.flinkmerge.rejects.RejectReason;

import org.apache.flink.table.types.logical.LogicalType;

/** A result does not fit its column. The stored value stays. */
public final class OverflowException extends BadValueException {

    private static final long serialVersionUID = 1L;

    OverflowException(LogicalType type) {
        this(type.asSummaryString() + " overflow");
    }

    public OverflowException(String problem) {
        super(problem);
    }

    public static OverflowException ofVariant() {
        return new OverflowException("the value is nested too deep, or too large for VARIANT");
    }

    @Override
    public RejectReason reason() {
        return RejectReason.MERGE_FAILED;
    }
}
