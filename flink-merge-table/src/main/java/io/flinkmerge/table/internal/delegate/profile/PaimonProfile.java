package io.flinkmerge.table.internal.delegate.profile;

import org.apache.flink.table.api.TableException;
import org.apache.flink.table.api.ValidationException;

import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;

/** Apache Paimon, whose options are those given and those stored with the table. */
final class PaimonProfile extends ConnectorProfile {

    private static final String ENGINE = "merge-engine";
    private static final String DEDUPLICATE = "deduplicate";
    private static final String DYNAMIC_BUCKET = "-1";
    private static final String POSTPONED_BUCKET = "-2";
    private static final List<String> NARROWING =
            List.of("scan.partitions", "scan.bucket", "lookup.dynamic-partition");

    /** Paimon lets the session's options beat the table's, with or without this prefix. */
    private static final Pattern READ_SETTING =
            Pattern.compile(
                    "(paimon\\..+\\.)?(scan\\.|lookup\\.|incremental-|streaming\\.read\\.|consumer|batch-scan-mode|deletion-vectors\\.merge-on-read).*");

    @Override
    public Optional<String> jars() {
        return Optional.of("paimon-flink, with Hadoop's client");
    }

    @Override
    public boolean keepsRowKinds() {
        return true;
    }

    @Override
    public Set<String> constraintsToDeclare(ProfiledTable table) {
        ClassLoader loader = table.classLoader();
        Set<String> notNull = new HashSet<>();
        try {
            Reflected options =
                    Reflected.callStatic(
                            loader.loadClass("org.apache.paimon.options.Options"),
                            "fromMap",
                            table.options());
            Object files =
                    loader.loadClass("org.apache.paimon.flink.FlinkFileIOLoader")
                            .getConstructor()
                            .newInstance();
            Reflected context =
                    Reflected.callStatic(
                            loader.loadClass("org.apache.paimon.catalog.CatalogContext"),
                            "create",
                            options.value(),
                            files);
            Reflected stored =
                    Reflected.callStatic(
                            loader.loadClass("org.apache.paimon.table.FileStoreTableFactory"),
                            "create",
                            context.value());
            for (Reflected column : stored.call("rowType").call("getFields").elements()) {
                if (!column.call("type").call("isNullable").isTrue()) {
                    notNull.add(column.call("name").text());
                }
            }
            return notNull;
        } catch (ReflectiveOperationException | LinkageError e) {
            // The table has yet to be created, or else Paimon will say what is wrong with it.
            return Set.of();
        }
    }

    @Override
    public void configureTarget(Map<String, String> options) {
        NARROWING.forEach(options::remove);
        removeAll(
                options,
                "scan.snapshot-id",
                "scan.tag-name",
                "scan.timestamp",
                "scan.version",
                "scan.watermark",
                "scan.creation-time-millis",
                "scan.file-creation-time-millis",
                "scan.mode",
                "incremental-",
                "streaming.read.snapshot.delay",
                "consumer-id");
    }

    @Override
    public boolean narrowsReads(String setting) {
        return READ_SETTING.matcher(setting).matches();
    }

    @Override
    public void reviewWrites(ProfiledTable target, Review review) {
        review.commitsAllOrNothing();
        // The given options come first, since opening the table may create it with them.
        requireDeduplicate(target.options(), "Option '" + target.prefix() + ENGINE + "'");
        Map<String, String> stored = storedOptions(target);
        requireDeduplicate(stored, "The stored Paimon table's '" + ENGINE + "'");
        String sequence = stored.get("sequence.field");
        boolean descends = "descending".equalsIgnoreCase(stored.get("sequence.field.sort-order"));
        if (sequence != null
                && (descends
                        || !review.neverDecrease(List.of(sequence.strip().split("\\s*,\\s*"))))) {
            throw new ValidationException(
                    String.format(
                            "The Paimon table's 'sequence.field' is '%s', so it would silently drop a merged row that is behind the stored one in that order. %s to a table without the option.",
                            sequence,
                            descends
                                    ? "Write"
                                    : "Set 'merge.comparison-columns' = '"
                                            + sequence
                                            + "', or write"));
        }
        // Older releases spelled it with the engine's name in front.
        stored.keySet().stream()
                .filter(
                        option ->
                                option.endsWith("ignore-delete")
                                        && Boolean.parseBoolean(stored.get(option)))
                .forEach(
                        option ->
                                review.losesDeletes(
                                        "the Paimon table's '"
                                                + option
                                                + "' is 'true', so it would keep them"));
        if (stored.containsKey("rowkind.field")) {
            throw new ValidationException(
                    String.format(
                            "The Paimon table's 'rowkind.field' is '%s', so that column, and not the merge, would decide which rows are deleted. Use 'merge.delete-column' and a table without the option.",
                            stored.get("rowkind.field")));
        }
    }

    @Override
    public void reviewReads(ProfiledTable target, Review review) {
        Map<String, String> stored = storedOptions(target);
        if (POSTPONED_BUCKET.equals(stored.get("bucket"))) {
            throw new ValidationException(
                    "The Paimon table's 'bucket' is '-2', and postponed buckets do not keep the writes"
                            + " of successive jobs in order, so its rows cannot be read back. Use fixed or"
                            + " dynamic buckets. With 'merge.preload' = 'never' and no lookups, the job overwrites those rows.");
        }
        for (String option : NARROWING) {
            if (stored.containsKey(option)) {
                throw new ValidationException(
                        String.format(
                                "The Paimon table's '%s' is '%s', which hides rows from the merge, and it would overwrite them. Reset the option, and give it as a hint to the queries that need it.",
                                option, stored.get(option)));
            }
        }
    }

    @Override
    public void reviewLookups(ProfiledTable target, Review review) {
        reviewReads(target, review);
        Map<String, String> stored = storedOptions(target);
        String changelog = stored.getOrDefault("changelog-producer", "none");
        boolean readsCompactedOnly =
                Boolean.parseBoolean(stored.get("deletion-vectors.enabled"))
                        || Boolean.parseBoolean(stored.get("force-lookup"))
                        || "lookup".equalsIgnoreCase(changelog);
        if (readsCompactedOnly
                && (Boolean.parseBoolean(stored.get("write-only"))
                        || "false".equalsIgnoreCase(stored.get("lookup-wait")))) {
            throw new ValidationException(
                    "Lookups in this Paimon table see a row only once it has been compacted, and with 'write-only' = 'true' or 'lookup-wait' = 'false' a commit does not wait for that. Reset the option, or remove 'merge.on-miss' and 'merge.state-ttl', which bring lookups.");
        }
        boolean copiesAllRows =
                stored.getOrDefault("bucket", DYNAMIC_BUCKET).equals(DYNAMIC_BUCKET)
                        || stored.containsKey("sequence.field");
        if (copiesAllRows && "full-compaction".equalsIgnoreCase(changelog)) {
            throw new ValidationException(
                    "With dynamic buckets or a 'sequence.field', Paimon's lookups follow the table's changelog, and with 'changelog-producer' = 'full-compaction' that lags behind the rows. Use fixed buckets or another producer, or remove 'merge.on-miss' and 'merge.state-ttl', which bring lookups.");
        } else if (copiesAllRows) {
            review.warn(
                    "With dynamic buckets or a 'sequence.field', Paimon copies the whole table into each subtask for its first lookup. Give a large table fixed buckets, or raise 'merge.lookup.timeout'.");
        }
    }

    @Override
    public void configurePreload(Map<String, String> options, ProfiledTable target) {
        options.put("scan.mode", "latest-full");
        if (Boolean.parseBoolean(storedOptions(target).get("deletion-vectors.enabled"))) {
            // Otherwise rows are hidden until they have been compacted.
            options.putIfAbsent("deletion-vectors.merge-on-read", "true");
        }
    }

    @Override
    public void configureLookup(Map<String, String> options) {
        // Lookups go to a local copy, which must be refreshed well within the settling time.
        options.put("lookup.continuous.discovery-interval", "1 s");
        options.put("scan.mode", "latest-full");
        options.put("lookup.refresh.async", "false");
        options.put("lookup.refresh.time-periods-blacklist", "");
        options.put("lookup.async", "false");
        options.put("lookup.cache", "AUTO");
    }

    /** Each would keep a local copy of its own. */
    @Override
    public int maxLookupFunctions() {
        return 1;
    }

    private static void requireDeduplicate(Map<String, String> options, String subject) {
        String engine = options.getOrDefault(ENGINE, DEDUPLICATE);
        if (!DEDUPLICATE.equalsIgnoreCase(engine.strip())) {
            throw new ValidationException(
                    String.format(
                            "%s is '%s', which would merge rows that are already merged. Write to"
                                    + " a Paimon table with the '%s' engine.",
                            subject, engine, DEDUPLICATE));
        }
    }

    @SuppressWarnings("unchecked")
    private static Map<String, String> storedOptions(ProfiledTable target) {
        try {
            return (Map<String, String>)
                    new Reflected(target.createSource()).call("getTable").call("options").value();
        } catch (ReflectiveOperationException e) {
            throw new TableException(
                    "Cannot read the table's options with this version of Paimon.", e);
        }
    }
}
