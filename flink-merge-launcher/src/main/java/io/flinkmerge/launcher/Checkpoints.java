package io.flinkmerge.launcher;

import org.apache.commons.lang3.math.NumberUtils;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Finds complete checkpoints in local folders, and gives their paths as Flink takes them. */
final class Checkpoints {
    /** Flink writes this file last. */
    private static final String METADATA = "_metadata";

    private static final String PREFIX = "chk-";

    private Checkpoints() {}

    /** The checkpoint or savepoint that the folder is. */
    static Optional<String> at(Path folder) {
        return Files.exists(folder.resolve(METADATA))
                ? Optional.of("file:" + folder.toAbsolutePath())
                : Optional.empty();
    }

    static Optional<String> latestIn(Path jobFolder) {
        return children(jobFolder, PREFIX).stream()
                .sorted(Comparator.comparingLong(Checkpoints::numberOf).reversed())
                .flatMap(checkpoint -> at(checkpoint).stream())
                .findFirst();
    }

    private static long numberOf(Path checkpoint) {
        return NumberUtils.toLong(checkpoint.getFileName().toString().substring(PREFIX.length()));
    }

    /**
     * What a folder holds whose name starts with the prefix; nothing if there is no such folder.
     */
    static List<Path> children(Path folder, String prefix) {
        if (!Files.isDirectory(folder)) {
            return List.of();
        }
        try (Stream<Path> children = Files.list(folder)) {
            return children.filter(child -> child.getFileName().toString().startsWith(prefix))
                    .sorted()
                    .toList();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
