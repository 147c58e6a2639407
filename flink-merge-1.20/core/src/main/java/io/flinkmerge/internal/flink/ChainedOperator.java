package io.flinkmerge.internal.flink;

import org.apache.flink.streaming.api.operators.AbstractStreamOperator;
import org.apache.flink.streaming.api.operators.ChainingStrategy;

/** On Flink 1.20 an operator starts a task of its own, unless it asks to run in its input's. */
public abstract class ChainedOperator<T> extends AbstractStreamOperator<T> {

    private static final long serialVersionUID = 1L;

    protected ChainedOperator() {
        setChainingStrategy(ChainingStrategy.ALWAYS);
    }
}
