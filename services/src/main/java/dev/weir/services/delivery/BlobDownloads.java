package dev.weir.services.delivery;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import com.google.common.primitives.Bytes;
import dev.weir.model.granule.Blob;
import dev.weir.model.granule.Footage;
import dev.weir.model.granule.GranuleKey;
import dev.weir.model.store.BlobStore;
import dev.weir.model.store.SpoolLayout;
import dev.weir.services.RequestFailure;
import dev.weir.services.browse.FrameListing;
import dev.weir.services.browse.GranuleSearch;
import dev.weir.services.session.CatalogSession;
import dev.weir.services.sql.CatalogSql;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.NoSuchFileException;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveInputStream;
import org.jspecify.annotations.Nullable;

/**
 * Opens blobs for the console, whose request threads share one instance. It reads only the first tier and the spool,
 * since any other tier lies behind a link.
 */
public final class BlobDownloads {

    /** The blobs that a browser may show. None of these types can run a script. */
    private static final Map<String, String> MEDIA_TYPES = Map.of(
            Blob.THUMBNAIL,
            "image/jpeg",
            Footage.VIDEO + "mp4",
            "video/mp4",
            Footage.VIDEO + "m4v",
            "video/mp4",
            Footage.VIDEO + "mov",
            "video/mp4",
            Footage.VIDEO + "mkv",
            "video/x-matroska");

    private static final byte[] PNG_SIGNATURE = HexFormat.of().parseHex("89504e470d0a1a0a");
    private static final byte[] JPEG_SIGNATURE = HexFormat.of().parseHex("ffd8ff");

    private record Name(GranuleKey granule, String blob) {}

    private record Place(GranuleKey granule, String blob, String objectKey, long sizeBytes) {}

    private record Spooled(String spoolKey, long sizeBytes) {}

    /** A page of thumbnails is looked up at once, when the first of them is asked for. */
    private final Cache<Name, List<Name>> pages = CacheBuilder.newBuilder()
            .maximumSize(10_000)
            .expireAfterWrite(Duration.ofMinutes(10))
            .build();

    private final Cache<Name, Place> places = CacheBuilder.newBuilder()
            .maximumSize(10_000)
            .expireAfterWrite(Duration.ofMinutes(1))
            .build();

    public void expectThumbnailsOf(List<GranuleSearch.Entry> granules) {
        List<Name> page = granules.stream()
                .flatMap(granule -> Stream.ofNullable(granule.picture()).map(blob -> new Name(granule.key(), blob)))
                .toList();
        page.forEach(name -> pages.put(name, page));
    }

    public Download open(CatalogSession session, GranuleKey granule, String blob, @Nullable String frame)
            throws IOException, SQLException {
        Name name = new Name(granule, blob);
        try {
            Download whole = openWhole(session, name);
            if (frame != null) {
                return frameIn(blob, whole, frame);
            }
            return blob.contains("/") ? ofAFilter(whole) : whole;
        } catch (NoSuchFileException moved) {
            places.invalidate(name);
            throw RequestFailure.failed(
                    blob + " has just moved, or is missing from its store. Try again; weir verify tells which.");
        }
    }

    private Download openWhole(CatalogSession session, Name name) throws IOException, SQLException {
        String type = MEDIA_TYPES.get(name.blob());
        String flat = name.blob().replace('/', '_');
        String file = flat.startsWith(name.granule().granuleId())
                ? flat
                : name.granule().granuleId() + "_" + flat;
        String firstTier = session.workflow().firstTier().name();
        Place place = inTier(session.sql(), firstTier, name);
        if (place != null) {
            BlobStore tier = session.own(session.deployment().stores().tier(firstTier));
            return new Download(file, type, place.sizeBytes(), session.own(tier.open(place.objectKey())));
        }
        String ours = FrameListing.condition(name.granule());
        CatalogSql sql = session.sql();
        for (Spooled spooled : sql.list(Spooled.class, """
                SELECT spool_key, backlog.size_bytes
                FROM (FROM backlog WHERE %1$s AND blob = ?) AS backlog, (FROM granules WHERE %1$s)
                """.formatted(ours), name.blob())) {
            if (sql.count("sites SEMI JOIN (FROM granules WHERE " + ours + ") USING (site)") > 0) {
                throw RequestFailure.failed(name.blob() + " is still at its site. Populate its granule first.");
            }
            BlobStore spool = session.own(session.deployment().stores().spool());
            InputStream content = session.own(spool.open(SpoolLayout.blob(spooled.spoolKey(), name.blob())));
            return new Download(file, type, spooled.sizeBytes(), content);
        }
        throw sql.count("copies WHERE " + ours + " AND blob = ?", name.blob()) > 0
                ? RequestFailure.failed(name.blob() + " is not in " + firstTier + ". Populate its granule first.")
                : RequestFailure.unknown("Weir has no copy of " + name.blob() + " of "
                        + name.granule().granuleId() + ".");
    }

    /** The original goes before a reduced version. */
    private synchronized @Nullable Place inTier(CatalogSql sql, String tier, Name name) throws SQLException {
        if (places.getIfPresent(name) == null) {
            List<Name> together = requireNonNullElse(pages.getIfPresent(name), List.of(name));
            String ids = CatalogSql.literals(
                    together.stream().map(each -> each.granule().granuleId()));
            String blobs = CatalogSql.literals(together.stream().map(Name::blob).distinct());
            for (Place place : sql.list(Place.class, """
                    SELECT struct_pack(collection, version, granule_id, revision) AS granule, blob, object_key, size_bytes FROM copies
                    WHERE granule_id IN (%s) AND blob IN (%s) AND tier = ? ORDER BY len(transform) DESC NULLS LAST, stored_at
                    """.formatted(ids, blobs), tier)) {
                places.put(new Name(place.granule(), place.blob()), place);
            }
            pages.invalidateAll(together);
        }
        return places.getIfPresent(name);
    }

    /** A filter chooses its blobs' names and bytes, so a browser may show one only if it begins as a JPEG or a PNG does. */
    private static Download ofAFilter(Download blob) throws IOException {
        InputStream content = new BufferedInputStream(blob.content());
        return new Download(blob.name(), imageTypeOf(content), blob.sizeBytes(), content);
    }

    /** It leaves the stream, which must support marks, where it was. */
    private static @Nullable String imageTypeOf(InputStream content) throws IOException {
        content.mark(PNG_SIGNATURE.length);
        byte[] head = content.readNBytes(PNG_SIGNATURE.length);
        content.reset();
        if (Arrays.equals(head, PNG_SIGNATURE)) {
            return "image/png";
        }
        return Bytes.indexOf(head, JPEG_SIGNATURE) == 0 ? "image/jpeg" : null;
    }

    /** Its type is told from its bytes, so that nothing but a JPEG or a PNG is ever shown. */
    private static Download frameIn(String blob, Download tar, String frame) throws IOException {
        if (blob.equals(Footage.STILLS)) {
            TarArchiveInputStream entries =
                    new TarArchiveInputStream(new BufferedInputStream(tar.content()), UTF_8.name());
            for (TarArchiveEntry entry; (entry = entries.getNextEntry()) != null; ) {
                if (entry.getName().equals(frame)) {
                    InputStream image = new BufferedInputStream(entries);
                    return new Download(
                            frame, requireNonNullElse(imageTypeOf(image), "image/jpeg"), entry.getSize(), image);
                }
            }
        }
        throw RequestFailure.unknown(tar.name() + " has no frame " + frame + ".");
    }
}
