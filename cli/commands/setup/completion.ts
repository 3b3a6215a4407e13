import { Argument, type Command } from "commander";
import { printResult } from "../../output/terminal";

// Each script queries the CLI itself, so that it never goes out of date. Without candidates, the shell completes file
// names.
const COMPLETION_SCRIPTS: Record<string, string> = {
  bash: `_patchbench() { mapfile -t COMPREPLY < <("$1" complete-word -- "\${COMP_WORDS[@]:1:COMP_CWORD}"); }
complete -o default -F _patchbench patchbench`,
  zsh: `_patchbench() { local -a found=($("$words[1]" complete-word -- "\${(@)words[2,CURRENT]}")); compadd -a found || _files; }
compdef _patchbench patchbench`,
  fish: `complete -c patchbench -a '(set -l word (commandline -ct); patchbench complete-word -- (commandline -opc)[2..] "$word")'`,
};

/** Returns the subcommands, flags or values that may follow `words`. */
function getCompletionCandidates(command: Command, words: readonly string[], prefix: string): readonly string[] {
  const help = command.createHelp();
  const [firstWord = "", ...remainingWords] = words.filter((word) => word !== "--json");
  const subcommand = command.commands.find((child) => child.name() === firstWord);
  if (subcommand) return getCompletionCandidates(subcommand, remainingWords, prefix);
  const options = [...help.visibleOptions(command), ...help.visibleGlobalOptions(command)];
  const optionAwaitingValue = options.find(({ long, required }) => required && long === words.at(-1));
  if (optionAwaitingValue) return optionAwaitingValue.argChoices ?? [];
  if (prefix.startsWith("-")) return options.flatMap(({ long }) => long ?? []);
  return (
    command.registeredArguments[words.length]?.argChoices ??
    (firstWord ? [] : help.visibleCommands(command).map((child) => child.name()))
  );
}

export function addCompletionCommands(program: Command): void {
  program
    .command("completion")
    .description("print a script that completes commands and flags in your shell")
    .addArgument(new Argument("<shell>").choices(Object.keys(COMPLETION_SCRIPTS)))
    .action((shell) => printResult(COMPLETION_SCRIPTS[shell] ?? "", String));
  program.command("complete-word [words...]", { hidden: true }).action((words: string[]) => {
    const prefix = words.at(-1) ?? "";
    for (const word of getCompletionCandidates(program, words.slice(0, -1), prefix))
      if (word.startsWith(prefix)) console.log(word);
  });
}
