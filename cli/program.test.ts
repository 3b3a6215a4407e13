import { expect, test } from "vitest";
import { createProgram } from "./program";

function listUsageLines(command, parentPath = "") {
  const path = `${parentPath} ${command.name()}`.trim();
  const options = command.options.map(({ flags, mandatory, argChoices, defaultValue }) =>
    [path, flags, mandatory && "required", argChoices?.join("|"), defaultValue !== undefined && `= ${defaultValue}`]
      .filter(Boolean)
      .join(" "),
  );
  return [
    `${path} ${command.usage()}`,
    ...options,
    ...command.commands.flatMap((child) => listUsageLines(child, path)),
  ];
}

test("the CLI's commands, arguments and flags match the snapshot", async () => {
  await expect(`${listUsageLines(createProgram()).sort().join("\n")}\n`).toMatchFileSnapshot(
    "../test/snapshots/cli.txt",
  );
});
