package dev.weir.app.home;

import dev.weir.catalog.WeirCatalog;
import dev.weir.catalog.commit.Heartbeat;
import dev.weir.connectors.spool.OutageNote;
import dev.weir.job.StoreChecks;
import dev.weir.job.WorkflowStores;
import dev.weir.job.workflow.WorkflowException;
import dev.weir.job.workflow.WorkflowText;
import dev.weir.model.alarm.Outage;
import dev.weir.model.store.BlobStore;
import java.io.IOException;
import java.time.Instant;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Whether a job works on the catalog.
 *
 * @param lastSeen the heartbeat of a job elsewhere
 * @param pulse what a job in this home last said of itself, if it runs or has died
 * @param outage the commits that have failed, if none has succeeded since
 * @param refusedStores looks for the stores that a job may not use
 */
public record Liveness(
        State state,
        @Nullable Instant lastSeen,
        @Nullable JobPulse pulse,
        @Nullable Outage outage,
        Instant catalogCreatedAt,
        Supplier<List<String>> refusedStores) {

    /** How the last job fares. */
    public enum State {
        RUNNING,
        /** It ended as it was asked to, or there was none. */
        STOPPED,
        DEAD
    }

    /** A home knows at once. Of a job {@code elsewhere}, only its heartbeat in the catalog tells. */
    public static Liveness read(Deployment deployment, WeirCatalog catalog, boolean elsewhere, Instant now)
            throws IOException {
        Home home = deployment.home();
        Outage outage = outageOf(deployment).orElse(null);
        Instant created = catalog.createdAt();
        Supplier<List<String>> refused = () -> refusals(deployment, elsewhere);
        Optional<JobPulse> pulse = home.pulse();
        if (pulse.isPresent()) {
            return new Liveness(State.RUNNING, null, pulse.get(), outage, created, refused);
        }
        Instant beat = Heartbeat.last(catalog).orElse(null);
        if (elsewhere && beat != null) {
            return new Liveness(
                    Heartbeat.isOverdue(beat, now) ? State.DEAD : State.RUNNING, beat, null, outage, created, refused);
        }
        JobPulse left = elsewhere
                ? null
                : home.lastPulse().filter(last -> last.pid() != null).orElse(null);
        return new Liveness(left == null ? State.STOPPED : State.DEAD, null, left, outage, created, refused);
    }

    private static Optional<Outage> outageOf(Deployment deployment) {
        try (BlobStore spool = storesOf(deployment).spool()) {
            return new OutageNote(spool).read();
        } catch (IOException outOfReach) {
            // A cluster's spool need not be mounted where an operator asks.
            return Optional.empty();
        }
    }

    /** The next run takes the home's file as it is now, so a store that was edited there counts too. */
    private static List<String> refusals(Deployment deployment, boolean elsewhere) {
        Set<String> refusals = new LinkedHashSet<>(StoreChecks.refusals(storesOf(deployment)));
        if (!elsewhere) {
            edited(deployment.home())
                    .filter(edited -> !edited.workflow().equals(deployment.workflow()))
                    .ifPresent(edited -> refusals.addAll(StoreChecks.refusals(storesOf(edited))));
        }
        return List.copyOf(refusals);
    }

    private static Optional<Deployment> edited(Home home) {
        try {
            return home.lastWorkflow()
                    .filter(last -> !last.isOfFolder())
                    .map(last -> Deployment.of(home, WorkflowText.read(last.file())));
        } catch (IOException | WorkflowException unusable) {
            // The status says by itself that the file cannot be read.
            return Optional.empty();
        }
    }

    private static WorkflowStores storesOf(Deployment deployment) {
        return new WorkflowStores(deployment.workflow(), deployment.catalogSettings(), Instant.EPOCH);
    }
}
