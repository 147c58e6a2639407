package io.flinkmerge.launcher;

import io.flinkmerge.launcher.flink.JobEnd;

import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/** Finds the part of a chain of exceptions that tells a user what went wrong. */
final class RootCause {
    /** After a syntax error the parser lists what may come next: often hundreds of keywords. */
    private static final Pattern LONG_EXPECTATIONS =
            Pattern.compile("\\RWas expecting one of:(?:\\R[^\\r\\n]*+){12}.*", Pattern.DOTALL);

    /** Flink's messages whose remedy is an option of the launcher. */
    private static final Map<String, String> REMEDIES =
            Map.of(
                    "Could not find any factory for identifier",
                            "Check the spelling, or add its jar with --jar.",
                    "Could not acquire the minimum required resources",
                            "Lower the parallelism, or raise -Dtaskmanager.numberOfTaskSlots.");

    private static final int MAX_RECORD_LENGTH = 500;

    private RootCause() {}

    static String describe(Throwable failure) {
        List<Link> chain = innermostFirst(failure);
        Link root = chain.get(0);
        String description = root.isFromJdk() ? root.withType() : root.message();
        int outer = 1;
        // A wrapper that quotes its cause adds something to it, such as a line and column.
        while (outer < chain.size() && chain.get(outer).message().contains(root.message())) {
            String message = chain.get(outer++).message();
            if (!message.equals(root.message())) {
                description = message;
            }
        }
        // "Connection refused" or "For input string" says little without what was being done.
        if (root.isFromJdk() && outer == 1 && chain.size() > 1) {
            description = chain.get(1).message() + "\n" + description;
        }
        description = unreadableRecord(chain, description) + description;
        description = LONG_EXPECTATIONS.matcher(description).replaceFirst("").strip();
        for (Map.Entry<String, String> remedy : REMEDIES.entrySet()) {
            if (description.contains(remedy.getKey())) {
                return description + "\n" + remedy.getValue();
            }
        }
        return description;
    }

    /** A format's parser says what is wrong, and only the format's wrapper quotes the record. */
    private static String unreadableRecord(List<Link> chain, String description) {
        return chain.stream()
                .map(Link::message)
                .filter(message -> message.startsWith("Failed to deserialize"))
                .findFirst()
                .filter(message -> !description.contains(message))
                .map(message -> StringUtils.abbreviate(message, MAX_RECORD_LENGTH) + "\n")
                .orElse("");
    }

    /** Leaves out the wrappers that have no words of their own. */
    private static List<Link> innermostFirst(Throwable failure) {
        List<Link> chain = new ArrayList<>();
        for (Throwable next = failure; next != null; next = next.getCause()) {
            Link link = Link.of(next);
            if (!link.message().isEmpty() && !isBareWrapper(link, next.getCause())) {
                chain.add(0, link);
            } else if (next.getCause() == null) {
                chain.add(0, new Link(link.type(), link.simpleType()));
            }
        }
        return chain;
    }

    private static boolean isBareWrapper(Link link, @Nullable Throwable cause) {
        return cause != null
                && (link.message().startsWith(Link.of(cause).type())
                        || link.message().equals(cause.toString()));
    }

    private record Link(String type, String message) {
        static Link of(Throwable failure) {
            String message = failure.getMessage() == null ? "" : failure.getMessage();
            String type = JobEnd.classOf(failure);
            return new Link(type, message.replaceFirst("^" + Pattern.quote(type) + "(: )?", ""));
        }

        boolean isFromJdk() {
            return type.startsWith("java.");
        }

        String simpleType() {
            return type.substring(type.lastIndexOf('.') + 1);
        }

        String withType() {
            return message.equals(simpleType()) ? message : simpleType() + ": " + message;
        }
    }
}
