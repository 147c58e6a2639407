package io.flinkmerge.internal.json;

/**
 * Checks that a text is one JSON object and finds its members, in one pass. It normalises keys and
 * arrays in its copy of the text.
 */
final class PatchReader {

    private final JsonGrammar grammar = new JsonGrammar("the object");
    private int containers;

    Patch read(byte[] source, int offset, int length) throws JsonException {
        int start = grammar.begin(source, offset, length);
        byte[] text = grammar.text();
        if (text[start] != '{') {
            throw grammar.refusal("no JSON object starts", start);
        }
        containers = 0;
        PatchObject root = new PatchObject();
        grammar.finish(readObject(root, text, start, 1), source, offset);
        return new Patch(root, text, length, containers);
    }

    private int readObject(PatchObject object, byte[] text, int start, int level)
            throws JsonException {
        int position = grammar.open(start, level);
        while (text[position] != '}') {
            int keyStart = object.size() == 0 ? position : grammar.separator(position, ',');
            int keyEnd = text[keyStart] == '"' ? JsonText.plainEnd(text, keyStart + 1) : keyStart;
            if (text[keyEnd] == '"') {
                position = ++keyEnd;
            } else {
                position = grammar.string(keyStart);
                keyEnd = KeyEscapes.normalise(text, keyStart, position);
            }
            Member member = new Member(keyStart, keyEnd);
            member.valueStart = grammar.separator(position, ':');
            if (text[member.valueStart] == '{') {
                containers++;
                member.object = new PatchObject();
                position = readObject(member.object, text, member.valueStart, level + 1);
            } else {
                position = readOtherValue(member, text, level);
            }
            object.add(text, member);
            position = grammar.whiteSpace(position);
        }
        return position + 1;
    }

    private int readOtherValue(Member member, byte[] text, int depth) throws JsonException {
        int start = member.valueStart;
        int end = grammar.value(start, depth);
        if (text[start] == '[') {
            containers++;
            member.valueEnd = JsonText.compact(text, start, end);
        } else {
            member.valueEnd = end;
        }
        return end;
    }
}
