package org.jobmeter.schemas;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;

/** Ports for the embedded servers. */
public final class FreePort {
    private FreePort() {}

    /** A port of the loopback address that nothing listens on now. */
    public static int find() throws IOException {
        try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            return socket.getLocalPort();
        }
    }
}
