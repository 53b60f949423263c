FROM maven:3.9-eclipse-temurin-17 AS build
WORKDIR /source
COPY . .
RUN ./jobmeter --version

FROM eclipse-temurin:17-jre-noble
RUN apt-get update && apt-get install -y --no-install-recommends curl && rm -r /var/lib/apt/lists \
    && useradd --system jobmeter && install -d -o jobmeter /var/lib/jobmeter
COPY --from=build /source/cli/target/lib /source/deploy/launch /source/deploy/node.modules /opt/jobmeter/lib/
COPY --from=build /source/cli/target/classpath /opt/jobmeter/lib/full.classpath
COPY --from=build /source/node/target/classpath /opt/jobmeter/lib/node.classpath
COPY --from=build /source/deploy/jobmeter /opt/jobmeter/bin/
USER jobmeter
ENV JOBMETER_HOME=/var/lib/jobmeter PATH=/opt/jobmeter/bin:$PATH
ENTRYPOINT ["jobmeter"]
