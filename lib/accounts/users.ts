import { randomUUID } from "node:crypto";
import type { AccountView, UserView } from "../api/schemas/accounts";
import type { NewUser, Role } from "../api/schemas/requests";
import { FIRST_ADMIN_EMAIL } from "../config/first-admin";
import { getDb } from "../db/client";
import { invalidateSeriesSummaries } from "../db/events";
import type { User } from "../db/generated/client";
import { AppError } from "../util/app-error";

const MAX_INVALIDATED_SERIES = 2000;

const FIRST_ADMIN = { id: "admin", name: "Admin", email: FIRST_ADMIN_EMAIL, role: "admin" };

/** The data directory's token authenticates as this account. Its `emailVerified` becomes true at its first sign-in. */
export async function ensureFirstAdmin(): Promise<User> {
  await getDb().user.createMany({ data: FIRST_ADMIN, skipDuplicates: true });
  return getDb().user.findUniqueOrThrow({ where: { id: FIRST_ADMIN.id } });
}

/** Invalidates the summaries of the series with mail from `addresses`, since it may now be a user's turn in them. */
export async function invalidateSummariesBySender(addresses: readonly string[]): Promise<void> {
  const seriesRows = await getDb().$queryRaw<{ id: number }[]>`
    select "seriesId" as id from "SeriesSearchIndex" join "SeriesSummary" using ("seriesId")
    where terms && array(select hashtextextended('from:' || address, 0) from unnest(${addresses}::text[]) as address)
    order by "activeAt" desc limit ${MAX_INVALIDATED_SERIES}::int`;
  await invalidateSeriesSummaries(getDb(), seriesRows.map(({ id }) => id).reverse());
}

export async function loadAccountView(id: string): Promise<AccountView> {
  const { email, name, role, addresses } = await getDb().user.findUniqueOrThrow({ where: { id } });
  return { email, name, role: role as Role, addresses };
}

export async function updateUserAddresses(id: string, addresses: string[]): Promise<void> {
  const previousAccount = await loadAccountView(id);
  await getDb().user.update({ where: { id }, data: { addresses: [...new Set(addresses)] } });
  await invalidateSummariesBySender([...previousAccount.addresses, ...addresses]);
}

/** Returns the ID of the new account. */
export async function createUser({ email, name = email.slice(0, email.indexOf("@")), role }: NewUser): Promise<string> {
  const id = randomUUID();
  const { count } = await getDb().user.createMany({ data: { id, email, name, role }, skipDuplicates: true });
  if (count === 0) {
    throw new AppError(
      "conflict",
      `${email} already has an account. For a new sign-in link, run \`patchbench user link ${email}\`.`,
    );
  }
  await invalidateSummariesBySender([email]);
  return id;
}

export async function loadUserByEmail(email: string): Promise<User> {
  const user = await getDb().user.findUnique({ where: { email: email.toLowerCase() } });
  if (!user) throw new AppError("not-found", `${email} has no account. Add one with \`patchbench user add\`.`);
  return user;
}

export async function loadUserViews(): Promise<UserView[]> {
  const users = await getDb().user.findMany({ orderBy: { email: "asc" } });
  return users.map(({ email, name, role, emailVerified }) => ({
    email,
    name,
    role: role as Role,
    isConfirmed: emailVerified,
  }));
}

/** The role `none` denies access to the user's sessions, tokens and feed keys, and keeps what the user wrote. */
export async function updateUserRole(email: string, role: Role): Promise<void> {
  const { id, addresses } = await loadUserByEmail(email);
  if (id === FIRST_ADMIN.id)
    throw new AppError("bad-input", "The first admin's role cannot be changed, so that an admin always exists.");
  await getDb().user.update({ where: { id }, data: { role } });
  await invalidateSummariesBySender([email.toLowerCase(), ...addresses]);
}
