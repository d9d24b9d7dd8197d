package dev.weir.app.run;

import static java.util.Objects.requireNonNull;

import dev.weir.model.feed.Reading;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.metrics.Gauge;
import org.apache.flink.metrics.Metric;
import org.apache.flink.metrics.MetricConfig;
import org.apache.flink.metrics.MetricGroup;
import org.apache.flink.metrics.reporter.MetricReporter;
import org.apache.flink.metrics.reporter.MetricReporterFactory;

/** A Flink metric reporter that hands the job's readings to the run in the same process. */
public final class JobReadings implements MetricReporter {
    private static final String ID = "id";
    private static final Map<String, JobReadings> EXPECTED = new ConcurrentHashMap<>();
    private static final Map<String, Reading> BY_NAME =
            Stream.of(Reading.values()).collect(Collectors.toMap(Reading::metricName, reading -> reading));

    private final Map<Gauge<?>, Reading> gauges = new HashMap<>();
    private final Map<Reading, Long> ofEndedTasks = new EnumMap<>(Reading.class);

    /** How Flink, which makes reporters from their settings, finds the one that is expected. */
    public static final class Factory implements MetricReporterFactory {
        @Override
        public MetricReporter createMetricReporter(Properties properties) {
            return requireNonNull(EXPECTED.remove(properties.getProperty(ID)));
        }
    }

    /** Makes the next cluster that starts with {@code settings} report here. */
    void attachTo(Configuration settings) {
        String id = UUID.randomUUID().toString();
        EXPECTED.put(id, this);
        settings.setString("metrics.reporter.run.factory.class", Factory.class.getName());
        settings.setString("metrics.reporter.run." + ID, id);
    }

    /** The sum over the tasks that are running. */
    synchronized long now(Reading reading) {
        return values(reading).mapToLong(value -> (Long) value).sum();
    }

    /** For a reading that counts: its sum over the whole run, restarts included. */
    synchronized long total(Reading reading) {
        return now(reading) + ofEndedTasks.getOrDefault(reading, 0L);
    }

    synchronized List<String> troubles() {
        return texts(Reading.TROUBLE);
    }

    synchronized List<String> texts(Reading reading) {
        return values(reading)
                .map(String::valueOf)
                .filter(text -> !text.isEmpty())
                .sorted()
                .toList();
    }

    @Override
    public synchronized void notifyOfAddedMetric(Metric metric, String name, MetricGroup group) {
        Reading reading = BY_NAME.get(name);
        if (reading != null && metric instanceof Gauge<?> gauge) {
            gauges.put(gauge, reading);
        }
    }

    @Override
    public synchronized void notifyOfRemovedMetric(Metric metric, String name, MetricGroup group) {
        if (metric instanceof Gauge<?> gauge) {
            Reading reading = gauges.remove(gauge);
            if (reading != null && gauge.getValue() instanceof Long last) {
                ofEndedTasks.merge(reading, last, Long::sum);
            }
        }
    }

    @Override
    public void open(MetricConfig config) {}

    @Override
    public void close() {}

    private Stream<Object> values(Reading reading) {
        return gauges.entrySet().stream()
                .filter(gauge -> gauge.getValue() == reading)
                .map(gauge -> gauge.getKey().getValue());
    }
}
