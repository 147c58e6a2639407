/** Turns measurements into Markdown tables and SVG charts. */
@NullMarked
package io.flinkmerge.benchmarks.report;

import org.jspecify.annotations.NullMarked;
