package io.flinkmerge.internal.fold;

import io.flinkmerge.internal.row.InputRow;
import io.flinkmerge.internal.row.InputRow.Role;

import org.jspecify.annotations.Nullable;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.Predicate;

import static java.util.Objects.requireNonNull;

/**
 * Many live rows. One tree finds them by their columns, and one for each order folds them, so a
 * change takes a time that grows with the logarithm of their number.
 */
final class PagedRows implements RowSet {

    private static final long FIRST_ROOT = -1;
    private static final Comparator<InputRow> BY_COLUMNS =
            Comparator.comparing(InputRow::columns, Arrays::compareUnsigned)
                    .thenComparingLong(InputRow::number);

    private final Pages pages;
    private final Feeds scopes;
    private final RowTree index;
    private final Map<LiveOrder, RowTree> trees = new LinkedHashMap<>();
    private final List<InputRow> feeds;

    private final long signature;
    private long next;

    /** Opens the rows that a header and its counts of feeds describe. */
    PagedRows(
            Pages pages,
            InputRow header,
            List<InputRow> feeds,
            Feeds scopes,
            LiveFold fold,
            Problems problems) {
        this.pages = pages;
        this.scopes = scopes;
        this.feeds = feeds;

        this.signature = header.page();
        this.next = header.number();
        this.index =
                new RowTree(
                        pages,
                        FIRST_ROOT,
                        BY_COLUMNS,
                        rows -> rows.get(rows.size() - 1),
                        () -> next++);
        for (LiveOrder order : fold.orders()) {
            trees.put(
                    order,
                    new RowTree(
                            pages,
                            FIRST_ROOT - 1 - trees.size(),
                            order,
                            rows -> fold.entryFor(order, rows, problems),
                            () -> next++));
        }
    }

    @Override
    public long size() {
        return feeds.stream().mapToLong(InputRow::number).sum();
    }

    @Override
    public InputRow add(InputRow row) {
        InputRow numbered = row.withNumber(next++);
        change(numbered, 1, RowTree::add);
        return numbered;
    }

    @Override
    public void remove(InputRow row) {
        change(row, -1, RowTree::remove);
    }

    @Override
    public @Nullable InputRow findEqual(InputRow row) {
        InputRow found = index.ceiling(row.withNumber(Long.MIN_VALUE));
        return found != null && Arrays.equals(found.columns(), row.columns()) ? found : null;
    }

    @Override
    public boolean anyMatch(Predicate<InputRow> test) {
        return index.anyMatch(test);
    }

    @Override
    public List<InputRow> feeds() {
        return feeds;
    }

    @Override
    public List<InputRow> inOrder(LiveOrder order) {
        return requireNonNull(trees.get(order)).summaries();
    }

    @Override
    public List<InputRow> entries() {
        List<InputRow> entries = new ArrayList<>(feeds);
        entries.add(InputRow.of(Role.PAGED).withNumber(next).withPage(signature));
        return entries;
    }

    @Override
    public List<InputRow> drain() {
        List<InputRow> rows = new ArrayList<>();
        index.anyMatch(row -> !rows.add(row));
        rows.sort(Comparator.comparingLong(InputRow::number));
        pages.clear();
        feeds.clear();
        return rows;
    }

    private void change(InputRow row, int count, BiConsumer<RowTree, InputRow> edit) {
        edit.accept(index, row);
        trees.forEach(
                (order, tree) -> {
                    if (order.takes(row)) {
                        edit.accept(tree, row);
                    }
                });
        byte[] scope = scopes.nullsIn(scopes.of(row));
        long total = count;
        for (int i = 0; i < feeds.size(); i++) {
            if (Arrays.equals(feeds.get(i).columns(), scope)) {
                total += feeds.remove(i--).number();
            }
        }
        if (total > 0) {
            feeds.add(InputRow.of(Role.FEED).withColumns(scope).withNumber(total));
        }
    }
}
