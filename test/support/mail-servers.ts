// Real Dovecot and public-inbox servers on loopback, each in its own temporary directory.
import { once } from "node:events";
import { chmodSync, mkdirSync, writeFileSync } from "node:fs";
import { connect, createServer } from "node:net";
import { join } from "node:path";
import { execa, execaSync } from "execa";
import { ImapFlow } from "imapflow";
import { vi } from "vitest";
import { createTempDirectory, removeTempDirectory } from "./test-server";

async function findFreePort() {
  const listener = createServer().listen(0, "127.0.0.1");
  await once(listener, "listening");
  const { port } = listener.address();
  await once(listener.close(), "close");
  return port;
}

class MailServerProcess {
  directory = createTempDirectory();

  async launch(program, args, options) {
    this.process = execa(program, args, { reject: false, ...options });
    const connectToPort = () => {
      const socket = connect(this.port, "127.0.0.1");
      return once(socket, "connect").finally(() => socket.destroy());
    };
    const exitError = this.process.then(
      ({ stderr }) => new Error(`${program} exited before it accepted a connection: ${stderr}`),
    );
    const outcome = await Promise.race([vi.waitFor(connectToPort, 60_000), exitError]);
    if (outcome instanceof Error) throw outcome;
    return this;
  }

  async stop() {
    this.process?.kill();
    await this.process;
  }

  async remove() {
    await this.stop();
    await removeTempDirectory(this.directory);
  }
}

export class DovecotServer extends MailServerProcess {
  password = "open-sesame";

  #createConfig() {
    // Dovecot refuses to access mail as root.
    const ownerArgs = process.getuid() === 0 ? ["nobody"] : [];
    const [user, group, uid, gid] = ["-un", "-gn", "-u", "-g"].map(
      (flag) => execaSync("id", [flag, ...ownerArgs]).stdout,
    );
    const userFields = `uid=${uid} gid=${gid} home=${this.directory}/home`;
    const isVersion23 = execaSync("/usr/sbin/dovecot", ["--version"]).stdout.startsWith("2.3");
    const versionSpecificConfig = isVersion23
      ? `mail_location = maildir:~/mail
         passdb {\ndriver = static\nargs = password=${this.password}\n}
         userdb {\ndriver = static\nargs = ${userFields}\n}`
      : `dovecot_config_version = 2.4.0\ndovecot_storage_version = 2.4.0\nmail_driver = maildir\nmail_path = ~/mail
         passdb static {\npassword = ${this.password}\n}
         userdb static {\nfields {\n${userFields.replaceAll(" ", "\n")}\n}\n}`;
    return `${versionSpecificConfig}
      base_dir = ${this.directory}/run
      state_dir = ${this.directory}/state
      log_path = /dev/stderr
      protocols = imap
      listen = 127.0.0.1
      ssl = no
      first_valid_uid = 1
      auth_failure_delay = 0s
      default_internal_user = ${user}
      default_internal_group = ${group}
      default_login_user = ${user}
      service anvil {\nchroot =\nunix_listener anvil-auth-penalty {\nmode = 0\n}\n}
      service imap-login {\nchroot =\ninet_listener imap {\nport = ${this.port}\n}\n}\n`;
  }

  async start() {
    this.port ??= await findFreePort();
    this.url = `imap://list%40example.org@127.0.0.1:${this.port}/INBOX`;
    mkdirSync(join(this.directory, "home"), { recursive: true });
    chmodSync(join(this.directory, "home"), 0o777);
    writeFileSync(join(this.directory, "dovecot.conf"), this.#createConfig());
    return this.launch("/usr/sbin/dovecot", ["-F", "-c", join(this.directory, "dovecot.conf")]);
  }

  async withClient(action) {
    const auth = { user: "list@example.org", pass: this.password };
    const client = new ImapFlow({ host: "127.0.0.1", port: this.port, secure: false, auth, logger: false });
    await client.connect();
    return action(client).finally(() => client.logout());
  }

  deliver(mails, mailbox = "INBOX") {
    return this.withClient(async (client) => {
      for (const mail of mails) await client.append(mailbox, mail.replaceAll("\n", "\r\n"));
    });
  }
}

export class PublicInboxServer extends MailServerProcess {
  env = { PI_CONFIG: join(this.directory, "config"), HOME: this.directory, ORIGINAL_RECIPIENT: "devel@example.org" };

  async start() {
    this.port = await findFreePort();
    this.url = `http://127.0.0.1:${this.port}/devel/`;
    const { env } = this;
    await execa("public-inbox-init", ["-V2", "devel", join(this.directory, "inbox"), this.url, "devel@example.org"], {
      env,
    });
    await execa("git", ["config", "--file", env.PI_CONFIG, "publicinboxmda.spamcheck", "none"]);
    return this.launch("public-inbox-httpd", ["-W0", "-l", `127.0.0.1:${this.port}`], { env });
  }

  async deliver(mails) {
    for (const input of mails) await execa("public-inbox-mda", ["--no-precheck"], { env: this.env, input });
  }
}
