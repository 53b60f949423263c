package org.jobmeter.reports.mail;

import java.awt.Color;
import java.awt.image.BufferedImage;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.List;
import javax.imageio.ImageIO;
import org.jobmeter.reports.Chart;

/** A chart as a PNG, since mail programs show no SVG. It has no text, so that a server needs no fonts. */
final class ChartImage {
    /** Twice the size at which it is shown. */
    private static final int WIDTH = 1200;

    private static final int HEIGHT = 144;
    private static final int STROKE = 4;
    private static final Color WELL = new Color(0xf3f5f7);
    private static final Color AREA = new Color(0xc5d3e3);
    private static final Color LINE = new Color(0x3b6ea5);

    private ChartImage() {}

    static byte[] of(Chart chart) {
        BufferedImage image = new BufferedImage(WIDTH, HEIGHT, BufferedImage.TYPE_INT_RGB);
        fill(image, WELL, 0, WIDTH, 0, HEIGHT);
        List<Double> shares = chart.main();
        for (int step = 0; step < shares.size(); step++) {
            if (!shares.get(step).isNaN()) {
                int left = WIDTH * step / shares.size();
                int right = WIDTH * (step + 1) / shares.size();
                int top = (int) Math.round((HEIGHT - STROKE) * (1 - shares.get(step)));
                fill(image, AREA, left, right, top, HEIGHT);
                fill(image, LINE, left, right, top, top + STROKE);
            }
        }
        ByteArrayOutputStream png = new ByteArrayOutputStream();
        try {
            ImageIO.setUseCache(false);
            ImageIO.write(image, "png", png);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return png.toByteArray();
    }

    private static void fill(BufferedImage image, Color colour, int left, int right, int top, int bottom) {
        int[] row = new int[right - left];
        Arrays.fill(row, colour.getRGB());
        image.setRGB(left, top, row.length, bottom - top, row, 0, 0);
    }
}
