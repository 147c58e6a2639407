package io.flinkmerge.launcher;

import io.flinkmerge.launcher.inspect.Inspection;
import io.flinkmerge.table.internal.flink.FlinkUtilities;

import org.apache.commons.cli.CommandLine;
import org.apache.commons.cli.DefaultParser;
import org.apache.commons.cli.Option;
import org.apache.commons.cli.Options;
import org.apache.commons.cli.ParseException;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** The command line, with its scripts read. {@code bin/flink-merge} answers {@code --help}. */
record Arguments(
        CommandLine line,
        List<Script> scripts,
        List<Script> initScripts,
        List<Path> jars,
        Map<String, String> flinkOptions,
        @Nullable Path log,
        @Nullable Path resume,
        @Nullable Inspection inspection,
        boolean dashboard,
        boolean version) {

    /** How the user called {@code bin/flink-merge}, which sets the property. */
    private static final String COMMAND = System.getProperty("flinkmerge.command", "flink-merge");

    private static final Options OPTIONS =
            new Options()
                    .addOption("i", "init", true, null)
                    .addOption("j", "jar", true, null)
                    .addOption("D", true, null)
                    .addOption(null, "ui", false, null)
                    .addOption(null, "log", true, null)
                    .addOption(null, "resume", true, null)
                    .addOption(null, "savepoint", true, null)
                    .addOption(null, "key", true, null)
                    .addOption("V", "version", false, null);

    static Arguments parse(String... arguments) throws UsageException {
        CommandLine line;
        try {
            line =
                    DefaultParser.builder()
                            .setStripLeadingAndTrailingQuotes(false)
                            .build()
                            .parse(OPTIONS, splitDefinitions(arguments));
        } catch (ParseException e) {
            throw new UsageException(e.getMessage() + ". See flink-merge --help.");
        }
        return new Arguments(
                line,
                scripts(line.getArgList()),
                scripts(values(line, "init")),
                jars(values(line, "jar")),
                flinkOptions(values(line, "D")),
                path(line, "log"),
                path(line, "resume"),
                inspection(line),
                line.hasOption("ui"),
                line.hasOption("version"));
    }

    /** This command line for a shell, with the file to resume from and without secrets. */
    String commandToResume(Path progress) {
        List<String> words = new ArrayList<>(List.of(COMMAND, "--resume", progress.toString()));
        for (Option option : line.getOptions()) {
            String value = option.getValue();
            if (!option.hasLongOpt()) {
                String key = StringUtils.substringBefore(value, "=");
                words.add("-D" + (FlinkUtilities.isSecret(key) ? key + "=******" : value));
            } else if (!option.getLongOpt().equals("resume")) {
                words.add("--" + option.getLongOpt());
                words.addAll(option.getValuesList());
            }
        }
        words.addAll(line.getArgList());
        return words.stream().map(Arguments::quote).collect(Collectors.joining(" "))
                + (scripts.isEmpty() ? " < SCRIPT.sql" : "");
    }

    private static @Nullable Inspection inspection(CommandLine line) throws UsageException {
        if (!line.hasOption("savepoint") && !line.hasOption("key")) {
            return null;
        } else if (!line.hasOption("savepoint")
                || !line.hasOption("key")
                || !line.getArgList().isEmpty()) {
            throw new UsageException(
                    "--savepoint DIR and --key VALUE go together, and take no script.");
        }
        String savepoint = line.getOptionValue("savepoint");
        return new Inspection(
                Checkpoints.at(localPath(savepoint))
                        .orElseThrow(
                                () ->
                                        new UsageException(
                                                "--savepoint takes the folder of one savepoint or checkpoint, which holds _metadata, but "
                                                        + savepoint
                                                        + " is not one.")),
                values(line, "key"));
    }

    /** Flink prints the paths of checkpoints with a scheme. */
    private static Path localPath(String name) {
        return Path.of(StringUtils.removeStart(name, "file:"));
    }

    private static String quote(String word) {
        return word.matches("[\\w./:=@%+,-]+") ? word : "'" + word.replace("'", "'\\''") + "'";
    }

    private static @Nullable Path path(CommandLine line, String option) {
        return line.hasOption(option) ? localPath(line.getOptionValue(option)) : null;
    }

    /** Commons CLI reads {@code -Dkey=value} only for an option that takes two arguments. */
    private static String[] splitDefinitions(String[] arguments) {
        List<String> split = new ArrayList<>();
        for (String argument : arguments) {
            boolean joined = argument.startsWith("-D") && argument.length() > 2;
            split.addAll(joined ? List.of("-D", argument.substring(2)) : List.of(argument));
        }
        return split.toArray(String[]::new);
    }

    private static List<String> values(CommandLine line, String option) {
        return line.hasOption(option) ? List.of(line.getOptionValues(option)) : List.of();
    }

    private static List<Script> scripts(List<String> names) throws UsageException {
        List<Script> scripts = new ArrayList<>();
        for (String name : names) {
            scripts.add(Script.read(Path.of(name)));
        }
        return scripts;
    }

    private static List<Path> jars(List<String> names) throws UsageException {
        List<Path> jars = new ArrayList<>();
        for (String name : names) {
            Path jar = Path.of(name).toAbsolutePath();
            if (!Files.isRegularFile(jar) || !name.endsWith(".jar")) {
                throw new UsageException("--jar takes a .jar file, but " + name + " is not one.");
            }
            jars.add(jar);
        }
        return jars;
    }

    private static Map<String, String> flinkOptions(List<String> definitions)
            throws UsageException {
        Map<String, String> options = new HashMap<>();
        for (String definition : definitions) {
            int equals = definition.indexOf('=');
            if (equals < 1) {
                throw new UsageException("-D takes KEY=VALUE, but found " + definition + ".");
            }
            options.put(definition.substring(0, equals), definition.substring(equals + 1));
        }
        return options;
    }
}
