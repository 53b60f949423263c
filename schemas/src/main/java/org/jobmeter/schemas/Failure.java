package org.jobmeter.schemas;

import static java.util.Objects.requireNonNullElse;

import java.nio.file.AccessDeniedException;
import java.nio.file.NoSuchFileException;
import java.sql.SQLException;

/** Something that the user can mend. Its message names the cause, and is shown without a stack trace. */
public class Failure extends RuntimeException {
    private static final long serialVersionUID = 1;

    public Failure(String message) {
        super(message);
    }

    public Failure(String message, Throwable cause) {
        super(message, cause);
    }

    /** A failure that says what was being done, then what the innermost exception has to say. */
    public static Failure of(String action, Throwable cause) {
        return new Failure(action + ": " + describe(cause), cause);
    }

    public static String describe(Throwable thrown) {
        Throwable cause = thrown.getCause();
        if (cause != null && !(thrown instanceof Failure) && !(thrown instanceof SQLException)) {
            return describe(cause);
        }
        if (thrown instanceof NoSuchFileException missing) {
            return missing.getFile() + " does not exist";
        }
        if (thrown instanceof AccessDeniedException denied) {
            return "no permission for " + denied.getFile();
        }
        return requireNonNullElse(thrown.getMessage(), thrown.getClass().getSimpleName());
    }
}
