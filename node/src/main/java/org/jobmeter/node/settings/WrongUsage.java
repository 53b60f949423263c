package org.jobmeter.node.settings;

import org.jobmeter.schemas.Failure;

/** A flag or a setting that cannot be right. */
public final class WrongUsage extends Failure {
    private static final long serialVersionUID = 1;

    public WrongUsage(String message) {
        super(message);
    }
}
