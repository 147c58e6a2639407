package io.flinkmerge.internal.json;

/**
 * One application of a patch to a document.
 *
 * <p>It enters only the objects that the patch enters, and leaves each as soon as the patch has no
 * more keys for it. Stored text and index entries are copied only when an edit needs the output to
 * catch up, so all that lies between two edits moves in one piece.
 */
final class Splice {
    private final Mode mode;
    private final byte[] patch;
    private final byte[] stored;
    private final StoredIndex storedIndex;
    private final SplicedText output;
    private final IndexWriter outputIndex;

    /** Stored bytes before this position have been copied or dropped. */
    private int consumed;

    /** Stored index entries before this one have been copied or dropped. */
    private int consumedEntries;

    Splice(
            Mode mode,
            byte[] patch,
            byte[] stored,
            StoredIndex storedIndex,
            SplicedText output,
            IndexWriter outputIndex) {
        this.mode = mode;
        this.patch = patch;
        this.stored = stored;
        this.storedIndex = storedIndex;
        this.output = output;
        this.outputIndex = outputIndex;
    }

    /** Writes the result of patching the given span of the stored bytes. */
    void run(PatchObject root, int start, int end) {
        consumed = start;
        mergeObject(root, start, end, 0, storedIndex.entries());
        copyUpTo(end);
        copyEntriesUpTo(storedIndex.entries());
        outputIndex.finish(output.length());
    }

    /** Merges into a stored object, whose nested values have the given span of index entries. */
    private void mergeObject(
            PatchObject changes, int start, int end, int firstEntry, int endEntry) {
        int unmatched = changes.size();
        int[] places =
                KeySearch.suits(end - start, endEntry - firstEntry, unmatched)
                        ? KeySearch.earliestPlaces(stored, start, end, patch, changes)
                        : null;
        int entry = firstEntry;
        int keyStart = start + 1;
        while (unmatched > 0) {
            if (places != null) {
                // The places ascend, and each match has used one up.
                keyStart = Math.max(keyStart, places[places.length - unmatched]);
            }
            if (keyStart >= end - 1) {
                break;
            }
            int keyEnd = JsonText.stringEnd(stored, keyStart);
            int valueStart = keyEnd + 1;
            boolean indexed = JsonText.opensContainer(stored[valueStart]);
            int valueEnd =
                    indexed
                            ? valueStart + storedIndex.valueLength(entry)
                            : JsonText.scalarEnd(stored, valueStart);
            int nextEntry = indexed ? entry + 1 + storedIndex.entriesInside(entry) : entry;

            Member change = changes.find(patch, stored, keyStart, keyEnd);
            if (change != null) {
                change.matched = true;
                unmatched--;
                PatchObject nested = change.object;
                if (nested != null && stored[valueStart] == '{' && mode.mergesNestedObjects()) {
                    mergeNestedObject(nested, valueStart, valueEnd, entry, nextEntry);
                } else {
                    if (indexed || JsonText.opensContainer(patch[change.valueStart])) {
                        copyEntriesUpTo(entry);
                        consumedEntries = nextEntry;
                    }
                    replace(change, keyStart, valueStart, valueEnd);
                }
            }
            keyStart = valueEnd + 1;
            entry = nextEntry;
        }
        if (unmatched > 0) {
            copyUpTo(end - 1);
            copyEntriesUpTo(entry);
            writeMembers(changes);
        }
    }

    private void mergeNestedObject(
            PatchObject changes, int start, int end, int entry, int endEntry) {
        int outputStart = outputPosition(start);
        int outputEntry = outputIndex.entries() + entry - consumedEntries;
        mergeObject(changes, start, end, entry + 1, endEntry);
        if (consumedEntries <= entry) {
            copyEntriesUpTo(entry + 1);
        }
        int outputEndEntry = outputIndex.entries() + endEntry - consumedEntries;
        outputIndex.set(
                outputEntry, outputPosition(end) - outputStart, outputEndEntry - outputEntry - 1);
    }

    private void replace(Member change, int keyStart, int valueStart, int valueEnd) {
        if (isRemoval(change)) {
            remove(keyStart, valueEnd);
        } else {
            copyUpTo(valueStart);
            consumed = valueEnd;
            writeValue(change);
        }
    }

    /** Drops a stored member with the comma before it, or with the one after it if it is first. */
    private void remove(int keyStart, int valueEnd) {
        copyUpTo(keyStart);
        consumed = valueEnd;
        if (output.last() == ',') {
            output.dropLast();
        } else if (stored[valueEnd] == ',') {
            consumed++;
        }
    }

    private void writeMembers(PatchObject object) {
        for (Member member = object.first(); member != null; member = member.next) {
            if (!member.matched && !isRemoval(member)) {
                if (output.last() != '{') {
                    output.append(',');
                }
                output.append(patch, member.keyStart, member.keyEnd);
                output.append(':');
                writeValue(member);
            }
        }
    }

    private void writeValue(Member member) {
        int start = output.length();
        PatchObject object = member.object;
        if (object != null) {
            int entry = outputIndex.reserve();
            output.append('{');
            writeMembers(object);
            output.append('}');
            outputIndex.set(entry, output.length() - start, outputIndex.entries() - entry - 1);
        } else {
            output.append(patch, member.valueStart, member.valueEnd);
            if (patch[member.valueStart] == '[') {
                outputIndex.set(outputIndex.reserve(), output.length() - start, 0);
            }
        }
    }

    private boolean isRemoval(Member member) {
        return mode.removesNulls() && patch[member.valueStart] == 'n';
    }

    /** Returns where a stored position that is not yet consumed lands, barring further edits. */
    private int outputPosition(int storedPosition) {
        return output.length() + storedPosition - consumed;
    }

    private void copyUpTo(int position) {
        output.appendStored(consumed, position);
        consumed = position;
    }

    private void copyEntriesUpTo(int entry) {
        outputIndex.copy(storedIndex, consumedEntries, entry);
        consumedEntries = entry;
    }
}
