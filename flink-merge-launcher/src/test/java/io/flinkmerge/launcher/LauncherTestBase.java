package io.flinkmerge.launcher;

import io.flinkmerge.launcher.Shell.Outcome;

import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

import javax.tools.ToolProvider;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;
import java.util.jar.JarEntry;
import java.util.jar.JarOutputStream;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

/** Runs scripts on one cluster in this process, and keeps what they print. */
@Timeout(300)
abstract class LauncherTestBase {
    static final ByteArrayOutputStream OUT = new ByteArrayOutputStream();
    static final ByteArrayOutputStream ERR = new ByteArrayOutputStream();
    private static final ByteArrayOutputStream LIVE = new ByteArrayOutputStream();

    static Path folder;
    private static Interrupts interrupts;
    static Launcher launcher;

    @BeforeAll
    static void start(@TempDir Path temporary) throws Exception {
        folder = Files.createDirectory(temporary.resolve("it's a folder"));
        Path init =
                Files.writeString(
                        folder.resolve("init.sql"),
                        "CREATE TABLE nowhere (n INT) WITH ('connector' = 'blackhole')");
        Arguments arguments =
                Arguments.parse(
                        "--init",
                        init.toString(),
                        "--jar",
                        functionJar().toString(),
                        "--jar",
                        "target/iceberg.jar");
        Screen screen =
                new Screen(print(OUT), print(ERR), new LiveLine(print(LIVE)), Path.of("the.log"));
        interrupts = new Interrupts();
        launcher = new Launcher(arguments, folder, screen, interrupts);
    }

    @AfterAll
    static void stop() {
        launcher.close();
    }

    @BeforeEach
    void clearTheScreen() {
        List.of(OUT, ERR, LIVE).forEach(ByteArrayOutputStream::reset);
        interrupts.dismiss();
    }

    static CompletableFuture<Void> interruptWhenShown(String pattern) {
        return CompletableFuture.runAsync(
                () -> {
                    while (!LIVE.toString(UTF_8).matches("(?s).*" + pattern + ".*")) {
                        LockSupport.parkNanos(50_000_000);
                    }
                    interrupts.interrupt();
                });
    }

    static Outcome run(String sql) throws Exception {
        return run(sql, new Progress());
    }

    static Outcome run(String sql, Progress progress) throws Exception {
        return launcher.run(
                List.of(Script.read(Files.writeString(folder.resolve("test.sql"), sql))), progress);
    }

    private static PrintStream print(ByteArrayOutputStream bytes) {
        return new PrintStream(bytes, true, UTF_8);
    }

    /** A jar with a function that is not on this test's class path. */
    private static Path functionJar() throws IOException {
        Path source =
                Files.writeString(
                        folder.resolve("Twice.java"),
                        """
                        public class Twice extends org.apache.flink.table.functions.ScalarFunction {
                            public Integer eval(Integer n) { return 2 * n; }
                        }
                        """);
        assertThat(
                        ToolProvider.getSystemJavaCompiler()
                                .run(null, null, null, "-proc:none", source.toString()))
                .isZero();
        Path jar = folder.resolve("twice.jar");
        try (JarOutputStream out = new JarOutputStream(Files.newOutputStream(jar))) {
            out.putNextEntry(new JarEntry("Twice.class"));
            Files.copy(folder.resolve("Twice.class"), out);
        }
        return jar;
    }
}
