package org.jobmeter.node;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.binder.jvm.JvmMemoryMetrics;
import io.micrometer.core.instrument.binder.system.UptimeMetrics;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.Locale;
import java.util.function.BooleanSupplier;
import org.jobmeter.node.settings.Setting;
import org.jobmeter.node.settings.Settings;
import org.jobmeter.schemas.Count;
import org.jobmeter.schemas.Failure;
import org.jobmeter.schemas.Outage;

/** A service's /metrics for Prometheus, and its /health: 200 once it is ready and waits for nothing, else 503. */
final class MetricsServer implements AutoCloseable {
    private static final int OK = 200;
    private static final int UNAVAILABLE = 503;

    private final HttpServer server;
    private final BooleanSupplier ready;

    /** A bare port is on the loopback address. */
    MetricsServer(Settings settings, BooleanSupplier ready) {
        this.ready = ready;
        InetSocketAddress address = settings.parsed(Setting.METRICS_ADDRESS, "PORT or ADDRESS:PORT", text -> {
            int colon = text.lastIndexOf(':');
            return new InetSocketAddress(
                    colon < 0 ? "127.0.0.1" : text.substring(0, colon), Integer.parseInt(text.substring(colon + 1)));
        });
        PrometheusMeterRegistry registry = new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);
        for (Count count : Count.values()) {
            FunctionCounter.builder("jobmeter_" + count.name().toLowerCase(Locale.ROOT), count, Count::value)
                    .description(count.description())
                    .register(registry);
        }
        Gauge.builder("jobmeter_healthy", () -> isHealthy() ? 1 : 0)
                .description("1 if /health answers 200")
                .register(registry);
        new JvmMemoryMetrics().bindTo(registry);
        new UptimeMetrics().bindTo(registry);
        System.setProperty("sun.net.httpserver.maxReqTime", "5"); // So that a client which stalls frees the one thread.
        try {
            server = HttpServer.create(address, 0);
        } catch (IOException e) {
            throw Failure.of("cannot listen on " + address + " for metrics.address", e);
        }
        server.createContext("/metrics", exchange -> answer(exchange, OK, registry.scrape()));
        server.createContext("/health", exchange -> {
            boolean healthy = isHealthy();
            answer(exchange, healthy ? OK : UNAVAILABLE, healthy ? "ok\n" : "waiting: see the log\n");
        });
        server.start();
    }

    private boolean isHealthy() {
        return ready.getAsBoolean() && !Outage.isAnyFailing();
    }

    private static void answer(HttpExchange exchange, int status, String text) throws IOException {
        try (exchange) {
            byte[] body = text.getBytes(UTF_8);
            exchange.getResponseHeaders().set("Content-Type", "text/plain; version=0.0.4; charset=utf-8");
            exchange.sendResponseHeaders(status, body.length);
            exchange.getResponseBody().write(body);
        }
    }

    @Override
    public void close() {
        server.stop(0);
    }
}
