package org.jobmeter.schemas;

import org.apache.avro.specific.SpecificRecordBase;
import org.apache.avro.util.ClassSecurityValidator;

/** The base of the generated classes. Avro refuses to load them until it is told to, so the first one used tells it. */
public abstract class TrustedRecord extends SpecificRecordBase {
    private static final long serialVersionUID = 1;

    static {
        ClassSecurityValidator.setGlobal(ClassSecurityValidator.composite(
                ClassSecurityValidator.getGlobal(), type -> type.getName().startsWith("org.jobmeter.schemas.")));
    }
}
