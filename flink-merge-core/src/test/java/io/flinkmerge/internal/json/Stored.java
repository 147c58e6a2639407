package io.flinkmerge.internal.json;

import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;

/** A merger's result, laid out as in a row: between other bytes that must not be read. */
record Stored(byte[] document, byte[] index) {
    private static final byte[] NEIGHBOUR = utf8("\\\"}");

    static Stored resultOf(JsonMerger merger) {
        return new Stored(
                Arrays.copyOf(merger.document(), merger.documentLength()),
                Arrays.copyOf(merger.index(), merger.indexLength()));
    }

    static boolean load(JsonMerger merger, byte[] text) {
        return merger.load(join(NEIGHBOUR, text, NEIGHBOUR), NEIGHBOUR.length, text.length);
    }

    static boolean start(JsonMerger merger, byte[] patch) {
        return merger.start(join(NEIGHBOUR, patch, NEIGHBOUR), NEIGHBOUR.length, patch.length);
    }

    boolean merge(JsonMerger merger, byte[] patch) {
        return merger.merge(
                join(NEIGHBOUR, index, document),
                NEIGHBOUR.length + index.length,
                document.length,
                NEIGHBOUR.length,
                index.length,
                join(NEIGHBOUR, patch, NEIGHBOUR),
                NEIGHBOUR.length,
                patch.length);
    }

    String text() {
        return new String(document, StandardCharsets.UTF_8);
    }

    static byte[] utf8(String text) {
        return text.getBytes(StandardCharsets.UTF_8);
    }

    static byte[] join(byte[] first, byte[] second, byte[] third) {
        return ByteBuffer.allocate(first.length + second.length + third.length)
                .put(first)
                .put(second)
                .put(third)
                .array();
    }
}
