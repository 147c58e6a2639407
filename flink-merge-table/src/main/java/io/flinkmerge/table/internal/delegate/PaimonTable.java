package io.flinkmerge.table.internal.delegate;

import org.apache.flink.table.api.TableException;
import org.apache.flink.table.api.ValidationException;
import org.apache.flink.table.connector.source.DynamicTableSource;

import java.lang.reflect.Method;
import java.util.Map;

/** What a Paimon table's own settings, given or stored with it, mean for a merge. */
final class PaimonTable {

    private static final String OPTION = "merge-engine";
    private static final String DEDUPLICATE = "deduplicate";
    private static final String POSTPONED_BUCKET = "-2";

    private PaimonTable() {}

    /** Refuses a table that would merge whole rows a second time. */
    static void requireDeduplicate(Connector paimon, TableContext context) {
        // The given options come first, since opening the table may create it with them.
        require(context.options(), "Option '" + paimon.prefix() + OPTION + "'");
        require(storedOptions(paimon, context), "The stored Paimon table's '" + OPTION + "'");
    }

    /**
     * The options that show a preload the rows that some tables hide until they are compacted.
     *
     * @throws ValidationException if the newest version of such rows cannot be told
     */
    static Map<String, String> optionsForUncompactedRows(Connector paimon, TableContext context) {
        Map<?, ?> stored = storedOptions(paimon, context);
        if (POSTPONED_BUCKET.equals(stored.get("bucket"))) {
            throw new ValidationException(
                    "The Paimon table's 'bucket' is '-2', and postponed buckets do not keep the writes"
                            + " of successive jobs in order, so its rows cannot be preloaded. Use fixed or"
                            + " dynamic buckets, or set 'merge.preload' to 'never'.");
        }
        return Boolean.parseBoolean(String.valueOf(stored.get("deletion-vectors.enabled")))
                ? Map.of("deletion-vectors.merge-on-read", "true")
                : Map.of();
    }

    private static void require(Map<?, ?> options, String subject) {
        Object engine = options.get(OPTION);
        if (engine != null && !DEDUPLICATE.equalsIgnoreCase(engine.toString().trim())) {
            throw new ValidationException(
                    String.format(
                            "%s is '%s', which would merge rows that are already merged. Write to"
                                    + " a Paimon table with the '%s' engine.",
                            subject, engine, DEDUPLICATE));
        }
    }

    /** Goes by reflection, because Paimon's jar is optional. */
    private static Map<?, ?> storedOptions(Connector paimon, TableContext context) {
        DynamicTableSource source = paimon.createSource(context);
        try {
            Method getTable = source.getClass().getMethod("getTable");
            return (Map<?, ?>)
                    getTable.getReturnType().getMethod("options").invoke(getTable.invoke(source));
        } catch (ReflectiveOperationException e) {
            throw new TableException(
                    "Cannot read the table's options with this version of Paimon.", e);
        }
    }
}
