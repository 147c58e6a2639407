package io.flinkmerge.internal.json;

import java.util.Arrays;

/**
 * Finds a key in a long object of a document by its bytes, in a fraction of the time that going
 * from member to member takes. The object must hold no container, or the key could be that one's.
 */
final class KeySearch {

    private static final int MIN_OBJECT_BYTES = 1 << 10;

    /** More searches than these take longer than one pass over the members. */
    private static final int MAX_KEYS = 4;

    private KeySearch() {}

    /** Whether to search an object of this length, with so many index entries inside it. */
    static boolean suits(int length, int entriesInside, int keys) {
        return length >= MIN_OBJECT_BYTES && entriesInside == 0 && keys <= MAX_KEYS;
    }

    /** The {@link #earliestPlace} of each of a patch's keys, in ascending order. */
    static int[] earliestPlaces(byte[] text, int start, int end, byte[] patch, PatchObject keys) {
        int[] places = new int[keys.size()];
        int count = 0;
        for (Member member = keys.first(); member != null; member = member.next) {
            byte[] key = Arrays.copyOfRange(patch, member.keyStart, member.keyEnd);
            places[count++] = earliestPlace(text, start, end, key);
        }
        Arrays.sort(places);
        return places;
    }

    /** The start of a member before which the quoted key does not stand; the end if nowhere. */
    static int earliestPlace(byte[] text, int start, int end, byte[] key) {
        if (",:}\"".indexOf(key[1]) >= 0) {
            // Its first quote could be mistaken for the last one of a string.
            return start + 1;
        }
        // Keys tend to start alike, so their last bytes pick the places that are worth a look.
        int pair = key.length - 3;
        for (int place = start + 1; ; place++) {
            place = JsonText.nextPair(text, place + pair, end, key[pair], key[pair + 1]) - pair;
            if (place + key.length >= end) {
                return end;
            } else if (isKeyAt(text, place, key)) {
                return place;
            }
        }
    }

    private static boolean isKeyAt(byte[] text, int position, byte[] key) {
        return text[position] == '"'
                && (text[position - 1] == ',' || text[position - 1] == '{')
                && text[position + key.length] == ':'
                && JsonText.equal(key, 0, text, position, key.length);
    }
}
