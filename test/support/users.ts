/** Submits the form of a sign-in link's page, and returns the session cookie, if any. */
export async function submitSignInLink(link) {
  const { origin, searchParams: body } = new URL(link);
  const { headers } = await fetch(`${origin}/api/auth/sign-in/link`, {
    method: "POST",
    headers: { origin },
    body,
    redirect: "manual",
  });
  return headers.getSetCookie()[0]?.split(";")[0];
}

/** Invites and signs in NAME@example.org. Returns the session headers and a `callApi` that sends them. */
export async function createSignedInUser(server, name, role = "reviewer") {
  const { link } = await server.runCommand("user", "add", `${name}@example.org`, "--role", role);
  const headers = { cookie: await submitSignInLink(link), origin: server.url };
  return { headers, callApi: (method, path, body) => server.callApi(method, path, { token: null, headers, body }) };
}
