package io.flinkmerge.internal.spec;

import io.flinkmerge.internal.spec.ClauseDefinition.Action;
import io.flinkmerge.internal.spec.Column.Role;
import io.flinkmerge.internal.strategy.Strategy;
import io.flinkmerge.internal.types.Names;
import io.flinkmerge.mode.DeleteMode;
import io.flinkmerge.mode.NullMode;
import io.flinkmerge.mode.Ordering;
import io.flinkmerge.mode.OutputMode;

import org.apache.flink.table.api.ValidationException;
import org.apache.flink.util.TimeUtils;

import java.util.Collection;
import java.util.List;
import java.util.Objects;

/** The rules that a specification must meet with the inputs and the output of one job. */
public final class JobRules {

    private final CheckedSpec spec;
    private final Settings settings;
    private final OutputMode output;

    public JobRules(CheckedSpec spec, OutputMode output) {
        this.spec = spec;
        this.settings = spec.settings();
        this.output = output;
    }

    public void checkOutput() {
        if (settings.input != InputKind.EVENTS) {
            checkUpdatingInput(spec.columns());
        }
        if (settings.deleteColumn != null && !spec.ignoresAllDeletes()) {
            checkDeletesCanBeWritten(
                    "'" + Settings.DELETE_COLUMN + "' = '" + settings.deleteColumn + "'",
                    "Set 'merge.on-delete' = 'ignore'");
        }
        if (settings.clauses.stream().anyMatch(clause -> clause.action() == Action.DELETE)) {
            checkDeletesCanBeWritten("A DELETE clause in '" + Settings.WHEN + "'", "Remove it");
        }
    }

    /** For a streaming job, the only kind in which state forgets rows. */
    public void checkRetention(String wayToLookUp) {
        if (settings.stateTtl == null || spec.looksUp()) {
            return;
        }
        String timeToLive = TimeUtils.formatWithHighestUnit(settings.stateTtl);
        if (output == OutputMode.RETRACT) {
            throw Names.invalid(
                    Settings.STATE_TTL,
                    timeToLive,
                    "an expired row is not retracted, so a retracting output would hold its key twice. "
                            + wayToLookUp
                            + ", or remove the option.");
        }
        if (!spec.takesMissesForNewRows()) {
            throw Names.invalid(
                    Settings.STATE_TTL,
                    timeToLive,
                    "nothing would read an expired row back. "
                            + wayToLookUp
                            + ", or remove the option. Under 'merge.on-miss' = 'new-row' the key's next event replaces the row, and its other columns and its sums are lost.");
        }
    }

    public void checkStreaming() {
        if (settings.expireAfter != null) {
            checkDeletesCanBeWritten("'" + Settings.EXPIRE_AFTER + "'", "Remove it");
            if (spec.isStatement()) {
                throw ExpiryRules.refusal(
                        settings.expireAfter,
                        "a streaming MERGE does not expire rows. Use an INSERT, with the clauses in '"
                                + Settings.WHEN
                                + "'.");
            }
        }

        if (spec.actsOnUnmatchedRows()) {
            throw new ValidationException(
                    "WHEN NOT MATCHED BY SOURCE needs the whole source, so it works in batch mode"
                            + " only. Set 'execution.runtime-mode' = 'batch', or remove the clause.");
        }
    }

    /** For an input that carries updates or deletes, such as CDC, a GROUP BY or an outer join. */
    public void checkUpdatingInput(Collection<Column> supplied) {
        checkUpdatingInput(
                supplied,
                spec.takesUpdatesAsPatches()
                        || spec.suppliedColumn().filter(supplied::contains).isPresent());
    }

    /**
     * For an input that sends updates without their old rows, so that each merges like an event.
     */
    public void checkUpserts(Collection<Column> supplied) {
        checkUpdatingInput(supplied, true);
    }

    private void checkUpdatingInput(Collection<Column> supplied, boolean arePatches) {
        for (Column column : IdSetRules.withSetsFedBy(supplied, spec)) {
            // Clauses may or may not have added a value, so it cannot be subtracted.
            boolean isTakenBack =
                    settings.clauses.isEmpty()
                            && spec.updates(column)
                            && column.mergesBy(
                                    arePatches ? Strategy::isSum : Strategy::hasWithdrawal);
            if (!isTakenBack) {
                refuseIfAccumulating(column);
            }
            if (!arePatches && column.mergesBy(strategy -> !strategy.hasWithdrawal())) {
                throw new ValidationException(
                        String.format(
                                "An updating query cannot feed column '%s': %s cannot give back a value when its row is updated or deleted. Use another strategy, or set '%s' = 'keep' if each version of a row is a patch whose values are to stay.",
                                column.name(), column.strategy(), Settings.NULLS));
            }
        }
        if (settings.expireAfter != null) {
            throw ExpiryRules.refusal(
                    settings.expireAfter,
                    "the input is an updating query, which itself says which rows there are. Delete them in the source, or insert an append-only query.");
        }
        if (settings.ordering == Ordering.WATERMARK) {
            throw Names.invalid(
                    Settings.ORDERING,
                    "watermark",
                    "the input is an updating query, whose changes only make sense in the order"
                            + " they were sent. Remove the option, or insert an append-only query.");
        }

        if (!spec.ignoresAllDeletes()) {
            checkDeletesCanBeWritten("An updating query", "Set 'merge.on-delete' = 'ignore'");
        }
    }

    private static void refuseIfAccumulating(Column column) {
        if (column.mergesBy(Strategy::accumulates)) {
            throw new ValidationException(
                    String.format(
                            "An updating query cannot feed column '%s', whose strategy is %s:"
                                    + " each update would be added again. Compute the total with"
                                    + " GROUP BY and set '%s%1$s' = 'OVERWRITE'.",
                            column.name(), column.strategy(), Settings.COLUMN_STRATEGY));
        }
    }

    /** For the columns that an INSERT names; one without a list names them all. */
    public void checkInsertedColumns(Collection<Column> named) {
        List<Column> written = spec.writtenColumns();
        for (Column column : named) {
            if (settings.writeColumns != null
                    && column.is(Role.VALUE)
                    && !written.contains(column)) {
                throw Names.invalid(
                        Settings.WRITE_COLUMNS,
                        settings.writeColumns,
                        "the INSERT names column '"
                                + column.name()
                                + "', which would never be written. Add it to the option, or give the INSERT a column list without it.");
            }
        }
    }

    /**
     * Refuses a feed whose deletes may or may not be meant to remove what other feeds write.
     *
     * @param feeds the columns of each of the job's INSERTs. A family stands for a feed too.
     */
    public void checkDeletingFeeds(List<List<Column>> feeds) {
        for (List<Column> named : feeds) {
            List<String> others =
                    spec.columns(Role.VALUE).stream()
                            .filter(column -> !named.contains(column))
                            .filter(
                                    column ->
                                            column.family() != null
                                                    || feeds.stream()
                                                            .anyMatch(
                                                                    feed -> feed.contains(column)))
                            .map(Column::name)
                            .toList();
            // A feed of nothing but deletes is meant to remove rows.
            if (spec.deleteColumn().filter(named::contains).isPresent()
                    && named.stream().anyMatch(column -> column.is(Role.VALUE))
                    && !others.isEmpty()
                    && !statesDeletePolicy(named)) {
                throw new ValidationException(
                        String.format(
                                "An INSERT has the delete column, and leaves '%s' to other feeds. Say what its deletes do with '%s': 'delete-row' removes those columns too, and 'clear-families' only the INSERT's own families.",
                                String.join("', '", others), Settings.ON_DELETE));
            }
        }
    }

    /**
     * Refuses a column list whose NULLs may be padding, and would wipe other producers' columns.
     */
    public void checkColumnList(Collection<Column> named) {
        long families =
                named.stream().map(Column::family).filter(Objects::nonNull).distinct().count();
        if (families > 1
                && families == settings.families.size()
                && settings.suppliedColumn == null
                && settings.nulls != NullMode.CLEAR) {
            throw new ValidationException(
                    "The INSERT's column list names every family, so each event would write its NULLs over all of them. Use one INSERT for each producer, or no column list. If a NULL is meant to clear its column, set '"
                            + Settings.NULLS
                            + "' = 'clear'.");
        }
    }

    /** For a job that reads rows back from its target, defaults included. */
    public void checkPreload() {
        for (Column column : spec.writtenColumns()) {
            Object value = spec.defaultValue(column);
            if (value == null || isHarmlessWhenStored(column, value)) {
                continue;
            }
            String problem =
                    String.format(
                            "the job would read the default of column '%s' (%s) back as a value, and that would change a later merge. Remove the default, and use COALESCE where you read the table. Unless the target is PostgreSQL or MySQL, you can instead set 'merge.preload' = 'never' and use no lookups, so that the job overwrites the rows that it holds.",
                            column.name(),
                            column.is(Role.VALUE) ? column.strategy() : "a comparison column");
            throw settings.defaultValues.stream()
                    .filter(given -> given.column().equals(column.name()))
                    .map(
                            given ->
                                    Names.invalid(
                                            Settings.DEFAULT_VALUE + column.name(),
                                            given.value(),
                                            problem))
                    .findAny()
                    .orElseGet(() -> Names.invalid(Settings.TYPE_DEFAULTS, true, problem));
        }
    }

    /** Whether the table states one, or else each family of these columns does. */
    private boolean statesDeletePolicy(Collection<Column> columns) {
        return settings.deleteMode != null
                || columns.stream()
                        .filter(column -> column.is(Role.VALUE))
                        .map(Column::family)
                        .allMatch(
                                family ->
                                        family != null
                                                && settings.familyDeleteModes.containsKey(
                                                        family.name()));
    }

    private boolean isHarmlessWhenStored(Column column, Object value) {
        if (!column.is(Role.VALUE)) {
            // A lone comparison column is never NULL in a row, so its default is never written.
            return settings.comparisonColumns.equals(List.of(column.name()))
                    && spec.columns(Role.FAMILY_COMPARISON).isEmpty();
        }
        // Clauses can test for NULL, and cleared families remove a row once all of it is NULL.
        if (!settings.clauses.isEmpty() || spec.hasDeleteMode(DeleteMode.CLEAR_FAMILIES)) {
            return false;
        }
        return column.strategy().isHarmlessDefault(value, column.type());
    }

    private void checkDeletesCanBeWritten(String cause, String remedy) {
        if (settings.deletesLostBecause != null) {
            throw new ValidationException(
                    String.format(
                            "%s can delete rows, but %s. %s, or change the target.",
                            cause, settings.deletesLostBecause, remedy));
        }
        if (output == OutputMode.APPEND) {
            throw new ValidationException(
                    String.format(
                            "%s can delete rows, which an append-only target cannot express. %s, or"
                                    + " use a target that takes upserts.",
                            cause, remedy));
        }
        if (settings.writeColumns != null) {
            throw new ValidationException(
                    String.format(
                            "%s can delete rows, and with '%s' a row also holds other jobs' columns."
                                    + " %s.",
                            cause, Settings.WRITE_COLUMNS, remedy));
        }
    }
}
