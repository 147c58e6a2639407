package io.flinkmerge.internal.strategy;

import io.flinkmerge.internal.cell.Cell;
import io.flinkmerge.internal.cell.CellLookup;
import io.flinkmerge.internal.cell.CellPieces;

import org.jspecify.annotations.Nullable;

import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

import static java.util.Objects.requireNonNull;

/**
 * One incoming array, applied by key to a stored one. Its elements apply in turn. The stored array
 * is scanned once, and the elements between two changed ones stay one piece.
 */
final class KeyedUpdate {

    /** Each repeat of a key rewrites its element, which without a limit takes quadratic time. */
    private static final long MAX_REWRITTEN_BYTES = 128 << 20;

    /** What the arrays hold for one incoming key. */
    private static final class Entry {
        @Nullable Cell value;
        boolean keepsPlace;
        boolean merged;
    }

    private record Change(Entry entry, Cell element, boolean removes) {}

    /** A stored element that an incoming key names. Only the first of a key keeps its place. */
    private record Match(Entry entry, int start, int next, boolean first) {}

    private final Elements elements;
    private final CellLookup<Entry> entries;
    private final List<Change> changes = new ArrayList<>();
    private int withoutKey;
    private long rewrittenBytes;

    KeyedUpdate(Elements elements, Cell incoming) {
        this.elements = elements;
        Cell body = elements.body(incoming);
        this.entries = new CellLookup<>(body.length() / Long.BYTES);
        for (int position = body.offset(); position < body.end(); ) {
            position = elements.read(body.bytes(), position);
            Cell key = elements.key();
            if (key == null) {
                withoutKey++;
            } else {
                Entry entry = entries.computeIfAbsent(key, unseen -> new Entry());
                changes.add(new Change(entry, elements.element(), elements.isRemoval()));
            }
        }
    }

    /** The updated array. An update applies once. */
    CellPieces applyTo(@Nullable Cell stored) throws OverflowException {
        Cell body = stored == null ? Cell.NO_BYTES : elements.body(stored);
        List<Match> matches = new ArrayList<>();
        int count = 0;
        int position = body.offset();
        for (; position < body.end(); count++) {
            int next = elements.read(body.bytes(), position);
            Cell key = elements.key();
            Entry entry = key == null ? null : entries.get(key.bytes(), key.offset(), key.length());
            if (entry != null) {
                // Another writer may have stored a key twice. Those elements merge into one.
                boolean first = entry.value == null;
                matches.add(new Match(entry, position, next, first));
                entry.value = first ? elements.element() : combine(entry, elements.element());
                entry.keepsPlace = true;
            }
            position = next;
        }
        Set<Entry> added = applyChanges();

        CellPieces array = new CellPieces();
        int copied = body.offset();
        for (Match match : matches) {
            elements.addRun(body.bytes(), copied, match.start(), array);
            if (match.first() && match.entry().keepsPlace) {
                elements.add(requireNonNull(match.entry().value), array);
            } else {
                count--;
            }
            copied = match.next();
        }
        elements.addRun(body.bytes(), copied, position, array);
        added.forEach(entry -> elements.add(requireNonNull(entry.value), array));
        elements.finish(array);
        int excess = count + added.size() - elements.arrayKey.limit();
        return excess > 0 ? withoutFirst(excess, array.toCell()) : array;
    }

    /** Throws if any incoming element was left out. */
    void checkKeys() throws MissingKeyException {
        if (withoutKey > 0) {
            throw new MissingKeyException(withoutKey, elements.arrayKey);
        }
    }

    /** Returns the entries that go last, in their order. */
    private Set<Entry> applyChanges() throws OverflowException {
        Set<Entry> added = new LinkedHashSet<>();
        for (Change change : changes) {
            Entry entry = change.entry();
            if (change.removes()) {
                entry.value = null;
                entry.keepsPlace = false;
                added.remove(entry);
            } else {
                entry.value = combine(entry, change.element());
                if (!entry.keepsPlace) {
                    added.add(entry);
                }
            }
        }
        return added;
    }

    private Cell combine(Entry entry, Cell incoming) throws OverflowException {
        if (!elements.arrayKey.mergesElements()) {
            return incoming;
        }
        if (entry.merged && entry.value != null) {
            rewrittenBytes += entry.value.length();
        }
        if (rewrittenBytes > MAX_REWRITTEN_BYTES) {
            throw new OverflowException(
                    "the array repeats a key so often that merging would rewrite over 128 MB");
        }
        entry.merged = true;
        return elements.merge(entry.value, incoming);
    }

    private CellPieces withoutFirst(int count, Cell array) {
        Cell body = elements.body(array);
        int position = body.offset();
        for (int i = 0; i < count; i++) {
            position = elements.read(body.bytes(), position);
        }
        CellPieces rest = new CellPieces();
        elements.addRun(body.bytes(), position, array.end(), rest);
        elements.finish(rest);
        return rest;
    }
}
