package io.flinkmerge.launcher;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;

import static org.assertj.core.api.Assertions.assertThat;

/** A run of the real {@code bin/flink-merge}, through a link and from outside the project. */
final class Command implements AutoCloseable {
    static final Path PROJECT = Path.of("").toAbsolutePath().getParent();

    private final Path folder;
    private final Process process;

    Command(Path folder, String... arguments) throws IOException {
        this.folder = folder;
        Path link = folder.resolve("linked launcher");
        Files.createSymbolicLink(link, PROJECT.resolve("bin/flink-merge"));
        List<String> line = new ArrayList<>(List.of(link.toString()));
        line.addAll(List.of(arguments));
        ProcessBuilder builder =
                new ProcessBuilder(line)
                        .directory(folder.toFile())
                        .redirectOutput(folder.resolve("out").toFile())
                        .redirectError(folder.resolve("err").toFile());
        builder.environment().put("JAVA_HOME", System.getProperty("java.home"));
        builder.environment().put("TMPDIR", Files.createDirectory(temporaryFolder()).toString());
        builder.environment()
                .put("FLINK_MERGE_JAVA_OPTS", "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC");
        process = builder.start();
    }

    Process process() {
        return process;
    }

    Path temporaryFolder() {
        return folder.resolve("temporary files");
    }

    int exitStatus() throws InterruptedException {
        assertThat(process.waitFor(10, TimeUnit.MINUTES)).as("the launcher has ended").isTrue();
        return process.exitValue();
    }

    String out() throws IOException {
        return Files.readString(folder.resolve("out"));
    }

    String err() throws IOException {
        return Files.readString(folder.resolve("err"));
    }

    @Override
    public void close() {
        process.destroyForcibly();
    }
}
