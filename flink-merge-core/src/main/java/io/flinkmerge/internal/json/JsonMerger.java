package io.flinkmerge.internal.json;

import org.jspecify.annotations.Nullable;

/**
 * Applies JSON patches to stored JSON objects without parsing the stored text again.
 *
 * <p>A <b>document</b> is a JSON object in normal form: UTF-8 without a byte order mark or white
 * space. Outside arrays, where objects merge, keys are also unique and escaped in one way only, so
 * they compare as bytes. Of duplicate keys the last value wins, in the place of the first. Numbers
 * and string values keep their spelling. A patch that changes nothing yields the same bytes.
 *
 * <p>A document's <b>index</b> lets a merge step over a nested value in constant time. It depends
 * on the document alone, so any mode can continue from it. It has one entry for each object or
 * array that is the value of a key outside any array, in the order in which they open; the document
 * itself has none. An entry is two unsigned little-endian numbers: the value's length in bytes,
 * then the number of entries for the values inside it. Each number takes two bytes if the document
 * is shorter than 65,536 bytes, and four otherwise. Both forms are kept in Flink state, so changing
 * either changes the state format.
 *
 * <p>An instance reuses its buffers and is not thread-safe.
 */
public final class JsonMerger {
    private static final byte[] EMPTY_OBJECT = {'{', '}'};

    private final Mode mode;
    private final PatchReader reader = new PatchReader();
    private final IndexWriter index = new IndexWriter();
    private final SplicedText document = new SplicedText();
    private String problem = "";

    private JsonMerger(Mode mode) {
        this.mode = mode;
    }

    /** Merges objects at every depth and stores JSON nulls. */
    public static JsonMerger append() {
        return new JsonMerger(Mode.APPEND);
    }

    /** Replaces the values of top-level keys and stores JSON nulls. */
    public static JsonMerger override() {
        return new JsonMerger(Mode.OVERRIDE);
    }

    /** Follows RFC 7396: merges objects at every depth, and a JSON null removes its key. */
    public static JsonMerger mergePatch() {
        return new JsonMerger(Mode.MERGE_PATCH);
    }

    /**
     * Normalises and indexes text that no merger wrote, keeping its JSON nulls in every mode.
     *
     * @return false if the text is not exactly one JSON object
     */
    public boolean load(byte[] text, int offset, int length) {
        return applyToEmptyObject(Mode.APPEND, text, offset, length);
    }

    /**
     * Applies a patch where no object is stored.
     *
     * @return false if the patch is not exactly one JSON object
     */
    public boolean start(byte[] patch, int patchOffset, int patchLength) {
        return applyToEmptyObject(mode, patch, patchOffset, patchLength);
    }

    /**
     * Applies a patch to a document and its index, which a merger of any mode produced earlier.
     * Both are spans of {@code stored}, and are trusted.
     *
     * @return false if the patch is not exactly one JSON object
     */
    public boolean merge(
            byte[] stored,
            int documentOffset,
            int documentLength,
            int indexOffset,
            int indexLength,
            byte[] patch,
            int patchOffset,
            int patchLength) {
        return apply(
                mode,
                read(patch, patchOffset, patchLength),
                stored,
                documentOffset,
                documentLength,
                new StoredIndex(IndexFormat.of(documentLength), stored, indexOffset, indexLength));
    }

    /** Holds, from offset 0, the document of a call that returned true, until the next call. */
    public byte[] document() {
        return document.joined();
    }

    /**
     * Spares the copy that {@link #document} makes after a merge. The stored bytes must be
     * unchanged.
     */
    public void copyDocumentTo(byte[] target, int offset) {
        document.copyTo(target, offset);
    }

    public int documentLength() {
        return document.length();
    }

    /** Holds, from offset 0, the index of a call that returned true, until the next call. */
    public byte[] index() {
        return index.bytes();
    }

    public int indexLength() {
        return index.length();
    }

    /** Says why the last call returned false, with a byte position but none of the text. */
    public String problem() {
        return problem;
    }

    private boolean applyToEmptyObject(Mode rules, byte[] text, int offset, int length) {
        return apply(
                rules,
                read(text, offset, length),
                EMPTY_OBJECT,
                0,
                EMPTY_OBJECT.length,
                StoredIndex.EMPTY);
    }

    private @Nullable Patch read(byte[] text, int offset, int length) {
        try {
            return reader.read(text, offset, length);
        } catch (JsonException e) {
            problem = String.valueOf(e.getMessage());
            return null;
        }
    }

    private boolean apply(
            Mode rules,
            @Nullable Patch patch,
            byte[] stored,
            int offset,
            int length,
            StoredIndex storedIndex) {
        if (patch == null) {
            return false;
        }
        int maxLength = Math.addExact(length, patch.length());
        document.reset(stored, maxLength);
        index.reset(maxLength, storedIndex.entries() + patch.containers());
        new Splice(rules, patch.text(), stored, storedIndex, document, index)
                .run(patch.root(), offset, offset + length);
        return true;
    }
}
