package io.flinkmerge.internal.json;

import org.jspecify.annotations.Nullable;

/** Valid JSON text without white space, from which a {@link JsonValue} reads as it needs to. */
final class JsonSource {

    private static final int SCANS_BEFORE_TABLE = 8;

    final byte[] text;

    /** Null unless the text is a document as {@link JsonMerger} describes it. */
    final @Nullable StoredIndex index;

    private final int start;
    private final int end;
    private long scanned;
    private int @Nullable [] containerEnds;

    JsonSource(byte[] text, int start, int end, @Nullable StoredIndex index) {
        this.text = text;
        this.start = start;
        this.end = end;
        this.index = index;
    }

    JsonValue root() {
        return JsonValue.at(this, start, end, index == null ? JsonValue.NOT_INDEXED : 0, 0);
    }

    /**
     * Finds the end of a nested value without the index. Each level of a path scans what lies below
     * it again, so for a deep path the ends are tabled instead.
     */
    int valueEnd(int position) {
        if (!JsonText.opensContainer(text[position])) {
            return JsonText.scalarEnd(text, position);
        }
        if (containerEnds == null && scanned > (long) SCANS_BEFORE_TABLE * (end - start)) {
            containerEnds = findContainerEnds();
        }
        if (containerEnds != null) {
            return containerEnds[position - start];
        }
        int valueEnd = JsonText.valueEnd(text, position);
        scanned += valueEnd - position;
        return valueEnd;
    }

    private int[] findContainerEnds() {
        int[] ends = new int[end - start];
        int[] open = new int[JsonGrammar.MAX_DEPTH];
        int depth = 0;
        for (int position = start; position < end; position = JsonText.next(text, position)) {
            if (JsonText.opensContainer(text[position])) {
                open[depth++] = position;
            } else if (JsonText.closesContainer(text[position])) {
                ends[open[--depth] - start] = position + 1;
            }
        }
        return ends;
    }
}
