package io.flinkmerge.internal.partial;

import io.flinkmerge.internal.row.Event;

import org.apache.flink.api.common.state.ListState;

import java.util.List;

/** One key's list of events. */
record MemoryList(List<Event> get) implements ListState<Event> {

    @Override
    public void add(Event event) {
        get.add(event);
    }

    @Override
    public void addAll(List<Event> events) {
        get.addAll(events);
    }

    @Override
    public void update(List<Event> events) {
        clear();
        addAll(events);
    }

    @Override
    public void clear() {
        get.clear();
    }
}
