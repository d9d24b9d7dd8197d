package dev.weir.operators.transfer;

import com.google.common.base.Throwables;
import com.google.common.hash.Hashing;
import com.google.common.hash.HashingInputStream;
import com.google.common.io.ByteSource;
import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import dev.weir.model.granule.Blob;
import dev.weir.model.ledger.Copy;
import dev.weir.model.ledger.EventType;
import dev.weir.model.ledger.ReducedContent;
import dev.weir.model.lifecycle.CopyNames;
import dev.weir.model.lifecycle.StoredCopy;
import dev.weir.model.lifecycle.TransferOrder;
import dev.weir.model.store.BlobStore;
import dev.weir.model.store.CopyKeys;
import dev.weir.model.store.TransferPacer;
import dev.weir.model.units.Sizes;
import dev.weir.model.vision.Transform;
import dev.weir.model.workflow.Reduction;
import dev.weir.operators.transfer.TransferAttempt.Done;
import dev.weir.operators.transfer.TransferAttempt.Failed;
import java.io.BufferedOutputStream;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** Makes and verifies one order's copy for a {@link TransferAttempt}: from the spool, or else from another tier. */
record CopyAttempt(TransferOrder order, TransferStores stores, TransferPacer pacer, Transforms transforms) {
    /** With less room than this a tier is full. With more, only the blobs that do not fit wait. */
    private static final long FULL_BELOW = 16 << 20;

    /** What was read is not what the catalog says. */
    private static final class DamageException extends IOException {
        private static final long serialVersionUID = 1L;

        DamageException(String uri) {
            super(uri + " does not match its checksum");
        }
    }

    TransferAttempt.Outcome run() throws IOException {
        long room = stores.tier().roomBytes();
        if (room < order.sizeBytes()) {
            return room < FULL_BELOW
                    ? new Failed("the tier's disk is full", true)
                    : new Failed("the tier's disk has no room for " + Sizes.format(order.sizeBytes()), false);
        }
        StoredCopy source = order.basis();
        if (source == null
                || (!order.spoolObject().isEmpty()
                        && stores.spool().size(order.spoolObject()).isPresent())) {
            try {
                Copy made = write(order.blob(), out -> read(stores.spool(), order.spoolObject(), order.blob(), out));
                return new Done(EventType.STORED, "priority " + order.priority(), made, null);
            } catch (IOException | RuntimeException failure) {
                if (source == null || !isDamage(failure)) {
                    throw failure;
                }
            }
        }
        String key = source.copy().objectKey();
        if (stores.basis().size(key).isEmpty()) {
            return new TransferAttempt.BasisLost("the copy was missing when it was to be read");
        }
        if (!stores.basis().prepareToRead(key)) {
            return new TransferAttempt.Restoring();
        }
        try {
            return copy(source);
        } catch (IOException | RuntimeException failure) {
            if (isDamage(failure)) {
                return new TransferAttempt.BasisLost("the copy was damaged when it was read");
            }
            throw failure;
        }
    }

    /** A store's client may wrap what its content throws. */
    private static boolean isDamage(Exception failure) {
        return Throwables.getCausalChain(failure).stream().anyMatch(DamageException.class::isInstance);
    }

    private Done copy(StoredCopy source) throws IOException {
        String reason = "from " + source.copy().tier();
        Blob content = source.contentOf(order.blob());
        BlobStore.Content bytes = out -> read(stores.basis(), source.copy().objectKey(), content, out);
        if (source.rendition().equals(order.rendition())) {
            return new Done(EventType.STORED, reason, write(content, bytes), source.reduced());
        }
        Path folder = Files.createTempDirectory("weir-transform");
        try {
            Path file = folder.resolve("0");
            try (OutputStream out = Files.newOutputStream(file)) {
                bytes.writeTo(stores.linkLeadsToTier() ? out : pacer.paced(out));
            }
            List<Reduction> steps = Reduction.stepsOf(order.rendition());
            for (int step = Reduction.stepsOf(source.rendition()).size(); step < steps.size(); step++) {
                Path reduced = folder.resolve(String.valueOf(step + 1));
                transform(steps.get(step), file, reduced);
                file = reduced;
            }
            ByteSource result = MoreFiles.asByteSource(file);
            String sha256 = result.hash(Hashing.sha256()).toString();
            Copy made = write(new Blob(content.name(), content.kind(), result.size(), sha256), result::copyTo);
            return new Done(
                    EventType.STORED, reason, made, new ReducedContent(order.rendition(), result.size(), sha256));
        } finally {
            MoreFiles.deleteRecursively(folder, RecursiveDeleteOption.ALLOW_INSECURE);
        }
    }

    private void transform(Reduction step, Path original, Path reduced) throws IOException {
        if (!step.filter().isEmpty()) {
            // A byte a second shows the link and the run that the transfer is alive.
            transforms.filters().apply(step, order, original, reduced, () -> pacer.readBack(1));
            return;
        }
        try (Transform transform = transforms.vision().transform();
                InputStream in = Files.newInputStream(original);
                OutputStream out = new BufferedOutputStream(Files.newOutputStream(reduced))) {
            transform.apply(step, new Progress(in), out);
        }
    }

    private Copy write(Blob blob, BlobStore.Content content) throws IOException {
        BlobStore tier = stores.tier();
        CopyKeys keys = tier.copyKeys();
        String planned = order.copy().objectKey();
        if (keys.mayHaveWritten(planned, order.age())
                && tier.size(planned).isPresent()
                && tier.holds(planned, blob, pacer)) {
            return order.copy();
        }
        // A reduced version is named by its original too, so that its key is known before it is made.
        Copy copy =
                CopyNames.marked(order.copy(), keys.catalogId(), order.blob().sha256());
        try {
            tier.putCopy(copy.objectKey(), blob, content, pacer);
        } catch (FileAlreadyExistsException taken) {
            // A transform need not give the same bytes twice, so what lies there may be whole.
            copy = CopyNames.marked(order.copy(), keys.catalogId(), blob.sha256());
            // This key names the content, so other bytes under it are an earlier try that was damaged.
            tier.repairCopy(copy.objectKey(), blob, content, pacer);
        }
        if (!tier.verifiesWrites() && !tier.holds(copy.objectKey(), blob, pacer)) {
            tier.delete(copy.objectKey());
            throw new IOException("the copy at " + tier.uriOf(copy.objectKey()) + " does not match its checksum");
        }
        return copy;
    }

    private void read(BlobStore store, String key, Blob expected, OutputStream out) throws IOException {
        try (HashingInputStream in = new HashingInputStream(Hashing.sha256(), new Progress(store.open(key)))) {
            byte[] buffer = new byte[64 << 10];
            for (int length; (length = in.readNBytes(buffer, 0, buffer.length)) > 0; ) {
                out.write(buffer, 0, length);
            }
            if (!in.hash().toString().equals(expected.sha256())) {
                throw new DamageException(store.uriOf(key));
            }
        }
    }

    /** Reading shows that the transfer is alive, though it sends nothing yet. */
    private final class Progress extends FilterInputStream {
        Progress(InputStream in) {
            super(in);
        }

        @Override
        public int read(byte[] bytes, int offset, int length) throws IOException {
            int count = in.read(bytes, offset, length);
            pacer.readBack(Math.max(0, count));
            return count;
        }
    }
}
