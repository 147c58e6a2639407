package io.flinkmerge.benchmarks.job;

import io.flinkmerge.benchmarks.workload.Column;
import io.flinkmerge.benchmarks.workload.Workload;
import io.flinkmerge.mode.Ordering;
import io.flinkmerge.spec.MergeClause;
import io.flinkmerge.spec.MergeSpec;
import io.flinkmerge.spec.MergeSpecBuilder;
import io.flinkmerge.spec.RowExpression;
import io.flinkmerge.strategy.MergeStrategy;

import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** What a merge is asked to do, as table options and as the same calls of the builder. */
public enum Feature {
    /** Overwrites, but for a workload's counter and document. */
    PLAIN,
    NUMBERS,
    APPEND,
    UNION,
    FAMILIES,
    EXPIRY,
    CLAUSES,
    WATERMARK_ORDER;

    private static final int APPENDED = 16;
    private static final Duration LIFETIME = Duration.ofMillis(500);
    private static final String WHEN =
            """
            WHEN MATCHED AND s.c0 IS NOT NULL THEN UPDATE SET c0 = t.c0 + s.c0
            WHEN MATCHED THEN UPDATE SET *
            WHEN NOT MATCHED THEN INSERT *
            """;

    /** Whether the final rows are those of the plain fold. */
    public boolean foldsPlainly() {
        return this == PLAIN || this == FAMILIES || this == WATERMARK_ORDER;
    }

    Map<String, String> options(Workload workload) {
        Map<String, String> options = new HashMap<>();
        if (!workload.updating()) {
            options.put("merge.comparison-columns", "ts");
        }
        strategies(workload)
                .forEach(
                        (column, strategy) ->
                                options.put("merge.columns." + column, strategy.toString()));
        families(workload)
                .forEach(
                        (name, columns) ->
                                options.put(
                                        "merge.families." + name + ".columns",
                                        String.join(",", columns)));
        switch (this) {
            case EXPIRY -> options.put("merge.expire-after", LIFETIME.toMillis() + " ms");
            case CLAUSES -> options.putAll(Map.of("merge.when", WHEN, "merge.ordering", "arrival"));
            case WATERMARK_ORDER -> options.put("merge.ordering", "watermark");
            default -> {}
        }
        return options;
    }

    MergeSpec specification(MergeSpecBuilder spec, Workload workload) {
        spec.primaryKey("id");
        if (workload.updating()) {
            spec.updatingInput();
        } else {
            spec.comparisonColumns("ts");
        }
        strategies(workload).forEach(spec::strategy);
        families(workload).forEach(spec::family);
        switch (this) {
            case EXPIRY -> spec.expireAfter(LIFETIME);
            case CLAUSES -> addClauses(spec.ordering(Ordering.ARRIVAL));
            case WATERMARK_ORDER -> spec.ordering(Ordering.WATERMARK);
            default -> {}
        }
        return spec.build();
    }

    private Map<String, MergeStrategy> strategies(Workload workload) {
        return switch (this) {
            case NUMBERS ->
                    Map.of(
                            "c0",
                            MergeStrategy.increment(),
                            "c2",
                            MergeStrategy.increment(),
                            "c4",
                            MergeStrategy.max(),
                            "c6",
                            MergeStrategy.min());
            case APPEND -> Map.of("items", MergeStrategy.append(APPENDED));
            case UNION -> Map.of("items", MergeStrategy.union());
            default ->
                    workload.hasDocument()
                            ? Map.of(
                                    "attributes",
                                    MergeStrategy.mergeJson(),
                                    "score",
                                    MergeStrategy.increment())
                            : Map.of();
        };
    }

    private Map<String, List<String>> families(Workload workload) {
        Map<String, List<String>> families = new TreeMap<>();
        for (int i = 0; this == FAMILIES && i < Workload.FAMILIES; i++) {
            families.put(
                    "f" + i,
                    workload.part(i, Workload.FAMILIES).stream().map(Column::name).toList());
        }
        return families;
    }

    private static void addClauses(MergeSpecBuilder spec) {
        RowExpression<Long> sum = (s, t) -> t.<Long>getFieldAs("c0") + s.<Long>getFieldAs("c0");
        spec.when(
                        MergeClause.whenMatched()
                                .and((s, t) -> s.getField("c0") != null)
                                .thenUpdate(Map.of("c0", sum)))
                .when(MergeClause.whenMatched().thenUpdateAll())
                .when(MergeClause.whenNotMatched().thenInsertAll());
    }
}
