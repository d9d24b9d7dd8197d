package dev.weir.filters.run;

import dev.weir.filter.Declaration;
import dev.weir.filter.Filter;
import dev.weir.filters.worker.WorkerFilter;

/**
 * A filter that is ready to run.
 *
 * @param fingerprint stands for its code, its options and its model, as they were when it was loaded
 */
public record LoadedFilter(Filter filter, Declaration declared, String fingerprint) implements AutoCloseable {
    /** False once its worker has ended. */
    public boolean isUsable() {
        return !(filter instanceof WorkerFilter worker) || worker.isAlive();
    }

    /** Has {@code sign} called while its worker, if it has one, works within its time. */
    void showLifeWith(Runnable sign) {
        if (filter instanceof WorkerFilter worker) {
            worker.showLifeWith(sign);
        }
    }

    @Override
    public void close() {
        filter.close();
    }
}
