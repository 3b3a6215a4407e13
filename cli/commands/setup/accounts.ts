import { Argument, type Command } from "commander";
import type { SignInLinkView } from "@/lib/api/schemas/accounts";
import { FIRST_ADMIN_EMAIL } from "@/lib/config/first-admin";
import { requestApi } from "../../connection";
import { formatTable, printResult } from "../../output/terminal";

function formatSignInLink({ email, link }: SignInLinkView): string {
  return `Single-use sign-in link for ${email}, valid for one day. Set a password on the account page afterwards.\n${link}`;
}

function addTokenCommands(token: Command): void {
  token
    .command("add <name>")
    .description("print a new token, once")
    .action(async (name) =>
      printResult(await requestApi("POST /account/tokens", { body: { name } }), ({ token }) => token),
    );
  token
    .command("list")
    .description("list your tokens")
    .action(async () =>
      printResult(
        await requestApi("GET /account/tokens"),
        (tokens) => formatTable(tokens.map(({ name, createdAt }) => [name, createdAt.slice(0, 10)])) || "No tokens.",
      ),
    );
  token
    .command("revoke <name>")
    .description("revoke a token")
    .action(async (name) =>
      printResult(await requestApi("DELETE /account/tokens/{token}", { token: name }), () => `Revoked ${name}.`),
    );
}

export function addAccountCommands(program: Command): void {
  const user = program.command("user").description("invite users, and set their roles");
  user
    .command("add <email>")
    .description("add an account, and print its invitation link")
    .option("--name <name>")
    .option("--role <role>", "guest, reader, reviewer (the default) or admin")
    .action(async (email, options) =>
      printResult(await requestApi("POST /people", { body: { email, ...options } }), formatSignInLink),
    );
  user
    .command("link")
    .argument("[email]", "the account's email address", FIRST_ADMIN_EMAIL)
    .description("print a link to sign in and reset the password; earlier links stop working")
    .action(async (email) => printResult(await requestApi("POST /people/{email}/links", { email }), formatSignInLink));
  user
    .command("list")
    .description("list the accounts")
    .action(async () =>
      printResult(await requestApi("GET /people"), (users) =>
        formatTable(
          users.map(({ email, name, role, isConfirmed }) => [
            email,
            name,
            role,
            isConfirmed ? "" : "has not used a link",
          ]),
        ),
      ),
    );
  user
    .command("role <email>")
    .argument("<role>", "guest, reader, reviewer, admin, or none to disable the account")
    .description("change a role")
    .action(async (email, role) =>
      printResult(
        await requestApi("PATCH /people/{email}", { email, body: { role } }),
        () => `${email} has the role ${role}.`,
      ),
    );
  user
    .command("addresses [address...]")
    .description("set the additional addresses from which you post to the list")
    .action(async (addresses) =>
      printResult(await requestApi("PATCH /account", { body: { addresses } }), ({ email, addresses }) =>
        [email, ...addresses].join("\n"),
      ),
    );
  user
    .command("sign-up")
    .addArgument(new Argument("<state>").choices(["open", "closed"]))
    .description("open or close sign-up for guest accounts, which can read only public projects")
    .action(async (state) =>
      printResult(
        await requestApi(state === "open" ? "POST /sign-up" : "DELETE /sign-up"),
        () => `Sign-up is ${state}.`,
      ),
    );
  addTokenCommands(program.command("token").description("your personal tokens, for the API and for git"));
}
