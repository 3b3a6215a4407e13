import { z } from "zod";
import { Role } from "./requests";

export const SignInLinkView = z.object({
  email: z.string(),
  link: z.string(),
});
export type SignInLinkView = z.output<typeof SignInLinkView>;

export const UserView = z.object({
  email: z.string(),
  name: z.string(),
  role: Role,
  isConfirmed: z
    .boolean()
    .describe("False until the user follows a sign-in link from an admin. Sign-up does not verify the address."),
});
export type UserView = z.output<typeof UserView>;

export const TokenView = z.object({
  name: z.string(),
  createdAt: z.string(),
});
export type TokenView = z.output<typeof TokenView>;

export const AccountView = UserView.omit({ isConfirmed: true }).extend({
  addresses: z.array(z.string()).describe("Additional addresses from which the user posts to the mailing list."),
});
export type AccountView = z.output<typeof AccountView>;

export const IssuedTokenSchema = z.object({
  name: z.string(),
  token: z.string().describe("Returned only once."),
});
