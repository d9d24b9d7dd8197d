package dev.weir.app.operation;

import dev.weir.app.output.TablePrinter;
import dev.weir.app.output.Text;
import dev.weir.model.units.Sizes;
import java.io.IOException;
import java.io.PrintWriter;
import java.util.List;

/** Leases, for people. */
public final class LeaseText {
    private LeaseText() {}

    public static void print(Iterable<Leases.Lease> leases, PrintWriter out) throws IOException {
        TablePrinter.print(
                out,
                List.of("lease", "status", "by", "created_at", "granules", "size", "expires_at"),
                leases,
                row -> List.of(
                        row.leaseId(),
                        row.status(),
                        row.actor(),
                        Text.time(row.createdAt()),
                        row.granules(),
                        Sizes.format(row.sizeBytes()),
                        row.expiresAt() == null ? "" : Text.time(row.expiresAt())));
    }
}
