package io.flinkmerge.benchmarks.job;

import io.flinkmerge.benchmarks.workload.Column;
import io.flinkmerge.benchmarks.workload.Events;
import io.flinkmerge.benchmarks.workload.Fields;
import io.flinkmerge.benchmarks.workload.Workload;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.databind.ObjectMapper;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDateTime;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Map;

/** A scenario for the launcher: a file of sparse JSON events, and the SQL that merges them. */
public final class FileScript {

    private static final Map<String, String> NOWHERE = Map.of("connector", "blackhole");

    private final Scenario scenario;
    private final Workload workload;
    private final Path file;

    /** Writes a full row for each key and then the scenario's events. */
    public FileScript(Scenario scenario, Path file) throws IOException {
        this.scenario = scenario;
        this.workload = scenario.workload();
        this.file = file;
        Events events = new Events(workload);
        Fields fields = new Fields(workload);
        List<Column> columns = workload.columns();
        try (JsonGenerator json = new ObjectMapper().createGenerator(Files.newOutputStream(file))) {
            json.setRootValueSeparator(null);
            for (long number = 0; number < workload.keys() + scenario.events(); number++) {
                Object[] values = fields.valuesOf(events.event(number));
                json.writeStartObject();
                for (int i = 0; i < values.length; i++) {
                    if (values[i] instanceof LocalDateTime time) {
                        json.writeStringField(
                                columns.get(i).name(),
                                DateTimeFormatter.ISO_LOCAL_DATE_TIME.format(time));
                    } else if (values[i] != null) {
                        json.writePOJOField(columns.get(i).name(), values[i]);
                    }
                }
                json.writeEndObject();
                json.writeRaw('\n');
            }
        }
    }

    /** The floor reads the file and folds nothing. */
    public String sql(Contender contender) {
        Map<String, String> source =
                Map.of(
                        "connector", "filesystem",
                        "path", file.toUri().toString(),
                        "format", "json",
                        "json.timestamp-format.standard", "ISO-8601");
        String columns = Tables.columns(workload);
        Map<String, String> target =
                contender.usesMerge()
                        ? SqlJob.mergeOptions(new Trial(scenario, contender, false, 0, 0), NOWHERE)
                        : NOWHERE;
        return String.join(
                ";\n",
                Tables.definition("events", columns + Tables.constraintsOf(workload), source),
                Tables.definition("target", columns + Tables.KEY, target),
                "INSERT INTO target SELECT * FROM events;");
    }
}
