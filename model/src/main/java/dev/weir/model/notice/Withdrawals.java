package dev.weir.model.notice;

import java.util.List;
import java.util.stream.Stream;

/**
 * What Admission knows of one granule's deletions from CMR.
 *
 * @param revision the newest that the ledger shows as withdrawn, or 0
 * @param waiting those whose notice has yet to become a revision. Only Flink state has them; without it, CMR is asked again
 */
public record Withdrawals(int revision, List<Withdrawal> waiting) {
    static final Withdrawals NONE = new Withdrawals(0, List.of());

    Withdrawals recorded(int withdrawn) {
        return new Withdrawals(Math.max(revision, withdrawn), waiting);
    }

    Withdrawals and(Withdrawal another) {
        return new Withdrawals(
                revision,
                Stream.concat(waiting.stream(), Stream.of(another)).distinct().toList());
    }

    /** Keeps waiting only those that are about one of these notices. */
    Withdrawals waitingFor(List<Lineage.Queued> queue) {
        return new Withdrawals(
                revision,
                waiting.stream()
                        .filter(withdrawal -> queue.stream()
                                .anyMatch(queued ->
                                        withdrawal.covers(queued.notice().edition())))
                        .toList());
    }
}
