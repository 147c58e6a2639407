package io.flinkmerge.launcher.flink;

import org.apache.flink.api.common.JobID;
import org.apache.flink.configuration.ReadableConfig;
import org.apache.flink.table.api.ResultKind;
import org.apache.flink.table.client.cli.Printer;
import org.apache.flink.table.client.gateway.StatementResult;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.gateway.api.results.FetchOrientation;
import org.apache.flink.table.gateway.api.results.ResultSet;
import org.apache.flink.table.gateway.service.result.ResultFetcher;
import org.apache.flink.util.CloseableIterator;

import org.jline.terminal.Terminal;

import java.util.Iterator;
import java.util.NoSuchElementException;
import java.util.Optional;

/** What a statement gave: a job, rows to print, or neither. */
public final class SqlResult implements AutoCloseable {
    private static final int FETCH_SIZE = 1000;

    private final StatementResult result;
    private final long start;

    SqlResult(ResultFetcher fetcher, long start) {
        ResultSet first = fetcher.fetchResults(0, FETCH_SIZE);
        this.start = start;
        this.result =
                new StatementResult(
                        first.getResultSchema(),
                        new Rows(fetcher, first),
                        first.isQueryResult(),
                        first.getResultKind(),
                        first.getJobID(),
                        fetcher.getConverter());
    }

    /** The job that writes to tables, if the statement submitted one. */
    public Optional<JobID> job() {
        return result.isQueryResult() ? Optional.empty() : Optional.ofNullable(result.getJobId());
    }

    public boolean hasRows() {
        return result.getResultKind() != ResultKind.SUCCESS;
    }

    public void print(Terminal terminal, ReadableConfig options) {
        Printer.createStatementCommandPrinter(result, options, start).print(terminal);
        terminal.flush();
    }

    @Override
    public void close() {
        result.close();
    }

    private static final class Rows implements CloseableIterator<RowData> {
        private final ResultFetcher fetcher;
        private ResultSet batch;
        private Iterator<RowData> rows;

        Rows(ResultFetcher fetcher, ResultSet first) {
            this.fetcher = fetcher;
            this.batch = first;
            this.rows = first.getData().iterator();
        }

        @Override
        public boolean hasNext() {
            while (!rows.hasNext() && batch.getResultType() != ResultSet.ResultType.EOS) {
                batch = fetcher.fetchResults(FetchOrientation.FETCH_NEXT, FETCH_SIZE);
                rows = batch.getData().iterator();
            }
            return rows.hasNext();
        }

        @Override
        public RowData next() {
            if (!hasNext()) {
                throw new NoSuchElementException();
            }
            return rows.next();
        }

        @Override
        public void close() {
            fetcher.close();
        }
    }
}
