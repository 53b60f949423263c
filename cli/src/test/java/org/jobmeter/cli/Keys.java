package org.jobmeter.cli;

import java.io.IOException;
import java.nio.file.Path;

/** A self-signed certificate for localhost, with its key, in a PKCS #12 file that serves as a trust store too. */
record Keys(Path store) {
    static final String PASSWORD = "key-secret";

    static Keys make(Path directory) throws IOException, InterruptedException {
        Path store = directory.resolve("keys.p12");
        Launcher.shell(
                directory,
                Path.of(System.getProperty("java.home"), "bin/keytool"),
                "-genkeypair",
                "-alias",
                "server",
                "-keyalg",
                "EC",
                "-dname",
                "CN=localhost",
                "-ext",
                "SAN=dns:localhost",
                "-keystore",
                store,
                "-storepass",
                PASSWORD);
        return new Keys(store);
    }

    String javaOptions() {
        return "-Djavax.net.ssl.trustStore=" + store + " -Djavax.net.ssl.trustStorePassword=" + PASSWORD;
    }
}
