package io.flinkmerge.internal.json;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;

/** Replays the fuzzer's starting corpus. An input that it finds to fail belongs there too. */
class JsonCorpusTest {
    @ParameterizedTest
    @MethodSource("corpus")
    void eachInputMergesAsTheTreeDoes(Path input) throws IOException {
        JsonMergerFuzzer.fuzzerTestOneInput(Files.readAllBytes(input));
    }

    static Stream<Path> corpus() throws IOException {
        return Files.list(Path.of("src/test/resources/json-corpus"));
    }
}
