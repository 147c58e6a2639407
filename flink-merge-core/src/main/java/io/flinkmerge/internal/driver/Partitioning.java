package io.flinkmerge.internal.driver;

import io.flinkmerge.internal.flink.KeyedBackend;
import io.flinkmerge.internal.row.Key;

import org.apache.flink.api.common.state.ValueState;
import org.apache.flink.api.common.state.ValueStateDescriptor;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.util.FlinkRuntimeException;

import java.io.IOException;

/**
 * Whose hash places a row in its key group. Each key group records it, because rows that were
 * stored under one hash cannot be found under the other. State holds the constants' names.
 */
enum Partitioning {
    PRIMARY_KEY("shuffled by the primary key"),
    STREAM_KEY("left partitioned by the stream's own key");

    private final String description;

    Partitioning(String description) {
        this.description = description;
    }

    /**
     * Marks new state, and checks restored state.
     *
     * @return whether the state was restored. Flink's own answer is yes for a new operator too, if
     *     it is chained to one that has state.
     */
    boolean claim(KeyedBackend backend) throws IOException {
        ValueState<String> mark =
                backend.context()
                        .getState(new ValueStateDescriptor<>("partitioning", Types.STRING));
        boolean restored = false;
        for (Key group : backend.groupKeys()) {
            backend.select(group);
            String found = mark.value();
            if (found == null) {
                mark.update(name());
            } else if (found.equals(name())) {
                restored = true;
            } else {
                throw new FlinkRuntimeException(
                        String.format(
                                "Cannot restore the merge's state: its events were %s, and are now %s."
                                        + " Only a single stream from reinterpretAsKeyedStream, without"
                                        + " initial rows, is left partitioned. Keep the inputs as they"
                                        + " were, or start without the savepoint.",
                                valueOf(found).description, description));
            }
        }
        return restored;
    }
}
