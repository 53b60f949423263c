import { writeFileSync } from "node:fs";
import alerts from "./alerts";
import cluster from "./cluster";
import job from "./job";
import pipeline from "./pipeline";
import racks from "./racks";
import scheduling from "./scheduling";
import users from "./users";

function write(file: string, content: object): void {
  writeFileSync(file, `${JSON.stringify(content, null, 2)}\n`);
}

for (const [name, dashboard] of Object.entries({ cluster, job, users, scheduling, racks, pipeline })) {
  write(`dashboards/${name}.json`, dashboard);
}
write("provisioning/alerting/jobmeter.json", alerts);
