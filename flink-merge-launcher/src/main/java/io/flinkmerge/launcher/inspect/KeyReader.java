package io.flinkmerge.launcher.inspect;

import io.flinkmerge.internal.row.CellSchema;
import io.flinkmerge.internal.row.Event;
import io.flinkmerge.internal.row.StoredRow;
import io.flinkmerge.launcher.flink.SavedMerge;

import org.apache.flink.api.common.functions.OpenContext;
import org.apache.flink.api.common.state.ListState;
import org.apache.flink.api.common.state.ListStateDescriptor;
import org.apache.flink.api.common.state.MapState;
import org.apache.flink.api.common.state.MapStateDescriptor;
import org.apache.flink.api.common.state.ValueState;
import org.apache.flink.api.common.state.ValueStateDescriptor;
import org.apache.flink.api.java.tuple.Tuple2;
import org.apache.flink.state.api.functions.KeyedStateReaderFunction;
import org.apache.flink.util.Collector;

import org.jspecify.annotations.Nullable;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * Visits every key of a merge's state, and describes what belongs to the wanted one. Events may
 * wait under the key of their key group, so it is their own columns that count.
 */
public final class KeyReader extends KeyedStateReaderFunction<Object, KeyReader.Finding> {
    private static final long serialVersionUID = 1L;

    /** In the order in which they are printed, and in which events of one time arrived. */
    public enum Kind {
        ROW,
        SPILLED_EVENT,
        LISTED_EVENT,
        /** Shows how keys are spelled. */
        OTHER_KEY,
        /** Flink stops reading at a key for which nothing is emitted. */
        NOTHING
    }

    /** A line to print. Its time is the one that an event waits for. */
    public record Finding(Kind kind, long time, String text) {
        private static final Finding NOTHING = new Finding(Kind.NOTHING, Event.NO_TIME, "");

        static List<Finding> of(StoredRow row) {
            return StateText.of(row).stream()
                    .map(line -> new Finding(Kind.ROW, Event.NO_TIME, line))
                    .toList();
        }

        static Finding ofOtherKey(CellSchema layout, byte[] cells) {
            return new Finding(Kind.OTHER_KEY, Event.NO_TIME, StateText.keyOf(layout, cells));
        }
    }

    private final WantedKey wanted;
    private final ValueStateDescriptor<StoredRow> rowState;
    private final @Nullable MapStateDescriptor<Tuple2<Long, Integer>, Event> spilledState;
    private final List<ListStateDescriptor<Event>> listStates;

    private transient ValueState<@Nullable StoredRow> rows;
    private transient @Nullable MapState<Tuple2<Long, Integer>, Event> spilled;
    private transient List<ListState<Event>> lists;
    private transient boolean hasShownOtherKey;

    KeyReader(SavedMerge merge, WantedKey wanted) {
        this.wanted = wanted;
        this.rowState = merge.rows();
        this.spilledState = merge.spilledEvents().orElse(null);
        this.listStates = merge.eventLists();
    }

    @Override
    public void open(OpenContext context) {
        rows = getRuntimeContext().getState(rowState);
        spilled = spilledState == null ? null : getRuntimeContext().getMapState(spilledState);
        lists = listStates.stream().map(getRuntimeContext()::getListState).toList();
    }

    @Override
    public void readKey(Object key, Context context, Collector<Finding> out) throws Exception {
        out.collect(Finding.NOTHING);
        StoredRow row = rows.value();
        if (row != null && isWanted(row.layout(), row.cells(), out)) {
            Finding.of(row).forEach(out::collect);
        }
        if (spilled != null) {
            Map<Integer, List<Event>> byArrival = new TreeMap<>();
            for (Map.Entry<Tuple2<Long, Integer>, Event> entry : spilled.entries()) {
                Event event = entry.getValue();
                if (!isWanted(event.layout(), event.cells(), out)) {
                    break;
                }
                byArrival.computeIfAbsent(entry.getKey().f1, place -> new ArrayList<>()).add(event);
            }
            byArrival.values().stream()
                    .flatMap(List::stream)
                    .forEach(event -> out.collect(waiting(Kind.SPILLED_EVENT, event)));
        }
        for (ListState<Event> list : lists) {
            for (Event event : list.get()) {
                if (isWanted(event.layout(), event.cells(), out)) {
                    out.collect(waiting(Kind.LISTED_EVENT, event));
                }
            }
        }
    }

    private boolean isWanted(CellSchema layout, byte[] cells, Collector<Finding> out) {
        boolean isWanted = wanted.isKeyOf(layout, cells);
        if (!isWanted && !hasShownOtherKey) {
            hasShownOtherKey = true;
            out.collect(Finding.ofOtherKey(layout, cells));
        }
        return isWanted;
    }

    private static Finding waiting(Kind kind, Event event) {
        return new Finding(kind, event.time(), StateText.of(event));
    }
}
