package io.flinkmerge.benchmarks;

import io.flinkmerge.benchmarks.jmh.EncodingBenchmark;
import io.flinkmerge.benchmarks.jmh.FoldBenchmark;
import io.flinkmerge.benchmarks.jmh.JsonMergeBenchmark;
import io.flinkmerge.benchmarks.jmh.LargeValueBenchmark;
import io.flinkmerge.benchmarks.jmh.MessageBenchmark;
import io.flinkmerge.benchmarks.job.Contender;
import io.flinkmerge.benchmarks.job.Feature;
import io.flinkmerge.benchmarks.job.Scenario;
import io.flinkmerge.benchmarks.report.Metric;
import io.flinkmerge.benchmarks.workload.Events;
import io.flinkmerge.benchmarks.workload.Workload;

import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

import static io.flinkmerge.benchmarks.job.Contender.ARRIVAL;
import static io.flinkmerge.benchmarks.job.Contender.FLOOR;
import static io.flinkmerge.benchmarks.job.Contender.FLUSS;
import static io.flinkmerge.benchmarks.job.Contender.FUNCTION;
import static io.flinkmerge.benchmarks.job.Contender.HAND;
import static io.flinkmerge.benchmarks.job.Contender.LOOKUP;
import static io.flinkmerge.benchmarks.job.Contender.MERGE;
import static io.flinkmerge.benchmarks.job.Contender.MULTI_JOIN;
import static io.flinkmerge.benchmarks.job.Contender.OBJECTS;
import static io.flinkmerge.benchmarks.job.Contender.PAIMON;
import static io.flinkmerge.benchmarks.job.Contender.ROWS;
import static io.flinkmerge.benchmarks.job.Contender.ROW_DATA;
import static io.flinkmerge.benchmarks.job.Contender.SQL;
import static io.flinkmerge.benchmarks.job.Contender.SQL_MINIBATCH;
import static io.flinkmerge.benchmarks.job.Contender.WATERMARK;

/** What can be measured. Each suite gives one table and one chart, of its main metric. */
enum Suite {
    JSON(Metric.NANOS),
    LARGE_VALUES(Metric.NANOS),
    FOLD(Metric.NANOS),
    MESSAGES(Metric.NANOS),
    ENCODINGS(Metric.NANOS),
    JOBS(Metric.CPU_PER_EVENT),
    INTERFACES(Metric.CPU_PER_EVENT),
    PEERS(Metric.CPU_PER_EVENT),
    KAFKA(Metric.CPU_PER_EVENT),
    LAUNCHER(Metric.SECONDS),
    FEATURES(Metric.CPU_PER_EVENT),
    GROWTH(Metric.CPU_PER_EVENT),
    LOOKUPS(Metric.EVENTS_PER_SECOND),
    PRELOAD(Metric.SECONDS),
    MERGE_INTO(Metric.SECONDS),
    SOAK(Metric.LIVE_HEAP);

    /** More events than a timed run can take. */
    private static final long ENDLESS = 1_000_000_000_000L;

    private static final int MILLION = 1_000_000;
    private static final String SMALL_HEAP = "512m";
    private static final Workload NARROW = Workload.WIDE.withWidth(8);
    private static final List<Contender> MERGE_AND_HAND = List.of(MERGE, HAND);

    final Metric metric;

    Suite(Metric metric) {
        this.metric = metric;
    }

    Optional<Class<?>> microbenchmark() {
        return switch (this) {
            case JSON -> Optional.of(JsonMergeBenchmark.class);
            case LARGE_VALUES -> Optional.of(LargeValueBenchmark.class);
            case FOLD -> Optional.of(FoldBenchmark.class);
            case MESSAGES -> Optional.of(MessageBenchmark.class);
            case ENCODINGS -> Optional.of(EncodingBenchmark.class);
            default -> Optional.empty();
        };
    }

    List<Match> matches() {
        return switch (this) {
            case JSON, LARGE_VALUES, FOLD, MESSAGES, ENCODINGS, LAUNCHER -> List.of();
            case JOBS -> jobs();
            case INTERFACES -> interfaces();
            case PEERS -> peers();
            case KAFKA -> kafka();
            case FEATURES -> features();
            case GROWTH -> growth();
            case LOOKUPS -> lookups();
            case PRELOAD ->
                    grown(
                            List.of(MERGE),
                            preload("1M rows", 1, 1),
                            preload("10M rows", 10, 1),
                            preload("10M rows, parallelism 2", 10, 2));
            case MERGE_INTO ->
                    grown(
                            List.of(MERGE, SQL),
                            mergeInto("equal sizes", 1),
                            mergeInto("10x target", 10));
            case SOAK ->
                    List.of(
                            soak("no TTL", MERGE, Map.of()),
                            // Under version ordering, a TTL would need events whose time is the
                            // clock's.
                            soak("TTL of 10 s", ARRIVAL, Map.of("merge.state-ttl", "10 s")));
        };
    }

    /** The contender that the others are divided by. */
    Contender reference() {
        return this == FEATURES || this == LAUNCHER ? FLOOR : MERGE;
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }

    private static List<Match> jobs() {
        List<Contender> inOrder = List.of(MERGE, ARRIVAL, HAND, SQL, SQL_MINIBATCH, FLOOR);
        return List.of(
                match("profile", Workload.PROFILE, inOrder),
                match("wide", Workload.WIDE, inOrder),
                match(
                        "disorder",
                        Workload.DISORDER,
                        List.of(MERGE, WATERMARK, HAND, SQL, SQL_MINIBATCH, FLOOR)));
    }

    private static List<Match> interfaces() {
        List<Contender> all = List.of(MERGE, ROW_DATA, ROWS, OBJECTS, FUNCTION, HAND);
        return List.of(match("profile", Workload.PROFILE, all), match("wide", Workload.WIDE, all));
    }

    private static List<Match> peers() {
        Workload changes = new Workload(Workload.Kind.CHANGES, 200_000, Workload.WIDE.width());
        return List.of(
                match("wide", Workload.WIDE, List.of(MERGE, ARRIVAL, PAIMON, FLUSS)),
                match("two change logs", changes, List.of(MERGE, MULTI_JOIN, SQL)));
    }

    private static List<Match> kafka() {
        Scenario scenario =
                Scenario.of(
                        "JSON to upsert-kafka",
                        Scenario.Procedure.KAFKA,
                        Workload.WIDE.withKeys(100_000),
                        2 * MILLION);
        return List.of(new Match(scenario, List.of(MERGE, SQL), null));
    }

    /** The features for the launcher, a million events each. A file of JSON is no change log. */
    static List<Match> files(double scale) {
        return features().stream()
                .map(Match::scenario)
                .filter(scenario -> !scenario.workload().updating())
                .map(
                        scenario ->
                                scenario.withSize(
                                        (int) Math.ceil(scenario.workload().keys() * scale),
                                        (long) Math.ceil(MILLION * scale)))
                .map(scenario -> new Match(scenario, List.of(MERGE, FLOOR), null))
                .toList();
    }

    private static List<Match> features() {
        Workload narrow = NARROW.withKeys(300_000);
        Workload lists = new Workload(Workload.Kind.LISTS, narrow.keys(), 64);
        return Stream.of(
                        feature("OVERWRITE", Feature.PLAIN, narrow),
                        feature("sums and extremes", Feature.NUMBERS, narrow),
                        feature("MERGE_JSON", Feature.PLAIN, Workload.PROFILE),
                        feature("APPEND", Feature.APPEND, lists),
                        feature("UNION", Feature.UNION, lists),
                        feature("families", Feature.FAMILIES, narrow),
                        feature(
                                "updating input",
                                Feature.PLAIN,
                                narrow.withKind(Workload.Kind.CHANGES)),
                        feature("expiry", Feature.EXPIRY, narrow),
                        feature("clauses", Feature.CLAUSES, narrow),
                        feature(
                                "watermark order",
                                Feature.WATERMARK_ORDER,
                                narrow.withKind(Workload.Kind.DISORDER)))
                .flatMap(List::stream)
                .toList();
    }

    /** The floor keeps no state, so it runs on few keys only. */
    private static List<Match> feature(String name, Feature feature, Workload workload) {
        Scenario few = brief(name + ": few keys", feature, workload.withKeys(1_000));
        Scenario many = brief(name + ": many keys", feature, workload);
        // An object cannot say that it is a retraction.
        List<Contender> forms =
                workload.updating() ? List.of(MERGE, ROWS) : List.of(MERGE, ROWS, OBJECTS);
        return List.of(
                new Match(few, Stream.concat(forms.stream(), Stream.of(FLOOR)).toList(), null),
                new Match(many, forms, few.name()));
    }

    /** A window this short would hold a checkpoint only by chance, so none is taken. */
    private static Scenario brief(String name, Feature feature, Workload workload) {
        return Scenario.of(name, Scenario.Procedure.BRIEF, workload, ENDLESS)
                .withFeature(feature)
                .withOptions(Map.of("execution.checkpointing.interval", "365d"), Map.of());
    }

    private static Match match(String name, Workload workload, List<Contender> contenders) {
        return new Match(streaming(name, workload), contenders, null);
    }

    private static List<Match> lookups() {
        Workload cold = new Workload(Workload.Kind.NEW_KEYS, 1_000, NARROW.width());
        Scenario sums =
                streaming("cold keys with a sum", cold)
                        .withOptions(Map.of(), Map.of("merge.columns.c0", "INCREMENT"));
        List<Contender> both = List.of(MERGE, LOOKUP);
        return List.of(
                match("cold keys", cold, List.of(LOOKUP)),
                new Match(sums, List.of(LOOKUP), null),
                match("warm profile", Workload.PROFILE.withKeys(10_000), both),
                match("warm wide", Workload.WIDE.withKeys(10_000), both));
    }

    private static List<Match> growth() {
        Workload wide = Workload.WIDE.withKeys(100_000);
        Workload profile = Workload.PROFILE.withKeys(10_000);
        Workload patch = new Workload(Workload.Kind.LARGE_PATCH, 100, 1_000);
        return Stream.of(
                        grown(
                                streaming("wide: 100k keys", wide),
                                streaming("wide: 10x keys", Workload.WIDE),
                                streaming("wide: 10x columns", wide.withWidth(320)),
                                streaming("wide: 10x memory", wide.withKeys(6 * MILLION))
                                        .withOptions(
                                                Map.of("taskmanager.memory.managed.size", "160m"),
                                                Map.of())),
                        grown(
                                streaming("profile: 10k keys", profile),
                                streaming("profile: 10x document", profile.withWidth(60)),
                                streaming("profile: one hot key", profile.withKeys(1)),
                                streaming("profile: parallelism 2", profile)
                                        .withOptions(Map.of("parallelism.default", "2"), Map.of())),
                        grown(
                                streaming("patch of 1k keys", patch),
                                streaming("patch of 10k keys", patch.withWidth(10_000))))
                .flatMap(List::stream)
                .toList();
    }

    private static List<Match> grown(Scenario base, Scenario... larger) {
        return grown(MERGE_AND_HAND, base, larger);
    }

    private static List<Match> grown(
            List<Contender> contenders, Scenario base, Scenario... larger) {
        return Stream.concat(
                        Stream.of(new Match(base, contenders, null)),
                        Stream.of(larger)
                                .map(scenario -> new Match(scenario, contenders, base.name())))
                .toList();
    }

    private static Scenario streaming(String name, Workload workload) {
        return Scenario.of(name, Scenario.Procedure.THROUGHPUT, workload, ENDLESS);
    }

    private static Scenario preload(String name, int millions, int parallelism) {
        return onSmallHeap(
                        name,
                        Scenario.Procedure.PRELOAD,
                        NARROW.withKeys(millions * MILLION),
                        10_000)
                .withOptions(
                        Map.of("parallelism.default", String.valueOf(parallelism)),
                        Map.of("merge.preload", "always"));
    }

    private static Scenario mergeInto(String name, int millions) {
        return onSmallHeap(
                name, Scenario.Procedure.MERGE_INTO, NARROW.withKeys(millions * MILLION), MILLION);
    }

    private static Match soak(String name, Contender contender, Map<String, String> options) {
        Workload workload = new Workload(Workload.Kind.DRIFTING, 5 * MILLION, NARROW.width());
        long events = (long) workload.keys() * Events.EVENTS_PER_DRIFTING_KEY;
        return new Match(
                onSmallHeap(name, Scenario.Procedure.SOAK, workload, events)
                        .withOptions(Map.of(), options),
                List.of(contender),
                null);
    }

    private static Scenario onSmallHeap(
            String name, Scenario.Procedure procedure, Workload workload, long events) {
        return Scenario.of(name, procedure, workload, events).withHeap(SMALL_HEAP);
    }
}
