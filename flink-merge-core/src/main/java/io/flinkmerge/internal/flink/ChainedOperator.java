package io.flinkmerge.internal.flink;

import org.apache.flink.streaming.api.operators.AbstractStreamOperator;

/** An operator that runs in the task of its input. The build for Flink 1.20 replaces this class. */
public abstract class ChainedOperator<T> extends AbstractStreamOperator<T> {

    private static final long serialVersionUID = 1L;
}
