package io.flinkmerge.internal.version;

import io.flinkmerge.internal.fold.Problem;
import io.flinkmerge.internal.row.Event;
import io.flinkmerge.mode.DeleteMode;
import io.flinkmerge.mode.NullMode;
import io.flinkmerge.mode.Ordering;
import io.flinkmerge.rejects.RejectReason;
import io.flinkmerge.spec.MergeSpecBuilder;
import io.flinkmerge.strategy.MergeStrategy;
import io.flinkmerge.testing.Specs;

import org.apache.flink.table.api.ValidationException;
import org.apache.flink.table.types.logical.LogicalTypeRoot;
import org.apache.flink.types.Row;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.roaringbitmap.RoaringBitmap;

import java.nio.ByteBuffer;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;

import static io.flinkmerge.internal.version.VersionedKey.at;
import static io.flinkmerge.internal.version.VersionedKey.deleteAt;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

/** A count follows its bitmap, whatever changes that. */
class CountOfTest {

    private static MergeSpecBuilder table() {
        return VersionedKey.table("v BYTES, n BIGINT", "BITMAP")
                .strategy("n", MergeStrategy.countOf("v"));
    }

    @ParameterizedTest
    @EnumSource(names = {"ARRIVAL", "VERSION"})
    void followsMergesAClearAndADeleteButNoEvent(Ordering ordering) throws Exception {
        VersionedKey key = new VersionedKey(table().ordering(ordering).nulls(NullMode.CLEAR));

        assertThat(key.apply(at(1, "v", bitmap(1, 2)), at(2, "v", bitmap(2, 3))).get("n"))
                .isEqualTo(3L);
        assertThat(key.apply(at(3, "n", 9L), at(4, "n", null)).get("n")).isEqualTo(3L);
        assertThat(key.apply(at(5, "v", null)).get("n")).isNull();
        assertThat(key.apply(at(6, "v", bitmap())).get("n")).isEqualTo(0L);
        assertThat(key.apply(deleteAt(7)).row()).isNull();
        assertThat(key.apply(at(8, "v", bitmap(1))).get("n")).isEqualTo(1L);
        assertThat(key.reasons()).isEmpty();
    }

    @Test
    void countsLateEvents() throws Exception {
        VersionedKey key = new VersionedKey(table());

        key.apply(
                at(30, "v", bitmap(3)),
                at(10, "v", bitmap(1)),
                at(20, "v", bitmap(1, 2)),
                deleteAt(5));

        assertThat(key.get("n")).isEqualTo(3L);
        assertThat(key.reasons()).isEmpty();
    }

    @ParameterizedTest
    @EnumSource(names = {"ARRIVAL", "VERSION"})
    void goesOnFromTheTargetsBitmapAndNotFromItsCount(Ordering ordering) throws Exception {
        VersionedKey key =
                new VersionedKey(table().ordering(ordering))
                        .preload(at(1, "v", bitmap(1, 2), "n", 77L));

        assertThat(key.apply(at(2, "v", bitmap(2))).get("n")).isEqualTo(2L);
        assertThat(key.apply(at(3, "v", bitmap(5))).get("n")).isEqualTo(3L);
    }

    @ParameterizedTest
    @EnumSource(names = {"ARRIVAL", "VERSION"})
    void keepsNoRowAliveWhoseFamiliesAreCleared(Ordering ordering) throws Exception {
        VersionedKey key =
                new VersionedKey(
                        table().ordering(ordering)
                                .family("visits", List.of("v"))
                                .onDelete(DeleteMode.CLEAR_FAMILIES));

        assertThat(key.apply(at(1, "v", bitmap(1))).get("n")).isEqualTo(1L);
        assertThat(key.apply(deleteAt(2, "v", bitmap(1))).row()).isNull();
    }

    @ParameterizedTest
    @EnumSource(names = {"ARRIVAL", "VERSION"})
    void fallsWhenALiveRowIsTakenBack(Ordering ordering) throws Exception {
        VersionedKey key = new VersionedKey(table().ordering(ordering).updatingInput());
        key.preload(at(5, "v", bitmap(9), "n", 1L));

        assertThat(key.apply(at(2, "v", bitmap(1, 2)), at(6, "v", bitmap(2, 3))).get("n"))
                .isEqualTo(4L);
        assertThat(key.apply(deleteAt(2, "v", bitmap(1, 2))).settle().get("n")).isEqualTo(3L);
        assertThat(key.reasons()).isEmpty();
    }

    @ParameterizedTest
    @EnumSource(names = {"ARRIVAL", "VERSION"})
    void aBitmapIsCheckedAgainUnderAnotherWidth(Ordering ordering) throws Exception {
        VersionedKey key = new VersionedKey(table().ordering(ordering));
        key.apply(at(1, "v", bitmap(1, 2)), at(2, "v", bitmap(3)));

        key.restore(
                VersionedKey.table("id INT, v BYTES", "BITMAP(id, bits = 64)").ordering(ordering));
        key.apply(at(3, "id", 4));

        assertThat(key.get("v")).isEqualTo(bitmap(1, 2, 3));
        assertThat(key.problems().get(0).detail()).contains("the stored value is no 64-bit");
    }

    @ParameterizedTest
    @EnumSource(names = {"ARRIVAL", "VERSION"})
    void aBitmapThatAnotherWriterHasChangedIsCheckedAgain(Ordering ordering) throws Exception {
        VersionedKey key = new VersionedKey(table().ordering(ordering));
        byte[] unsorted = bitmap(1, 70_000, 140_000);
        unsorted[12] = 9;
        Function<Row, Event> encoder = Specs.encoder(table().ordering(ordering).build().checked());
        byte[] ours = key.apply(at(1, "v", bitmap(1))).stored();

        byte[] theirs =
                key.fold()
                        .targetRows()
                        .current(ours, encoder.apply(at(1, "v", unsorted)), column -> false);

        assertThat(key.fold().apply(theirs, encoder.apply(at(2, "v", bitmap(2)))).problems())
                .extracting(Problem::reason)
                .containsExactly(RejectReason.MERGE_FAILED);
    }

    @Test
    void startsInARowThatWasSavedWithoutIt() throws Exception {
        VersionedKey key = new VersionedKey(VersionedKey.table("v BYTES", "BITMAP"));

        key.apply(at(2, "v", bitmap(1, 2))).restore(table()).apply(at(1, "v", bitmap(1)));

        assertThat(key.get("n")).isEqualTo(2L);
    }

    @Test
    void isNotWrittenWithoutItsBitmap() {
        assertThatThrownBy(
                        () ->
                                table().build()
                                        .checked()
                                        .with(
                                                settings ->
                                                        settings.writeColumns = List.of("n", "ts")))
                .isInstanceOf(ValidationException.class)
                .hasMessageContaining("Name both or neither");
    }

    @Test
    void flinksOwnBitmapTypeIsRefusedByName() {
        assumeTrue(
                Stream.of(LogicalTypeRoot.values()).anyMatch(root -> root.name().equals("BITMAP")),
                "Flink has the type from 2.3 on");

        assertThatThrownBy(() -> Specs.keyed("v BITMAP").build())
                .hasMessageContainingAll("the type BITMAP", "BITMAP_TO_BYTES");
    }

    private static byte[] bitmap(int... ids) {
        RoaringBitmap bitmap = RoaringBitmap.bitmapOf(ids);
        ByteBuffer bytes = ByteBuffer.allocate(bitmap.serializedSizeInBytes());
        bitmap.serialize(bytes);
        return bytes.array();
    }
}
