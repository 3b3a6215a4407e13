import { createErrorResponse, readRequestBody } from "@/app/api/v1/route-handler";
import { getAuth } from "@/lib/accounts/auth";
import { INVALID_SIGN_IN_LINK_PATH } from "@/lib/accounts/sign-in-link-plugin";
import { LIMITS } from "@/lib/config/limits";
import { AppError } from "@/lib/util/app-error";

/** better-auth has many more endpoints, which no page uses. */
const ALLOWED_AUTH_PATH_PATTERN = /^\/api\/auth\/(sign-in\/(email|link)|sign-up\/email|sign-out)$/;

async function handleAuthRequest(request: Request): Promise<Response> {
  try {
    const { url, method, headers } = request;
    const { pathname } = new URL(url);
    // A sign-in link issued by an earlier release.
    if (pathname === "/api/auth/magic-link/verify")
      return new Response(null, { status: 302, headers: { location: INVALID_SIGN_IN_LINK_PATH } });
    if (!ALLOWED_AUTH_PATH_PATTERN.test(pathname))
      throw new AppError("not-found", "Authentication endpoint not found.");
    const body = method === "POST" ? new Uint8Array(await readRequestBody(request, LIMITS.requestBytes)) : null;
    return await (await getAuth()).handler(new Request(url, { method, headers, body }));
  } catch (error) {
    return createErrorResponse("sign-in", error);
  }
}

export { handleAuthRequest as GET, handleAuthRequest as POST };
