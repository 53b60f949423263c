package org.jobmeter.schemas;

import static java.util.Objects.requireNonNullElse;

import java.util.Locale;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Matches a site's short names for GPU models, such as H100, to those that drivers and schedulers give. */
public final class ModelName {
    private ModelName() {}

    /**
     * Whether the words stand whole in the name. LSF leaves the blanks out, as in NVIDIAH10080GBHBM3 or
     * TeslaV100_PCIE_32GB, so there they may follow the brand and be followed by the size of the memory.
     */
    public static boolean has(@Nullable String model, String words) {
        String name = spaced(requireNonNullElse(model, ""));
        return (" " + name + " ").contains(" " + spaced(words) + " ")
                || name.matches("(NVIDIA|TESLA)" + Pattern.quote(spaced(words).replace(" ", ""))
                        + "( .*|\\d\\dGB.*|[A-Z]{3}.*)?");
    }

    private static String spaced(String name) {
        return name.toUpperCase(Locale.ROOT).replace('-', ' ').replace('_', ' ');
    }
}
