import { readFileSync } from "node:fs";

export const DATASOURCE = { type: "grafana-postgresql-datasource", uid: "jobmeter" };

/** The statements of a file in this folder, each of which follows a line like `-- name: held`. */
export function statements(file: string): (name: string) => string {
  const text = readFileSync(`src/${file}.sql`, "utf8");
  return (name) => {
    const statement = text.split(/^-- name: /m).find((part) => part.startsWith(`${name}\n`));
    if (statement === undefined) {
      throw new Error(`${file}.sql has no statement named ${name}`);
    }
    return statement.slice(name.length).trim();
  };
}

export function target(rawSql: string, format: "table" | "time_series") {
  return { refId: "A", datasource: DATASOURCE, editorMode: "code", rawQuery: true, format, rawSql };
}
