package dev.weir.model.vision;

/** An object and its box, in pixels of the upright original, from the top left. */
public record DetectedObject(String label, float confidence, float x, float y, float width, float height) {
    public static final String PERSON = "person";
}
