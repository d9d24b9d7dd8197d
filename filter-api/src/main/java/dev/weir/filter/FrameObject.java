package dev.weir.filter;

/** An object in a frame. Its confidence is from 0 to 1, and its box is in pixels of the upright original, from the top left. */
public record FrameObject(String label, float confidence, float x, float y, float width, float height) {}
