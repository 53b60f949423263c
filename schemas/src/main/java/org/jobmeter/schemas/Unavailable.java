package org.jobmeter.schemas;

/** A failure of a server or a command that may pass by itself, so that a service waits instead of stopping. */
public final class Unavailable extends Failure {
    private static final long serialVersionUID = 1;

    public Unavailable(String message) {
        super(message);
    }

    public Unavailable(String action, Throwable cause) {
        super(action + ": " + describe(cause), cause);
    }
}
