import { z } from "zod";
import { AccountView, IssuedTokenSchema, SignInLinkView, TokenView, UserView } from "../schemas/accounts";
import { AccountUpdateSchema, NewPasswordSchema, NewTokenSchema, NewUser, UserUpdateSchema } from "../schemas/requests";
import type { OperationTable } from "./operation";

export const ACCOUNT_OPERATIONS = {
  "GET /health": {
    access: "anyone",
    summary: "Checks that the server is ready",
    response: z.object({ status: z.string() }),
  },
  "GET /openapi.json": {
    access: "anyone",
    summary: "Returns this OpenAPI document",
    response: z.record(z.string(), z.unknown()),
  },
  "GET /backup": {
    access: "admin",
    summary: "Downloads a backup of all stored data, for `restore`",
    responseMediaType: "application/octet-stream",
  },
  "GET /account": { access: "account", summary: "Returns your account", response: AccountView },
  "PATCH /account": {
    access: "account",
    summary: "Sets the additional addresses from which you post to the mailing list",
    body: AccountUpdateSchema,
    response: AccountView,
  },
  "POST /account/password": {
    access: "account",
    summary: "Sets your password, revokes your unused sign-in link, and ends your other sessions",
    body: NewPasswordSchema,
  },
  "GET /account/tokens": { access: "account", summary: "Lists your API tokens", response: z.array(TokenView) },
  "POST /account/tokens": {
    access: "account",
    summary: "Creates an API token with your permissions",
    body: NewTokenSchema,
    response: IssuedTokenSchema,
  },
  "DELETE /account/tokens/{token}": { access: "account", summary: "Revokes a token by name" },
  "POST /account/seen/{key}": { access: "account", summary: "Marks a changed file as seen, by its diff key" },
  "DELETE /account/seen/{key}": { access: "account", summary: "Marks a changed file as not seen" },
  "GET /people": { access: "admin", summary: "Lists the accounts", response: z.array(UserView) },
  "POST /people": { access: "admin", summary: "Invites a user", body: NewUser, response: SignInLinkView },
  "PATCH /people/{email}": { access: "admin", summary: "Changes a user's role", body: UserUpdateSchema },
  "POST /people/{email}/links": {
    access: "admin",
    summary: "Creates a single-use sign-in link for a user, and revokes the previous one",
    response: SignInLinkView,
  },
  "POST /sign-up": {
    access: "admin",
    summary: "Enables sign-up. New users are guests, who can read only public projects",
  },
  "DELETE /sign-up": { access: "admin", summary: "Disables sign-up" },
} satisfies OperationTable;
