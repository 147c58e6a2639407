package io.flinkmerge.internal.database;

import io.flinkmerge.internal.fold.Pages;
import io.flinkmerge.internal.processor.KeyRun;
import io.flinkmerge.internal.row.InputRow;
import io.flinkmerge.internal.row.Key;

import org.jspecify.annotations.Nullable;

import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

import static java.util.Objects.requireNonNull;

/**
 * All that an open transaction has done outside the database: its changes to the {@link Memory},
 * and what became of its steps. It can be undone to any earlier point, as the transaction can.
 */
public final class Draft {

    /**
     * What became of a step.
     *
     * @param folded null if it was parked
     * @param write what it alone did to the table
     */
    record Fate(Step step, KeyRun.@Nullable Result folded, RowWrite.@Nullable Kind write) {}

    /** Edits of a key's pages, on top of those in memory unless they were cleared. */
    private record PageEdits(boolean cleared, Map<Long, List<InputRow>> pages) {}

    private final Memory memory;
    private final Map<Key, Optional<byte[]>> rows = new HashMap<>();
    private final Map<Key, PageEdits> pages = new HashMap<>();
    private final Map<Key, List<Step>> parked = new LinkedHashMap<>();
    private final List<Fate> fates = new ArrayList<>();
    private final List<Runnable> undoing = new ArrayList<>();

    public Draft(Memory memory) {
        this.memory = memory;
    }

    /** A point that {@link #undoTo} can return to. The start is 0. */
    int mark() {
        return undoing.size();
    }

    void undoTo(int mark) {
        while (undoing.size() > mark) {
            undoing.remove(undoing.size() - 1).run();
        }
    }

    byte @Nullable [] row(Key key) throws IOException {
        Optional<byte[]> edited = rows.get(key);
        return edited == null ? memory.row(key) : edited.orElse(null);
    }

    void setRow(Key key, byte @Nullable [] row) {
        put(rows, key, Optional.ofNullable(row));
    }

    public Pages pages(Key key) {
        return new Pages() {
            @Override
            public List<InputRow> get(long page) {
                PageEdits edits = pages.get(key);
                return edits == null || (!edits.cleared() && !edits.pages().containsKey(page))
                        ? memory.pages(key).get(page)
                        : new ArrayList<>(edits.pages().getOrDefault(page, List.of()));
            }

            @Override
            public void put(long page, List<InputRow> entries) {
                if (!pages.containsKey(key)) {
                    Draft.this.put(pages, key, new PageEdits(false, new HashMap<>()));
                }
                Draft.this.put(requireNonNull(pages.get(key)).pages(), page, List.copyOf(entries));
            }

            @Override
            public void clear() {
                Draft.this.put(pages, key, new PageEdits(true, new HashMap<>()));
            }
        };
    }

    boolean isParked(Key key) throws IOException {
        List<Step> edited = parked.get(key);
        return !(edited == null ? memory.parked(key) : edited).isEmpty();
    }

    void park(Step step) throws IOException {
        List<Step> line = parked(step.key());
        put(parked, step.key(), line);
        line.add(step);
        undoing.add(() -> line.remove(line.size() - 1));
        add(new Fate(step, null, null));
    }

    /** Ends the wait of the key's parked steps, and returns them. */
    List<Step> unpark(Key key) throws IOException {
        List<Step> line = parked(key);
        put(parked, key, new ArrayList<>());
        return line;
    }

    void add(Fate fate) {
        fates.add(fate);
        undoing.add(() -> fates.remove(fates.size() - 1));
    }

    List<Fate> fates() {
        return fates;
    }

    /** Makes it all final, and returns the fates. */
    List<Fate> commit() throws IOException {
        pages.forEach(
                (key, edits) -> {
                    Pages kept = memory.pages(key);
                    if (edits.cleared()) {
                        kept.clear();
                    }
                    edits.pages().forEach(kept::put);
                });
        for (Map.Entry<Key, Optional<byte[]>> row : rows.entrySet()) {
            memory.setRow(row.getKey(), row.getValue().orElse(null));
        }
        for (Map.Entry<Key, List<Step>> line : parked.entrySet()) {
            memory.setParked(line.getKey(), line.getValue());
        }
        List<Fate> committed = List.copyOf(fates);
        List.of(rows, pages, parked).forEach(Map::clear);
        fates.clear();
        undoing.clear();
        return committed;
    }

    private List<Step> parked(Key key) throws IOException {
        List<Step> edited = parked.get(key);
        return edited == null ? new ArrayList<>(memory.parked(key)) : edited;
    }

    private <K, V> void put(Map<K, V> map, K key, V value) {
        V old = map.put(key, value);
        undoing.add(() -> map.compute(key, (same, now) -> old));
    }
}
