package io.flinkmerge.launcher;

import org.apache.commons.cli.CommandLine;
import org.apache.commons.cli.DefaultParser;
import org.apache.commons.cli.Options;
import org.apache.commons.cli.ParseException;
import org.jspecify.annotations.Nullable;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The command line, with its scripts read. {@code bin/flink-merge} answers {@code --help}. */
record Arguments(
        List<Script> scripts,
        List<Script> initScripts,
        List<Path> jars,
        Map<String, String> flinkOptions,
        @Nullable Path log,
        boolean dashboard,
        boolean version) {

    private static final Options OPTIONS =
            new Options()
                    .addOption("i", "init", true, null)
                    .addOption("j", "jar", true, null)
                    .addOption("D", true, null)
                    .addOption(null, "ui", false, null)
                    .addOption(null, "log", true, null)
                    .addOption("V", "version", false, null);

    static Arguments parse(String... arguments) throws UsageException {
        CommandLine line;
        try {
            line = new DefaultParser().parse(OPTIONS, splitDefinitions(arguments));
        } catch (ParseException e) {
            throw new UsageException(e.getMessage() + ". See flink-merge --help.");
        }
        return new Arguments(
                scripts(line.getArgList()),
                scripts(values(line, "init")),
                jars(values(line, "jar")),
                flinkOptions(values(line, "D")),
                line.hasOption("log") ? Path.of(line.getOptionValue("log")) : null,
                line.hasOption("ui"),
                line.hasOption("version"));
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
