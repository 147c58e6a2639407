package io.flinkmerge.internal.processor;

import io.flinkmerge.internal.row.Event;
import io.flinkmerge.internal.row.EventLayout;
import io.flinkmerge.internal.spec.CheckedSpec;
import io.flinkmerge.internal.state.EventSerializer;
import io.flinkmerge.internal.state.SerializerTypeInfo;

import org.apache.flink.api.common.functions.RuntimeContext;
import org.apache.flink.api.common.state.MapState;
import org.apache.flink.api.common.state.MapStateDescriptor;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.api.java.tuple.Tuple2;

import java.util.Objects;
import java.util.PrimitiveIterator;

/**
 * Events that wait in the state backend, under the current key. Each has an entry of its own, so a
 * hot key costs no more for each event than any other.
 */
public final class SpilledEvents {

    /** Receives released events. It must leave the current key as it found it. */
    public interface Receiver {
        void accept(Event event) throws Exception;
    }

    /** How many events of a key wait for each time. */
    public static MapStateDescriptor<Long, Integer> countsDescriptor() {
        return new MapStateDescriptor<>("waiting-counts", Types.LONG, Types.INT);
    }

    private final MapState<Long, Integer> counts;
    private final MapState<Tuple2<Long, Integer>, Event> events;
    private final EventSerializer serializer;
    private final TieOrder tieOrder;

    public SpilledEvents(CheckedSpec spec, RuntimeContext context) {
        TypeInformation<Tuple2<Long, Integer>> timeAndPlace = Types.TUPLE(Types.LONG, Types.INT);
        serializer = new EventSerializer(new EventLayout(spec).layout());
        counts = context.getMapState(countsDescriptor());
        events =
                context.getMapState(
                        new MapStateDescriptor<>(
                                "waiting-events", timeAndPlace, SerializerTypeInfo.events(spec)));
        tieOrder = new TieOrder(spec);
    }

    /** Adds an event, and says whether it is the first of its key and time, which needs a timer. */
    public boolean add(Event event) throws Exception {
        int count = count(event.time());
        counts.put(event.time(), count + 1);
        events.put(Tuple2.of(event.time(), count), event);
        return count == 0;
    }

    public int count(long time) throws Exception {
        return Objects.requireNonNullElse(counts.get(time), 0);
    }

    /** Removes the events that wait for the given time, and hands them over in order. */
    public void release(long time, Receiver receiver) throws Exception {
        int count = count(time);
        counts.remove(time);
        PrimitiveIterator.OfInt places =
                tieOrder.places(count, place -> get(time, place)).iterator();
        while (places.hasNext()) {
            int place = places.nextInt();
            Event event = get(time, place);
            events.remove(Tuple2.of(time, place));
            receiver.accept(event);
        }
    }

    private Event get(long time, int place) throws Exception {
        return serializer.current(events.get(Tuple2.of(time, place)));
    }
}
