package dev.weir.workflow;

import static com.google.common.base.Preconditions.checkArgument;

import java.net.URI;
import java.net.URISyntaxException;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** What a workflow's values are resolved against: its own file, Weir's home, the environment and users' programs. */
public record ParseContext(Path file, Path home, Map<String, String> environment, ProgramInspector programs) {
    public ParseContext(Path file, Path home, Map<String, String> environment) {
        this(file, home, environment, ProgramInspector.NONE);
    }

    private static final int MAX_PATH = 4096;

    private static final Pattern SCHEME = Pattern.compile("([A-Za-z][A-Za-z0-9+.-]+):/");
    private static final Pattern FILE_URI = Pattern.compile("(?i)file:(?://(?:localhost)?)?(/(?!/).*)");
    private static final Pattern S3_URI =
            Pattern.compile("(?i)s3://([\\w.-]{3,255})((?:/(?!\\.\\.?(?:/|$))[^/]+){0,100})/?");
    private static final Pattern DRIVE = Pattern.compile("[A-Za-z]:[\\\\/]");
    private static final Pattern BARE_VARIABLE = Pattern.compile("\\$(\\w+)");

    /** An absolute, normalised path. Throws IllegalArgumentException with a message for the user. */
    Path resolve(String text) {
        // No system takes a longer path, and normalizing one takes quadratic time.
        if (text.length() > MAX_PATH) {
            throw new IllegalArgumentException("is longer than " + MAX_PATH + " characters");
        }
        try {
            return file.resolveSibling(parse(text)).normalize();
        } catch (InvalidPathException e) {
            throw ValueType.invalid(text, "is not a path: " + e.getReason());
        }
    }

    /** A folder or an S3 prefix, with no slash at its end. An S3 prefix is written as the keys spell it. */
    URI place(String text) {
        if (!text.regionMatches(true, 0, "s3:", 0, 3)) {
            return uriOf(resolve(text));
        }
        Matcher s3 = S3_URI.matcher(text);
        checkArgument(s3.matches(), "must be s3://BUCKET or s3://BUCKET/PREFIX, with no empty, . or .. part");
        try {
            return new URI("s3", s3.group(1), s3.group(2), null, null);
        } catch (URISyntaxException e) {
            throw new IllegalArgumentException("is not a valid S3 URI", e);
        }
    }

    private Path parse(String text) {
        if (text.regionMatches(true, 0, "file:", 0, 5)) {
            return parseFileUri(text);
        }
        Matcher scheme = SCHEME.matcher(text);
        if (scheme.lookingAt()) {
            // The rest of the URI may hold a password.
            throw new IllegalArgumentException(
                    "this version of Weir does not support " + scheme.group(1) + ": URIs here");
        }
        if (text.equals("~") || text.startsWith("~/")) {
            return Path.of(environment.getOrDefault("HOME", System.getProperty("user.home")), text.substring(1));
        }
        Matcher variable = BARE_VARIABLE.matcher(text);
        if (variable.lookingAt()) {
            throw ValueType.invalid(
                    text, "starts with $; write ${" + variable.group(1) + "} for a variable, or ./ before a folder");
        }
        if (DRIVE.matcher(text).lookingAt() && !Path.of(text).isAbsolute()) {
            throw ValueType.invalid(text, "is a Windows path, and this system is not Windows");
        }
        return Path.of(text);
    }

    private static Path parseFileUri(String text) {
        Matcher local = FILE_URI.matcher(text);
        if (!local.matches()) {
            throw ValueType.invalid(text, "is not a local, absolute URI like file:///data/hot; a plain path works too");
        }
        try {
            return Path.of(URI.create("file:" + local.group(1).replace(" ", "%20")));
        } catch (IllegalArgumentException e) {
            throw ValueType.invalid(
                    text, "is not a valid URI; percent-encode its special characters, or write a plain path");
        }
    }

    /** {@link Path#toUri} ends in a slash only once the folder exists; this gives the same URI before and after. */
    static URI uriOf(Path path) {
        String uri = path.toUri().toString();
        return URI.create(uri.endsWith("/") && path.getNameCount() > 0 ? uri.substring(0, uri.length() - 1) : uri);
    }
}
