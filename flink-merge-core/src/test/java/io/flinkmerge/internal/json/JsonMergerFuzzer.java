package io.flinkmerge.internal.json;

import java.util.Arrays;

/** The Jazzer target that the Maven profile {@code fuzz} runs. */
public final class JsonMergerFuzzer {
    private static final byte SEPARATOR = '|';

    private JsonMergerFuzzer() {}

    /** Takes the input as texts between bars, and merges them in every mode beside the tree. */
    public static void fuzzerTestOneInput(byte[] input) {
        for (Mode mode : Mode.values()) {
            TreeComparison comparison = new TreeComparison(mode);
            int start = 0;
            for (int end = 0; end <= input.length; end++) {
                if (end == input.length || input[end] == SEPARATOR) {
                    byte[] text = Arrays.copyOfRange(input, start, end);
                    if (start == 0) {
                        comparison.load(text);
                    } else {
                        comparison.apply(text);
                    }
                    start = end + 1;
                }
            }
        }
    }
}
