package io.flinkmerge.table.failure;

import org.apache.flink.types.Row;

import org.jspecify.annotations.Nullable;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/**
 * Seeded events, and the rows that they must leave. Each event adds its own number to a key's total
 * or trail, so one that is lost, repeated or out of turn shows.
 */
final class Workload {

    /** No event arrives further out of order than this, so none is late. */
    static final int DISORDER = 20;

    /** How many events a slice holds: enough to move the watermark past most of them. */
    private static final int SLICE = 4 * DISORDER;

    private static final int HOT_KEYS = 4;
    private static final int STORED_KEYS = 40;

    /** An event of the first or second feed. */
    record Event(
            int feed,
            long id,
            @Nullable String name,
            long amount,
            @Nullable Long mark,
            long time,
            boolean deletes) {

        Row toRow() {
            Long[] trail = mark == null ? null : new Long[] {mark};
            return Row.of(id, name, amount, trail, time, deletes);
        }
    }

    private final Scenario scenario;
    private final Random random;
    private final List<Event> sent = new ArrayList<>();

    Workload(Scenario scenario, Random random) {
        this.scenario = scenario;
        this.random = random;
    }

    /** The rows that the target holds beforehand. */
    List<Row> storedRows() {
        return LongStream.range(0, scenario.preloads() || scenario.looksUp() ? STORED_KEYS : 0)
                .mapToObj(id -> Row.of(id, "stored", 1_000_000L, new Long[] {-id}, 0L))
                .toList();
    }

    List<Event> nextSlice() {
        List<Event> slice = new ArrayList<>();
        for (int i = 1; i <= SLICE; i++) {
            slice.add(eventAt(sent.size() + i));
        }
        for (int i = 0; scenario.byWatermark() && i < SLICE; i += DISORDER) {
            Collections.shuffle(slice.subList(i, i + DISORDER), random);
        }
        sent.addAll(slice);
        return slice;
    }

    /** The plain fold of all the slices so far. */
    Collection<Row> expectedRows() {
        Map<Object, Row> rows = new HashMap<>();
        storedRows().forEach(row -> rows.put(row.getField(0), row));
        if (scenario.statement() == Scenario.Statement.GROUP_BY) {
            // The query's sum replaces the stored one.
            sent.stream()
                    .map(event -> rows.get(event.id()))
                    .filter(Objects::nonNull)
                    .forEach(row -> row.setField(2, 0L));
        }
        sent.stream()
                .sorted(Comparator.comparingLong(Event::time))
                .forEach(event -> rows.compute(event.id(), (id, row) -> fold(row, event)));
        return rows.values();
    }

    /** Whether some event has asked for the key's row to be deleted. */
    boolean deletes(long id) {
        return sent.stream().anyMatch(event -> event.id() == id && event.deletes());
    }

    private @Nullable Row fold(@Nullable Row stored, Event event) {
        if (event.deletes()) {
            return null;
        }
        Row row = stored != null ? stored : Row.of(event.id(), null, 0L, null, null);
        row.setField(2, row.<Long>getFieldAs(2) + event.amount());
        if (scenario.statement().isUpdating()) {
            return row;
        }
        if (event.name() != null) {
            row.setField(1, event.name());
        }
        if (event.mark() != null) {
            Stream<Long> trail = Stream.ofNullable(row.<Long[]>getFieldAs(3)).flatMap(Stream::of);
            row.setField(3, Stream.concat(trail, Stream.of(event.mark())).toArray(Long[]::new));
        }
        row.setField(4, event.time());
        return row;
    }

    /**
     * A few keys are hot. The others come and go, so that no later event mends a wrong row, though
     * some return after they have expired. Feeds have no order between them but the watermark's, so
     * without it they delete nothing.
     */
    private Event eventAt(long time) {
        boolean twoFeeds = scenario.statement() == Scenario.Statement.STATEMENT_SET;
        boolean hot = random.nextInt(4) == 0;
        int feed = twoFeeds ? (int) time % 2 : 0;
        boolean returns = scenario.looksUp() && random.nextInt(3) == 0;
        long passing = returns ? random.nextLong(1 + time / 4) : time / 4 + random.nextInt(8);
        boolean mayDelete = twoFeeds ? scenario.byWatermark() : !scenario.statement().isUpdating();
        return new Event(
                feed,
                hot ? random.nextInt(HOT_KEYS) : HOT_KEYS + passing,
                feed == 0 && random.nextBoolean() ? "name" + time : null,
                time,
                twoFeeds && feed == 0 ? null : time,
                time,
                !hot && mayDelete && random.nextInt(5) == 0);
    }
}
