package io.flinkmerge.internal.fold;

import io.flinkmerge.mode.DeleteMode;
import io.flinkmerge.mode.ErrorPolicy;
import io.flinkmerge.mode.NullMode;
import io.flinkmerge.mode.Ordering;
import io.flinkmerge.rejects.RejectReason;
import io.flinkmerge.spec.MergeSpecBuilder;
import io.flinkmerge.strategy.MergeStrategy;
import io.flinkmerge.testing.Specs;

import org.apache.flink.types.Row;
import org.apache.flink.types.RowKind;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

import java.util.List;
import java.util.stream.IntStream;

import static io.flinkmerge.testing.Specs.named;
import static org.apache.flink.types.RowKind.DELETE;
import static org.apache.flink.types.RowKind.INSERT;
import static org.apache.flink.types.RowKind.UPDATE_AFTER;
import static org.apache.flink.types.RowKind.UPDATE_BEFORE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

class ChangesTest {

    private static MergeSpecBuilder text() {
        return Specs.keyed("v STRING").updatingInput();
    }

    private static MergeSpecBuilder sums() {
        return Specs.keyed("n INT").strategy("n", MergeStrategy.increment()).updatingInput();
    }

    @Test
    void aRetractionThatComesAfterItsSuccessorRemovesNothing() throws Exception {
        FoldedKey key =
                new FoldedKey(text())
                        .change(Row.of(1, "old"), Row.of(1, "new"), Row.ofKind(DELETE, 1, "old"));

        assertThat(key.row()).isEqualTo(Row.of(1, "new"));
        assertThat(key.change(Row.ofKind(DELETE, 1, "new")).storesAnything()).isFalse();
    }

    @Test
    void theRowBeforeShowsAgainAtItsOwnVersion() throws Exception {
        FoldedKey key =
                new FoldedKey(
                        Specs.keyed("v STRING, ts INT")
                                .comparisonColumns("ts")
                                .ordering(Ordering.ARRIVAL)
                                .updatingInput());
        key.change(Row.of(1, "a", 1), Row.of(1, "c", 3), Row.of(1, "b", 2));

        assertThat(key.change(Row.ofKind(DELETE, 1, "c", 3)).row()).isEqualTo(Row.of(1, "b", 2));
        assertThat(key.change(Row.ofKind(DELETE, 1, "b", 2)).row()).isEqualTo(Row.of(1, "a", 1));
    }

    @Test
    void duplicatesCount() throws Exception {
        FoldedKey key =
                new FoldedKey(text())
                        .change(Row.of(1, "a"), Row.of(1, "a"), Row.ofKind(DELETE, 1, "a"));

        assertThat(key.row()).isEqualTo(Row.of(1, "a"));
    }

    @Test
    void aRetractionThatEqualsNoRowActsByKey() throws Exception {
        FoldedKey key = new FoldedKey(text()).change(Row.of(1, "a"), Row.of(1, "b"));

        assertThat(key.change(Row.ofKind(DELETE, 1, null)).storesAnything()).isFalse();
        key.change(Row.of(1, "long text"))
                .update(
                        Row.ofKind(UPDATE_BEFORE, 1, "placeholder"),
                        Row.ofKind(UPDATE_AFTER, 1, "c"));
        assertThat(key.change(Row.ofKind(DELETE, 1, "c")).row()).isNull();
    }

    @Test
    void anOpenRetractionChangesNothingUntilItIsSettled() throws Exception {
        FoldedKey key =
                new FoldedKey(text()).apply(Row.of(1, "a"), Row.ofKind(UPDATE_BEFORE, 1, "a"));

        assertThat(key.row()).isEqualTo(Row.of(1, "a"));
        assertThat(key.settle().row()).isNull();
    }

    @Test
    void aSnapshotThatRepeatsTheTargetsRowDoesNotCountTwice() throws Exception {
        FoldedKey key =
                new FoldedKey(text())
                        .preload(Row.of(1, "a"))
                        .change(Row.of(1, "a"), Row.ofKind(DELETE, 1, "a"));

        assertThat(key.row()).isNull();
    }

    @Test
    void aSumFromTheTargetIsSubtractedFromAndNeverRemoved() throws Exception {
        FoldedKey key =
                new FoldedKey(sums())
                        .preload(Row.of(1, 100))
                        .change(Row.of(1, 5), Row.ofKind(DELETE, 1, 5));

        assertThat(key.row()).isEqualTo(Row.of(1, 100));
        assertThat(key.change(Row.ofKind(DELETE, 1, 100)).row()).isEqualTo(Row.of(1, 0));
    }

    @Test
    void aContributionThatOverflowedIsNotSubtracted() throws Exception {
        FoldedKey key =
                new FoldedKey(sums())
                        .change(
                                Row.of(1, Integer.MAX_VALUE),
                                Row.of(1, 9),
                                Row.ofKind(DELETE, 1, 9));

        assertThat(key.row()).isEqualTo(Row.of(1, Integer.MAX_VALUE));
        assertThat(key.reasons()).containsExactly(RejectReason.MERGE_FAILED);
    }

    @Test
    void theRetractionOfARejectedRowIsNotTakenForAnothers() throws Exception {
        FoldedKey key =
                new FoldedKey(
                        text().strategy("v", MergeStrategy.mergeJson())
                                .onError(ErrorPolicy.REJECT));

        assertThat(key.change(Row.of(1, "{")).row()).isNull();
        assertThat(key.change(Row.of(1, "{}"), Row.ofKind(DELETE, 1, "{")).row())
                .isEqualTo(Row.of(1, "{}"));
    }

    @Test
    void aDeleteThatNamesItsKeyAloneClearsTheFamilyOfItsColumnList() throws Exception {
        FoldedKey key =
                new FoldedKey(
                        Specs.keyed("a INT, b INT, sent ARRAY<STRING>")
                                .suppliedColumn("sent")
                                .nulls(NullMode.CLEAR)
                                .family("fa", List.of("a"))
                                .family("fb", List.of("b"))
                                .onDelete(DeleteMode.CLEAR_FAMILIES));
        key.change(
                Row.of(1, 1, 2, null),
                named(DELETE, "k", 1, "a", null, "sent", new String[] {"k"}));

        assertThat(key.row()).isEqualTo(Row.of(1, null, 2, null));
    }

    @Test
    void aKeyOnlyDeleteActsByKeyAlthoughTheTargetsRowIsStillLive() throws Exception {
        FoldedKey key =
                new FoldedKey(text())
                        .preload(Row.of(1, "old"))
                        .change(Row.of(1, "new"), Row.ofKind(DELETE, 1, null));

        assertThat(key.storesAnything()).isFalse();
    }

    @Test
    void aKeyOnlyDeleteActsByKeyHoweverManyRowsAreLive() throws Exception {
        FoldedKey key = new FoldedKey(text());
        IntStream.range(0, 50).forEach(n -> key.change(Row.ofKind(UPDATE_AFTER, 1, "row " + n)));

        assertThat(key.change(Row.ofKind(DELETE, 1, null)).storesAnything()).isFalse();
    }

    @Test
    void aKeyOnlyDeleteClearsOnlyItsFamilyAlthoughItHasNoVersion() throws Exception {
        FoldedKey key =
                new FoldedKey(
                        Specs.keyed("a INT, a_ts INT, b INT")
                                .family("fa", List.of("a"), List.of("a_ts"))
                                .family("fb", List.of("b"))
                                .onDelete(DeleteMode.CLEAR_FAMILIES)
                                .updatingInput()
                                .ordering(Ordering.ARRIVAL));
        key.change(
                named(INSERT, "k", 1, "a", 5, "a_ts", 10),
                named(INSERT, "k", 1, "b", 6),
                named(DELETE, "k", 1, "a", null, "a_ts", null));

        assertThat(key.row()).isEqualTo(Row.of(1, null, 10, 6));
    }

    @Test
    void aRowOfNullsIsNotTakenForAnotherFamilysWhenOnlyFamiliesStateAPolicy() throws Exception {
        FoldedKey key =
                new FoldedKey(
                        Specs.keyed("a INT, b INT")
                                .family("fa", List.of("a"))
                                .family("fb", List.of("b"))
                                .onDelete("fa", DeleteMode.CLEAR_FAMILIES)
                                .onDelete("fb", DeleteMode.CLEAR_FAMILIES)
                                .updatingInput());
        key.preload(Row.of(1, null, 6))
                .change(Row.of(1, null, null), Row.ofKind(DELETE, 1, null, null));

        assertThat(key.row()).isEqualTo(Row.of(1, null, 6));
    }

    @Test
    void aRetractionWithAPlaceholderTakesBackOneContribution() throws Exception {
        FoldedKey key =
                new FoldedKey(
                                Specs.keyed("note STRING, n INT")
                                        .strategy("n", MergeStrategy.increment())
                                        .updatingInput())
                        .change(Row.of(1, "a", 10), Row.of(1, "a", 4));

        assertThat(key.change(Row.ofKind(DELETE, 1, "placeholder", 10)).row())
                .isEqualTo(Row.of(1, "a", 4));
        assertThat(key.change(Row.ofKind(DELETE, 1, "placeholder", 4)).storesAnything()).isFalse();
    }

    @Test
    void anUpdateReplacesItsRowUnlessVersionsArePatches() throws Exception {
        MergeSpecBuilder spec =
                Specs.keyed("peak INT, phone STRING")
                        .strategy("peak", MergeStrategy.max())
                        .updatingInput();
        Row[] changes = {
            Row.of(1, 9, "555"),
            Row.ofKind(UPDATE_BEFORE, 1, 9, "555"),
            Row.ofKind(UPDATE_AFTER, 1, 2, null)
        };

        assertThat(new FoldedKey(spec).change(changes).row()).isEqualTo(Row.of(1, 2, null));
        assertThat(new FoldedKey(spec.nulls(NullMode.KEEP)).change(changes).row())
                .isEqualTo(Row.of(1, 9, "555"));
    }

    @Test
    void rowsThatASuppliedColumnDescribesArePatchesWhoseDeleteTakesTheWholeFeed() throws Exception {
        FoldedKey key =
                new FoldedKey(
                        Specs.keyed("a INT, b INT, sent ARRAY<STRING>")
                                .suppliedColumn("sent")
                                .updatingInput());
        String[] a = {"a"};
        String[] b = {"b"};

        key.change(
                Row.of(1, 1, null, a),
                Row.ofKind(UPDATE_BEFORE, 1, 1, null, a),
                Row.ofKind(UPDATE_AFTER, 1, null, 2, b));

        assertThat(key.row()).isEqualTo(Row.of(1, 1, 2, null));
        assertThat(key.change(Row.ofKind(DELETE, 1, null, 2, b)).storesAnything()).isFalse();
    }

    @Test
    void aFeedTakesBackItsOwnColumnsAndWhatItReplacedNeverShowsAgain() throws Exception {
        FoldedKey key =
                new FoldedKey(Specs.keyed("v STRING, other INT").updatingInput())
                        .preload(Row.of(1, "old", 7));

        key.change(named(INSERT, "k", 1, "v", "new"), named(DELETE, "k", 1, "v", "new"));

        assertThat(key.row()).isEqualTo(Row.of(1, null, 7));
        assertThat(key.change(named(DELETE, "k", 1, "other", 7)).storesAnything()).isFalse();
    }

    @Test
    void theRetractionOfTheTargetsRowMayFollowItsSuccessor() throws Exception {
        FoldedKey key = new FoldedKey(text()).preload(Row.of(1, "old"));

        key.change(Row.ofKind(UPDATE_AFTER, 1, "new"), Row.ofKind(UPDATE_BEFORE, 1, "old"));

        assertThat(key.row()).isEqualTo(Row.of(1, "new"));
    }

    @Test
    void aLiveRowOfNullsHoldsTheRow() throws Exception {
        FoldedKey key = new FoldedKey(Specs.keyed("a INT, b INT").updatingInput());

        key.change(
                named(INSERT, "k", 1, "a", 1),
                named(INSERT, "k", 1, "b", null),
                named(DELETE, "k", 1, "a", 1));

        assertThat(key.row()).isEqualTo(Row.of(1, null, null));
    }

    @Test
    void aStatedPolicyRemovesTheOtherFeedsColumnsButNotInAnUpdate() throws Exception {
        FoldedKey key =
                new FoldedKey(
                        Specs.keyed("a INT, b INT")
                                .onDelete(DeleteMode.DELETE_ROW)
                                .updatingInput());
        key.change(named(INSERT, "k", 1, "a", 1), named(INSERT, "k", 1, "b", 2));

        key.change(named(DELETE, "k", 1, "a", 1), named(INSERT, "k", 1, "a", 3));

        assertThat(key.row()).isEqualTo(Row.of(1, 3, 2));
        assertThat(key.change(named(DELETE, "k", 1, "a", 3)).storesAnything()).isFalse();
    }

    @Test
    void theTargetsElementsStayUntilAFeedReplacesOrRetractsThem() throws Exception {
        FoldedKey key =
                new FoldedKey(
                                Specs.keyed("tags ARRAY<INT>")
                                        .strategy("tags", MergeStrategy.union())
                                        .updatingInput())
                        .preload(tags(INSERT, 1, 2, 3));

        key.change(
                tags(INSERT, 2),
                tags(INSERT, 4),
                tags(DELETE, 1),
                tags(DELETE, 2),
                tags(DELETE, 4));

        assertThat(key.row()).isEqualTo(tags(INSERT, 3));
        assertThat(key.change(tags(DELETE, 3)).storesAnything()).isFalse();
    }

    @Test
    void aNewerRowOfTheTargetOutlastsTheReplayOfOlderChanges() throws Exception {
        FoldedKey key =
                new FoldedKey(
                                Specs.keyed("v STRING, ts INT")
                                        .comparisonColumns("ts")
                                        .updatingInput())
                        .preload(Row.of(1, "newest", 9));

        key.change(Row.of(1, "a", 1), Row.ofKind(DELETE, 1, "a", 1));

        assertThat(key.row()).isEqualTo(Row.of(1, "newest", 9));
        assertThat(key.reasons()).containsOnly(RejectReason.STALE);
        assertThat(key.change(Row.of(1, "b", 10)).row()).isEqualTo(Row.of(1, "b", 10));
    }

    @Test
    void aPlainEventAddsToTheSumOfLiveRowsAndOutlastsThem() throws Exception {
        FoldedKey key = new FoldedKey(sums()).change(Row.of(1, 5)).applyPlain(Row.of(1, 100));

        assertThat(key.change(Row.of(1, 2), Row.ofKind(DELETE, 1, 5)).row())
                .isEqualTo(Row.of(1, 102));
        assertThat(key.change(Row.ofKind(DELETE, 1, 2)).row()).isEqualTo(Row.of(1, 100));
    }

    @ParameterizedTest
    @EnumSource(
            value = RowKind.class,
            names = {"UPDATE_BEFORE", "DELETE"})
    void anAmountThatIsTakenBackWithoutLiveRowsFailsTheJob(RowKind kind) throws Exception {
        FoldedKey key =
                new FoldedKey(Specs.keyed("n INT").strategy("n", MergeStrategy.increment()))
                        .apply(Row.of(1, 5), Row.of(1, 2));

        assertThatThrownBy(() -> key.apply(Row.ofKind(kind, 1, 5)))
                .hasMessageContaining("updatingInput()");
    }

    private static Row tags(RowKind kind, Integer... tags) {
        return Row.ofKind(kind, 1, tags);
    }

    @Test
    void aLiveRowsPatchRemovesAMemberThatCameFromTheTarget() throws Exception {
        FoldedKey key =
                new FoldedKey(
                                Specs.keyed("doc STRING")
                                        .strategy("doc", Specs.strategy("MERGE_JSON(merge-patch)"))
                                        .updatingInput())
                        .preload(Row.of(1, "{\"a\":1,\"b\":2}"));

        key.change(Row.of(1, "{\"a\":null,\"c\":3}"));
        assertThat(key.row()).isEqualTo(Row.of(1, "{\"b\":2,\"c\":3}"));

        key.change(Row.of(1, "{\"d\":4}"), Row.ofKind(DELETE, 1, "{\"a\":null,\"c\":3}"));
        assertThat(key.row()).isEqualTo(Row.of(1, "{\"b\":2,\"d\":4}"));
    }
}
