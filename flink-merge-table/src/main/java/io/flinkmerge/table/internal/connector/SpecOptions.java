package io.flinkmerge.table.internal.connector;

import io.flinkmerge.internal.spec.CheckedSpec;
import io.flinkmerge.internal.spec.ColumnResolver;
import io.flinkmerge.internal.strategy.StrategyCatalog;
import io.flinkmerge.internal.types.Names;
import io.flinkmerge.mode.BatchDuplicates;
import io.flinkmerge.mode.ComparisonMode;
import io.flinkmerge.mode.DeleteMode;
import io.flinkmerge.mode.ErrorPolicy;
import io.flinkmerge.mode.MissPolicy;
import io.flinkmerge.mode.NullMode;
import io.flinkmerge.mode.Ordering;
import io.flinkmerge.spec.MergeSpec;
import io.flinkmerge.spec.MergeSpecBuilder;
import io.flinkmerge.strategy.JsonMode;
import io.flinkmerge.table.MergeOptions;
import io.flinkmerge.table.internal.clause.WhenOption;
import io.flinkmerge.table.internal.delegate.DelegatedTable;

import org.apache.flink.configuration.ReadableConfig;
import org.apache.flink.table.api.ValidationException;
import org.apache.flink.table.catalog.ResolvedCatalogTable;
import org.apache.flink.table.catalog.WatermarkSpec;
import org.apache.flink.table.factories.DynamicTableFactory;
import org.apache.flink.table.types.DataType;
import org.apache.flink.table.types.logical.RowType;
import org.apache.flink.table.types.utils.DataTypeUtils;

import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** Tells a builder what a table's schema and options say. The builder does the checking. */
final class SpecOptions {

    private SpecOptions() {}

    static CheckedSpec read(DynamicTableFactory.Context context) {
        ResolvedCatalogTable table = context.getCatalogTable();
        TableOptions options = new TableOptions(table.getOptions());
        DataType rowType =
                DataTypeUtils.removeTimeAttribute(
                        table.getResolvedSchema().toPhysicalRowDataType());
        ClassLoader classLoader = context.getClassLoader();
        List<String> columns = DataType.getFieldNames(rowType);
        CheckedSpec spec =
                read(
                        rowType,
                        key(table),
                        options,
                        classLoader,
                        builder -> MessageColumns.read(columns, options, builder));
        for (WatermarkSpec watermark : table.getResolvedSchema().getWatermarkSpecs()) {
            spec =
                    spec.with(
                            settings -> settings.watermarkColumn = watermark.getRowtimeAttribute());
        }
        return withClauses(
                MessageColumns.suppliesByName(columns, options)
                        ? spec.with(settings -> settings.valuesAreSupplied = true)
                        : spec,
                options,
                context.getConfiguration(),
                classLoader);
    }

    /**
     * Reads all but {@code merge.when} and the format's columns, which a MERGE has no use for.
     *
     * @param more tells the builder what the options do not
     */
    static CheckedSpec read(
            DataType rowType,
            String[] key,
            TableOptions options,
            ClassLoader classLoader,
            Consumer<MergeSpecBuilder> more) {
        MergeSpecBuilder builder = builderOf(rowType, key, options, classLoader);
        more.accept(builder);
        CheckedSpec spec = builder.build().checked();
        return options.list(MergeOptions.WRITE_COLUMNS)
                .map(names -> spec.with(settings -> settings.writeColumns = List.of(names)))
                .orElse(spec);
    }

    /** The clauses are resolved against the columns as the other options leave them. */
    private static CheckedSpec withClauses(
            CheckedSpec spec,
            TableOptions options,
            ReadableConfig session,
            ClassLoader classLoader) {
        CheckedSpec expiring =
                options.text(MergeOptions.EXPIRE_WHEN)
                        .map(
                                text ->
                                        spec.with(
                                                settings ->
                                                        settings.expireWhen =
                                                                WhenOption.compileRowCondition(
                                                                        MergeOptions.EXPIRE_WHEN
                                                                                .key(),
                                                                        text,
                                                                        spec,
                                                                        session,
                                                                        classLoader)))
                        .orElse(spec);
        return options.text(MergeOptions.WHEN)
                .map(
                        text ->
                                expiring.with(
                                        settings ->
                                                settings.clauses =
                                                        WhenOption.compile(
                                                                text, spec, session, classLoader)))
                .orElse(expiring);
    }

    /** Reads the options that the public builder has a method for. */
    static MergeSpecBuilder builderOf(
            DataType rowType, String[] key, TableOptions options, ClassLoader classLoader) {
        MergeSpecBuilder spec = MergeSpec.builder(rowType).primaryKey(key);
        readStrategies(options, spec, classLoader);
        readSupply(options, spec);
        readOrder(options, spec);
        readOutput(options, spec);
        readLookups(options, spec);
        readLedger(options, spec);
        options.text(MergeOptions.TRACE_KEYS)
                .map(keys -> keys.split(";", -1))
                .ifPresent(spec::traceKeys);
        options.text(MergeOptions.DELETE_COLUMN).ifPresent(spec::deleteColumn);
        options.mode(MergeOptions.ON_DELETE, DeleteMode.class).ifPresent(spec::onDelete);
        options.text(MergeOptions.ERROR_COLUMN).ifPresent(spec::errorColumn);
        options.duration(MergeOptions.STATE_TTL).ifPresent(spec::stateTtl);
        options.duration(MergeOptions.EXPIRE_AFTER).ifPresent(spec::expireAfter);
        options.list(MergeOptions.EVENT_COLUMNS).ifPresent(spec::eventColumns);
        options.size(MergeOptions.MAX_ROW_SIZE).ifPresent(spec::maxRowSize);
        options.size(MergeOptions.CACHE_SIZE).ifPresent(spec::cacheSize);
        return spec;
    }

    /**
     * Partition columns count as part of the key, unless the target is a catalog's table. That has
     * its own key, and Flink's LIKE copies its partitions even when told not to.
     */
    static String[] key(ResolvedCatalogTable table) {
        Optional<List<String>> declared =
                table.getResolvedSchema().getPrimaryKey().map(key -> key.getColumns());
        String option = MergeOptions.PRIMARY_KEY.key();
        // The table may be another connector's, as the target of a MERGE.
        Optional<List<String>> named =
                Optional.ofNullable(table.getOptions().get(option)).map(TableOptions::split);
        if (named.isPresent()) {
            if (declared.isPresent()) {
                throw Names.invalid(
                        option,
                        named.get(),
                        "the table has a PRIMARY KEY clause too. Keep one of them.");
            }
            ColumnResolver.checkNames(
                    (RowType) table.getResolvedSchema().toPhysicalRowDataType().getLogicalType(),
                    option,
                    named.get());
        }
        List<String> partitions =
                DelegatedTable.isInCatalog(table.getOptions(), MergeOptions.TARGET_PREFIX)
                        ? List.of()
                        : table.getPartitionKeys();
        return declared.or(() -> named).stream()
                .flatMap(key -> Stream.concat(key.stream(), partitions.stream()))
                .distinct()
                .toArray(String[]::new);
    }

    private static void readStrategies(
            TableOptions options, MergeSpecBuilder spec, ClassLoader classLoader) {
        String prefix = MergeOptions.COLUMNS_PREFIX;
        options.forEachUnder(
                prefix,
                (column, text) ->
                        spec.strategy(
                                column, StrategyCatalog.parse(prefix + column, text, classLoader)));
        options.text(MergeOptions.DEFAULT_STRATEGY)
                .map(
                        text ->
                                StrategyCatalog.parse(
                                        MergeOptions.DEFAULT_STRATEGY.key(), text, classLoader))
                .ifPresent(spec::defaultStrategy);
        options.mode(MergeOptions.ON_ERROR, ErrorPolicy.class).ifPresent(spec::onError);
        options.mode(MergeOptions.JSON_MODE, JsonMode.class).ifPresent(spec::jsonMode);
    }

    private static void readSupply(TableOptions options, MergeSpecBuilder spec) {
        options.text(MergeOptions.SUPPLIED_COLUMN).ifPresent(spec::suppliedColumn);
        options.mode(MergeOptions.NULLS, NullMode.class).ifPresent(spec::nulls);
        options.list(MergeOptions.UPDATE_COLUMNS).ifPresent(spec::updateColumns);
        for (String name : options.familyNames()) {
            String family = MergeOptions.FAMILIES_PREFIX + name;
            spec.family(
                    name,
                    options.list(family + TableOptions.FAMILY_COLUMNS),
                    options.list(family + TableOptions.FAMILY_COMPARISON));
            options.mode(family + TableOptions.FAMILY_ON_DELETE, DeleteMode.class)
                    .ifPresent(mode -> spec.onDelete(name, mode));
        }
        if (options.flag(MergeOptions.COALESCED)) {
            spec.coalesced();
        }
    }

    private static void readOrder(TableOptions options, MergeSpecBuilder spec) {
        options.list(MergeOptions.COMPARISON_COLUMNS).ifPresent(spec::comparisonColumns);
        options.mode(MergeOptions.COMPARISON_MODE, ComparisonMode.class)
                .ifPresent(spec::comparisonMode);
        options.mode(MergeOptions.ORDERING, Ordering.class).ifPresent(spec::ordering);
        options.duration(MergeOptions.MAX_LATENESS).ifPresent(spec::maxLateness);
        options.mode(MergeOptions.BATCH_DUPLICATES, BatchDuplicates.class)
                .ifPresent(spec::batchDuplicates);
    }

    private static void readLookups(TableOptions options, MergeSpecBuilder spec) {
        options.mode(MergeOptions.ON_MISS, MissPolicy.class).ifPresent(spec::onMiss);
        options.text(MergeOptions.RELOAD_COLUMN).ifPresent(spec::reloadColumn);
        options.number(MergeOptions.LOOKUP_CONCURRENCY).ifPresent(spec::lookupConcurrency);
        options.duration(MergeOptions.LOOKUP_TIMEOUT).ifPresent(spec::lookupTimeout);
        options.number(MergeOptions.LOOKUP_MAX_RETRIES).ifPresent(spec::lookupMaxRetries);
        options.duration(MergeOptions.LOOKUP_SETTLING_TIME).ifPresent(spec::lookupSettlingTime);
    }

    private static void readLedger(TableOptions options, MergeSpecBuilder spec) {
        options.text(MergeOptions.WRITER).ifPresent(spec::writer);
        Optional<String> partition = options.text(MergeOptions.SOURCE_PARTITION_COLUMN);
        Optional<String> offset = options.text(MergeOptions.SOURCE_OFFSET_COLUMN);
        if (partition.isPresent() != offset.isPresent()) {
            throw new ValidationException(
                    String.format(
                            "'%s' and '%s' say together where an event stands in its source. Set both, or neither.",
                            MergeOptions.SOURCE_PARTITION_COLUMN.key(),
                            MergeOptions.SOURCE_OFFSET_COLUMN.key()));
        }
        partition.ifPresent(column -> spec.sourcePosition(column, offset.orElseThrow()));
    }

    private static void readOutput(TableOptions options, MergeSpecBuilder spec) {
        options.forEachUnder(MergeOptions.DEFAULT_VALUES_PREFIX, spec::defaultValue);
        if (options.flag(MergeOptions.TYPE_DEFAULTS)) {
            spec.typeDefaults();
        }
        options.duration(MergeOptions.FLUSH_INTERVAL).ifPresent(spec::flushInterval);
    }
}
