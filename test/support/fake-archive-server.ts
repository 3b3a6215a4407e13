import { once } from "node:events";
import { createServer } from "node:http";
import { createMbox } from "./mail-builders";

const ANTISPAM_AUTHORIZATION = `Basic ${btoa("archives:antispam")}`;

export const getMessageId = (mail) => /^Message-ID: <(.*)>/m.exec(mail)[1];

/** A loopback fake of the postgresql.org archive, the Commitfest application and Hackorum. */
export class FakeArchiveServer {
  /** Each thread is an array of mails, oldest first. */
  threads = [];
  hiddenMessageIds = new Set();
  /** JSON response bodies by request path. */
  jsonResponses = {};
  /** A queue of handlers. Each replaces the default response to one request. */
  responseOverrides = [];
  requests = [];
  maxConcurrentRequests = 0;
  #openRequestCount = 0;

  async start() {
    this.server = createServer((request, response) => {
      this.requests.push({ path: request.url, headers: request.headers, time: Date.now() });
      this.maxConcurrentRequests = Math.max(this.maxConcurrentRequests, ++this.#openRequestCount);
      response.on("close", () => this.#openRequestCount--);
      const responseOverride = this.responseOverrides.shift();
      // The delay makes concurrent requests overlap, so that `maxConcurrentRequests` detects them.
      setTimeout(() => (responseOverride ? responseOverride(response) : this.#sendResponse(request, response)), 10);
    });
    await once(this.server.listen(0, "127.0.0.1"), "listening");
    this.url = `http://127.0.0.1:${this.server.address().port}`;
    return this;
  }

  stop() {
    this.server.closeAllConnections();
    this.server.close();
  }

  #sendResponse({ url, headers }, response) {
    if (url in this.jsonResponses) return response.end(JSON.stringify(this.jsonResponses[url]));
    const encodedId = /^\/message-id\/mbox\/([^/+]+)$/.exec(url)?.[1];
    if (!encodedId) return response.writeHead(404).end();
    if (headers.authorization !== ANTISPAM_AUTHORIZATION)
      return response.writeHead(302, { location: "/account/login/" }).end();
    const messageId = decodeURIComponent(encodedId);
    if (this.hiddenMessageIds.has(messageId)) return response.end("This message has been hidden.");
    const thread = this.threads.find((mails) => mails.map(getMessageId).includes(messageId));
    if (!thread) return response.writeHead(404).end();
    if (messageId !== getMessageId(thread[0])) {
      return response
        .writeHead(301, { location: `/message-id/mbox/${encodeURIComponent(getMessageId(thread[0]))}` })
        .end();
    }
    const visibleMails = thread.filter((mail) => !this.hiddenMessageIds.has(getMessageId(mail)));
    response.end(createMbox(visibleMails, { escapes: false }));
  }
}
