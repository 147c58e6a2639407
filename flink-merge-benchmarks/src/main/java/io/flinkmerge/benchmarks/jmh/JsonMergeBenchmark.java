package io.flinkmerge.benchmarks.jmh;

import io.flinkmerge.benchmarks.workload.Documents;
import io.flinkmerge.benchmarks.workload.TreeMerge;
import io.flinkmerge.internal.json.JsonMerger;

import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;

import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.function.Supplier;

/**
 * Applies an 80-byte patch, or one that names every key, to a stored document, with bytes going in
 * and coming out.
 */
@State(Scope.Thread)
public class JsonMergeBenchmark {
    private static final int DOCUMENTS = 256;

    /** A prime, so that every patch meets every document. */
    private static final int PATCHES = 4093;

    @Param({"200 B", "2 KB", "32 KB", "every key of 1000"})
    public String scenario = "";

    private final Documents source = new Documents();
    private final JsonMerger merger = JsonMerger.append();
    private final byte[][] documents = new byte[DOCUMENTS][];
    private final byte[][] indexedDocuments = new byte[DOCUMENTS][];
    private final byte[][] patches = new byte[PATCHES][];
    private int document;
    private int patch;

    @Setup
    public void generateAndCompare() {
        switch (scenario) {
            case "200 B" -> generate(2, 1);
            case "2 KB" -> generate(6, 4);
            case "32 KB" -> generate(24, 16);
            case "every key of 1000" ->
                    generate(() -> source.flat(1_000), () -> source.flat(1_000));
            default -> throw new IllegalArgumentException(scenario);
        }
        for (int i = 0; i < PATCHES; i++) {
            byte[] actual = Arrays.copyOf(merge(), merger.documentLength());
            if (!Arrays.equals(actual, TreeMerge.merge(documents[document], patches[patch]))) {
                throw new IllegalStateException(
                        "The merger and the tree disagree on patch " + patch);
            }
        }
    }

    /** Includes the copy out of the merger's buffers, since the tree also yields a new array. */
    @Benchmark
    public byte[] merge() {
        advance();
        byte[] stored = indexedDocuments[document];
        int length = documents[document].length;
        byte[] text = patches[patch];
        return result(
                merger.merge(
                        stored, 0, length, length, stored.length - length, text, 0, text.length));
    }

    @Benchmark
    public byte[] tree() {
        advance();
        return TreeMerge.merge(documents[document], patches[patch]);
    }

    private void generate(int sections, int groups) {
        generate(
                () -> source.nested(sections, groups),
                () -> source.patchOfNested(sections, groups));
    }

    private void generate(Supplier<String> newDocument, Supplier<String> newPatch) {
        for (int i = 0; i < DOCUMENTS; i++) {
            documents[i] = newDocument.get().getBytes(StandardCharsets.UTF_8);
            indexedDocuments[i] = result(merger.load(documents[i], 0, documents[i].length));
        }
        Arrays.setAll(patches, i -> newPatch.get().getBytes(StandardCharsets.UTF_8));
    }

    private void advance() {
        document = (document + 1) % DOCUMENTS;
        patch = (patch + 1) % PATCHES;
    }

    private byte[] result(boolean accepted) {
        if (!accepted) {
            throw new IllegalStateException(merger.problem());
        }
        byte[] stored = new byte[merger.documentLength() + merger.indexLength()];
        merger.copyDocumentTo(stored, 0);
        System.arraycopy(merger.index(), 0, stored, merger.documentLength(), merger.indexLength());
        return stored;
    }
}
