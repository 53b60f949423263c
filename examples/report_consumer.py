#!/usr/bin/python3
"""Prints each job's report as it comes. Usage: report_consumer.py CLIENT_PROPERTIES

The file has librdkafka's settings, one KEY=VALUE a line. Needs python3-confluent-kafka and python3-avro.
"""

import io
import sys
from typing import Any

import avro.io
import avro.schema
from confluent_kafka import OFFSET_BEGINNING, Consumer, KafkaException, Message, TopicPartition


def read_from_start(settings: dict[str, str], topic: str) -> Consumer:
    consumer = Consumer({**settings, "isolation.level": "read_committed", "enable.auto.commit": False})
    partitions = consumer.list_topics(topic, timeout=30).topics[topic].partitions
    consumer.assign([TopicPartition(topic, partition, OFFSET_BEGINNING) for partition in partitions])
    return consumer


def next_message(consumer: Consumer) -> Message:
    while (message := consumer.poll(1)) is None:
        pass
    if message.error():
        raise KafkaException(message.error())
    return message


def main() -> None:
    with open(sys.argv[1], encoding="utf-8") as file:
        settings = dict(line.strip().split("=", 1) for line in file if "=" in line and not line.startswith("#"))
    settings.setdefault("group.id", "report-consumer")
    published = read_from_start(settings, "jobmeter-schemas")
    reports = read_from_start(settings, "job-reports")
    readers: dict[str, avro.io.DatumReader] = {}
    while True:
        value = next_message(reports).value()
        fingerprint = value[2:10][::-1].hex()  # After the bytes C3 01, in little-endian order.
        while fingerprint not in readers:
            schema = next_message(published)
            readers[schema.key().decode()] = avro.io.DatumReader(avro.schema.parse(schema.value().decode()))
        report: Any = readers[fingerprint].read(avro.io.BinaryDecoder(io.BytesIO(value[10:])))
        # A later revision of a run replaces an earlier one, and None is unknown.
        joules = report["gpu_energy_joules"]
        print(report["run_id"], report["revision"], "unknown" if joules is None else round(joules), flush=True)


if __name__ == "__main__":
    main()
