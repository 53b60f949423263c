package org.jobmeter.streams.finding;

import java.util.Optional;

/** One finding: when it applies, its evidence, and what it changes in the plan for the next run. */
interface Rule {
    String code();

    Optional<Draft> judge(Case run, Plan plan);

    /** Whether it is also raised while the job runs. */
    default boolean appliesLive() {
        return false;
    }
}
