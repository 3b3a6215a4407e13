// Replaces better-auth's magic-link plugin, which signs in on a GET and deletes an unconfirmed account's password.
import type { BetterAuthPlugin } from "better-auth";
import { createAuthEndpoint, formCsrfMiddleware } from "better-auth/api";
import { setSessionCookie } from "better-auth/cookies";
import { z } from "zod";
import { getPageHref } from "../api/page-urls";
import { FIRST_ADMIN_EMAIL } from "../config/first-admin";
import { getDb } from "../db/client";
import { consumeSignInLink } from "./sign-in-links";

export const INVALID_SIGN_IN_LINK_PATH = getPageHref("/sign-in", { error: "link" });

const signInWithLink = createAuthEndpoint(
  "/sign-in/link",
  {
    method: "POST",
    body: z.object({ token: z.string() }),
    use: [formCsrfMiddleware],
    metadata: { allowedMediaTypes: ["application/x-www-form-urlencoded", "application/json"] },
  },
  async (request) => {
    const linkUser = await consumeSignInLink(request.body.token);
    if (!linkUser) throw request.redirect(INVALID_SIGN_IN_LINK_PATH);
    const user = await getDb().user.update({ where: { id: linkUser.id }, data: { emailVerified: true } });
    await setSessionCookie(request, { user, session: await request.context.internalAdapter.createSession(user.id) });
    const isFirstSignIn = user.email === FIRST_ADMIN_EMAIL && !linkUser.emailVerified;
    throw request.redirect(getPageHref(isFirstSignIn ? "/" : "/account"));
  },
);

export const SIGN_IN_LINK_PLUGIN: BetterAuthPlugin = { id: "sign-in-link", endpoints: { signInWithLink } };
