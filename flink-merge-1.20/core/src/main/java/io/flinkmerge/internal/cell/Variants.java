package io.flinkmerge.internal.cell;

import java.io.IOException;

/** On Flink 1.20 no type is a VARIANT, so nothing converts one. */
@SuppressWarnings("DoNotCallSuggester") // Code that both lines share refers to these.
public final class Variants {

    private Variants() {}

    static CellCodec codec() {
        throw unsupported();
    }

    static String toJson(Cell cell) {
        throw unsupported();
    }

    public static Cell toText(Cell cell) throws IOException {
        throw unsupported();
    }

    public static Cell fromText(Cell text) throws IOException {
        throw unsupported();
    }

    private static UnsupportedOperationException unsupported() {
        return new UnsupportedOperationException("Flink 1.20 has no VARIANT.");
    }
}
