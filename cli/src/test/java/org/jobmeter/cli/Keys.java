package org.jobmeter.cli;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Base64;
import org.jobmeter.schemas.PrivateFiles;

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

    /** As PostgreSQL wants them. Returns the certificate's file. */
    Path writePem(Path directory) throws IOException, java.security.GeneralSecurityException {
        java.security.KeyStore keys = java.security.KeyStore.getInstance(store.toFile(), PASSWORD.toCharArray());
        PrivateFiles.write(
                directory.resolve("server.key"),
                pem("PRIVATE KEY", keys.getKey("server", PASSWORD.toCharArray()).getEncoded()));
        return PrivateFiles.write(
                directory.resolve("server.crt"),
                pem("CERTIFICATE", keys.getCertificate("server").getEncoded()));
    }

    private static String pem(String kind, byte[] bytes) {
        return "-----BEGIN " + kind + "-----\n"
                + Base64.getMimeEncoder(64, new byte[] {'\n'}).encodeToString(bytes) + "\n-----END " + kind + "-----\n";
    }

    String javaOptions() {
        return "-Djavax.net.ssl.trustStore=" + store + " -Djavax.net.ssl.trustStorePassword=" + PASSWORD;
    }
}
