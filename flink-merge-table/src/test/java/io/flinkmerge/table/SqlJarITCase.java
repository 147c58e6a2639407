package io.flinkmerge.table;

import org.junit.jupiter.api.Test;

import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

/** The one jar that SQL users need. */
class SqlJarITCase {

    @Test
    void holdsOnlyOurClassesWithItsLibrariesRelocatedAndTheirNotices() throws IOException {
        try (DirectoryStream<Path> jars =
                        Files.newDirectoryStream(
                                Path.of("target"), "flink-sql-connector-merge-*.jar");
                JarFile jar = new JarFile(jars.iterator().next().toFile())) {
            List<String> entries = jar.stream().map(JarEntry::getName).toList();
            String notice =
                    new String(
                            jar.getInputStream(jar.getEntry("META-INF/NOTICE")).readAllBytes(),
                            UTF_8);

            assertThat(entries)
                    .filteredOn(name -> name.endsWith(".class"))
                    .allMatch(name -> name.startsWith("io/flinkmerge/"));
            assertThat(entries)
                    .contains(
                            "io/flinkmerge/shaded/jackson/core/JsonParser.class",
                            "META-INF/services/org.apache.flink.table.factories.Factory",
                            "META-INF/LICENSE");
            assertThat(notice).contains("flink-merge", "Jackson JSON processor");
        }
    }
}
