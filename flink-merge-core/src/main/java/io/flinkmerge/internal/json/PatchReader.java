package io.flinkmerge.internal.json;

/** Finds the members of a valid JSON object, in a copy where it normalises keys and arrays. */
final class PatchReader {
    private byte[] text = {};
    private int position;
    private int containers;

    Patch read(byte[] source, int offset, int length) {
        text = Buffers.fit(text, length);
        System.arraycopy(source, offset, text, 0, length);
        position = JsonText.contentStart(text, 0, length);
        containers = 0;
        PatchObject root = readObject();
        return new Patch(root, text, length, containers);
    }

    private PatchObject readObject() {
        PatchObject object = new PatchObject();
        position++;
        while (skipWhiteSpace() != '}') {
            if (text[position] == ',') {
                position++;
                skipWhiteSpace();
            }
            Member member = readKey();
            skipWhiteSpace();
            position++;
            byte first = skipWhiteSpace();
            member.valueStart = position;
            if (first == '{') {
                containers++;
                member.object = readObject();
            } else if (first == '[') {
                containers++;
                member.valueEnd = compactArray();
            } else {
                position = JsonText.scalarEnd(text, position);
                member.valueEnd = position;
            }
            object.add(text, member);
        }
        position++;
        object.complete(text);
        return object;
    }

    private Member readKey() {
        int start = position;
        int stop = JsonText.nextQuoteOrBackslash(text, start + 1);
        if (text[stop] == '"') {
            position = stop + 1;
            return new Member(start, position);
        }
        position = JsonText.stringEnd(text, start);
        return new Member(start, KeyEscapes.normalise(text, start, position));
    }

    /** Reads an array, closing up its white space, and returns where it now ends. */
    private int compactArray() {
        int end = position;
        int depth = 0;
        do {
            byte next = skipWhiteSpace();
            if (next == '"') {
                int length = JsonText.stringEnd(text, position) - position;
                System.arraycopy(text, position, text, end, length);
                position += length;
                end += length;
            } else {
                depth += next == '[' ? 1 : next == ']' ? -1 : 0;
                text[end++] = next;
                position++;
            }
        } while (depth > 0);
        return end;
    }

    private byte skipWhiteSpace() {
        while (JsonText.isWhiteSpace(text[position])) {
            position++;
        }
        return text[position];
    }
}
