package org.jobmeter.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.security.auth.module.UnixSystem;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jobmeter.schemas.Prerequisites;
import org.openqa.selenium.OutputType;
import org.openqa.selenium.chrome.ChromeDriver;
import org.openqa.selenium.chrome.ChromeDriverService;
import org.openqa.selenium.chrome.ChromeOptions;

/** Headless Chromium. What it shows is kept as pictures in target/pages. */
final class Browser implements AutoCloseable {
    private static final Path PAGES = Path.of("target", "pages");

    private final ChromeDriver driver;

    Browser() {
        ChromeOptions options = new ChromeOptions()
                .setBinary(onPath("chromium"))
                .addArguments(
                        "--headless",
                        "--disable-gpu",
                        "--disable-background-networking",
                        "--disable-component-update",
                        "--hide-scrollbars");
        if (new UnixSystem().getUid() == 0) {
            options.addArguments("--no-sandbox");
        }
        driver = new ChromeDriver(
                new ChromeDriverService.Builder()
                        .usingDriverExecutable(onPath("chromedriver"))
                        .build(),
                options);
    }

    private static File onPath(String program) {
        Prerequisites.require(Prerequisites.isOnPath(program), program);
        return Stream.of(System.getenv("PATH").split(":", -1))
                .map(directory -> new File(directory, program))
                .filter(File::canExecute)
                .findFirst()
                .orElseThrow();
    }

    /** Opens the page at the width of a desktop and of a phone, where it must fit and need nothing else. Returns its text. */
    String show(String name, String html) throws IOException {
        Path file = Files.writeString(Files.createDirectories(PAGES).resolve(name + ".html"), html);
        for (int width : List.of(1000, 360)) {
            resize(width, 600);
            driver.get(file.toUri().toString());
            assertThat(count("document.documentElement.scrollWidth"))
                    .as("its width")
                    .isLessThanOrEqualTo(width);
            assertThat(count("document.scripts.length + performance.getEntriesByType('resource').length"))
                    .as("scripts and other files")
                    .isZero();
            assertThat(count("[...document.images].filter(image => !image.naturalWidth).length"))
                    .as("broken images")
                    .isZero();
            resize(width, count("document.documentElement.scrollHeight"));
            Files.write(PAGES.resolve(name + "-" + width + ".png"), driver.getScreenshotAs(OutputType.BYTES));
        }
        return (String) driver.executeScript("return document.body.innerText");
    }

    /** The things that the page draws, wider than a hair. */
    long drawn(String selector) {
        return count("[...document.querySelectorAll('" + selector
                + "')].filter(it => it.getBoundingClientRect().width > 1).length");
    }

    private void resize(int width, long height) {
        driver.executeCdpCommand(
                "Emulation.setDeviceMetricsOverride",
                Map.of("width", width, "height", height, "deviceScaleFactor", 1, "mobile", false));
    }

    private long count(String expression) {
        return (Long) driver.executeScript("return " + expression);
    }

    @Override
    public void close() {
        driver.quit();
    }
}
