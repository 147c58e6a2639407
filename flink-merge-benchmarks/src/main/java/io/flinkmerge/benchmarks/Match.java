package io.flinkmerge.benchmarks;

import io.flinkmerge.benchmarks.job.Contender;
import io.flinkmerge.benchmarks.job.Scenario;

import org.jspecify.annotations.Nullable;

import java.util.List;

/**
 * A scenario and those who compete in it.
 *
 * @param baseline the name of the scenario that this one grows, if any
 */
record Match(Scenario scenario, List<Contender> contenders, @Nullable String baseline) {}
