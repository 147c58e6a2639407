package io.flinkmerge.internal.fold;

import io.flinkmerge.internal.row.InputRow;
import io.flinkmerge.internal.row.InputRow.Flag;

import org.jspecify.annotations.Nullable;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.function.Function;
import java.util.function.LongSupplier;
import java.util.function.ObjIntConsumer;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * A B-tree of rows in pages. An entry for a page has the number of that page's last row, and
 * columns that sort as that row does and, unless the entry is opaque, sum the page up. So a change
 * reads and writes one path.
 *
 * <p>Pages split when they are full and go when they are empty; they never join.
 */
final class RowTree {

    static final int PAGE_SIZE = 16;

    private final Pages pages;
    private final long root;
    private final Comparator<InputRow> order;
    private final Function<List<InputRow>, InputRow> summary;
    private final LongSupplier newPage;

    RowTree(
            Pages pages,
            long root,
            Comparator<InputRow> order,
            Function<List<InputRow>, InputRow> summary,
            LongSupplier newPage) {
        this.pages = pages;
        this.root = root;
        this.order = order;
        this.summary = summary;
        this.newPage = newPage;
    }

    /** Entries that stand for all the rows, in order. An opaque page gives its own. */
    List<InputRow> summaries() {
        return opened(top()).toList();
    }

    private Stream<InputRow> opened(List<InputRow> entries) {
        return entries.stream()
                .flatMap(
                        each ->
                                each.is(Flag.OPAQUE)
                                        ? opened(pages.get(each.page()))
                                        : Stream.of(each));
    }

    private List<InputRow> top() {
        return pages.get(root);
    }

    void add(InputRow row) {
        change(row, (leaf, place) -> leaf.add(place, row));
    }

    /** Removes a row that the tree has. */
    void remove(InputRow row) {
        change(row, (leaf, place) -> leaf.remove(place));
    }

    /** The first row that does not sort before the given one. */
    @Nullable InputRow ceiling(InputRow row) {
        List<InputRow> entries = top();
        for (int place = placeOf(row, entries);
                place < entries.size();
                place = placeOf(row, entries)) {
            if (entries.get(place).page() == 0) {
                return entries.get(place);
            }
            entries = pages.get(entries.get(place).page());
        }
        return null;
    }

    /** Tests the rows in order until one passes, and says whether one did. */
    boolean anyMatch(Predicate<InputRow> test) {
        return anyMatch(top(), test);
    }

    private boolean anyMatch(List<InputRow> entries, Predicate<InputRow> test) {
        return entries.stream()
                .anyMatch(
                        each ->
                                each.page() == 0
                                        ? test.test(each)
                                        : anyMatch(pages.get(each.page()), test));
    }

    private void change(InputRow row, ObjIntConsumer<List<InputRow>> edit) {
        List<InputRow> entries = changed(top(), row, edit);
        if (entries.size() > PAGE_SIZE) {
            entries = store(newPage.getAsLong(), entries);
        } else if (entries.size() == 1 && entries.get(0).page() != 0) {
            long only = entries.get(0).page();
            entries = pages.get(only);
            pages.put(only, List.of());
        }
        pages.put(root, entries);
    }

    private List<InputRow> changed(
            List<InputRow> entries, InputRow row, ObjIntConsumer<List<InputRow>> edit) {
        int place = placeOf(row, entries);
        if (entries.isEmpty() || entries.get(0).page() == 0) {
            edit.accept(entries, place);
        } else {
            place = Math.min(place, entries.size() - 1);
            long page = entries.remove(place).page();
            entries.addAll(place, store(page, changed(pages.get(page), row, edit)));
        }
        return entries;
    }

    /** Returns an entry for each page that they now take: none, one or two. */
    private List<InputRow> store(long page, List<InputRow> entries) {
        List<InputRow> stored = new ArrayList<>();
        if (entries.size() > PAGE_SIZE) {
            int half = entries.size() / 2;
            stored.addAll(store(page, entries.subList(0, half)));
            stored.addAll(store(newPage.getAsLong(), entries.subList(half, entries.size())));
            return stored;
        }
        pages.put(page, entries);
        if (!entries.isEmpty()) {
            stored.add(summary.apply(entries).withPage(page));
        }
        return stored;
    }

    private int placeOf(InputRow row, List<InputRow> entries) {
        int found = Collections.binarySearch(entries, row, order);
        return found >= 0 ? found : -found - 1;
    }
}
