package io.flinkmerge.internal.partial;

import io.flinkmerge.internal.flink.KeyedBackend;
import io.flinkmerge.internal.fold.FoldResult;
import io.flinkmerge.internal.fold.FoldResult.Outcome;
import io.flinkmerge.internal.partial.PendingWrite.Step;
import io.flinkmerge.internal.row.Event;
import io.flinkmerge.internal.row.EventLayout;
import io.flinkmerge.internal.row.Key;
import io.flinkmerge.internal.spec.CheckedSpec;
import io.flinkmerge.internal.state.EventSerializer;
import io.flinkmerge.internal.state.SerializerTypeInfo;

import org.apache.flink.api.common.state.ListState;
import org.apache.flink.api.common.state.ListStateDescriptor;

import org.jspecify.annotations.Nullable;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;

/**
 * The events of the changes that a merge holds back, in state. If such a change is refused after a
 * restore, only these can tell the events at fault from the others.
 *
 * <p>An event's sequence holds a hash of the row before it, one of the row after it, and whether it
 * was rejected. So a list is known to be whole without folding it.
 */
public final class HeldEvents {

    private static final String STATE = "held-events";
    private static final int HASH_BITS = 31;
    private static final long HASH_MASK = (1L << HASH_BITS) - 1;
    private static final long REJECTED = 1L << (2 * HASH_BITS);

    private final EventSerializer serializer;
    private final Function<Key, ListState<Event>> lists;

    HeldEvents(CheckedSpec spec, Function<Key, ListState<Event>> lists) {
        this.serializer = new EventSerializer(new EventLayout(spec).layout());
        this.lists = lists;
    }

    public static HeldEvents in(KeyedBackend backend, CheckedSpec spec) {
        ListState<Event> state =
                backend.context()
                        .getListState(
                                new ListStateDescriptor<>(STATE, SerializerTypeInfo.events(spec)));
        return new HeldEvents(
                spec,
                key -> {
                    backend.select(key);
                    return state;
                });
    }

    void add(Event event, byte @Nullable [] before, FoldResult result) throws IOException {
        long marks =
                (hash(before) << HASH_BITS)
                        | hash(result.row())
                        | (result.outcome() == Outcome.REJECTED ? REJECTED : 0);
        try {
            lists.apply(event.key()).add(event.withSequence(marks));
        } catch (Exception e) {
            throw new IOException("Cannot store a held event.", e);
        }
    }

    /** The key's events if they lead from the one row to the other, and otherwise none. */
    List<Step> between(Key key, byte @Nullable [] first, byte @Nullable [] last)
            throws IOException {
        List<Step> steps = new ArrayList<>();
        long row = hash(first);
        for (Event event : read(key)) {
            long marks = event.sequence();
            if (((marks >>> HASH_BITS) & HASH_MASK) != row) {
                return List.of();
            }
            row = marks & HASH_MASK;
            Outcome outcome = (marks & REJECTED) == 0 ? Outcome.APPLIED : Outcome.REJECTED;
            steps.add(new Step(serializer.current(event), outcome, null));
        }
        return row == hash(last) ? steps : List.of();
    }

    void clear(Key key) {
        lists.apply(key).clear();
    }

    private Iterable<Event> read(Key key) throws IOException {
        try {
            return lists.apply(key).get();
        } catch (Exception e) {
            throw new IOException("Cannot read the held events.", e);
        }
    }

    private static long hash(byte @Nullable [] row) {
        return Arrays.hashCode(row) & HASH_MASK;
    }
}
