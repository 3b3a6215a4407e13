import { Command } from "commander";
import { addApplyCommand } from "./commands/apply";
import { addBenchmarkCommands } from "./commands/benchmarks";
import { addClaimCommands } from "./commands/claims";
import { addConcernCommands } from "./commands/concerns";
import { addCorrectionCommands } from "./commands/corrections";
import { addDashboardCommands } from "./commands/dashboard";
import { addDiffCommand } from "./commands/diff";
import { addImportCommand } from "./commands/import";
import { addMailCommands } from "./commands/mail";
import { addProbeCommands } from "./commands/probes";
import { addResultsCommand } from "./commands/results";
import { addReviewCommand } from "./commands/review";
import { addRunCommands } from "./commands/runs";
import { addSeriesCommands } from "./commands/series";
import { addAccountCommands } from "./commands/setup/accounts";
import { addCompletionCommands } from "./commands/setup/completion";
import { addProjectCommands } from "./commands/setup/projects";
import { addServerCommands } from "./commands/setup/server";
import { addWorkerCommands } from "./commands/setup/worker";
import { addStudyCommands } from "./commands/studies";
import { addTestCommands } from "./commands/tests";
import { addTriageCommands } from "./commands/triage";
import { addTrialCommands } from "./commands/trials";
import { addHelpExamples } from "./help-examples";

const COMMAND_GROUPS: Record<string, ((program: Command) => void)[]> = {
  "Finding work:": [addDashboardCommands, addResultsCommand, addTriageCommands],
  "Reviewing:": [
    addSeriesCommands,
    addDiffCommand,
    addApplyCommand,
    addConcernCommands,
    addProbeCommands,
    addReviewCommand,
  ],
  "Testing and measuring:": [
    addTestCommands,
    addTrialCommands,
    addBenchmarkCommands,
    addStudyCommands,
    addClaimCommands,
    addRunCommands,
  ],
  "Mail:": [addImportCommand, addMailCommands, addCorrectionCommands],
  "Setting up:": [addServerCommands, addWorkerCommands, addProjectCommands, addAccountCommands, addCompletionCommands],
};

export function createProgram(): Command {
  const program = new Command("patchbench")
    .description("Builds, tests and benchmarks every version of a patch series from a mailing list.")
    .option("--json", "print one JSON value")
    .configureHelp({ showGlobalOptions: true })
    .exitOverride();
  for (const [heading, commandAdders] of Object.entries(COMMAND_GROUPS))
    for (const addCommands of commandAdders) addCommands(program.commandsGroup(heading));
  addHelpExamples(program.helpCommand("help [command]", "show the help of a command"));
  return program;
}
