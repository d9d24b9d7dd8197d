package dev.weir.catalog.backup;

/** Says to the user why a restore or a rebuild was not begun. The catalog is as it was. */
public final class RecoveryRefusal extends RuntimeException {
    private static final long serialVersionUID = 1L;

    RecoveryRefusal(String message) {
        super(message);
    }
}
