package io.flinkmerge.benchmarks.report;

import org.junit.jupiter.api.Test;

import java.util.List;
import java.util.Map;

import static org.assertj.core.api.Assertions.assertThat;

class MarkdownTableTest {
    @Test
    void showsMediansRangesAndRatios() {
        List<Measurement> runs =
                List.of(
                        seconds("small", "merge", 9),
                        seconds("large", "merge", 20),
                        seconds("small", "hand", 4),
                        seconds("huge", "hand", 60),
                        seconds("small", "merge", 1),
                        seconds("small", "hand", 8),
                        seconds("small", "merge", 2));

        assertThat(
                        MarkdownTable.render(
                                runs,
                                Metric.SECONDS,
                                "merge",
                                Map.of("large", "small", "huge", "small")))
                .isEqualTo(
                        """
                        | Scenario | Contender | Seconds | Range (runs) | Ratio to merge | Growth |
                        | --- | --- | --: | --: | --: | --: |
                        | small | merge | 2.0 | 1.0 to 9.0 (3) | 1.00 |  |
                        | small | hand | 6.0 | 4.0 to 8.0 (2) | 3.00 |  |
                        | large | merge | 20.0 | 20.0 to 20.0 (1) | 1.00 | 10.00 |
                        | huge | hand | 60.0 | 60.0 to 60.0 (1) | 30.00 | 10.00 |
                        """);
    }

    private static Measurement seconds(String scenario, String contender, double seconds) {
        return new Measurement(scenario, contender, Map.of(Metric.SECONDS, seconds));
    }
}
