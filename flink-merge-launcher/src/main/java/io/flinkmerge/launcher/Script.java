package io.flinkmerge.launcher;

import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

/**
 * The statements of one file.
 *
 * @param name what messages call it
 * @param folder where it lies
 */
record Script(String name, Path folder, List<Statement> statements) {
    private static final String BYTE_ORDER_MARK = "\uFEFF";

    static Script read(Path file) throws UsageException {
        try (InputStream in = Files.newInputStream(file)) {
            // A link to a script finds the files beside its target. A pipe has no real path.
            Path place = Files.isRegularFile(file) ? file.toRealPath() : file.toAbsolutePath();
            return read(file.toString(), place.resolveSibling(".").normalize(), in);
        } catch (NoSuchFileException e) {
            throw new UsageException(file + ": no such file.");
        } catch (IOException e) {
            throw new UsageException(file + " cannot be read: " + e);
        }
    }

    static Script read(String name, Path folder, InputStream in)
            throws IOException, UsageException {
        String text;
        try {
            text = UTF_8.newDecoder().decode(ByteBuffer.wrap(in.readAllBytes())).toString();
        } catch (CharacterCodingException e) {
            throw new UsageException(name + " is not UTF-8 text. Save it as UTF-8.");
        }
        String content = text.startsWith(BYTE_ORDER_MARK) ? text.substring(1) : text;
        return new Script(name, folder, Statement.split(content.lines().collect(joining("\n"))));
    }

    String placeOf(Statement statement) {
        return name + ", line " + statement.line();
    }
}
