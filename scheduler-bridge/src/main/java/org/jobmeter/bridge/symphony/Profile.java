package org.jobmeter.bridge.symphony;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javax.xml.parsers.DocumentBuilder;
import javax.xml.parsers.DocumentBuilderFactory;
import javax.xml.parsers.ParserConfigurationException;
import org.jobmeter.schemas.ComputeMode;
import org.jobmeter.schemas.Failure;
import org.jobmeter.schemas.Job;
import org.jobmeter.schemas.Scheduler;
import org.jspecify.annotations.Nullable;
import org.w3c.dom.Document;
import org.w3c.dom.Element;
import org.w3c.dom.NodeList;
import org.xml.sax.SAXException;
import org.xml.sax.SAXParseException;
import org.xml.sax.helpers.DefaultHandler;

/** What an application profile asks of GPUs. Null is something that it leaves open. */
public record Profile(
        @Nullable String application,
        @Nullable String consumer,
        @Nullable String requirement,
        @Nullable ComputeMode mode,
        @Nullable String capability) {
    /** A document type is refused, and with it every external entity. */
    public static Profile read(Path file) {
        try (InputStream in = Files.newInputStream(file)) {
            DocumentBuilderFactory factory = DocumentBuilderFactory.newDefaultNSInstance();
            factory.setFeature("http://apache.org/xml/features/disallow-doctype-decl", true);
            DocumentBuilder builder = factory.newDocumentBuilder();
            builder.setErrorHandler(new DefaultHandler());
            return of(builder.parse(in), file);
        } catch (SAXParseException e) {
            throw new Failure(file + ", line " + e.getLineNumber() + ": " + e.getMessage(), e);
        } catch (IOException | SAXException | ParserConfigurationException e) {
            throw Failure.of("cannot read the profile " + file, e);
        }
    }

    private static Profile of(Document document, Path file) {
        Element consumer = elements(document, "Consumer")
                .findFirst()
                .orElseThrow(() -> new Failure(file + " is not an application profile: it has no Consumer"));
        String mode = variable(document, "SI_GPU_COMPUTE_MODE");
        String capability = variable(document, "SI_GPU_CAPABILITY");
        if (mode != null && !mode.matches("[013]")) {
            throw new Failure(file + ": SI_GPU_COMPUTE_MODE is '" + mode + "', but must be 0, 1 or 3");
        }
        if (capability != null && !capability.matches("gpucap(1_[0-3]|2_plus)|\\d{1,2}\\.\\d")) {
            throw new Failure(
                    file + ": SI_GPU_CAPABILITY is '" + capability + "', but must be like 3.7 or gpucap2_plus");
        }
        return new Profile(
                given(consumer.getAttribute("applicationName")),
                given(consumer.getAttribute("consumerId")),
                given(consumer.getAttribute("resReq")),
                mode == null ? null : Indices.MODES.get(Integer.parseInt(mode)),
                capability);
    }

    private static Stream<Element> elements(Document document, String name) {
        NodeList nodes = document.getElementsByTagNameNS("*", name);
        return IntStream.range(0, nodes.getLength()).mapToObj(i -> (Element) nodes.item(i));
    }

    /** A profile has a section for each operating system; those for Windows count only if there is no other. */
    private static @Nullable String variable(Document document, String name) {
        return elements(document, "env")
                .filter(variable -> variable.getAttribute("name").equals(name))
                .min(Comparator.comparing(variable -> ((Element) variable.getParentNode())
                        .getAttribute("name")
                        .startsWith("NT")))
                .map(variable -> given(variable.getTextContent()))
                .orElse(null);
    }

    private static @Nullable String given(String text) {
        return text.isBlank() ? null : text.strip();
    }

    /** One and the same GPU must have the mode and the capability. */
    public List<String> deviceFailures(Indices host) {
        boolean fits = host.gpus().stream()
                .anyMatch(gpu -> (mode == null || gpu.getComputeMode() == mode)
                        && (capability == null || Indices.hasCapability(gpu, capability)));
        StringJoiner wanted = new StringJoiner(" and ", "no GPU has ", "").setEmptyValue("");
        Optional.ofNullable(mode).ifPresent(known -> wanted.add("SI_GPU_COMPUTE_MODE " + Indices.MODES.indexOf(known)));
        Optional.ofNullable(capability).ifPresent(known -> wanted.add("SI_GPU_CAPABILITY " + known));
        return fits || wanted.length() == 0 ? List.of() : List.of(wanted.toString());
    }

    /** Makes a local run one of this application's service instances. */
    public void describe(Job job) {
        job.setScheduler(Scheduler.SYMPHONY);
        job.setApplication(application);
        job.setProject(consumer);
        job.getRequest().setRequirement(requirement);
        job.getRequest().setGpuMode(mode == null ? null : mode.name().toLowerCase(Locale.ROOT));
        job.getRequest().setGpuRequirement(capability == null ? null : "SI_GPU_CAPABILITY=" + capability);
    }
}
