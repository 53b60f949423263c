package org.jobmeter.schemas;

import org.apache.avro.SystemLimitException;
import org.apache.avro.specific.SpecificRecordBase;
import org.apache.avro.util.ClassSecurityValidator;

/** The base of the generated classes. Avro refuses to load them until it is told to, so the first one used tells it. */
public abstract class TrustedRecord extends SpecificRecordBase {
    private static final long serialVersionUID = 1;

    static {
        // Avro makes room for as much as a record claims to hold, before it reads any of it.
        System.setProperty(SystemLimitException.MAX_COLLECTION_LENGTH_PROPERTY, Integer.toString(1 << 20));
        System.setProperty(SystemLimitException.MAX_STRING_LENGTH_PROPERTY, Integer.toString(Topic.MAX_RECORD_BYTES));
        System.setProperty(SystemLimitException.MAX_BYTES_LENGTH_PROPERTY, Integer.toString(Topic.MAX_RECORD_BYTES));
        ClassSecurityValidator.setGlobal(ClassSecurityValidator.composite(
                ClassSecurityValidator.getGlobal(), type -> type.getName().startsWith("org.jobmeter.schemas.")));
    }
}
