package io.flinkmerge.internal.fold;

import io.flinkmerge.mode.DeleteMode;
import io.flinkmerge.mode.NullMode;
import io.flinkmerge.spec.MergeSpecBuilder;
import io.flinkmerge.strategy.MergeStrategy;
import io.flinkmerge.testing.Specs;

import org.apache.flink.types.Row;
import org.apache.flink.types.RowKind;

import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import java.util.Random;

import static org.assertj.core.api.Assertions.assertThat;

/**
 * Sends one key the changes of several upstream subtasks, interleaved at random. However many rows
 * are live on the way, each feed ends with at most one, which is what a batch query would give.
 */
class ChangesPropertyTest {

    private static final List<String> COLUMNS = List.of("a", "b", "c", "d");

    /** One upstream subtask of a feed, whose changes stay in order. */
    private static final class Channel {
        final Deque<Row> changes = new ArrayDeque<>();
        final List<Row> live = new ArrayList<>();
    }

    @Property(tries = 1500, seed = "1")
    void oneFeedEndsAsItsLastLiveRow(@ForAll long seed) throws Exception {
        Random random = new Random(seed);
        MergeSpecBuilder spec = table();
        switch (random.nextInt(4)) {
            case 0 -> spec.nulls(NullMode.CLEAR);
            case 1 -> spec.defaultStrategy(MergeStrategy.forceOverwrite());
            case 2 -> families(spec);
            default -> families(spec).nulls(NullMode.CLEAR);
        }
        List<Channel> feed = feed(random, COLUMNS, random.nextBoolean());

        assertThat(fold(spec, feed, random).row()).isEqualTo(joined(feed));
    }

    @Property(tries = 1500, seed = "2")
    void feedsInFamiliesEndAsTheirFullOuterJoin(@ForAll long seed) throws Exception {
        Random random = new Random(seed);
        boolean listed = random.nextBoolean();
        List<Channel> feeds = new ArrayList<>(feed(random, COLUMNS.subList(0, 2), listed));
        feeds.addAll(feed(random, COLUMNS.subList(2, 4), listed));
        MergeSpecBuilder spec =
                families(table()).nulls(random.nextBoolean() ? NullMode.CLEAR : NullMode.KEEP);
        FoldedKey key = fold(spec, feeds, random);

        assertThat(key.row()).isEqualTo(joined(feeds));
        assertThat(key.storesAnything()).isEqualTo(key.row() != null);
    }

    @Property(tries = 1000, seed = "3")
    void aSumEndsAsThatOfTheLiveRows(@ForAll long seed) throws Exception {
        Random random = new Random(seed);
        List<Channel> feed = new ArrayList<>();
        boolean listed = random.nextBoolean();
        for (int i = 0; i < 3; i++) {
            feed.add(channel(random, List.of("a", "b"), listed, random.nextInt(3)));
        }
        MergeSpecBuilder spec =
                table().strategy("a", MergeStrategy.increment())
                        .nulls(random.nextBoolean() ? NullMode.CLEAR : NullMode.KEEP);
        List<Row> live = feed.stream().flatMap(channel -> channel.live.stream()).toList();
        Row row = fold(spec, feed, random).row();

        assertThat(row == null).isEqualTo(live.isEmpty());
        if (row != null) {
            assertThat(row.getField(1))
                    .isEqualTo(
                            live.stream()
                                    .map(r -> valueOf(r, "a"))
                                    .filter(Objects::nonNull)
                                    .reduce(Integer::sum)
                                    .orElse(null));
        }
    }

    private static MergeSpecBuilder table() {
        return Specs.keyed("a INT, b INT, c INT, d INT").updatingInput();
    }

    private static MergeSpecBuilder families(MergeSpecBuilder spec) {
        return spec.family("left", List.of("a", "b"))
                .family("right", List.of("c", "d"))
                .onDelete(DeleteMode.CLEAR_FAMILIES);
    }

    private static List<Channel> feed(Random random, List<String> columns, boolean listed) {
        return List.of(
                channel(random, columns, listed, random.nextInt(4) == 0 ? 0 : 1),
                channel(random, columns, listed, 0),
                channel(random, columns, listed, 0));
    }

    private static Channel channel(
            Random random, List<String> columns, boolean listed, int rowsLeft) {
        Channel channel = new Channel();
        for (int step = random.nextInt(5); step > 0 || channel.live.size() != rowsLeft; step--) {
            boolean adds =
                    channel.live.isEmpty()
                            || (step > 0 ? random.nextBoolean() : channel.live.size() < rowsLeft);
            boolean updates = step > 0 && !channel.live.isEmpty() && random.nextBoolean();
            // A change of key sends each half of an update to another key.
            boolean asUpdate = updates || random.nextBoolean();
            if (updates || !adds) {
                Row old = Row.copy(channel.live.remove(random.nextInt(channel.live.size())));
                old.setKind(asUpdate ? RowKind.UPDATE_BEFORE : RowKind.DELETE);
                channel.changes.add(old);
            }
            if (updates || adds) {
                Row row =
                        row(
                                random,
                                asUpdate ? RowKind.UPDATE_AFTER : RowKind.INSERT,
                                columns,
                                listed);
                channel.live.add(row);
                channel.changes.add(row);
            }
        }
        return channel;
    }

    private static Row row(Random random, RowKind kind, List<String> columns, boolean listed) {
        Row row = listed ? Specs.named(kind, "k", 1) : Row.ofKind(kind, 1, null, null, null, null);
        for (String column : columns) {
            Integer value = random.nextInt(3) == 0 ? null : random.nextInt(3);
            if (listed) {
                row.setField(column, value);
            } else {
                row.setField(1 + COLUMNS.indexOf(column), value);
            }
        }
        return row;
    }

    /** Pairs, splits or settles each {@code -U} at random. */
    private static FoldedKey fold(MergeSpecBuilder spec, List<Channel> channels, Random random)
            throws Exception {
        FoldedKey key = new FoldedKey(spec);
        List<Channel> left = new ArrayList<>(channels);
        left.removeIf(channel -> channel.changes.isEmpty());
        while (!left.isEmpty()) {
            Deque<Row> changes = left.get(random.nextInt(left.size())).changes;
            Row change = changes.remove();
            boolean isPair =
                    change.getKind() == RowKind.UPDATE_BEFORE
                            && !changes.isEmpty()
                            && changes.peek().getKind() == RowKind.UPDATE_AFTER;
            if (isPair && random.nextBoolean()) {
                key.update(change, changes.remove());
            } else {
                key.apply(change);
            }
            if (random.nextInt(4) == 0) {
                key.settle();
            }
            left.removeIf(channel -> channel.changes.isEmpty());
        }
        assertThat(key.settle().reasons()).isEmpty();
        return key;
    }

    private static Row joined(List<Channel> channels) {
        List<Row> live = channels.stream().flatMap(channel -> channel.live.stream()).toList();
        Row joined = Row.of(1, null, null, null, null);
        for (String column : COLUMNS) {
            live.stream()
                    .map(row -> valueOf(row, column))
                    .filter(Objects::nonNull)
                    .forEach(value -> joined.setField(1 + COLUMNS.indexOf(column), value));
        }
        return live.isEmpty() ? null : joined;
    }

    private static Integer valueOf(Row row, String column) {
        return row.getFieldNames(false) == null
                ? row.getFieldAs(1 + COLUMNS.indexOf(column))
                : row.getFieldAs(column);
    }
}
