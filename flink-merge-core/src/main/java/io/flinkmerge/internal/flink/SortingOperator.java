package io.flinkmerge.internal.flink;

import io.flinkmerge.internal.row.Event;

import org.apache.flink.api.common.typeutils.TypeSerializer;
import org.apache.flink.runtime.execution.Environment;
import org.apache.flink.runtime.memory.MemoryManager;
import org.apache.flink.streaming.api.operators.InputSelectable;
import org.apache.flink.streaming.api.operators.InputSelection;
import org.apache.flink.streaming.api.operators.StreamOperatorParameters;

import org.jspecify.annotations.Nullable;

import java.io.Serializable;

/**
 * The merge's operator in batch mode. It sorts its input itself, and passes it to the driver when
 * all has come: key by key, first the preloaded rows in their order and then the events by
 * timestamp.
 */
final class SortingOperator<T> extends MergeOperator<T> implements InputSelectable {
    private static final long serialVersionUID = 1L;

    /**
     * How to sort.
     *
     * @param dropsUnmatchedRows whether a preloaded row matters only if its key has an event. There
     *     must then be one input of events, and it is read first.
     */
    record Settings(TypeSerializer<Event> events, boolean dropsUnmatchedRows)
            implements Serializable {}

    private final Environment environment;
    private final Settings settings;
    private final boolean preloads;
    private final boolean sorts;
    private InputSelection selection;

    SortingOperator(
            StreamOperatorParameters<T> parameters, Driver.Factory<T> factory, Settings settings) {
        super(parameters, factory);
        this.environment = parameters.getContainingTask().getEnvironment();
        this.settings = settings;
        this.preloads = factory.preloads();
        this.sorts = factory.needsSorting();
        this.selection =
                preloads && settings.dropsUnmatchedRows()
                        ? InputSelection.SECOND
                        : InputSelection.ALL;
    }

    @Override
    Driver wrap(Driver driver) {
        if (!sorts) {
            return driver;
        }
        MemoryManager memory = environment.getMemoryManager();
        int pages = (int) (managedMemory.size() / memory.getPageSize());
        return new Sorting(
                driver,
                new EventSorter(settings.events(), memory, pages, environment.getIOManager()));
    }

    @Override
    public InputSelection nextSelection() {
        return selection;
    }

    @Override
    public void endInput(int inputId) throws Exception {
        if (inputId == 2) {
            selection = InputSelection.ALL;
        }
        super.endInput(inputId);
    }

    private final class Sorting implements Driver {
        private final Driver driver;
        private final EventSorter sorter;

        private final @Nullable KeyFilter keysWithEvents =
                preloads && settings.dropsUnmatchedRows() ? new KeyFilter() : null;

        private long rows;

        Sorting(Driver driver, EventSorter sorter) {
            this.driver = driver;
            this.sorter = sorter;
        }

        @Override
        public void onEvent(Event event, long timestamp) throws Exception {
            if (keysWithEvents != null) {
                keysWithEvents.add(event.key());
            }
            sorter.add(event, timestamp);
        }

        @Override
        public void onPreloadedRow(Event row) throws Exception {
            if (++rows == 1 && keysWithEvents != null) {
                keysWithEvents.shrink();
            }
            if (keysWithEvents == null || keysWithEvents.mayHold(row.key())) {
                sorter.add(row, BatchOrder.ofLoadedRow(rows));
            }
        }

        @Override
        public void onAllInputEnded() throws Exception {
            sorter.drain(this::pass);
            driver.onAllInputEnded();
        }

        private void pass(SortedEvent next) throws Exception {
            if (Thread.interrupted()) {
                throw new InterruptedException("The task was cancelled.");
            } else if (preloads && BatchOrder.isLoadedRow(next.timestamp())) {
                driver.onPreloadedRow(next.event());
            } else {
                driver.onEvent(next.event(), next.timestamp());
            }
        }

        @Override
        public void close() throws Exception {
            try (sorter) {
                driver.close();
            }
        }
    }
}
