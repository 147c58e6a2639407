package io.flinkmerge.benchmarks.workload;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Makes seeded JSON documents and patches for them. */
public final class Documents {
    private static final int FIELDS = 4;

    private final Random random = new Random(1);

    /** Returns sections of groups of four fields; a group takes about 85 bytes. */
    public String nested(int sections, int groups) {
        return object(
                sections,
                section ->
                        member(
                                "part",
                                section,
                                object(
                                        groups,
                                        group ->
                                                member(
                                                        "grp",
                                                        group,
                                                        object(FIELDS, this::field)))));
    }

    /** Returns about 80 bytes that replace two fields, in different sections. */
    public String patchOfNested(int sections, int groups) {
        int first = random.nextInt(sections);
        int[] chosen = {first, (first + random.nextInt(1, sections)) % sections};
        return object(
                chosen.length, i -> member("part", chosen[i], "{" + groupPatch(groups) + "}"));
    }

    /** Returns one object with the same keys on every call, in a new order and with new values. */
    public String flat(int keys) {
        List<String> members =
                IntStream.range(0, keys)
                        .mapToObj(this::field)
                        .collect(Collectors.toCollection(ArrayList::new));
        Collections.shuffle(members, random);
        return object(keys, members::get);
    }

    String word() {
        char[] letters = new char[random.nextInt(5, 13)];
        for (int i = 0; i < letters.length; i++) {
            letters[i] = (char) random.nextInt('a', 'z' + 1);
        }
        return new String(letters);
    }

    long number() {
        return random.nextInt(1, 1_000_001);
    }

    private String groupPatch(int groups) {
        return member("grp", random.nextInt(groups), "{" + field(random.nextInt(FIELDS)) + "}");
    }

    private String field(int field) {
        return member(
                "field", field, field % FIELDS == 1 ? Long.toString(number()) : '"' + word() + '"');
    }

    private static String member(String stem, int number, String value) {
        return '"' + stem + number + "\":" + value;
    }

    private static String object(int size, IntFunction<String> members) {
        return IntStream.range(0, size)
                .mapToObj(members)
                .collect(Collectors.joining(",", "{", "}"));
    }
}
