package dev.weir.model.store;

import dev.weir.model.camera.Frame;
import dev.weir.model.granule.Footage;
import dev.weir.model.granule.GranuleKey;
import dev.weir.model.granule.Reprocessing;
import dev.weir.model.naming.StoredNames;
import dev.weir.model.reject.Redrive;
import dev.weir.model.workflow.CollectionId;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Names the folders and keys of the spool. A spool outlives the release that wrote it, so these never change. */
public final class SpoolLayout {
    /** Frames that are accepted and not yet cataloged. */
    public static final String INBOX = "inbox/";
    /** Blobs that wait for their first tier. */
    public static final String BLOBS = "blobs/";
    /** How to make a blob again from its input files, under the blob's own name. */
    public static final String RECIPES = "recipes/";

    /** One empty marker for each granule whose blobs are written while its frames are still in the inbox. */
    public static final String PACKING = "packing/";
    /** One empty marker for each collection whose inbox has entries that were not synced. */
    public static final String UNSYNCED = "unsynced/";

    /** Inbox entries that can no longer be read. */
    public static final String DAMAGED = "damaged/";
    /** Requests that sources have yet to take up. */
    public static final String REDRIVES = "redrives/";

    /** Where video files that may yet grow have been cut. */
    public static final String CUTS = "cuts/";

    /** Which input files Weir has deleted in the last hours. */
    public static final String FREED = "freed/";

    /** The commits that have failed since the last that succeeded. */
    public static final String OUTAGE = "outage.json";

    /** One request for each lost granule, which asks its folder's source to read its input again. */
    public static final String WANTED = "wanted/";

    /** The frames that have come again for a lost chunk, while it lacks others. */
    public static final String REFILLS = "refills/";

    /** What filters keep for each camera. */
    public static final String STATES = "states/";

    private static final Pattern OF_REPROCESSING =
            Pattern.compile(".*\\+(" + Reprocessing.ID_PREFIX + "[0-9a-f]{12})_.*");

    private SpoolLayout() {}

    public static String inbox(CollectionId collection) {
        return INBOX + folder(collection);
    }

    public static String unsynced(CollectionId collection) {
        return UNSYNCED + folder(collection) + "inbox";
    }

    public static String staged(Frame frame) {
        return inbox(frame.collection()) + frame.id() + "." + frame.attempt();
    }

    /** Each packing has a key of its own, so that no blob is ever written twice. */
    public static String newSpoolKey(GranuleKey granule) {
        return StoredNames.segment(granule.granuleId()) + "."
                + UUID.randomUUID().toString().substring(0, 8);
    }

    public static String blob(String spoolKey, String blobName) {
        return BLOBS + spoolKey + "+" + StoredNames.segment(blobName);
    }

    public static String spoolKeyOf(String blobKey) {
        return blobKey.substring(BLOBS.length(), Math.max(BLOBS.length(), blobKey.indexOf('+')));
    }

    /** Whether the key is that of a camera chunk's primary blob. */
    public static boolean mayHaveRecipe(String key) {
        return key.startsWith(BLOBS) && (key.endsWith("+" + Footage.STILLS) || key.contains("+" + Footage.VIDEO));
    }

    public static String recipe(String blobKey) {
        return RECIPES + blobKey.substring(BLOBS.length());
    }

    public static String blobOfRecipe(String recipeKey) {
        return BLOBS + recipeKey.substring(RECIPES.length());
    }

    /**
     * The name of the packing marker under which a blob or a state was written: its granule's spool key, or the id of the
     * reprocessing that made it.
     */
    public static String writerOf(String key) {
        if (key.startsWith(STATES)) {
            return key.substring(key.indexOf('+') + 1);
        }
        Matcher later = OF_REPROCESSING.matcher(key);
        return later.matches() ? later.group(1) : spoolKeyOf(key);
    }

    /** The folder of one filter's states for one camera. {@code operation} is empty for live footage. */
    public static String states(String operation, CollectionId collection, String filterId, String camera) {
        return states(operation, collection, filterId) + StoredNames.hash(camera) + "/";
    }

    public static String states(String operation, CollectionId collection, String filterId) {
        return states(operation) + StoredNames.hash(collection.flat(), filterId) + "/";
    }

    public static String states(String operation) {
        return STATES + (operation.isEmpty() ? "live" : StoredNames.segment(operation)) + "/";
    }

    public static String packing(String spoolKey) {
        return PACKING + spoolKey;
    }

    public static String redrives(CollectionId collection) {
        return REDRIVES + folder(collection);
    }

    /** The object holds the source, in UTF-8. */
    public static String redrive(Redrive redrive) {
        return redrives(redrive.collection()) + redrive.id() + "." + redrive.attempt();
    }

    /** Each object holds the names of the files, with a slash between them. */
    public static String wantedFiles(CollectionId collection) {
        return WANTED + folder(collection) + "files/";
    }

    public static String wantedMessages(CollectionId collection) {
        return WANTED + folder(collection) + "messages/";
    }

    public static String refillParts(String spoolKey) {
        return REFILLS + spoolKey + "/";
    }

    public static String refillPart(String spoolKey, String frameId) {
        return refillParts(spoolKey) + frameId;
    }

    public static String cuts(CollectionId collection) {
        return CUTS + folder(collection);
    }

    public static String cutList(CollectionId collection, String source) {
        return cuts(collection) + StoredNames.hash(source);
    }

    public static int attemptOf(String redriveKey) {
        return Integer.parseInt(redriveKey.substring(redriveKey.lastIndexOf('.') + 1));
    }

    private static String folder(CollectionId collection) {
        return StoredNames.slug(collection.name()) + "~"
                + StoredNames.hash(collection.flat()).substring(0, 12) + "/";
    }
}
