// Finds every secret that is stored encrypted.
import type { Client } from "pg";
import { SESSION_SECRET_SETTING_NAME } from "../accounts/session-secret";
import { openDedicatedConnection } from "../db/connection";
import {
  decryptSecret,
  describeMissingMailboxKey,
  describeMissingRepositoryKey,
  encryptUrlCredentials,
  getUrlCredentials,
  reencryptSecret,
} from "../util/secret-encryption";

/** `table`, `column` and `condition` are SQL. */
const SECRET_COLUMNS = [
  { table: '"Project"', column: "repo", condition: "true", encrypt: encryptUrlCredentials },
  { table: '"Source"', column: "password", condition: "true", encrypt: reencryptSecret },
  { table: '"User"', column: '"feedSecret"', condition: "true", encrypt: reencryptSecret },
  {
    table: '"Setting"',
    column: "value",
    condition: `name = '${SESSION_SECRET_SETTING_NAME}'`,
    encrypt: reencryptSecret,
  },
];

const isUnreadableSecret = (secret: string | null): boolean => secret !== null && decryptSecret(secret) === null;

/**
 * Returns one message per secret that this server's keys cannot decrypt. It runs on restored backups, so its SQL must
 * work with the schema of every release.
 */
export async function describeUnreadableSecrets(database: Client): Promise<string[]> {
  const projects = await database.query<{ name: string; repo: string }>(
    `select name, repo from "Project" where repo is not null order by name`,
  );
  const mailboxes = await database.query<{ name: string; url: string; password: string | null }>(
    `select name, url, password from "Source" join "Project" project on project.id = "projectId" order by name`,
  );
  const settings = await database.query<{ value: string }>(`select value from "Setting" where name = $1`, [
    SESSION_SECRET_SETTING_NAME,
  ]);
  return [
    ...projects.rows
      .filter(({ repo }) => isUnreadableSecret(getUrlCredentials(repo)))
      .map(({ name, repo }) => describeMissingRepositoryKey(repo, name)),
    ...mailboxes.rows
      .filter(({ password }) => isUnreadableSecret(password))
      .map(({ name, url }) => describeMissingMailboxKey(url, name)),
    ...settings.rows
      .filter(({ value }) => isUnreadableSecret(value))
      .map(
        () =>
          "This database was set up with another secret key, so sign-ins and feed addresses from servers with that key are invalid here. Give every server the same PATCHBENCH_SECRET_KEY.",
      ),
  ];
}

export async function hasUnreadableFeedSecrets(database: Client): Promise<boolean> {
  const { rows } = await database.query<{ feedSecret: string | null }>(`select "feedSecret" from "User"`);
  return rows.some(({ feedSecret }) => isUnreadableSecret(feedSecret));
}

/**
 * Encrypts each secret with the current key, including plain text from earlier releases. Returns a message for each
 * unreadable secret.
 */
export async function encryptStoredSecrets(): Promise<string[]> {
  const database = await openDedicatedConnection();
  try {
    for (const { table, column, condition, encrypt } of SECRET_COLUMNS) {
      const { rows } = await database.query<{ secret: string }>(
        `select distinct ${column} as secret from ${table} where ${column} is not null and ${condition}`,
      );
      for (const { secret } of rows) {
        const encryptedSecret = encrypt(secret);
        // Matching on the old value avoids overwriting a concurrent update.
        if (encryptedSecret !== secret)
          await database.query(`update ${table} set ${column} = $1 where ${column} = $2 and ${condition}`, [
            encryptedSecret,
            secret,
          ]);
      }
    }
    return await describeUnreadableSecrets(database);
  } finally {
    await database.end();
  }
}
