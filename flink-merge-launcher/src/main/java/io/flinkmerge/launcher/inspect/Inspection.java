package io.flinkmerge.launcher.inspect;

import io.flinkmerge.internal.row.CellSchema;
import io.flinkmerge.launcher.flink.SavedMerge;
import io.flinkmerge.launcher.inspect.KeyReader.Finding;
import io.flinkmerge.launcher.inspect.KeyReader.Kind;

import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.table.api.ValidationException;
import org.apache.flink.util.CloseableIterator;

import java.io.PrintStream;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

import static java.util.stream.Collectors.joining;

/**
 * Prints a key's stored row, its versions and its waiting events, for each merge of a savepoint.
 *
 * @param key as {@link WantedKey#of} reads it
 */
public record Inspection(String savepoint, List<String> key) {

    /** Reads the savepoint in jobs on the cluster that the options name. */
    public void print(Configuration cluster, PrintStream out) throws Exception {
        List<SavedMerge> merges = SavedMerge.allIn(savepoint);
        if (merges.isEmpty()) {
            throw new ValidationException(savepoint + " holds the state of no merge.");
        }
        List<String> otherKeys = new ArrayList<>();
        for (SavedMerge merge : merges) {
            CellSchema rows = merge.rowSerializer().createInstance().layout();
            Optional<WantedKey> wanted = WantedKey.of(key, rows);
            if (wanted.isPresent()) {
                List<String> lines = lines(read(merge, wanted.get(), cluster));
                out.println(merge.name());
                lines.forEach(line -> out.println("  " + line));
            } else {
                otherKeys.add(
                        WantedKey.columnsOf(rows).stream()
                                .map(
                                        column ->
                                                "--key "
                                                        + column.column()
                                                        + "=<"
                                                        + column.type().copy(true).asSummaryString()
                                                        + ">")
                                .collect(joining(" ", merge.name() + " takes ", ".")));
            }
        }
        if (otherKeys.size() == merges.size()) {
            throw new ValidationException(
                    "No merge has such a key. " + String.join(" ", otherKeys));
        }
    }

    private static List<Finding> read(SavedMerge merge, WantedKey wanted, Configuration cluster)
            throws Exception {
        List<Finding> findings = new ArrayList<>();
        try (CloseableIterator<Finding> all =
                merge.read(cluster, new KeyReader(merge, wanted), TypeInformation.of(Finding.class))
                        .filter(finding -> finding.kind() != Kind.NOTHING)
                        .executeAndCollect("Inspect " + merge.name())) {
            all.forEachRemaining(findings::add);
        }
        merge.forEachCachedRow(
                (key, row) -> {
                    if (wanted.isKeyOf(wanted.keyLayout(), key.bytes())) {
                        findings.removeIf(older -> older.kind() == Kind.ROW);
                        findings.addAll(row == null ? List.of() : Finding.of(row));
                    } else if (row != null && findings.isEmpty()) {
                        findings.add(Finding.ofOtherKey(row.layout(), row.cells()));
                    }
                });
        return findings;
    }

    private static List<String> lines(List<Finding> findings) {
        List<String> lines = new ArrayList<>();
        if (findings.stream().noneMatch(finding -> finding.kind() == Kind.ROW)) {
            lines.add(
                    findings.stream().allMatch(finding -> finding.kind() == Kind.OTHER_KEY)
                            ? "No row and no waiting event."
                                    + findings.stream()
                                            .findFirst()
                                            .map(
                                                    other ->
                                                            " One of its keys is "
                                                                    + other.text()
                                                                    + ".")
                                            .orElse("")
                            : "No row yet.");
        }
        findings.stream()
                .filter(finding -> finding.kind() != Kind.OTHER_KEY)
                .sorted(Comparator.comparingLong(Finding::time).thenComparing(Finding::kind))
                .forEach(finding -> lines.add(finding.text()));
        return lines;
    }
}
