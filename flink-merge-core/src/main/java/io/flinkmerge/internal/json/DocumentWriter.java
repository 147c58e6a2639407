package io.flinkmerge.internal.json;

import org.jspecify.annotations.Nullable;

import static java.nio.charset.StandardCharsets.UTF_8;

/**
 * Writes a tree as text. An object comes out as the document and the index that {@link JsonMerger}
 * describes; any other value has an empty index. An instance reuses its buffers.
 */
public final class DocumentWriter {

    private static final int NO_ENTRY = -1;

    /** Where a container began. */
    record Mark(int position, int entry) {}

    private final IndexWriter index = new IndexWriter();
    private @Nullable JsonMerger normaliser;
    private byte[] bytes = {};
    private int length;
    private int depth;
    private int arrayDepth;

    /**
     * Replaces what was written before.
     *
     * @throws JsonException if the value is nested too deep
     */
    public DocumentWriter write(JsonValue value) throws JsonException {
        bytes = Buffers.fit(bytes, length);
        length = 0;
        depth = 0;
        arrayDepth = 0;
        index.reset(Integer.MAX_VALUE, index.entries());
        value.writeTo(this);
        index.finish(length);
        return this;
    }

    /** Holds the text from offset 0. */
    public byte[] document() {
        return bytes;
    }

    public int documentLength() {
        return length;
    }

    /** Holds the index from offset 0. */
    public byte[] index() {
        return index.bytes();
    }

    public int indexLength() {
        return index.length();
    }

    /** Whether what comes next is outside all arrays, where it needs the normal form. */
    boolean isIndexing() {
        return arrayDepth == 0;
    }

    Mark open(char bracket) throws JsonException {
        Mark mark = new Mark(length, isIndexing() && depth > 0 ? index.reserve() : NO_ENTRY);
        checkDepth(++depth);
        arrayDepth += bracket == '[' ? 1 : 0;
        append(bracket);
        return mark;
    }

    void close(char bracket, Mark mark) {
        append(bracket);
        depth--;
        arrayDepth -= bracket == ']' ? 1 : 0;
        if (mark.entry() != NO_ENTRY) {
            index.set(mark.entry(), length - mark.position(), index.entries() - mark.entry() - 1);
        }
    }

    /** Writes the comma that a further member or element needs. */
    void separate() {
        if (!JsonText.opensContainer(bytes[length - 1])) {
            append(',');
        }
    }

    void appendKey(String name) {
        separate();
        byte[] key = JsonStrings.quote(name).getBytes(UTF_8);
        append(key, 0, key.length);
        append(':');
    }

    /** Copies a run of a container's members or elements, which may be empty. */
    void appendChildren(JsonValue container, int from, int to) throws JsonException {
        if (from < to) {
            // What stands no deeper than it did has met the limit already.
            if (depth > container.depth + 1) {
                checkDepth(depth + JsonText.height(container.source.text, from, to));
            }
            separate();
            append(container.source.text, from, to);
        }
    }

    void appendEntries(StoredIndex source, int fromEntry, int toEntry) {
        if (isIndexing()) {
            index.copy(source, fromEntry, toEntry);
        }
    }

    /** Writes an object that has no index and no edits. */
    void appendNormalised(JsonObject object) throws JsonException {
        if (normaliser == null) {
            normaliser = JsonMerger.append();
        }
        normaliser.load(object.source.text, object.start, object.end - object.start);
        int size = normaliser.documentLength();
        StoredIndex entries =
                new StoredIndex(
                        IndexFormat.of(size), normaliser.index(), 0, normaliser.indexLength());
        new JsonSource(normaliser.document(), 0, size, entries).root().writeTo(this);
    }

    void append(byte[] source, int from, int to) {
        reserve(to - from);
        System.arraycopy(source, from, bytes, length, to - from);
        length += to - from;
    }

    private void append(char next) {
        reserve(1);
        bytes[length++] = (byte) next;
    }

    private void reserve(int more) {
        if (more > bytes.length - length) {
            bytes = Buffers.grow(bytes, Math.addExact(length, more));
        }
    }

    private static void checkDepth(int levels) throws JsonException {
        if (levels > JsonGrammar.MAX_DEPTH) {
            throw new JsonException("nesting would exceed " + JsonGrammar.MAX_DEPTH + " levels");
        }
    }
}
