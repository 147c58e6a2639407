package io.flinkmerge.launcher;

import org.apache.flink.api.common.JobID;
import org.apache.flink.table.api.ValidationException;

import org.apache.commons.io.FileUtils;
import org.jspecify.annotations.Nullable;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Properties;
import java.util.UUID;

import static java.nio.charset.StandardCharsets.UTF_8;

/**
 * How far a run of scripts has come: which of its writing statements have finished, and where the
 * jobs of the others keep their checkpoints. Once a job has a checkpoint folder, this is kept in a
 * file there, so that {@code --resume} works however the process ends.
 */
final class Progress {
    private static final String FILE_PREFIX = "resume-";

    private final Properties entries = new Properties();
    private @Nullable Path file;
    private int writes;

    /**
     * The progress of an earlier run, from its file or from the checkpoint folder that holds it.
     * For a savepoint, that of a run whose first job stopped there.
     */
    static Progress read(Path path) throws UsageException {
        Progress progress = new Progress();
        Optional<String> savepoint = Checkpoints.at(path);
        if (savepoint.isPresent()) {
            progress.entries.setProperty("0.start", savepoint.get());
            return progress;
        }
        List<Path> runs =
                Files.isRegularFile(path) && path.getFileName().toString().startsWith(FILE_PREFIX)
                        ? List.of(path)
                        : Checkpoints.children(path, FILE_PREFIX);
        if (runs.isEmpty()) {
            throw new UsageException(
                    "--resume found no stopped run at "
                            + path
                            + ". Name the checkpoint folder of a run that has not ended, or the folder of one savepoint.");
        } else if (runs.size() > 1) {
            throw new UsageException(
                    path + " holds several stopped runs. Give --resume one of " + runs + ".");
        }
        try (InputStream in = Files.newInputStream(runs.get(0))) {
            progress.entries.load(in);
        } catch (IOException | IllegalArgumentException e) {
            throw new UsageException(runs.get(0) + " cannot be read: " + e);
        }
        progress.file = runs.get(0).toAbsolutePath();
        return progress;
    }

    /** Writing statements are known by their order, so the rest of a script may be edited. */
    Write next(Statement statement) {
        return new Write(
                writes++ + ".",
                UUID.nameUUIDFromBytes(statement.text().getBytes(UTF_8)).toString());
    }

    /**
     * The file to resume from, if that would differ from starting again. Otherwise it is deleted.
     */
    Optional<Path> keep() {
        boolean worthResuming =
                entries.stringPropertyNames().stream()
                        .anyMatch(
                                key ->
                                        !key.endsWith(".checkpoints")
                                                || Checkpoints.latestIn(
                                                                Path.of(entries.getProperty(key)))
                                                        .isPresent());
        if (!worthResuming) {
            discard();
        }
        return Optional.ofNullable(file);
    }

    void discard() {
        if (file != null) {
            FileUtils.deleteQuietly(file.toFile());
            file = null;
        }
    }

    /** The files of other runs that keep their checkpoints in the folder and have not ended. */
    List<Path> otherRunsIn(Path folder) {
        return Checkpoints.children(folder, FILE_PREFIX).stream()
                .filter(other -> !other.equals(file))
                .toList();
    }

    /** One writing statement of the run. */
    final class Write {
        private final String prefix;
        private final String fingerprint;

        private Write(String prefix, String fingerprint) {
            this.prefix = prefix;
            this.fingerprint = fingerprint;
        }

        /** Whether the earlier run took it to its end. */
        boolean hasFinished() {
            String finished = entries.getProperty(prefix + "finished");
            if (finished != null && !finished.equals(fingerprint)) {
                throw new ValidationException(
                        "The run that is being resumed had another statement in this place. Keep the statements that finished as they were, and add new ones at the end.");
            }
            return finished != null;
        }

        /**
         * The last checkpoint of its job in the earlier run, or else what that job started from.
         */
        Optional<String> resumePoint() {
            return Optional.ofNullable(entries.getProperty(prefix + "checkpoints"))
                    .map(Path::of)
                    .flatMap(Checkpoints::latestIn)
                    .or(() -> Optional.ofNullable(entries.getProperty(prefix + "start")));
        }

        void started(JobID job, Path checkpointFolder) {
            resumePoint().ifPresent(start -> entries.setProperty(prefix + "start", start));
            entries.setProperty(
                    prefix + "checkpoints", checkpointFolder.resolve(job.toString()).toString());
            if (file == null) {
                file = checkpointFolder.resolve(FILE_PREFIX + job);
            }
            save();
        }

        void finished() {
            entries.setProperty(prefix + "finished", fingerprint);
            save();
        }
    }

    private void save() {
        if (file == null) {
            return;
        }
        try {
            Files.createDirectories(Objects.requireNonNull(file.getParent()));
            Path next = file.resolveSibling("." + file.getFileName());
            try (OutputStream out = Files.newOutputStream(next)) {
                entries.store(out, "For flink-merge --resume");
            }
            Files.move(next, file, StandardCopyOption.ATOMIC_MOVE);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
