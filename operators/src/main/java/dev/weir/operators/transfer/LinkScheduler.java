package dev.weir.operators.transfer;

import com.google.common.collect.Streams;
import dev.weir.model.catalog.DescriptionWriter;
import dev.weir.model.catalog.Mirror;
import dev.weir.model.ledger.EventType;
import dev.weir.model.lifecycle.QueuePosition;
import dev.weir.model.lifecycle.TierPath;
import dev.weir.model.lifecycle.TransferOrder;
import dev.weir.model.units.Durations;
import dev.weir.model.units.Sizes;
import dev.weir.model.workflow.LinkSpec;
import dev.weir.operators.KeyedExecutor;
import dev.weir.operators.KeyedWorkOperator;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Decides which orders start on one link, on the task's thread. The waiting order with the best {@link QueuePosition}
 * goes next. Less urgent transfers take up none of its slots, and orders that cannot move let the others pass.
 */
final class LinkScheduler implements KeyedWorkOperator.Scheduler {
    /** What all links of the operator share. */
    record Shared(
            LinkQueue queue, TierRoom room, BacklogCounter backlog, TransferRunner runner, TransferRecorder recorder) {}

    /** After this long without a sign from the stores, a transfer's path is taken to be down until the transfer ends. */
    static final Duration STALL = Duration.ofSeconds(30);

    private final LinkSpec spec;
    private final List<TierPath> paths;
    private final Shared shared;
    private final LinkQueue queue;
    private final TierRoom room;
    private final KeyedExecutor executor;
    private final Throttle throttle;
    private final TransferRetries retries;
    private final UnfinishedCopyDelay unfinishedCopies;
    private final @Nullable MirrorGate mirror;
    private final List<DescriptionSchedule> descriptions = new ArrayList<>();
    private final Set<TransferAttempt> running = new HashSet<>();
    private final Set<TransferAttempt> stalled = new HashSet<>();
    /** By tier, why its most urgent order does not fit. */
    private final Map<String, String> full = new TreeMap<>();
    /** The tiers that the ledger shows as full, and that have taken nothing since. */
    private final Set<String> recordedFull = new HashSet<>();

    LinkScheduler(LinkSpec spec, List<TierPath> paths, Shared shared, KeyedExecutor executor, @Nullable Mirror centre) {
        this.spec = spec;
        this.paths = paths;
        this.shared = shared;
        this.executor = executor;
        queue = shared.queue();
        room = shared.room();
        throttle = Throttle.within(spec.bytesPerSecond());
        retries = new TransferRetries(queue, shared.recorder(), executor, this::startWork);
        unfinishedCopies = new UnfinishedCopyDelay(shared.runner()::isUnderWay);
        mirror = centre == null
                ? null
                : new MirrorGate(centre, queue, executor, throttle, shared.runner().bytesMoved, this::startWork);
    }

    /** Has a tier's description kept up to date over this link. */
    void describe(String tier, DescriptionWriter writer, Duration interval) {
        descriptions.add(new DescriptionSchedule(tier, writer, interval, throttle, executor));
    }

    /** What was done before the restore has been withdrawn by now. */
    @Override
    public void resume() throws Exception {
        queue.putBackAll();
    }

    @Override
    public void atMarker() throws Exception {
        startWork();
        descriptions.forEach(DescriptionSchedule::startIfDue);
    }

    /** Leaves out the orders that wait for a restore, which takes hours, or for a disk, which takes days. */
    @Override
    public long openWork() throws IOException {
        long forDisks = spec.ships()
                ? shared.backlog().blobsAbove(spec.name(), TransferOrder.THUMBNAIL)
                        - countRunning(attempt -> attempt.priority() > TransferOrder.THUMBNAIL)
                : 0;
        long forRestores = retries.restoring().size()
                - countRunning(attempt -> retries.restoring().contains(attempt.order.id()));
        return queue.size() - forDisks - forRestores + (isMirrorShut() ? 1 : 0);
    }

    @Override
    public Optional<String> trouble() {
        return tierTrouble().or(retries::orderTrouble).or(this::descriptionTrouble);
    }

    /** Returns what keeps a whole tier from taking anything. */
    Optional<String> blockage() {
        return tierTrouble().or(retries::refusal).or(this::descriptionTrouble);
    }

    /** An order that is under way is not started again. It goes on at its new priority. */
    void issued(@Nullable TransferOrder before, TransferOrder order) throws Exception {
        if (before != null && waitsForDisk(before) && !waitsForDisk(order)) {
            queue.putBack(order.id());
        }
        if (mirror != null && (before == null || waitsForDisk(before)) && !waitsForDisk(order)) {
            mirror.issued(order);
        }
        attemptsAt(order.id()).forEach(attempt -> attempt.reissued(order));
    }

    void withdrawn(String orderId) {
        retries.withdrawn(orderId);
        unfinishedCopies.forget(orderId);
        if (!isUnderWay(orderId)) {
            room.release(orderId);
        }
    }

    private void startWork() throws Exception {
        noteStalls();
        for (TransferOrder next = nextOrder(); next != null; next = nextOrder()) {
            queue.take(next.id());
            // One that is under way was withdrawn and issued again while it ran.
            if (!waitsForDisk(next) && !isUnderWay(next.id())) {
                start(next);
            }
        }
        if (mirror != null) {
            mirror.startIfDue(running.isEmpty());
        }
    }

    private void start(TransferOrder order) {
        if (unfinishedCopies.holdBack(order)) {
            retries.putBackAfter(UnfinishedCopyDelay.WAIT, order);
        } else if (room.isTooLarge(order)) {
            String tier = order.copy().tier();
            String cause = Sizes.format(order.sizeBytes()) + " is more than the capacity of the tier " + tier;
            retries.restOrder(order, now(), cause);
        } else {
            room.reserve(order);
            TransferAttempt attempt = shared.runner().start(order, throttle, executor, this::finished);
            running.add(attempt);
            retries.started(attempt);
        }
    }

    private void finished(TransferAttempt attempt, TransferAttempt.Outcome outcome) throws Exception {
        running.remove(attempt);
        stalled.remove(attempt);
        TransferOrder order = attempt.order;
        boolean wanted = queue.holds(order.id());
        if (!wanted || !(outcome instanceof TransferAttempt.Done)) {
            room.release(order.id());
        }
        if (outcome instanceof TransferAttempt.Done done) {
            if (done.event() == EventType.STORED) {
                recordedFull.remove(order.copy().tier());
            }
            // It may have been issued again meanwhile, and would otherwise be done twice.
            if (wanted) {
                queue.take(order.id());
            }
            shared.recorder().recordDone(attempt, done);
        } else if (outcome instanceof TransferAttempt.Failed) {
            shared.recorder().countFailures(spec.name(), 1);
        }
        retries.ended(attempt, outcome, wanted);
        startWork();
    }

    /** Nothing gets into a tier before a more urgent blob that waits for room in it. */
    private @Nullable TransferOrder nextOrder() throws Exception {
        full.clear();
        TransferOrder next = null;
        for (TransferOrder order : firstOfEachPath()) {
            String tier = order.copy().tier();
            if (full.containsKey(tier)) {
                continue;
            }
            if (!room.hasRoomFor(order) && !room.isTooLarge(order)) {
                String cause =
                        "the tier " + tier + " is full, at its capacity of " + Sizes.format(room.capacityOf(order));
                full.put(tier, cause);
                if (recordedFull.add(tier)) {
                    shared.recorder().recordFailure(order, now(), cause);
                }
            } else if (next == null && hasSlotFor(order) && !(order.leavesSpool() && isMirrorShut())) {
                next = order;
            }
        }
        return next;
    }

    private List<TransferOrder> firstOfEachPath() throws Exception {
        List<TransferOrder> firsts = new ArrayList<>();
        for (TierPath path : paths) {
            if (!retries.isResting(path)
                    && stalled.stream().noneMatch(attempt -> attempt.path().equals(path))) {
                Optional<TransferOrder> first = queue.first(path.id());
                first.ifPresent(firsts::add);
                if (first.isEmpty() && countRunning(attempt -> attempt.path().equals(path)) == 0) {
                    retries.emptied(path);
                }
            }
        }
        firsts.sort(Comparator.comparing(QueuePosition::of));
        return firsts;
    }

    /** Tries on a path that has stalled take up no other path's slots. */
    private boolean hasSlotFor(TransferOrder order) {
        // On a limited link one transfer uses all the bandwidth, and a second fills the gaps between blobs.
        int slots = throttle.isLimited() ? 2 : 4;
        return slots
                > countRunning(other -> other.priority() <= order.priority()
                        && other.path().housekeeping() == order.lane().housekeeping()
                        && (other.path().equals(order.lane()) || !retries.hasStalled(other.path())));
    }

    private void noteStalls() {
        for (TransferAttempt attempt : List.copyOf(running)) {
            if (attempt.silence().compareTo(STALL) >= 0) {
                running.remove(attempt);
                stalled.add(attempt);
                retries.stalled(attempt, "no answer for " + Durations.format(STALL));
            }
        }
    }

    private Optional<String> tierTrouble() {
        return Streams.concat(
                        mirror == null ? Stream.empty() : mirror.trouble().stream(),
                        stalled.stream().map(attempt -> "tier " + attempt.path() + " does not answer"),
                        retries.tierTroubles(),
                        full.values().stream())
                .findFirst();
    }

    private Optional<String> descriptionTrouble() {
        return descriptions.stream().flatMap(each -> each.trouble().stream()).findFirst();
    }

    private boolean waitsForDisk(TransferOrder order) {
        return spec.ships() && order.leavesSpool() && order.priority() > TransferOrder.THUMBNAIL;
    }

    private boolean isMirrorShut() {
        return mirror != null && mirror.isShut();
    }

    private boolean isUnderWay(String orderId) {
        return attemptsAt(orderId).findAny().isPresent();
    }

    private Stream<TransferAttempt> attemptsAt(String orderId) {
        return Stream.concat(running.stream(), stalled.stream())
                .filter(attempt -> attempt.order.id().equals(orderId));
    }

    private long countRunning(Predicate<TransferAttempt> which) {
        return running.stream().filter(which).count();
    }

    private Instant now() {
        return Instant.ofEpochMilli(executor.now());
    }
}
