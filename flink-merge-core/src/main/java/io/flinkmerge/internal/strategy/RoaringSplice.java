package io.flinkmerge.internal.strategy;

import io.flinkmerge.internal.cell.Cell;
import io.flinkmerge.internal.cell.CellPieces;
import io.flinkmerge.internal.strategy.RoaringReader.Check;

import org.jspecify.annotations.Nullable;
import org.roaringbitmap.ArrayContainer;
import org.roaringbitmap.Container;

import java.util.function.BinaryOperator;

/**
 * Applies an incoming bitmap to a stored one. The library combines the containers that the incoming
 * one has, and the stored bytes between them stay one piece.
 */
final class RoaringSplice {

    private final boolean wide;
    private final BinaryOperator<Container> operation;
    private final RoaringReader stored;
    private final RoaringReader incoming;
    private final CellPieces result = new CellPieces();
    private long buckets;
    private boolean changes;
    private long addedIds;

    /**
     * @param trusted whether the stored value is the result of a splice
     * @param operation either adds ids or removes them
     */
    RoaringSplice(
            boolean wide,
            @Nullable Cell storedOrNull,
            boolean trusted,
            Cell sent,
            BinaryOperator<Container> operation)
            throws InvalidBytesException {
        Cell value = storedOrNull == null ? RoaringReader.emptyBitmap(wide) : storedOrNull;
        this.wide = wide;
        this.operation = operation;
        this.incoming = new RoaringReader(wide, sent, "the incoming value", Check.ALL);
        this.stored =
                new RoaringReader(
                        wide, value, "the stored value", trusted ? Check.NOTHING : Check.ALL);
        for (; incoming.hasBucket(); incoming.nextBucket()) {
            keepBucketsBelow(incoming.high(), value);
            combineBuckets();
        }
        keepBucketsBelow(incoming.high(), value);
        if (wide) {
            result.addFirst(Cell.of(RoaringWriter.allocate(Long.BYTES).putLong(buckets).clear()));
        }
    }

    CellPieces result() {
        return result;
    }

    boolean changes() {
        return changes;
    }

    long addedIds() {
        return addedIds;
    }

    private void keepBucketsBelow(long high, Cell value) throws InvalidBytesException {
        int start = stored.bucketStart();
        for (; stored.high() < high; stored.nextBucket()) {
            buckets++;
        }
        result.add(value.bytes(), start, stored.bucketStart());
    }

    /** A stored bucket that does not change is left for {@link #keepBucketsBelow}. */
    private void combineBuckets() throws InvalidBytesException {
        boolean found = stored.high() == incoming.high();
        int storedSize = found ? stored.size() : 0;
        RoaringWriter bucket = new RoaringWriter();
        boolean differs = false;
        int next = 0;
        for (int i = 0; i < incoming.size(); i++) {
            int key = incoming.key(i);
            int place = found ? stored.search(next, key) : 0;
            boolean isStored = place < storedSize && stored.key(place) == key;
            Container before = isStored ? stored.decode(place) : new ArrayContainer();
            Container after = operation.apply(before, incoming.decode(i));
            if (after.getCardinality() != before.getCardinality()) {
                differs = true;
                addedIds += after.getCardinality() - before.getCardinality();
                bucket.keep(stored, next, place);
                bucket.add(key, after);
                next = isStored ? place + 1 : place;
            }
        }
        if (differs) {
            bucket.keep(stored, next, storedSize);
            write(bucket);
            if (found) {
                stored.nextBucket();
            }
        }
    }

    private void write(RoaringWriter bucket) {
        changes = true;
        if (!wide) {
            bucket.writeTo(result);
        } else if (!bucket.isEmpty()) {
            result.add(RoaringWriter.intCell((int) incoming.high()));
            bucket.writeTo(result);
            buckets++;
        }
    }
}
