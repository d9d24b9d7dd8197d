package dev.weir.catalog.mirror;

import static com.google.common.base.Preconditions.checkState;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.Lists;
import com.google.common.io.Closer;
import dev.weir.catalog.CatalogSettings;
import dev.weir.catalog.SiteProperties;
import dev.weir.catalog.WeirCatalog;
import dev.weir.catalog.commit.RowCommitter;
import dev.weir.catalog.commit.SiteRequestTable;
import dev.weir.catalog.file.AppendedFiles;
import dev.weir.catalog.table.FilterRegistry;
import dev.weir.catalog.table.WeirTable;
import dev.weir.model.catalog.CatalogWriter;
import dev.weir.model.catalog.Mirror;
import dev.weir.model.ledger.LedgerEvent;
import dev.weir.model.store.TransferPacer;
import java.io.IOException;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.iceberg.Table;
import org.jspecify.annotations.Nullable;

/**
 * Sends a site's new rows to the central catalog, and fetches the requests that wait there. The transfer operator calls
 * it on a worker thread, one exchange at a time. Both catalogs stay open, so an exchange with nothing new downloads
 * nothing.
 */
public final class IcebergMirror implements Mirror {
    private final String site;
    private final CatalogSettings localSettings;
    private final CatalogSettings centralSettings;
    private final Clock clock;
    private @Nullable Session session;

    public IcebergMirror(String site, CatalogSettings local, CatalogSettings central, Clock clock) {
        this.site = site;
        this.localSettings = local;
        this.centralSettings = central;
        this.clock = clock;
    }

    @Override
    public void exchange(TransferPacer pacer) throws IOException {
        try {
            if (session == null) {
                session = new Session();
            }
            session.exchange(pacer);
        } catch (IOException | RuntimeException e) {
            close();
            throw e;
        }
    }

    @Override
    public void close() throws IOException {
        Session open = session;
        session = null;
        if (open != null) {
            open.closer.close();
        }
    }

    private final class Session {
        private final Closer closer = Closer.create();
        private final SiteClockCheck clockCheck = new SiteClockCheck();
        private final WeirCatalog local;
        private final Table requests;
        private final Map<WeirTable, Table> localTables;
        private final Map<WeirTable, Table> centralTables;

        /** The newest snapshot of each table whose rows the centre has. */
        private final Map<WeirTable, Long> sentThrough = new EnumMap<>(WeirTable.class);

        private long requestsSeen = AppendedFiles.NONE;
        private boolean enrolled;
        private Instant heardAt = Instant.MIN;

        Session() throws IOException {
            try {
                WeirCatalog centre = closer.register(WeirCatalog.open(centralSettings));
                centre.createMissingTables();
                local = closer.register(WeirCatalog.open(localSettings));
                localTables = local.loadAll();
                centralTables = centre.loadAll();
                for (WeirTable which : WeirTable.values()) {
                    checkState(
                            !local(which).uuid().equals(central(which).uuid()), "mirror names the site's own catalog");
                }
                SiteEnrolment.check(site, centre);
                centre.createTables();
                requests = SiteRequestTable.in(centre);
            } catch (IOException | RuntimeException e) {
                closer.close();
                throw e;
            }
        }

        /** Requests come first, so that a hold is not kept waiting by days of rows. */
        void exchange(TransferPacer pacer) throws IOException {
            clockCheck.run(site, central(WeirTable.LEDGER), clock);
            if (!enrolled) {
                SiteEnrolment.admitCatalog(site, local.identity(), central(WeirTable.LEDGER));
                pauseIfPutBack();
                enrolled = true;
            }
            requests.refresh();
            if (AppendedFiles.headOf(requests) != requestsSeen) {
                requestsSeen = AppendedFiles.headOf(requests);
                SiteRequestTable.takeUp(requests, site, local, clock.instant());
            }
            // Chosen from the last table to the first and sent in the other order, no row precedes its granule's.
            Deque<TableSender> senders = new ArrayDeque<>();
            for (WeirTable which : Lists.reverse(List.of(WeirTable.values()))) {
                local(which).refresh();
                Long head = AppendedFiles.headOf(local(which));
                if (!head.equals(sentThrough.put(which, head))) {
                    senders.push(senderOf(which));
                }
            }
            FilterRegistry.in(local(WeirTable.GRANULES).properties()).addTo(central(WeirTable.GRANULES));
            for (TableSender sender : senders) {
                sender.send(pacer);
            }
            if (Duration.between(heardAt, clock.instant()).abs().compareTo(CatalogWriter.HEARTBEAT) >= 0) {
                sendHeartbeat(pacer);
            }
        }

        /** Where no tier has the site's description, only the centre shows that the catalog may lack holds. */
        private void pauseIfPutBack() throws IOException {
            if (Stream.of(WeirTable.values())
                    .anyMatch(which -> TableSender.isBehind(site, local(which), central(which)))) {
                Instant now = clock.instant();
                String reason = "the centre has had later rows from this catalog, as after a restore from an earlier"
                        + " copy; weir catalog rebuild takes them in";
                LedgerEvent pause = RowCommitter.newRecoveryPause().begun(now, reason);
                RowCommitter.request(local, List.of(pause), site, now);
            }
        }

        /** By a commit of its own only if no recent one has. */
        private void sendHeartbeat(TransferPacer pacer) throws IOException {
            heardAt = SiteProperties.heardIn(centralTables.values()).getOrDefault(site, Instant.MIN);
            if (Duration.between(heardAt, clock.instant()).abs().compareTo(CatalogWriter.HEARTBEAT) >= 0) {
                senderOf(WeirTable.LEDGER).sendHeartbeat(pacer);
                heardAt = clock.instant();
            }
        }

        private TableSender senderOf(WeirTable which) throws IOException {
            return new TableSender(site, which, local(which), central(which), clock);
        }

        private Table local(WeirTable which) {
            return requireNonNull(localTables.get(which));
        }

        private Table central(WeirTable which) {
            return requireNonNull(centralTables.get(which));
        }
    }
}
