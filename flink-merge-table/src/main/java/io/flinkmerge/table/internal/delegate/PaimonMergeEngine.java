package io.flinkmerge.table.internal.delegate;

import org.apache.flink.table.api.TableException;
import org.apache.flink.table.api.ValidationException;
import org.apache.flink.table.connector.source.DynamicTableSource;

import java.lang.reflect.Method;
import java.util.Map;

/** Refuses a Paimon table that would merge whole rows a second time. */
final class PaimonMergeEngine {

    private static final String OPTION = "merge-engine";
    private static final String DEDUPLICATE = "deduplicate";

    private PaimonMergeEngine() {}

    static void requireDeduplicate(Connector paimon, TableContext context) {
        // The given options come first, since opening the table may create it with them.
        require(context.options(), "Option '" + paimon.prefix() + OPTION + "'");
        require(
                storedOptions(paimon.createSource(context)),
                "The stored Paimon table's '" + OPTION + "'");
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
    private static Map<?, ?> storedOptions(DynamicTableSource source) {
        try {
            Method getTable = source.getClass().getMethod("getTable");
            return (Map<?, ?>)
                    getTable.getReturnType().getMethod("options").invoke(getTable.invoke(source));
        } catch (ReflectiveOperationException e) {
            throw new TableException(
                    "Cannot find out the table's merge engine with this version of Paimon.", e);
        }
    }
}
