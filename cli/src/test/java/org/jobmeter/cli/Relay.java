package org.jobmeter.cli;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/** A TCP relay on the loopback address, whose connections a test can cut or stall. */
final class Relay implements AutoCloseable {
    /** What the relay does with traffic. */
    enum Mode {
        OPEN,
        STALLED,
        CUT
    }

    private final ServerSocket listener = new ServerSocket(0, 200, InetAddress.getLoopbackAddress());
    private final Set<Socket> sockets = ConcurrentHashMap.newKeySet();
    private final ExecutorService threads = Executors.newCachedThreadPool();
    private volatile Mode mode = Mode.OPEN;
    private volatile int target;

    Relay(int target) throws IOException {
        this.target = target;
        threads.execute(this::accept);
    }

    int port() {
        return listener.getLocalPort();
    }

    void leadTo(int port) {
        target = port;
    }

    void set(Mode next) {
        mode = next;
        if (next == Mode.CUT) {
            sockets.forEach(this::drop);
        }
    }

    private void accept() {
        while (!listener.isClosed()) {
            Socket client = null;
            try {
                client = listener.accept();
                if (mode == Mode.CUT) {
                    drop(client);
                } else {
                    Socket server = new Socket(InetAddress.getLoopbackAddress(), target);
                    pump(client, server);
                    pump(server, client);
                }
            } catch (IOException serverIsAway) {
                drop(client);
            }
        }
    }

    private void pump(Socket from, Socket to) throws IOException {
        sockets.add(from);
        from.setTcpNoDelay(true);
        threads.execute(() -> {
            try {
                byte[] bytes = new byte[1 << 16];
                for (int count; (count = from.getInputStream().read(bytes)) >= 0; ) {
                    while (mode == Mode.STALLED) {
                        Thread.sleep(20);
                    }
                    to.getOutputStream().write(bytes, 0, count);
                }
            } catch (IOException | InterruptedException ended) {
                drop(from);
            }
            drop(to);
        });
    }

    private void drop(Socket socket) {
        if (socket != null) {
            sockets.remove(socket);
            org.apache.commons.io.IOUtils.closeQuietly(socket);
        }
    }

    @Override
    public void close() throws IOException {
        listener.close();
        set(Mode.CUT);
        threads.shutdownNow();
    }
}
