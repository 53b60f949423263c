package org.jobmeter.reports.mail;

import static java.util.Objects.requireNonNullElse;

import jakarta.mail.internet.AddressException;
import jakarta.mail.internet.InternetAddress;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jobmeter.schemas.Failure;
import org.jobmeter.schemas.TextFiles;
import org.jspecify.annotations.Nullable;

/**
 * Where a user's mail goes: where the job says, else where the site's file says, else to the login at the site's domain.
 *
 * @param listed the file's entries; one that is {@code none} stops a user's mail
 */
public record Addresses(
        Map<String, String> listed, @Nullable String domain) {
    private static final String NONE = "none";

    /** A job names its own recipients, so it cannot name many. */
    private static final int MOST = 5;

    /** The file has a {@code login = address} on each line. */
    public static Addresses read(@Nullable Path file, @Nullable String domain) {
        try {
            Map<String, String> listed = file == null ? Map.of() : TextFiles.properties(file);
            listed.forEach((user, address) -> {
                if (!address.equalsIgnoreCase(NONE) && parse(address).isEmpty()) {
                    throw new Failure(
                            "%s: the line for '%s' has '%s', and must be like `login = name@example.org` or `login = none`"
                                    .formatted(file, user, address));
                }
            });
            return new Addresses(listed, domain);
        } catch (IOException e) {
            throw Failure.of("cannot read the addresses in " + file, e);
        }
    }

    /** None for a user who is not to get mail, or has no address. */
    List<InternetAddress> of(String user, @Nullable String asked) {
        if (NONE.equalsIgnoreCase(listed.get(user))) {
            return List.of();
        }
        List<InternetAddress> named = Stream.of(requireNonNullElse(asked, "").split(",", -1))
                .map(String::strip)
                .flatMap(name -> (name.contains("@") ? parse(name) : ofLogin(name)).stream())
                .distinct()
                .limit(MOST)
                .toList();
        return named.isEmpty() ? ofLogin(user) : named;
    }

    private List<InternetAddress> ofLogin(String login) {
        return parse(listed.getOrDefault(login, domain == null ? "" : login + "@" + domain));
    }

    /** The bare addresses; none if the text is anything but whole, plain ones. */
    static List<InternetAddress> parse(String text) {
        try {
            List<InternetAddress> addresses = new ArrayList<>();
            for (InternetAddress address : InternetAddress.parse(text, true)) {
                if (!address.getAddress().matches("[\\w.+'=-]+@[\\w.-]+")) {
                    return List.of();
                }
                addresses.add(new InternetAddress(address.getAddress(), true));
            }
            return addresses;
        } catch (AddressException wrong) {
            return List.of();
        }
    }
}
