package dev.weir.benchmarks.faults;

import static java.util.stream.Collectors.joining;

import com.google.common.base.Stopwatch;
import com.google.common.base.Strings;
import com.google.common.collect.Iterables;
import dev.weir.benchmarks.LocalStack;
import dev.weir.benchmarks.Programs;
import dev.weir.benchmarks.faults.FaultPlan.Strike;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;

/** Takes {@link FaultHarness} through its steps: a first run without faults, the rounds under load, the drain, the audit. */
final class FaultRun {
    /** What happened, and whether all was in order. */
    record Report(boolean passed, Map<FaultKind, Integer> faults, String text) {}

    /** A job that has committed nothing for this long may be done, so an audit is worth its time. */
    private static final Duration QUIET = Duration.ofSeconds(3);

    /** Longer than a delete waits for a copy that was under way. After that, what the audit finds will stay. */
    private static final Duration SETTLED = Duration.ofSeconds(75);

    private final HarnessEnvironment rig;
    private final Stopwatch elapsed = Stopwatch.createStarted();

    FaultRun(HarnessEnvironment rig) {
        this.rig = rig;
    }

    Report run(int faults) throws Exception {
        return run(FaultPlan.of(rig.seed, faults));
    }

    Report run(List<List<Strike>> rounds) throws Exception {
        rig.servers.start();
        rig.journal.add(
                "servers",
                Map.of(
                        "first_port", rig.servers.firstPort(),
                        "s3", String.valueOf(rig.servers.s3().endpoint()),
                        "postgres_port", rig.servers.postgresPort(),
                        "user", LocalStack.USER,
                        "password", LocalStack.PASSWORD));
        try (LoadGenerator load = new LoadGenerator(rig, rig.seed)) {
            return strikeAndAudit(load, new JobProgressWaiter(rig, load), rounds);
        }
    }

    private Report strikeAndAudit(LoadGenerator load, JobProgressWaiter watch, List<List<Strike>> rounds)
            throws Exception {
        try (FaultInjector striker = new FaultInjector(rig, load, watch)) {
            load.begin();
            say("the servers are up");
            rig.job.runOnce();
            load.hold();
            load.reprocess();
            Instant start = Instant.now();
            load.start();
            rig.job.start();
            say("the load runs");
            Programs.Result audit;
            try {
                for (int index = 0; index < rounds.size(); index++) {
                    List<Strike> round = rounds.get(index);
                    boolean last = index == rounds.size() - 1;
                    if (last) {
                        // The shortest plan could otherwise be over before the rules have deleted anything.
                        striker.awaitDeletion();
                    }
                    striker.play(round, last ? List.of() : rounds.get(index + 1));
                    say(round.stream().map(strike -> strike.fault().label()).collect(joining(", ")));
                }
                striker.awaitRecovery();
                load.stop();
                rig.journal.add("drain", Map.of());
                say("the load has stopped");
                striker.awaitServers();
                audit = drainAndAudit(watch);
            } catch (JobProgressWaiter.StuckException stuck) {
                audit = new Programs.Result(1, "FAILED: " + stuck.getMessage() + "\n");
            }
            return new Report(audit.exit() == 0, striker.struck(), summary(striker.struck(), start) + audit.output());
        }
    }

    /** The last process drains by itself: a new one could hide that a fault had left a part of it stuck. */
    private Programs.Result drainAndAudit(JobProgressWaiter watch) throws Exception {
        Instant notBefore = Instant.now().plus(QUIET);
        while (true) {
            Instant earliest = notBefore;
            watch.await(
                    "the job to drain",
                    () -> Instant.now().isAfter(earliest) && silence().compareTo(QUIET) > 0);
            boolean settled = silence().compareTo(SETTLED) > 0;
            Programs.Result audit = rig.python("audit.py");
            say("audit: " + Iterables.getLast(audit.output().lines().toList(), ""));
            if (audit.exit() == 0 || settled) {
                return audit;
            }
            notBefore = Instant.now().plus(QUIET);
        }
    }

    private Duration silence() {
        return Duration.between(rig.commits.last(), Instant.now());
    }

    private String summary(Map<FaultKind, Integer> struck, Instant start) {
        StringBuilder text = new StringBuilder(line("seed", rig.seed))
                .append(line("time", elapsed.elapsed().toSeconds() + " s"))
                .append(line(
                        "faults",
                        struck.values().stream().mapToInt(Integer::intValue).sum() + ", each within "
                                + JobProgressWaiter.AT_WORK.toSeconds()
                                + " s of a commit of granules by that process"));
        struck.forEach((fault, count) -> text.append(line("  " + fault.label(), count + detail(fault))));
        return text.append(line(
                        "restarts of the process",
                        rig.job.restarts() + ", " + rig.job.ownExits() + " after it had ended by itself"))
                .append(line("starts of the Flink job", rig.commits.takeoversSince(start)))
                .toString();
    }

    private String detail(FaultKind fault) {
        return switch (fault) {
            case STORE_CUT ->
                "; answers to writes lost: " + rig.servers.store.link().answersLost();
            case CATALOG_CUT ->
                "; answers to commits lost: " + rig.servers.catalog.link().answersLost();
            case FULL_DISK -> "; " + rig.disk.fullMeans();
            default -> "";
        };
    }

    private static String line(String figure, Object value) {
        return Strings.padEnd(figure, 28, ' ') + value + "\n";
    }

    private void say(String step) {
        System.err.println(Strings.padStart(elapsed.elapsed().toSeconds() + " s  ", 8, ' ') + step);
    }
}
