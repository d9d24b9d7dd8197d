package dev.weir.app.operation;

import java.io.IOException;
import java.util.List;
import java.io.PrintWriter;
import dev.weir.model.units.Sizes;
import dev.weir.app.output.TablePrinter;
import dev.weir.app.output.Text;
/** Leases, for people. */
public final class LeaseText {
    private LeaseText() {}

    public static void print(Iterable<Leases.Lease> leases, PrintWriter out) throws IOException {
        TablePrinter.print(out, List.of("lease", "status", "by", "created_at", "granules", "size", "expires_at"), leases,
                row -> List.of(row.leaseId(), row.status(), row.actor(), Text.time(row.createdAt()), row.granules(),
                        Sizes.format(row.sizeBytes()), row.expiresAt() == null ? "" : Text.time(row.expiresAt())));
    }
}
