package dev.weir.services.browse;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Lists;
import dev.weir.catalog.sql.SqlText;
import dev.weir.model.granule.GranuleKey;
import dev.weir.services.report.Explanation;
import dev.weir.services.sql.CatalogSql;
import java.sql.SQLException;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Lists the frames of a chunk and what the detector saw in each, for the console's granule page. */
public final class FrameListing {
    /**
     * A still, or a frame of a clip. Of a clip there are the first frame and those in which something was seen.
     *
     * @param name its entry in the tar, or the name of the clip
     * @param fromSecond where it is in its clip
     * @param toSecond about where the detector looked next
     */
    public record Frame(
            String name,
            Instant time,
            @Nullable Double fromSecond,
            @Nullable Double toSecond,
            List<Box> boxes) {}

    /** In pixels of the upright original, from its top left corner. */
    public record Box(String label, double confidence, double x, double y, double width, double height) {}

    private FrameListing() {}

    /** None for a satellite granule. */
    public static List<Frame> of(CatalogSql sql, Explanation explanation) throws SQLException {
        Explanation.Subject granule = explanation.granule();
        if (granule.camera() == null) {
            return List.of();
        }
        // Detections are written at one instant with their granule or their reprocessing, which leads to their files.
        Instant written = explanation.timeline().stream()
                .filter(step -> step.event().equals("cataloged"))
                .findFirst()
                .orElseThrow()
                .time();
        String ours = condition(new GranuleKey(
                granule.collection(), granule.version(), granule.granuleId(), requireNonNull(granule.revision())));
        List<Instant> commits = Lists.newArrayList(written);
        if (explanation.timeline().stream().anyMatch(step -> step.event().equals("reprocessed"))) {
            commits.addAll(sql.list(Instant.class, "SELECT written_at FROM reprocessings WHERE " + ours));
        }
        return sql.list(Frame.class, """
                WITH chunk AS (
                  SELECT unnest(inputs) AS frame, starts_with(blobs[1].name, 'video.') AS video,
                         epoch(end_time - begin_time) / greatest(1, frame_count - 1) * frame_count / nullif(frames_inferred + frames_reused, 0) AS step
                  FROM granules WHERE %1$s
                ), seen AS (
                  SELECT frame AS name, frame_time AS time,
                         list(struct_pack(label, confidence, x, y, width, height) ORDER BY confidence DESC) AS boxes
                  FROM detections WHERE %1$s GROUP BY frame, frame_time
                ), inputs AS (
                  SELECT frame.name, frame.time AS began, video, step FROM chunk
                )
                SELECT name, time, if(video, epoch(time - began), NULL) AS from_second, from_second + step AS to_second,
                       coalesce(boxes, []) AS boxes
                FROM (SELECT name, began AS time FROM inputs UNION SELECT name, time FROM seen)
                JOIN inputs USING (name)
                LEFT JOIN seen USING (name, time)
                ORDER BY time, name
                """.formatted(ours + " AND written_at IN ("
                + String.join(", ", Lists.transform(commits, SqlText::literal)) + ")"));
    }

    /** An SQL condition that the rows of this revision meet. */
    public static String condition(GranuleKey key) {
        return CatalogSql.condition(key.collectionId()) + " AND granule_id = " + SqlText.literal(key.granuleId())
                + " AND revision = " + key.revision();
    }
}
