package org.jobmeter.collector.gpu;

/** An administrator's request that the collector let go of the driver. */
public interface Pause {
    /** For a collector that nobody can pause. */
    Pause NEVER = new Pause() {
        @Override
        public boolean claim() {
            return true;
        }

        @Override
        public void grant() {}
    };

    /** Whether the driver may be used. Once it may, a request waits for {@link #grant}. */
    boolean claim();

    /** Says that the driver has been let go. */
    void grant();
}
