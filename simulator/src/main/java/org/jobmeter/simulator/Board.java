package org.jobmeter.simulator;

import java.util.List;

/** The physics of one GPU: it draws its idle power, and more in proportion to the load on it. */
record Board(Host host, int gpu, List<Board.User> users) {
    static final double OUTSIDE_LOAD = 0.5;

    /** A seat on the GPU. */
    record User(Run.Part part, Run.Seat seat) {
        /** For how long its kernels ran, in milliseconds. */
        double busyMs(Span during) {
            return part.integral(seat.load(), during);
        }

        double activeMillijoules(Span during) {
            return busyMs(during) * seat.size() * Host.FULL_LOAD_WATTS;
        }
    }

    static Board of(Host host, int gpu, List<Run.Part> parts) {
        return new Board(
                host,
                gpu,
                parts.stream()
                        .flatMap(part -> part.seats().stream()
                                .filter(seat -> seat.gpu() == gpu)
                                .map(seat -> new User(part, seat)))
                        .toList());
    }

    double outsideMs(Span during) {
        double ms = 0;
        for (Host.Incident use : host.outsideUses) {
            ms += use.gpu() == gpu ? use.span().within(during).ms() : 0;
        }
        return ms;
    }

    double busyMs(Span during) {
        double ms = OUTSIDE_LOAD * outsideMs(during);
        for (User user : users) {
            ms += user.busyMs(during) * user.seat().size();
        }
        return ms;
    }

    double millijoules(Span during) {
        return Host.IDLE_WATTS * during.ms() + Host.FULL_LOAD_WATTS * busyMs(during);
    }
}
