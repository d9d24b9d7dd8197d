package dev.weir.model.granule;

import java.time.Instant;

/**
 * Which file of a watched folder a still or a clip was read from, and which part of that file it is. With it, the catalog
 * can tell that it has all of a file, and nobody has to read the file again.
 *
 * @param sizeBytes of the whole file
 * @param stamp changes with every write to the file, and stays when its folder is moved
 * @param piece 0 for the whole file, else its place among the pieces, from 1
 * @param chunkMillis the length that a video was cut by, which the numbers of its pieces depend on; 0 for a still
 * @param last whether the file ends with it
 */
public record FilePart(long sizeBytes, Instant modifiedAt, String stamp, int piece, long chunkMillis, boolean last) {}
